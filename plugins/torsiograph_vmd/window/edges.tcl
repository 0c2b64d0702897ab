# The tab that chooses a result and its molecule, filters the edges, colours residues, and lists.

namespace eval ::torsiograph::window::edges {
    namespace path {::torsiograph::window ::torsiograph}
    variable KINDS {all backbone sidechain psi-psi chi1-chi1 backbone-sidechain triples}
    variable form
    # The slider holds the logarithm of the number of edges.
    array set form {slider 1.7 kinds all source "" separation "" chain "" count ""}
    # For each list to choose from, the values behind its labels.
    variable choices
    variable tab "" table "" ends {} is_drawing 0 is_stale 0 pending ""
    section 20 Edges ::torsiograph::window::edges::Build
}

proc ::torsiograph::window::edges::Build {frame} {
    variable KINDS
    variable tab $frame
    set form ::torsiograph::window::edges::form
    set redraw [namespace code Redraw]
    row $tab Result [Chooser result Reopen]
    row $tab "On molecule" [Chooser molecule Move] [ttk::frame $tab.copy]
    pack [ttk::label $tab.copy.label -text Chain] \
        [ttk::entry $tab.copy.chain -textvariable ${form}(chain) -width 6] -side left -padx 2
    bind $tab.copy.chain <Return> [namespace code {
        Act Move $::torsiograph::session::molecule $form(chain)
    }]
    row $tab Edges [ttk::scale $tab.slider -from 0 -to 4 -variable ${form}(slider) -command $redraw]
    grid x [ttk::label $tab.count -textvariable ${form}(count)] - -sticky w
    row $tab Kinds [ttk::combobox $tab.kinds -values $KINDS -textvariable ${form}(kinds)]
    row $tab "From residues" [ttk::entry $tab.source -textvariable ${form}(source)] \
        [ttk::button $tab.picked -text "From the picked atom" \
            -command [namespace code {Act Picked}]]
    row $tab "Least separation" [ttk::entry $tab.separation -textvariable ${form}(separation)]
    row $tab "Colour by" [Chooser column Color] \
        [ttk::button $tab.clear -text "Clear the drawing" -command {torsiograph clear}]
    row $tab Table [Chooser listing List]
    foreach field {kinds source separation} {bind $tab.$field <Return> $redraw}
    bind $tab.kinds <<ComboboxSelected>> $redraw
    variable table [table::build $tab.list [namespace code Highlight]]
    grid $tab.list - - -sticky news -pady {6 0}
    grid rowconfigure $tab $tab.list -weight 1
    foreach name {session::result pictures::shown} {watch $name [namespace code Show]}
    $tab.molecule configure -postcommand [namespace code ShowMolecules]
}

proc ::torsiograph::window::edges::Chooser {name command} {
    variable tab
    ttk::combobox $tab.$name -state readonly
    bind $tab.$name <<ComboboxSelected>> [namespace code "Act $command \[Chosen $name\]"]
    return $tab.$name
}

# `labels` is a dict from values to what is shown for them.
proc ::torsiograph::window::edges::Offer {name labels value} {
    variable tab
    variable choices
    set choices($name) [dict keys $labels]
    $tab.$name configure -values [dict values $labels]
    $tab.$name set [value_of $labels $value]
}

proc ::torsiograph::window::edges::Chosen {name} {
    variable tab
    variable choices
    if {![info exists choices($name)]} return
    return [lindex $choices($name) [$tab.$name current]]
}

# After a refusal, the controls go back to what is really shown.
proc ::torsiograph::window::edges::Act {command args} {
    if {![attempt [namespace which $command] {*}$args]} Show
}

proc ::torsiograph::window::edges::Reopen {folder} {
    dict for {molecule picture} $::torsiograph::pictures::shown {
        if {[value_of [value_of $picture result] result] eq $folder} {
            return [session::resume $molecule]
        }
    }
    ::torsiograph load $folder
}

proc ::torsiograph::window::edges::Move {molecule {chain ""}} {
    session::show [session::describe [session::folder]] $molecule [string trim $chain]
}

proc ::torsiograph::window::edges::Color {column} {
    if {$column eq ""} session::uncolor else {session::color_residues $column}
}

proc ::torsiograph::window::edges::Picked {} {
    variable form
    set folder [session::folder]
    set form(source) [picked $::torsiograph::session::molecule $folder]
    Redraw
}

proc ::torsiograph::window::edges::Highlight {row} {
    variable ends
    session::highlight $::torsiograph::session::molecule [lindex $ends $row]
}

# While one drawing is under way, only the last of any further changes counts.
proc ::torsiograph::window::edges::Redraw {args} {
    variable form
    variable is_drawing
    variable is_stale 1
    if {$is_drawing} return
    set is_drawing 1
    while {$is_stale} {
        set is_stale 0
        set options [filled top [expr {round(10 ** $form(slider))}] source $form(source) \
            kinds [expr {$form(kinds) eq "all" ? "" : $form(kinds)}] separation $form(separation) \
            width_range [value_of [session::drawn filter] width_range]]
        if {!$::torsiograph::window::is_busy} {set ::torsiograph::window::status ""}
        attempt ::torsiograph::session::draw_edges $options
    }
    set is_drawing 0
}

# Makes every control say what is shown, whether the window or the console made it so.
proc ::torsiograph::window::edges::Show {} {
    variable form
    variable is_drawing
    variable pending
    set result $::torsiograph::session::result
    set scene [session::drawn scene]
    Offer result [known_results] [value_of $result result]
    ShowMolecules
    set form(chain) $::torsiograph::session::chain
    set labels {{} nothing}
    foreach column [value_of $result columns] {lappend labels $column $column}
    Offer column $labels [value_of [session::drawn coloring] column]
    set labels {{} "Edges that are drawn"}
    foreach each [value_of $result tables] {
        lappend labels [dict get $each name] [dict get $each title]
    }
    Offer listing $labels [expr {[dict exists $labels [Chosen listing]] ? [Chosen listing] : ""}]
    set form(count) "no edges"
    if {[session::drawn asked] ne ""} {set form(count) [legible [dict get $scene legend title]]}
    if {!$is_drawing} {
        set filter [session::drawn filter]
        array set form [list kinds [value_of $filter kinds all] source [value_of $filter source] \
            separation [value_of $filter separation]]
        set top [value_of $filter top [llength [value_of $scene cylinders]]]
        set form(slider) [expr {log10(max(1, $top))}]
    }
    # This runs within a trace, where it must not wait for the backend.
    after cancel $pending
    if {[Chosen listing] eq ""} {return [List ""]}
    set pending [after idle [namespace code {attempt [namespace which List] [Chosen listing]}]]
}

proc ::torsiograph::window::edges::ShowMolecules {} {
    set labels {}
    foreach each [molecules::users] {
        lappend labels $each [legible "$each: [molecules::name $each]"]
    }
    Offer molecule $labels $::torsiograph::session::molecule
}

proc ::torsiograph::window::edges::List {name} {
    variable table
    variable ends {}
    table::show $table {}
    if {$name ne "" && $::torsiograph::session::molecule in [molinfo list]} {
        set contents [session::table $name]
        if {$name ne [Chosen listing]} return
        set ends [dict get $contents ends]
        table::show $table $contents
    } elseif {$name eq "" && [set scene [session::drawn scene]] ne ""} {
        foreach cylinder [dict get $scene cylinders] {lappend ends [lrange $cylinder 0 1]}
        table::show $table [dict get $scene table]
    }
}
