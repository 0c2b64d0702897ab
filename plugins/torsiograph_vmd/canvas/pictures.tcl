# Each molecule's picture, as two molecules of our own that follow it. Those of the last picture are
# tg_edges and tg_nodes, and the others add their molecule's id.

namespace eval ::torsiograph::pictures {
    namespace path ::torsiograph
    variable PARTS {cylinders sticks bonds spheres labels}
    # For each molecule, the latest last: its `scene`, and whatever else its maker wants kept.
    variable shown {}
    # For each molecule, a dict of how its picture stands on the screen.
    variable drawn
    array set drawn {}
    variable timer "" is_watching 1 has_names 1
}

proc ::torsiograph::pictures::show {molecule scene args} {
    variable shown
    variable drawn
    unwatched {
        set chains [backbone::chains $molecule [dict get $scene backbone atoms]]
        if {[info exists drawn($molecule)] && ![Suits $molecule $chains]} {Erase $molecule}
        if {![info exists drawn($molecule)]} {
            set edges [building::unseen {building::from_atoms tg_edges {}}]
            lassign [backbone::copy $molecule $chains] nodes copied
            set drawn($molecule) [dict create edges $edges nodes $nodes copied $copied \
                chains $chains narrowed [backbone::narrow $molecule $chains] is_on 1 ends ""]
        }
        dict with drawn($molecule) {backbone::paint $nodes $copied $scene}
        set picture [list scene $scene {*}$args]
        set shown [dict replace [dict remove $shown $molecule] $molecule $picture]
        Arrange
    }
    highlight $molecule {}
}

# Adds some cylinders and spheres to a molecule's picture, in place of the last such.
proc ::torsiograph::pictures::highlight {molecule shapes} {
    variable PARTS
    variable shown
    variable drawn
    foreach part $PARTS {set $part [dict get $shown $molecule scene $part]}
    dict with drawn($molecule) {
        if {$ends ne ""} {uplevel #0 [list $ends delete]}
        set atoms [drawing::atoms [concat $cylinders $sticks $bonds $spheres $shapes]]
        set ends [atomselect $molecule "index 0 $atoms"] ;# a selection needs one atom at least
        $ends global
    }
    dict set drawn($molecule) chosen $shapes
    dict set drawn($molecule) state ""
    refresh
}

proc ::torsiograph::pictures::remove {args} {
    variable shown
    unwatched {
        foreach molecule $args {
            if {[dict exists $shown $molecule]} {Erase $molecule}
        }
        set shown [dict remove $shown {*}$args]
        Arrange
    }
}

# Runs a script during which the pictures need not follow their atoms.
proc ::torsiograph::pictures::unwatched {script} {
    variable is_watching
    set before $is_watching
    set is_watching 0
    catch {uplevel 1 $script} answer options
    set is_watching $before
    return -options $options $answer
}

proc ::torsiograph::pictures::refresh {args} {
    variable is_watching
    variable shown
    if {!$is_watching} return
    unwatched {
        foreach molecule [dict keys $shown] {
            if {$molecule ni [molinfo list] || ![Suits $molecule]} {
                remove $molecule
            } elseif {[molinfo $molecule get numframes]} {
                Follow $molecule
            }
        }
        legend::refresh
    }
}

# Whether our molecules are still there, and made for these chains.
proc ::torsiograph::pictures::Suits {molecule args} {
    variable drawn
    dict with drawn($molecule) {}
    expr {$edges in [molinfo list] && $nodes in [molinfo list] && $args in [list {} [list $chains]]}
}

proc ::torsiograph::pictures::Erase {molecule} {
    variable drawn
    dict with drawn($molecule) {}
    unset drawn($molecule)
    foreach selection [concat $copied $ends] {uplevel #0 [list $selection delete]}
    if {$molecule in [molinfo list]} {backbone::widen $molecule $narrowed}
    foreach canvas [list $edges $nodes] {
        if {$canvas in [molinfo list]} {building::unseen {mol delete $canvas}}
    }
}

# VMD announces a new frame but not a move, so we also look now and then, and before any picture.
proc ::torsiograph::pictures::Arrange {} {
    variable shown
    variable drawn
    variable timer
    set letterings {}
    foreach molecule [lsort -integer [dict keys $shown]] {
        if {[dict exists $shown $molecule scene lettering]} {
            lappend letterings [dict get $shown $molecule scene lettering]
        }
        set ending [expr {$molecule eq [lindex [dict keys $shown] end] ? "" : "_$molecule"}]
        foreach part {edges nodes} {
            set canvas [dict get $drawn($molecule) $part]
            if {$canvas in [molinfo list]} {mol rename $canvas tg_$part$ending}
        }
    }
    legend::show $letterings
    after cancel $timer
    Watch remove
    if {![dict size $shown]} {return [palette::give_back]}
    Watch add
    Poll
}

proc ::torsiograph::pictures::Watch {action} {
    trace $action variable ::vmd_frame write ::torsiograph::pictures::refresh
    foreach {command moment} {render enter display enter animate leave} {
        trace $action execution ::$command $moment ::torsiograph::pictures::refresh
    }
}

proc ::torsiograph::pictures::Poll {} {
    variable timer [after 200 ::torsiograph::pictures::Poll]
    refresh
}

proc ::torsiograph::pictures::Follow {molecule} {
    variable PARTS
    variable shown
    variable drawn
    variable has_names
    dict with drawn($molecule) {}
    set keys [list {*}$::torsiograph::building::VIEW fixed]
    set view [molinfo $molecule get $keys]
    set is_displayed [molinfo $molecule get displayed]
    foreach canvas [list $edges $nodes] {
        if {$view ne [molinfo $canvas get $keys]} {
            mol free $canvas
            molinfo $canvas set $keys $view
        }
        if {$is_displayed != $is_on} {mol [expr {$is_displayed ? "on" : "off"}] $canvas}
    }
    dict set drawn($molecule) is_on $is_displayed
    set points [$ends get {x y z}]
    set trace [$copied get {x y z}]
    set now [list [packed $points] [packed $trace]]
    set facing [list [lindex $view 1] [palette::text_color] $has_names]
    if {$state eq [list $now $facing]} return
    dict set drawn($molecule) state [list $now $facing]
    foreach atom [$ends list] point $points {set at($atom) $point}
    foreach part $PARTS {set $part [dict get $shown $molecule scene $part]}
    if {$now ne [lindex $state 0]} {
        if {[llength $trace]} {[atomselect $nodes all] set {x y z} $trace}
        graphics $edges delete all
        graphics $nodes delete all
        drawing::shapes $edges [concat $cylinders $sticks] at
        drawing::shapes $nodes [concat $bonds $spheres $chosen] at
    } else {
        foreach id [lreverse $names] {graphics $nodes delete $id}
    }
    if {!$has_names} {set labels {}}
    dict set drawn($molecule) names [drawing::names $nodes $labels [lindex $view 1] at]
}

proc ::torsiograph::pictures::packed {points} {
    return [binary format [string repeat r3 [llength $points]] {*}$points]
}
