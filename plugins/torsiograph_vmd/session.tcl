# The result that is open, the molecule that it lies on, and what is drawn of it.

namespace eval ::torsiograph::session {
    namespace path ::torsiograph
    # `result` is the backend's answer to `open`. The window traces it.
    variable result {} molecule "" chain ""
    # The latest result with edges of its own, which questions such as paths are asked of.
    variable subject ""
    # For the folder of each result that was opened, the latest last: that answer.
    variable known {}
}

# The folder of the open result.
proc ::torsiograph::session::folder {} {
    variable result
    if {$result eq ""} {
        fail "No result is open. Compute one with torsiograph network, or use torsiograph load."
    }
    return [dict get $result result]
}

proc ::torsiograph::session::describe {folder} {
    return [backend::request open [list result [backend::path $folder] {*}[backend::directory]]]
}

# A part of the open result's picture: its `scene`, the `filter` as it was given and as it was
# `asked` of the backend, or its `coloring`.
proc ::torsiograph::session::drawn {part} {
    variable molecule
    variable result
    set picture [value_of $::torsiograph::pictures::shown $molecule]
    if {[value_of [value_of $picture result] result] ne [value_of $result result]} return
    return [value_of $picture $part]
}

# Opens a result and draws its default view. With no `target`, the molecule is the top one or
# the one in use if it matches, and else the result's own structure. The open result moves as it
# is, and another one on another molecule comes to stand beside it.
proc ::torsiograph::session::show {opened target {wanted_chain ""}} {
    variable molecule
    variable chain
    variable result
    variable subject
    set folder [dict get $opened result]
    set is_subject [expr {[dict get $opened drawable] && ![dict get $opened is_answer]}]
    if {$wanted_chain eq "" && (!$is_subject || $folder eq $subject)
        && $target in [list "" $molecule]} {
        set wanted_chain $chain
    }
    lassign [Place $opened $target $wanted_chain] target wanted_chain notes
    set moved {}
    if {$folder eq [value_of $result result] && [drawn scene] ne ""
        && [list $target $wanted_chain] ne [list $molecule $chain]} {
        set moved [list [drawn filter] [drawn asked] [drawn coloring]]
        pictures::remove $molecule
    }
    pictures::remove $target
    foreach each [dict keys $::torsiograph::pictures::shown] {
        if {$each ni [molinfo list] || ![molinfo $each get displayed]} {pictures::remove $each}
    }
    if {$is_subject} {set subject $folder}
    Open $opened $target $wanted_chain $subject
    say {*}$notes
    if {$moved ne ""} {
        Draw {*}$moved
    } elseif {[dict get $opened drawable] && $target ne ""} {
        draw_edges {}
    }
    return $folder
}

# Turns to the result that is shown on a molecule, or if it has none moves the open one there.
proc ::torsiograph::session::turn_to {target} {
    variable molecule
    variable result
    if {$target eq "" || [set target [molecules::resolve $target]] eq $molecule} return
    set picture [value_of $::torsiograph::pictures::shown $target]
    if {![dict exists $picture result]} {
        folder
        show $result $target
    } else {
        resume $target
    }
}

# Makes the result of a molecule's picture the open one, as it is.
proc ::torsiograph::session::resume {target} {
    set picture [dict get $::torsiograph::pictures::shown $target]
    if {![dict exists $picture result]} return
    Open [dict get $picture result] $target [dict get $picture chain] [dict get $picture subject]
    pictures::show $target [dict get $picture scene] {*}[dict remove $picture scene]
}

# Returns the scene.
proc ::torsiograph::session::draw_edges {filter} {
    set asked [dict create result [folder] {*}$filter]
    dict for {name text} $filter {
        if {$name in [catalogue::names [catalogue::filters] role residues]} {
            dict set asked $name [molecules::residue_ids [Molecule] $text [folder]]
        }
    }
    return [Draw $filter $asked [drawn coloring]]
}

# By default, by the result's main column. Returns the legend's entries.
proc ::torsiograph::session::color_residues {column {limit ""}} {
    variable result
    folder
    if {$column eq ""} {set column [dict get $result main_column]}
    set coloring [list column $column]
    if {$limit ne ""} {lappend coloring color_limit $limit}
    set entries {}
    foreach entry [dict get [Draw [drawn filter] [drawn asked] $coloring] legend entries] {
        lappend entries [list {*}$entry]
    }
    return $entries
}

proc ::torsiograph::session::uncolor {} {
    variable molecule
    if {[drawn asked] eq ""} {return [pictures::remove $molecule]}
    Draw [drawn filter] [drawn asked] {}
}

# One of the open result's `tables`, with the atoms that each row is about as its `ends`.
proc ::torsiograph::session::table {name} {
    return [molecules::request [Molecule] table [list result [folder] name $name]]
}

# Shows some atoms of a molecule joined in turn, and looks at them.
proc ::torsiograph::session::highlight {target atoms} {
    if {![llength $atoms]} return
    set answer [molecules::request $target highlight {} [list indices [json::texts $atoms]]]
    if {![dict exists $::torsiograph::pictures::shown $target]} {
        pictures::show $target {
            cylinders {} sticks {} bonds {} spheres {} labels {} colors {} backbone {atoms {}}
        }
    }
    pictures::highlight $target [concat [dict get $answer cylinders] [dict get $answer spheres]]
    lassign [measure minmax [atomselect $target "index $atoms"]] low high
    building::look_at [vecscale 0.5 [vecadd $low $high]] [expr {6 + [vecdist $low $high] / 2}]
}

proc ::torsiograph::session::clear {} {
    pictures::remove {*}[dict keys $::torsiograph::pictures::shown]
}

proc ::torsiograph::session::Molecule {} {
    variable molecule
    if {$molecule eq ""} {fail "This result has no structure. Name a molecule with -mol."}
    return [molecules::resolve $molecule]
}

proc ::torsiograph::session::Open {opened target wanted_chain wanted_subject} {
    variable known
    set folder [dict get $opened result]
    set known [dict replace [dict remove $known $folder] $folder $opened]
    variable molecule $target chain $wanted_chain subject $wanted_subject
    variable result $opened
}

# With nothing `asked` of its edges, a picture has only colours.
proc ::torsiograph::session::Draw {filter asked coloring} {
    variable result
    variable chain
    variable subject
    set opened $result
    set target [Molecule]
    set method [expr {$asked eq "" ? "color" : "draw"}]
    set parameters [dict merge [list result [folder]] $asked $coloring]
    set scene [molecules::request $target $method $parameters]
    if {$opened eq $result} { ;# else another was opened meanwhile
        pictures::show $target $scene result $result chain $chain subject $subject \
            filter $filter asked $asked coloring $coloring
    }
    say {*}[dict get $scene notes]
    return $scene
}

# The molecule and chain for a result, and sentences on how they match.
proc ::torsiograph::session::Place {opened target chain} {
    variable molecule
    set result [list result [dict get $opened result]]
    if {$target ne ""} {
        set target [molecules::resolve $target]
        set answer [molecules::request $target match [list {*}$result chain $chain]]
        return [list $target $chain [dict get $answer notes]]
    }
    foreach candidate [list top $molecule] {
        if {$candidate ne "" && ![catch {Place $opened $candidate $chain} placed]} {return $placed}
    }
    if {![dict get $opened has_structure]} {return {{} {} {}}}
    set structure [backend::request structure $result]
    set target [building::from_pdb [dict get $opened name] {*}[dict get $structure attachments]]
    building::present $target
    return [list $target "" [list "Loaded the result's own structure as molecule $target."]]
}
