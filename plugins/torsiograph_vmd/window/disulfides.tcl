# The tab that lists the top molecule's disulfides or candidates, and edits a pair.

namespace eval ::torsiograph::window::disulfides {
    namespace path {::torsiograph::window ::torsiograph}
    variable table "" listed {} form
    array set form {first "" second ""}
    section 40 Disulfides ::torsiograph::window::disulfides::Build
}

proc ::torsiograph::window::disulfides::Build {tab} {
    variable table [table::build $tab.list [namespace code Choose]]
    set form ::torsiograph::window::disulfides::form
    grid [buttons $tab.find {}] - - -sticky w
    offer $tab.find {$takes eq "structure" && $gives eq "listing"} \
        [namespace code {run [namespace which Show]}]
    grid $tab.list - - -sticky news -pady 4
    grid rowconfigure $tab 1 -weight 1
    foreach {name label} {first Residue second and} {
        row $tab $label [ttk::entry $tab.$name -textvariable ${form}($name)] \
            [ttk::button $tab.pick_$name -text Picked -command \
                [namespace code [list attempt [namespace which Picked] $name]]]
    }
    grid x [buttons $tab.edit {}] - -sticky w
    offer $tab.edit {$gives eq "structure" && [lindex $name 0] eq "disulfide"} \
        [namespace code {run [namespace which Edit]}]
    grid x [buttons $tab.after [list \
        simulate Simulate... [namespace code {attempt [namespace which Simulate]}] \
        undo Undo [namespace code {run [namespace which Undo]}] \
        save Save... [namespace code {attempt [namespace which Save]}]]] - -sticky w
}

proc ::torsiograph::window::disulfides::Show {{operation "disulfide list"}} {
    variable table
    ::torsiograph $operation
    variable listed $::torsiograph::structures::listed
    table::show $table $listed
}

proc ::torsiograph::window::disulfides::Choose {row} {
    variable listed
    variable form
    foreach name {first second} cell [lrange [lindex [dict get $listed rows] $row] 0 1] {
        set form($name) [lindex [split $cell] 0]
    }
    set molecule [dict get $listed molecule]
    if {[structures::latest $molecule] eq $molecule} {
        session::highlight $molecule [lindex [dict get $listed ends] $row]
    }
}

proc ::torsiograph::window::disulfides::Picked {name} {
    variable form
    set form($name) [picked [molinfo top]]
}

proc ::torsiograph::window::disulfides::Edit {operation} {
    variable form
    if {[string trim $form(first)] eq "" || [string trim $form(second)] eq ""} {
        fail "Choose a row, or name or pick two residues."
    }
    ::torsiograph $operation $form(first) $form(second)
    Show
}

# Opens its form, with the pair as the bond to cut, or else to make.
proc ::torsiograph::window::disulfides::Simulate {} {
    variable form
    set pair {}
    foreach text [list $form(first) $form(second)] {
        if {[string trim $text] ne ""} {lappend pair [molecules::residue_ids top $text]}
    }
    # Only the backend knows which residues these names stand for.
    set trial [list action reduce first [lindex $pair 0] second [lindex $pair 1]]
    set is_free [catch {structures::ask [structures::latest top] disulfide_edit $trial}]
    set edit [expr {$is_free ? "form" : "reduce"}]
    array set ::torsiograph::window::compute::form {pairs,reduce "" pairs,form ""}
    set ::torsiograph::window::compute::form(pairs,$edit) [join $pair ,]
    compute::choose simulate
    select_tab compute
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
