# The thin backbone of a picture. It is a copy of the user's, so that one representation can have
# all the colours while the user's own values stay as they are.

namespace eval ::torsiograph::backbone {
    namespace path ::torsiograph
    variable STYLE {NewCartoon 0.13 12 3.4 0}
}

# Atomselect text for the chains that hold these atoms.
proc ::torsiograph::backbone::chains {molecule atoms} {
    if {![llength $atoms]} {return none}
    set fragments [lsort -unique -integer [[atomselect $molecule "index $atoms"] get fragment]]
    return "(protein or nucleic) and fragment $fragments"
}

# Returns the copy, and a lasting selection of the atoms that it was copied from.
proc ::torsiograph::backbone::copy {molecule chains} {
    variable STYLE
    set atoms [atomselect $molecule "$chains and noh and (backbone or nucleic)"]
    $atoms global
    set copy [building::unseen {
        building::from_atoms tg_nodes [$atoms get $::torsiograph::building::COLUMNS]
    }]
    if {[$atoms num]} {
        if {[[atomselect $copy protein] num]} {
            [atomselect $copy all] set structure [$atoms get structure]
        }
        building::add_style $copy all $STYLE Beta
        mol modmaterial 0 $copy AOChalky ;# with no highlights, it stays in the background
    }
    return [list $copy $atoms]
}

proc ::torsiograph::backbone::paint {copy atoms scene} {
    if {![$atoms num]} return
    foreach pair [dict get $scene colors] {
        set id [palette::color_id [lindex $pair 0]]
        foreach atom [lindex $pair 1] {set ids($atom) $id}
    }
    set plain [palette::color_id [dict get $scene backbone color]]
    foreach atom [$atoms list] {
        lappend values [expr {0.25 + ([info exists ids($atom)] ? $ids($atom) : $plain)}]
    }
    [atomselect $copy all] set beta $values
    mol modcolor 0 $copy Beta
    mol scaleminmax $copy 0 [colorinfo num] [expr {[colorinfo max] - 1}]
}

# Takes the chains out of each opaque representation that shows most of them, and would hide the
# picture. Returns what `widen` needs.
proc ::torsiograph::backbone::narrow {molecule chains} {
    set narrowed {}
    set trace "$chains and name CA P"
    set count [[atomselect $molecule $trace] num]
    for {set index 0} {$index < [molinfo $molecule get numreps]} {incr index} {
        lassign [molinfo $molecule get [list "selection $index" "material $index"]] own material
        set shown [[atomselect $molecule "($own) and $trace"] num]
        if {2 * $shown > $count && [lindex [material settings $material] 5] == 1} {
            mol modselect $index $molecule [set ours "($own) and not ($chains)"]
            lappend narrowed [mol repname $molecule $index] $own $ours
        }
    }
    return $narrowed
}

# A selection that the user has changed since stays.
proc ::torsiograph::backbone::widen {molecule narrowed} {
    foreach {name own ours} $narrowed {
        set index [mol repindex $molecule $name]
        if {$index >= 0 && [lindex [molinfo $molecule get [list "selection $index"]] 0] eq $ours} {
            mol modselect $index $molecule $own
        }
    }
}
