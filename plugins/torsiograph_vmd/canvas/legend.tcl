# The legends: a molecule of typeset letters and boxes, fixed in the lower left of the screen.

namespace eval ::torsiograph::legend {
    namespace path ::torsiograph
    # In heights of the font, the least that the screen spans from top to bottom.
    variable SCREEN_HEIGHT 44
    variable canvas "" letterings {} ink "" size {} screen ""
}

# Sets them side by side. docs/protocol.md describes a lettering.
proc ::torsiograph::legend::show {wanted} {
    variable canvas
    variable letterings
    if {$wanted eq $letterings && $canvas in [molinfo list]} return
    set letterings $wanted
    if {![llength $wanted]} {
        if {$canvas in [molinfo list]} {building::unseen {mol delete $canvas}}
        return
    }
    if {$canvas ni [molinfo list]} {
        set canvas [building::unseen {building::from_atoms tg_legend {}}]
    }
    Draw
    refresh
}

# Follows the window's size and background.
proc ::torsiograph::legend::refresh {} {
    variable SCREEN_HEIGHT
    variable canvas
    variable ink
    variable size
    variable screen
    if {$canvas ni [molinfo list]} return
    if {$ink ne [palette::text_color]} Draw
    set depth [expr {1.95 - [display get nearclip]}] ;# in front of all else, and of the fog
    set now [list {*}[display get size] [set top [half_height $depth]] $depth]
    if {$now eq $screen} return
    lassign [set screen $now] width height
    lassign $size across down
    set aspect [expr {1.0 * max(1, $width) / max(1, $height)}]
    set letter [expr {2 * $top / max($SCREEN_HEIGHT, $down + 2, ($across + 1) / $aspect)}]
    set corner [list [expr {$letter - $top * $aspect}] [expr {$letter / 2 - $top}] $depth]
    set scale [list "$letter 0 0 0" "0 $letter 0 0" "0 0 $letter 0" {0 0 0 1}]
    molinfo $canvas set $::torsiograph::building::VIEW \
        [list [transidentity] [transidentity] $scale [transoffset $corner]]
    mol fix $canvas
}

# Of the screen, at this depth. In perspective the eye is at a depth of 2.
proc ::torsiograph::legend::half_height {depth} {
    if {[display get projection] ne "Perspective"} {return [expr {[display get height] / 4.0}]}
    return [expr {[display get height] / 2.0 * (2 - $depth) / (2 - [display get distance])}]
}

proc ::torsiograph::legend::Draw {} {
    variable canvas
    variable letterings
    variable ink [palette::text_color] screen ""
    graphics $canvas delete all
    graphics $canvas materials off ;# so that a swatch has exactly its colour
    set left [set down 0]
    foreach lettering $letterings {
        dict with lettering {}
        graphics $canvas color $ink
        foreach letter $letters {
            lassign $letter glyph x y scale
            Triangles [lindex $glyphs $glyph] [expr {$left + $x}] $y $scale
        }
        foreach box $boxes {
            lassign $box x y w h color
            graphics $canvas color [palette::color_id $color]
            Triangles [list 0 0 $w 0 $w $h 0 0 $w $h 0 $h] [expr {$left + $x}] $y 1
        }
        set left [expr {$left + $width + 1}]
        set down [expr {max($down, $height)}]
    }
    variable size [list $left $down]
}

proc ::torsiograph::legend::Triangles {corners x y scale} {
    variable canvas
    foreach {u v} $corners {
        lappend triangle [list [expr {$x + $u * $scale}] [expr {$y + $v * $scale}] 0]
        if {[llength $triangle] == 3} {
            graphics $canvas triangle {*}$triangle
            set triangle {}
        }
    }
}
