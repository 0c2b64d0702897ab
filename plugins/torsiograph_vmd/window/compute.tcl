# The first tab: compute a result from files or a molecule's frames, open one, or compare two.

namespace eval ::torsiograph::window::compute {
    namespace path {::torsiograph::window ::torsiograph}
    variable form
    array set form {
        input files topology "" trajectories {} molecule top select "" stride 1 output ""
        first "" second ""
    }
    section 10 Compute ::torsiograph::window::compute::Build
}

proc ::torsiograph::window::compute::Build {tab} {
    set form ::torsiograph::window::compute::form
    set box [ttk::labelframe $tab.frames -text "Analyse a simulation" -padding 6]
    grid [ttk::radiobutton $box.files -text "From files" -variable ${form}(input) -value files] \
        - -sticky w
    Chooser $box topology Topology tk_getOpenFile
    Chooser $box trajectories "Trajectories" {tk_getOpenFile -multiple 1}
    grid [ttk::radiobutton $box.loaded -text "From loaded molecules, each a replicate" \
        -variable ${form}(input) -value loaded] - -sticky w
    row $box "Molecule ids" [ttk::entry $box.molecule -textvariable ${form}(molecule)]
    grid [ttk::separator $box.rule] - - -sticky ew -pady 6
    row $box "Residues (or all)" [ttk::entry $box.select -textvariable ${form}(select)]
    row $box "Every Nth frame" [ttk::entry $box.stride -textvariable ${form}(stride)]
    Chooser $box output "Save in (optional)" tk_chooseDirectory
    grid x [buttons $box.go [list \
        network Network [namespace code {Analyse network}] \
        information Information [namespace code {Analyse information}]]] -sticky w

    set box [ttk::labelframe $tab.results -text "Open or compare results" -padding 6]
    Chooser $box first "Result A" {tk_chooseDirectory -mustexist 1}
    Chooser $box second "Result B" {tk_chooseDirectory -mustexist 1}
    grid x [buttons $box.go [list \
        load "Open A" [namespace code {Start load $form(first)}] \
        compare "Compare A with B" [namespace code {Start compare $form(first) $form(second)}] \
        demo "Try the example" [namespace code {Start demo}]]] -sticky w

    set box [ttk::labelframe $tab.backend -text "Compute on" -padding 6]
    pack [buttons $box.go [list \
        own "This machine" [namespace code {run torsiograph disconnect}] \
        other "A running backend..." [namespace code Attach]]] -anchor w
    pack $tab.frames $tab.results $tab.backend -fill x -pady 4
}

proc ::torsiograph::window::compute::Attach {} {
    set file [tk_getOpenFile -parent $::torsiograph::window::TOP -title "Its connection file"]
    if {$file ne ""} {run torsiograph connect $file}
}

proc ::torsiograph::window::compute::Chooser {box field label dialog} {
    ttk::entry $box.$field -textvariable ::torsiograph::window::compute::form($field)
    ttk::button $box.${field}_browse -text Browse... \
        -command [namespace code [list Choose $field $dialog]]
    row $box $label $box.$field $box.${field}_browse
}

proc ::torsiograph::window::compute::Choose {field dialog} {
    variable form
    set chosen [{*}$dialog -parent $::torsiograph::window::TOP]
    if {$chosen ne ""} {set form($field) $chosen}
}

proc ::torsiograph::window::compute::Analyse {operation} {
    variable form
    set options [filled -select $form(select) -stride $form(stride) -output $form(output)]
    if {$form(input) eq "loaded"} {
        Start $operation {*}$options -mol $form(molecule)
    } elseif {[string is list $form(trajectories)]} {
        Start $operation $form(topology) {*}$form(trajectories) {*}$options
    } else {
        set ::torsiograph::window::status "Put braces around each trajectory, or use Browse."
    }
}

proc ::torsiograph::window::compute::Start {subcommand args} {
    variable form
    if {"" in $args} {
        set ::torsiograph::window::status "Choose the files or results first."
    } elseif {[run torsiograph $subcommand {*}$args]} {
        # The two results that were computed last are the likely pair to compare.
        if {$subcommand in {network information}} {
            if {$form(second) ne ""} {set form(first) $form(second)}
            set form([expr {$form(first) eq "" ? "first" : "second"}]) [session::folder]
        }
        select_tab edges
    }
}
