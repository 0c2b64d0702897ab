# The legend: a molecule of our own, fixed in the top left corner of the screen.

namespace eval ::torsiograph::legend {
    namespace path ::torsiograph
    # The legends of the edges and of the colours, and the state of the screen when they were drawn.
    variable parts {} screen ""
}

proc ::torsiograph::legend::show {part legend} {
    variable parts
    if {$legend ne [value_of $parts $part]} {
        dict set parts $part $legend
        drawing::unwatched Draw
    }
}

# Draws it again if the window's size or background has changed.
proc ::torsiograph::legend::refresh {} {
    variable screen
    if {[Screen] ne $screen} Draw
}

proc ::torsiograph::legend::Screen {} {
    return [list {*}[display get size] [display get height] [palette::text_color]]
}

proc ::torsiograph::legend::Draw {} {
    variable parts
    variable screen [Screen]
    lassign $screen across up height
    set canvas [drawing::canvas tg_legend]
    molinfo $canvas set $::torsiograph::drawing::VIEW [lrepeat 4 [transidentity]]
    mol fix $canvas
    graphics $canvas delete all
    graphics $canvas material AOChalky ;# no highlight pales the swatches
    # With no scaling, the top of the screen lies at a quarter of VMD's `height`.
    set pixel [expr {$height / 2.0 / max(1, $up)}]
    set x [expr {(16 - $across / 2) * $pixel}]
    set y [expr {($up / 2 - 22) * $pixel}]
    set line [expr {20 * $pixel}]
    foreach legend [dict values $parts ?*] {
        foreach entry [list [list [dict get $legend title]] {*}[dict get $legend entries]] {
            Line $canvas $x $y $line {*}$entry
            set y [expr {$y - $line}]
        }
        set y [expr {$y - $line / 2}]
    }
}

proc ::torsiograph::legend::Line {canvas x y height label {color ""}} {
    if {$color ne ""} {
        set half [expr {0.4 * $height}]
        foreach {corner across up} {a 0 -1 b 2 -1 c 2 1 d 0 1} {
            set $corner [list [expr {$x + $across * $half}] [expr {$y + $up * $half}] 0]
        }
        graphics $canvas color [palette::color_id $color]
        graphics $canvas triangle $a $b $c
        graphics $canvas triangle $a $c $d
        set x [expr {$x + 1.3 * $height}]
    }
    # VMD's font has only ASCII.
    set label [string map {φ phi ψ psi χ chi σ sigma Å A → -> − - – - ≥ >= ≤ <=} $label]
    graphics $canvas color [palette::text_color]
    graphics $canvas text [list $x $y 0] [regsub -all {[^ -~]} $label ?] size 0.9 thickness 1.5
}
