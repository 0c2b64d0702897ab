# Draws scenes. Cylinders and the legend are molecules of our own, and residue colours are added
# representations, so that nothing of the user's is changed.

namespace eval ::torsiograph::drawing {
    namespace path ::torsiograph
    variable VIEW {center_matrix rotate_matrix scale_matrix global_matrix}
    # A little thicker than VMD's default, so as to cover the user's own cartoon.
    variable COLORED_STYLE {NewCartoon 0.36 12 4.1 0}

    # Our molecules by name, and the legends of the edges and of the colours.
    variable canvases {} legends {}
    # The cylinders lie on `molecule`. `ends` selects their atoms, which were last at `points`.
    variable molecule "" cylinders {} ends "" points {}
    variable colored "" representations {}
    variable timer "" is_watching 1
}

proc ::torsiograph::drawing::show_cylinders {target scene} {
    variable molecule
    variable cylinders
    variable ends
    variable points {}
    Unfollow
    set molecule $target
    set cylinders [dict get $scene cylinders]
    graphics [Canvas tg_edges] delete all
    if {[llength $cylinders]} {
        foreach cylinder $cylinders {
            set atoms([lindex $cylinder 0]) [set atoms([lindex $cylinder 1]) 1]
        }
        set ends [atomselect $molecule "index [array names atoms]"]
        $ends global
        Follow
    }
    show_legend edges [dict get $scene legend]
}

proc ::torsiograph::drawing::show_colors {target scene} {
    variable COLORED_STYLE
    variable colored
    variable representations
    remove_colors
    set colored $target
    foreach pair [dict get $scene colors] {
        lassign $pair color atoms
        set index [molinfo $colored get numreps]
        mol addrep $colored
        lappend representations [mol repname $colored $index]
        mol modselect $index $colored "index [join $atoms]"
        mol modstyle $index $colored {*}$COLORED_STYLE
        mol modcolor $index $colored ColorID [palette::color_id $color]
        mol modmaterial $index $colored Opaque
    }
}

proc ::torsiograph::drawing::remove_colors {} {
    variable colored
    variable representations
    if {$colored in [molinfo list]} {
        foreach name $representations {
            if {[set index [mol repindex $colored $name]] >= 0} {mol delrep $index $colored}
        }
    }
    set representations {}
    show_legend colors {}
}

# The legend is fixed to the screen, whose height runs from about -1.5 to 1.5.
proc ::torsiograph::drawing::show_legend {part legend} {
    variable legends
    if {$legend eq [value_of $legends $part]} return
    dict set legends $part $legend
    set canvas [Canvas tg_legend]
    mol fix $canvas
    graphics $canvas delete all
    graphics $canvas materials off
    lassign [display get size] width height
    set unit [expr {[display get height] / 4.0}]
    set x [expr {-0.94 * $unit * $width / $height}]
    set y [expr {0.92 * $unit}]
    set line [expr {0.055 * $unit}]
    foreach legend [dict values $legends ?*] {
        foreach entry [list [list [dict get $legend title]] {*}[dict get $legend entries]] {
            LegendLine $canvas $x $y $line {*}$entry
            set y [expr {$y - $line}]
        }
        set y [expr {$y - $line / 2}]
    }
}

proc ::torsiograph::drawing::clear {} {
    variable canvases
    variable legends {}
    Unfollow
    remove_colors
    foreach canvas [dict values $canvases] {
        if {$canvas in [molinfo list]} {KeepingTop [list mol delete $canvas]}
    }
    set canvases {}
    palette::give_back
}

# Centres the view on the cylinder in this row of the scene.
proc ::torsiograph::drawing::zoom {row} {
    variable molecule
    variable cylinders
    set atoms [lrange [lindex $cylinders $row] 0 1]
    set points [molecules::get [molecules::resolve $molecule] "index $atoms" {x y z}]
    set center [vecscale 0.5 [vecadd [lindex $points 0] [lindex $points end]]]
    foreach each [molinfo list] {
        if {![molinfo $each get fixed]} {
            molinfo $each set {center_matrix global_matrix} \
                [list [transoffset [vecinvert $center]] [transidentity]]
        }
    }
    scale to [expr {1.0 / (6 + [vecdist $center [lindex $points 0]])}]
}

# Runs a script during which the cylinders need not follow their atoms.
proc ::torsiograph::drawing::unwatched {script} {
    variable is_watching 0
    catch {uplevel 1 $script} answer options
    set is_watching 1
    return -options $options $answer
}

# VMD announces a new frame but not a move, so we also look now and then, and before any picture.
proc ::torsiograph::drawing::Follow {} {
    Watch add
    Poll
}

proc ::torsiograph::drawing::Unfollow {} {
    variable timer
    variable ends
    if {$ends eq ""} return
    after cancel $timer
    Watch remove
    catch {$ends delete}
    set ends ""
}

proc ::torsiograph::drawing::Watch {action} {
    trace $action variable ::vmd_frame write ::torsiograph::drawing::Refresh
    foreach {command moment} {render enter display enter animate leave} {
        trace $action execution ::$command $moment ::torsiograph::drawing::Refresh
    }
}

proc ::torsiograph::drawing::Poll {} {
    variable timer [after 200 ::torsiograph::drawing::Poll]
    Refresh
}

proc ::torsiograph::drawing::Refresh {args} {
    variable VIEW
    variable is_watching
    variable canvases
    variable molecule
    variable ends
    variable points
    set canvas [dict get $canvases tg_edges]
    if {!$is_watching} return
    if {$canvas ni [molinfo list]} {return [Unfollow]}
    if {$molecule ni [molinfo list]} {return [clear]}
    if {![molinfo $molecule get numframes]} return
    set view [molinfo $molecule get $VIEW]
    set fixed [molinfo $molecule get fixed]
    if {$view ne [molinfo $canvas get $VIEW] || $fixed != [molinfo $canvas get fixed]} {
        mol free $canvas
        molinfo $canvas set $VIEW $view
        if {$fixed} {mol fix $canvas}
    }
    set now [$ends get {x y z}]
    if {[set packed [molecules::packed $now]] ne $points} {
        set points $packed
        Redraw $canvas [$ends list] $now
    }
}

proc ::torsiograph::drawing::Redraw {canvas atoms points} {
    variable cylinders
    foreach atom $atoms point $points {set at($atom) $point}
    set resolution [expr {[llength $cylinders] > 2000 ? 6 : 16}]
    graphics $canvas delete all
    set shown ""
    foreach cylinder $cylinders {
        lassign $cylinder first second radius color
        if {$color ne $shown} {
            if {![info exists ids($color)]} {set ids($color) [palette::color_id $color]}
            graphics $canvas color $ids([set shown $color])
        }
        graphics $canvas cylinder $at($first) $at($second) \
            radius $radius resolution $resolution filled yes
    }
}

proc ::torsiograph::drawing::LegendLine {canvas x y height label {color ""}} {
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
    graphics $canvas text [list $x $y 0] [regsub -all {[^ -~]} $label ?] size 0.7 thickness 1.5
}

proc ::torsiograph::drawing::Canvas {name} {
    variable canvases
    if {[value_of $canvases $name] ni [molinfo list]} {
        dict set canvases $name [KeepingTop {mol new}]
        mol rename [dict get $canvases $name] $name
    }
    return [dict get $canvases $name]
}

proc ::torsiograph::drawing::KeepingTop {command} {
    set top [molinfo top]
    set answer [{*}$command]
    if {$top in [molinfo list]} {mol top $top}
    return $answer
}
