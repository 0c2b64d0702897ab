# A molecule as the structure of an operation. VMD cannot add an atom to one, so an edit makes a new
# molecule that takes the place of the old, which stays hidden for `torsiograph undo`.

namespace eval ::torsiograph::structures {
    namespace path ::torsiograph
    # Each edit as the old molecule and the new, the latest last.
    variable edits {}
    # The last list of bonds or candidates, for the window: its table, `ends` and `molecule`.
    variable listed {}
}

# The molecule itself, or what has taken its place.
proc ::torsiograph::structures::latest {molecule} {
    variable edits
    set molecule [expr {$molecule eq "top" ? [molinfo top] : $molecule}]
    foreach edit $edits {
        lassign $edit old new
        if {$old eq $molecule && $new in [molinfo list]} {set molecule $new}
    }
    return [molecules::resolve $molecule]
}

proc ::torsiograph::structures::undo {} {
    variable edits
    if {![llength $edits]} {fail "There is no edit to undo."}
    lassign [lindex $edits end] old new
    set edits [lrange $edits 0 end-1]
    if {$old ni [molinfo list]} {
        fail "Molecule $old was deleted, so that edit cannot be undone. Load its file again."
    }
    if {$new in [molinfo list]} {
        HandOver $new $old
        mol delete $new
    }
    mol on $old
    mol top $old
    say "Undid the edit. [molecules::title $old] is back."
    return $old
}

# A request about a molecule as it is now, with its solvent.
proc ::torsiograph::structures::ask {molecule method plain {encoded {}}} {
    set atoms [atomselect $molecule all]
    # VMD keeps no formal charges.
    set extras {}
    foreach pair [$atoms get {occupancy beta}] {lappend extras [linsert $pair end 0]}
    set cell [binary format r6 [molinfo $molecule get {a b c alpha beta gamma}]]
    return [backend::request $method [list atoms [molecules::report $atoms] {*}$plain] $encoded \
        [list $cell [pictures::packed $extras]]]
}

# Puts the edit that the backend answered with in the place of a molecule.
proc ::torsiograph::structures::replace {old answer} {
    variable edits
    if {[latest $old] ne $old} {
        fail "[molecules::title $old] was edited while this edit was computed. Ask again."
    }
    set name "[regsub { \(edited\)$} [molecules::name $old] {}] (edited)"
    set new [building::unseen {building::from_pdb $name {*}[dict get $answer attachments]}]
    HandOver $old $new
    CopyLabels $old $new [dict get $answer origin]
    CopyRepresentations $old $new [dict get $answer origin]
    mol addrep $new
    set last [expr {[molinfo $new get numreps] - 1}]
    mol modselect $last $new [ResidueSelection $new [dict get $answer edited]]
    mol modstyle $last $new Licorice 0.2 16 16
    mol modcolor $last $new Name
    mol off $old
    mol top $new
    lappend edits [list $old $new]
    say "The edit is molecule $new. To keep it: torsiograph disulfide save FILE.pdb"
    return $new
}

# The view and the open result pass from one molecule to the other.
proc ::torsiograph::structures::HandOver {from to} {
    pictures::remove $from
    if {$::torsiograph::session::molecule eq $from} {set ::torsiograph::session::molecule $to}
    set keys $::torsiograph::building::VIEW
    molinfo $to set $keys [molinfo $from get $keys]
}

# PDB's columns are too narrow for some of these.
proc ::torsiograph::structures::CopyLabels {old new origin} {
    set known [molecules::get $old all {chain segname resid}]
    foreach index $origin {lappend labels [lindex $known $index]}
    [atomselect $new all] set {chain segname resid} $labels
    mol reanalyze $new
}

proc ::torsiograph::structures::CopyRepresentations {old new origin} {
    mol delrep 0 $new
    for {set index 0} {$index < [molinfo $old get numreps]} {incr index} {
        set wanted [list "selection $index" "rep $index" "color $index" "material $index"]
        lassign [molinfo $old get $wanted] selection style color material
        if {[regexp {\m(index|serial)\M} $selection]} {
            set selection [Renumbered [molecules::get $old $selection index] $origin]
        }
        mol addrep $new
        mol modselect $index $new $selection
        mol modstyle $index $new {*}$style
        mol modcolor $index $new {*}$color
        mol modmaterial $index $new $material
        mol showrep $new $index [mol showrep $old $index]
    }
}

# A selection of these atoms of the old molecule, and of those that the edit made from them.
proc ::torsiograph::structures::Renumbered {atoms origin} {
    foreach atom $atoms {set chosen($atom) {}}
    set indices {}
    for {set index 0} {$index < [llength $origin]} {incr index} {
        if {[info exists chosen([lindex $origin $index])]} {lappend indices $index}
    }
    return [expr {[llength $indices] ? "index $indices" : "none"}]
}

# By VMD's own count of residues, which unlike atom indices survives the next edit.
proc ::torsiograph::structures::ResidueSelection {molecule atoms} {
    return "residue [lsort -integer -unique [molecules::get $molecule "index $atoms" residue]]"
}

proc ::torsiograph::structures::save {molecule file overwrite} {
    set inputs [sources::inputs $molecule \
        {*}[dict values [dict filter $::torsiograph::session::result key result]]]
    set answer [ask $molecule disulfide_files \
        [list output [backend::path $file] {*}[backend::directory]] $inputs]
    foreach ending [dict get $answer endings] {
        lappend paths [file rootname [full_path $file]]$ending
        sources::refuse $molecule [lindex $paths end]
    }
    foreach path $paths {require_free $path $overwrite}
    write_all $paths [dict get $answer attachments]
    say {*}[dict get $answer lines]
    set ::torsiograph::saved "Saved in [lindex $paths 0]"
    return [lindex $paths 0]
}

proc ::torsiograph::structures::require_free {path overwrite} {
    if {[file isdirectory $path] || [file exists $path] && !$overwrite} {
        fail "$path already exists. Choose another name, or add -overwrite." StorageError
    }
}

# No file takes its place until all are written.
proc ::torsiograph::structures::write_all {paths contents} {
    set failed [catch {
        foreach path $paths data $contents {
            set channel [open $path.[pid].draft {WRONLY CREAT TRUNC BINARY}]
            puts -nonewline $channel $data
            close $channel
        }
        foreach path $paths {file rename -force -- $path.[pid].draft $path}
    } cause]
    foreach path $paths {file delete -- $path.[pid].draft}
    if {$failed} {fail "Could not save: $cause. Choose another place." StorageError}
}
