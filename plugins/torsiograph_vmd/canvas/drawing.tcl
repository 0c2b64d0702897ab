# Cylinders, spheres and names as graphics. `at` names an array with the point of each atom.

namespace eval ::torsiograph::drawing {
    namespace path ::torsiograph
    variable SPELLINGS {
        \u03b1 alpha \u03b2 beta \u03b3 gamma \u03b4 delta \u03b5 epsilon \u03b6 zeta \u03c3 sigma
        \u03c6 phi \u03c7 chi \u03c8 psi \u03c9 omega \u03b7 eta \u03bc u \u0394 Delta \u00c5 A
        \u2013 - \u2014 - \u2212 - \u2192 -> \u2265 >= \u2264 <= \u2032 ' \u2019 ' \u2026 ...
    }
}

# The atoms that some cylinders or spheres lie on.
proc ::torsiograph::drawing::atoms {shapes} {
    foreach shape $shapes {
        foreach end [lrange $shape 0 end-2] {
            foreach atom [lrange $end 0 2] {set found($atom) {}}
        }
    }
    return [array names found]
}

# A cylinder has two ends and a sphere one, then each a radius and a colour.
proc ::torsiograph::drawing::shapes {canvas shapes points} {
    upvar 1 $points at
    set resolution [expr {[llength $shapes] > 3000 ? 6 : 16}]
    set shown ""
    foreach shape $shapes {
        if {[set color [lindex $shape end]] ne $shown} {
            if {![info exists ids($color)]} {set ids($color) [palette::color_id $color]}
            graphics $canvas color $ids([set shown $color])
        }
        lassign $shape first second radius
        if {[llength $shape] == 3} {
            graphics $canvas sphere $at($first) radius $second resolution $resolution
            continue
        }
        if {[llength $first] > 1} {
            set at($first) [OnBackbone at {*}$first]
            set at($second) [OnBackbone at {*}$second]
        }
        graphics $canvas cylinder $at($first) $at($second) \
            radius $radius resolution $resolution filled yes
    }
}

# Each stands a little nearer than its atom, as seen with this `turn`. Returns their ids.
proc ::torsiograph::drawing::names {canvas labels turn points} {
    upvar 1 $points at
    variable SPELLINGS
    set nearer [vecscale 4 [lrange [lindex $turn 2] 0 2]]
    set ids [graphics $canvas color [palette::text_color]]
    foreach label $labels {
        lassign $label atom text
        # VMD's font has only ASCII. The space keeps a name clear of its node.
        regsub -all {[^ -~]} [string map $SPELLINGS $text] ? text
        set point [vecadd $at($atom) $nearer]
        lappend ids [graphics $canvas text $point " $text" size 0.8 thickness 1.5]
    }
    return $ids
}

proc ::torsiograph::drawing::OnBackbone {points nitrogen alpha carbon u v w} {
    upvar 1 $points at
    set first [vecsub $at($nitrogen) $at($alpha)]
    set second [vecsub $at($carbon) $at($alpha)]
    return [vecadd $at($alpha) [vecscale $u $first] [vecscale $v $second] \
        [vecscale $w [veccross $first $second]]]
}
