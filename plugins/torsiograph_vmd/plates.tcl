# The view as a figure: VMD's Tachyon traces the rays, and the backend sets the type.

namespace eval ::torsiograph::plates {
    namespace path ::torsiograph
    variable FRAME_BYTES [expr {1 << 24}]
}

# `sizes` may have a width, a height and a dpi.
proc ::torsiograph::plates::write {file sizes background overwrite} {
    set path [full_path $file]
    set asked [list file [backend::path $file] {*}$sizes]
    set traced [backend::request plate_size $asked [list viewport [json::texts [display get size]]]]
    structures::require_free $path $overwrite
    if {![file isdirectory [file dirname $path]]} {
        fail "There is no folder [file dirname $path]. Choose another place." StorageError
    }
    if {$background ni [colorinfo colors]} {
        fail "VMD has no colour $background. Give one such as white or black."
    }
    dict with traced {}
    pictures::refresh
    set layouts [set labels {}]
    set scale 0
    set aspect [expr {1.0 * $width / $height}]
    foreach molecule [lsort -integer [dict keys $::torsiograph::pictures::shown]] {
        set scene [dict get $::torsiograph::pictures::shown $molecule scene]
        if {![molinfo $molecule get displayed] || ![dict exists $scene layout]} continue
        if {[LegendIsOn]} {lappend layouts [dict get $scene layout]}
        lappend labels {*}[Labels $molecule [dict get $scene labels] $aspect]
        set scale [lindex [molinfo $molecule get scale_matrix] 0 0 0]
    }
    lappend asked angstrom [expr {$scale / 2 / [legend::half_height 0]}]
    set encoded [list layouts [json::texts $layouts] labels \[[join $labels ,]\]]
    set answer [backend::request plate $asked $encoded [Traced $background $width $height]]
    set data ""
    foreach part [dict get $answer attachments] {append data $part}
    structures::write_all [list $path] [list $data]
    say [set ::torsiograph::saved "Wrote $path"]
    return $path
}

proc ::torsiograph::plates::LegendIsOn {} {
    set canvas $::torsiograph::legend::canvas
    return [expr {$canvas in [molinfo list] && [molinfo $canvas get displayed]}]
}

# As JSON, by shares of the width and height from the top left.
proc ::torsiograph::plates::Labels {molecule labels aspect} {
    lassign [molinfo $molecule get $::torsiograph::building::VIEW] centre turn scale shift
    set found {}
    foreach label $labels {
        set point [lindex [molecules::get $molecule "index [lindex $label 0]" {x y z}] 0]
        lassign [coordtrans [transmult $shift $scale $turn $centre] $point] x y z
        if {$z > 2 - [display get nearclip]} continue
        set top [legend::half_height $z]
        set place [list [expr {0.5 + $x / $top / $aspect / 2}] [expr {0.5 - $y / $top / 2}]]
        lappend found \[[join $place ,],[json::text [lindex $label 1]]\]
    }
    return $found
}

# The picture without our legend and names, as the parts of a TGA file.
proc ::torsiograph::plates::Traced {background width height} {
    variable FRAME_BYTES
    set scene [building::temporary_file .dat]
    set undoing [list [list color Display Background [colorinfo category Display Background]] \
        [list axes location [axes location]] [list display depthcue [display get depthcue]] \
        {set ::torsiograph::pictures::has_names 1} [list file delete $scene $scene.tga]]
    set failed [catch {
        if {[LegendIsOn]} {
            mol off $::torsiograph::legend::canvas
            lappend undoing [list mol on $::torsiograph::legend::canvas]
        }
        set ::torsiograph::pictures::has_names 0
        color Display Background $background
        axes location off
        display depthcue off
        display update
        render Tachyon $scene
        regexp {^"([^"]*)"|^(\S+)} [render default Tachyon] -> quoted plain
        exec $quoted$plain $scene -aasamples 4 -res $width $height -format TARGA -o $scene.tga 2>@1
        set channel [open $scene.tga rb]
        while {![eof $channel]} {lappend parts [read $channel $FRAME_BYTES]}
        close $channel
    } cause]
    foreach command $undoing {{*}$command}
    pictures::refresh
    if {$failed} {fail "VMD's Tachyon could not trace the picture: $cause" StorageError}
    return $parts
}
