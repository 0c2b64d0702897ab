# Reports VMD's molecules to the backend: their atoms once, their frames on demand.

namespace eval ::torsiograph::molecules {
    namespace path ::torsiograph
    variable REPORTED "not (water or lipid)"
    variable CHUNK_BYTES 2000000
    # The backend's name for each of VMD's keywords.
    variable COLUMNS {
        index index  name name  element element  resname residue_name  resid number
        chain chain  segname segment  insertion icode  altloc altloc
    }
    # For each molecule that was reported: a fingerprint of its residues, and the backend's handle.
    variable reported {}
    variable is_uploading 0
}

# The id of a molecule with atoms, from an id or `top`.
proc ::torsiograph::molecules::resolve {molecule} {
    set id [expr {$molecule eq "top" ? [molinfo top] : $molecule}]
    if {$id ni [molinfo list]} {
        fail "There is no molecule $molecule. Load one, or give -mol an id from: molinfo list"
    }
    if {[IsOurs $id]} {
        fail "[title $id] is part of a picture. Make your own molecule the top one, or give -mol."
    }
    if {![molinfo $id get numatoms] || ![molinfo $id get numframes]} {
        fail "[title $id] has no coordinates. Load a structure or some frames into it."
    }
    return $id
}

# Those with atoms that are not ours.
proc ::torsiograph::molecules::users {} {
    set found {}
    foreach each [molinfo list] {
        if {[molinfo $each get numatoms] && ![IsOurs $each]} {lappend found $each}
    }
    return $found
}

proc ::torsiograph::molecules::IsOurs {molecule} {
    return [regexp {^tg_(edges|nodes|legend)(_\d+)?$} [name $molecule]]
}

proc ::torsiograph::molecules::name {molecule} {
    set name [molinfo $molecule get name]
    # VMD may or may not wrap the name as a list.
    if {![catch {llength $name} count] && $count == 1} {return [lindex $name 0]}
    return $name
}

proc ::torsiograph::molecules::title {molecule} {
    return "Molecule $molecule ([name $molecule])"
}

# The values of `keywords` for the atoms of a selection.
proc ::torsiograph::molecules::get {molecule selection keywords} {
    if {[catch {atomselect $molecule $selection} atoms]} {
        fail "\"$selection\" is neither residue ids, such as A:14 or A:10-50, nor atomselect text."
    }
    set values [$atoms get $keywords]
    $atoms delete
    return $values
}

# A request of the backend, with the molecule's handle as `atoms`.
proc ::torsiograph::molecules::request {molecule method {plain {}} {encoded {}} {attachments {}}} {
    variable reported
    # A request about a result keeps to the chain that the open result is shown on.
    if {[dict exists $plain result] && $molecule eq $::torsiograph::session::molecule} {
        set plain [dict merge [list chain $::torsiograph::session::chain] $plain]
    }
    foreach is_last {0 1} {
        dict set plain atoms [Handle $molecule]
        if {![catch {backend::request $method $plain $encoded $attachments} answer options]} {
            return $answer
        }
        if {$is_last || [dict get $options -errorcode] ne {TORSIOGRAPH ExpiredError}} {
            return -options $options $answer
        }
        dict unset reported $molecule
    }
}

# Residue ids for the backend, from ids or atomselect text. With a result, they are the result's.
# Labels and groups, of the file `labels` or else of the result, go before VMD's own words.
proc ::torsiograph::molecules::residue_ids {molecule text {result ""} {labels ""} {include ""}} {
    set one {[A-Za-z]{0,4}-?\d+([A-Za-z]|[.x]\d+)?(\[\S*\])?}
    set term "(\[^\\s,\]+:\[^\\s,\]*|${one}(-$one)?|\[A-Z\]\[A-Z0-9\]*)"
    set ids "^\\s*${term}(\[\\s,\]+$term)*\\s*$"
    if {[regexp $ids $text]} {return $text}
    set plain [expr {$result eq "" ? "" : [list result $result]}]
    set known [expr {$labels eq "" ? $plain : [list labels $labels {*}[backend::directory]]}]
    if {[llength $known]} {
        set others [dict get [backend::request terms [list text $text {*}$known]] others]
        if {![llength $others] || [regexp $ids [join $others]]} {return $text}
    }
    set molecule [resolve $molecule]
    set indices [json::texts [get $molecule $text index]]
    if {$include ne ""} {lappend plain include $include}
    return [dict get [request $molecule residues $plain [list indices $indices]] selection]
}

# Sends every frame, and returns their handle.
proc ::torsiograph::molecules::upload {molecule} {
    variable REPORTED
    variable is_uploading 1
    set atoms [atomselect $molecule $REPORTED]
    catch {Upload $molecule $atoms} handle options
    set is_uploading 0
    return -options $options $handle
}

# Sends the table of an atomselect's atoms, and returns its handle.
proc ::torsiograph::molecules::report {atoms} {
    variable COLUMNS
    dict for {keyword column} $COLUMNS {
        dict set columns $column [json::texts [$atoms get $keyword]]
    }
    dict set columns element [string map {{"X"} {""}} [dict get $columns element]]
    set answer [backend::request atoms [list viewer vmd name [name [$atoms molid]]] \
        [list columns [json::object {} $columns]] \
        [list [pictures::packed [$atoms get {x y z}]]]]
    return [dict get $answer atoms]
}

proc ::torsiograph::molecules::Handle {molecule} {
    variable REPORTED
    variable reported
    set fingerprint [get $molecule "name CA" {index resname resid chain segname}]
    if {[lindex [value_of $reported $molecule] 0] ne $fingerprint || $fingerprint eq ""} {
        dict set reported $molecule [list $fingerprint [report [atomselect $molecule $REPORTED]]]
    }
    return [lindex [dict get $reported $molecule] 1]
}

proc ::torsiograph::molecules::Upload {molecule atoms} {
    variable CHUNK_BYTES
    set count [FinalFrameCount $molecule]
    set step [expr {max(1, $CHUNK_BYTES / (12 * max(1, [$atoms num])))}]
    set handle {}
    for {set first 0} {$first < $count} {incr first $step} {
        Progress "Sending frames" [expr {1.0 * $first / $count}]
        set chunk [Chunk $molecule $atoms $first [expr {min($count, $first + $step)}]]
        set handle [list frames [dict get [request $molecule upload $handle {} $chunk] frames]]
        backend::breathe
    }
    return [lindex $handle 1]
}

# Without `waitfor all`, VMD goes on loading a trajectory, a frame with each update of the display.
proc ::torsiograph::molecules::FinalFrameCount {molecule} {
    set count 0
    while {$count < [set count [molinfo $molecule get numframes]]} {
        Progress "Loading frames" 0
        ::display update ui
    }
    return $count
}

proc ::torsiograph::molecules::Progress {stage share} {
    variable is_uploading
    if {!$is_uploading} {fail "Cancelled." CancelledError}
    set ::torsiograph::backend::progress [list $stage $share]
}

# The coordinates and cells of some frames. VMD tells only the cell of the frame that it shows.
proc ::torsiograph::molecules::Chunk {molecule atoms first stop} {
    set shown [molinfo $molecule get frame]
    pictures::unwatched {
        for {set frame $first} {$frame < $stop} {incr frame} {
            molinfo $molecule set frame $frame
            lappend cells {*}[molinfo $molecule get {a b c alpha beta gamma}]
            lappend frames [pictures::packed [$atoms get {x y z}]]
        }
        molinfo $molecule set frame $shown
    }
    list [binary format [string repeat a* [llength $frames]] {*}$frames] [binary format r* $cells]
}
