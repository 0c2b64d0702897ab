# VMD has no free colours, so each of ours borrows the entry of the colour scale that is most like
# it. That changes the user's own scale-coloured representations the least.

namespace eval ::torsiograph::palette {
    # For each #rrggbb: the borrowed id, and that entry's own red, green and blue.
    variable borrowed {}
}

proc ::torsiograph::palette::color_id {color} {
    variable borrowed
    set wanted {}
    foreach channel [scan $color #%2x%2x%2x] {lappend wanted [expr {$channel / 255.0}]}
    if {![dict exists $borrowed $color]} {
        set id [Nearest $wanted]
        dict set borrowed $color [list $id [colorinfo rgb $id]]
    }
    set id [lindex [dict get $borrowed $color] 0]
    # Choosing another colour scale overwrites the entry.
    if {[veclength2 [vecsub [colorinfo rgb $id] $wanted]] > 1e-9} {
        ::color change rgb $id {*}$wanted
    }
    return $id
}

proc ::torsiograph::palette::give_back {} {
    variable borrowed
    dict for {color loan} $borrowed {
        ::color change rgb [lindex $loan 0] {*}[lindex $loan 1]
    }
    set borrowed {}
}

# Black or white, whichever shows on the background.
proc ::torsiograph::palette::text_color {} {
    set background [colorinfo rgb [colorinfo category Display Background]]
    return [expr {[vecsum $background] > 1.5 ? "black" : "white"}]
}

proc ::torsiograph::palette::Nearest {wanted} {
    variable borrowed
    dict for {color loan} $borrowed {set taken([lindex $loan 0]) 1}
    set least Inf
    for {set id [colorinfo num]} {$id < [colorinfo max]} {incr id} {
        set distance [veclength2 [vecsub [colorinfo rgb $id] $wanted]]
        if {$distance < $least && ![info exists taken($id)]} {
            set least $distance
            set nearest $id
        }
    }
    return $nearest
}
