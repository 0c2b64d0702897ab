# The tab that lists the top molecule's disulfides or candidates, and edits a pair.

namespace eval ::torsiograph::window::disulfides {
    namespace path {::torsiograph::window ::torsiograph}
    variable table "" form
    array set form {first "" second ""}
    section 40 Disulfides ::torsiograph::window::disulfides::Build
}

proc ::torsiograph::window::disulfides::Build {tab} {
    variable table [ttk::treeview $tab.table -show headings -selectmode browse -height 8 \
        -columns {0 1 2 3 4 5}]
    foreach column [$table cget -columns] {$table column $column -width 80 -anchor center}
    set form ::torsiograph::window::disulfides::form
    grid [buttons $tab.find {}] - - -sticky w
    offer $tab.find {$takes eq "structure" && $gives eq "listing"} \
        [namespace code {run [namespace which Show]}]
    grid $table - - -sticky news -pady 4
    grid rowconfigure $tab 1 -weight 1
    foreach {name label} {first Residue second and} {
        row $tab $label [ttk::entry $tab.$name -textvariable ${form}($name)] \
            [ttk::button $tab.pick_$name -text Picked -command [namespace code [list Picked $name]]]
    }
    grid x [buttons $tab.edit {}] - -sticky w
    offer $tab.edit {$gives eq "structure" && [lindex $name 0] eq "disulfide"} \
        [namespace code {run [namespace which Edit]}]
    grid x [buttons $tab.after [list \
        undo Undo [namespace code {run [namespace which Undo]}] \
        save Save... [namespace code {attempt [namespace which Save]}]]] - -sticky w
    bind $table <<TreeviewSelect>> [namespace code Choose]
}

proc ::torsiograph::window::disulfides::Show {{operation "disulfide list"}} {
    variable table
    ::torsiograph $operation
    set listed $::torsiograph::structures::listed
    $table delete [$table children {}]
    if {$listed eq ""} return
    foreach column [$table cget -columns] heading [dict get $listed columns] {
        $table heading $column -text $heading
    }
    foreach row [dict get $listed rows] {$table insert {} end -values $row}
}

proc ::torsiograph::window::disulfides::Choose {} {
    variable table
    variable form
    foreach item [$table selection] {
        foreach name {first second} cell [lrange [$table item $item -values] 0 1] {
            set form($name) [lindex [split $cell] 0]
        }
    }
}

proc ::torsiograph::window::disulfides::Picked {name} {
    variable form
    if {![info exists ::vmd_pick_atom] || $::vmd_pick_mol ne [molinfo top]} {
        mouse mode pick 0
        set ::torsiograph::window::status "Click an atom of the top molecule, then this again."
        return
    }
    attempt apply [list name {
        variable form
        set form($name) [molecules::residue_ids top "index $::vmd_pick_atom"]
    } [namespace current]] $name
}

proc ::torsiograph::window::disulfides::Edit {operation} {
    variable form
    if {[string trim $form(first)] eq "" || [string trim $form(second)] eq ""} {
        fail "Choose a row, or name or pick two residues."
    }
    ::torsiograph $operation $form(first) $form(second)
    Show
}

proc ::torsiograph::window::disulfides::Undo {} {
    ::torsiograph undo
    Show
}

proc ::torsiograph::window::disulfides::Save {} {
    set file [new_file "disulfide form" .pdb]
    if {$file eq ""} return
    # The dialog has asked before replacing the structure, but not about the files beside it.
    run torsiograph disulfide save $file {*}[expr {[file exists $file] ? "-overwrite" : ""}]
}
