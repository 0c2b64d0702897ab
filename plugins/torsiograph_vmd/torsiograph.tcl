# Torsiograph for VMD, in Tcl 8.5 with no extension. The science is in the backend.
#
# A file in commands/ adds subcommands with torsiograph::subcommand, and any file adds a part of
# the window with torsiograph::window::section.

package require Tcl 8.5

namespace eval ::torsiograph {}

apply {folder {
    foreach name {
        zmtp json child backend subcommands molecules palette legend drawing session window
    } {
        uplevel #0 [list source -encoding utf-8 [file join $folder $name.tcl]]
    }
    foreach file [lsort [glob -directory $folder {{commands,window}/*.tcl}]] {
        uplevel #0 [list source -encoding utf-8 $file]
    }
}} [file dirname [file normalize [info script]]]

package provide torsiograph 1

if {[info exists ::tk_version] && [llength [info commands vmd_install_extension]]} {
    vmd_install_extension torsiograph ::torsiograph::window::show Analysis/Torsiograph
}
