# Torsiograph for VMD, in Tcl 8.5 with no extension. The science is in the backend.

package require Tcl 8.5

namespace eval ::torsiograph {}

apply {folder {
    foreach name {
        canvas/building canvas/palette canvas/backbone canvas/drawing canvas/legend canvas/pictures
        zmtp json child backend catalogue subcommands molecules session structures sources saving
        plates simulations operations commands window window/table window/compute window/edges
        window/result window/disulfides
    } {
        uplevel #0 [list source -encoding utf-8 [file join $folder $name.tcl]]
    }
}} [file dirname [file normalize [info script]]]

package provide torsiograph 1

if {[info exists ::tk_version] && [llength [info commands vmd_install_extension]]} {
    vmd_install_extension torsiograph ::torsiograph::window::show Analysis/Torsiograph
}
