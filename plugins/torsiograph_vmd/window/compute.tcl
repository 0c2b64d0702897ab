# The first tab: a form for each operation of the catalogue, opening a result, and the backend.

namespace eval ::torsiograph::window::compute {
    namespace path {::torsiograph::window ::torsiograph}
    variable box "" names {} chosen "" is_unfolded 0 latest {}
    # What is typed. Inputs and the output are kept by name, so that operations share them.
    variable form
    array set form {input files molecule top opened ""}
    section 10 Compute ::torsiograph::window::compute::Build
}

proc ::torsiograph::window::compute::Build {tab} {
    variable box [ttk::labelframe $tab.run -text Compute -padding 6]
    pack [ttk::combobox $box.operation -state readonly] -fill x
    pack [ttk::button $box.go -text Compute -command [namespace code Compute]] -side bottom
    bind $box.operation <<ComboboxSelected>> [namespace code {
        attempt [namespace which choose] [lindex $names [$box.operation current]]
    }]
    watch catalogue::operations [namespace code List]

    set results [ttk::labelframe $tab.results -text "Open a result" -padding 6]
    Field $results.first Folder opened {tk_chooseDirectory -mustexist 1}
    grid x [buttons $results.go [list load Open [namespace code {Start load $form(opened)}]]] \
        -sticky w
    offer $results.go {$takes eq "nothing" && $gives eq "result"} [namespace code Start]

    set backend [ttk::labelframe $tab.backend -text "Compute on" -padding 6]
    pack [buttons $backend.go [list \
        own "This machine" [namespace code {Attach disconnect}] \
        other "A running backend..." [namespace code {Attach connect}]]] -anchor w
    pack $box $results $backend -fill x -pady 4
}

# Shows the form of an operation. Options that have a default are folded away.
proc ::torsiograph::window::compute::choose {operation_name} {
    variable box
    variable names
    variable chosen $operation_name
    set operation [dict get [catalogue::operations] $chosen]
    $box.operation current [lsearch -exact $names $chosen]
    destroy $box.form
    pack [set main [ttk::frame $box.form]] -fill x -pady 4
    set more [ttk::frame $main._more]
    set form ::torsiograph::window::compute::form
    grid [ttk::label $main._help -text [lindex [split [dict get $operation help] \n] 0] \
        -wraplength 520] - - -sticky w
    if {[dict get $operation takes] eq "frames"} {
        grid [ttk::radiobutton $main._loaded -text "From loaded molecules, each a replicate" \
            -variable ${form}(input) -value loaded] - - -sticky w
        Field $main._molecule "Molecule ids" molecule
        grid [ttk::radiobutton $main._files -text "From files" \
            -variable ${form}(input) -value files] - - -sticky w
    }
    foreach parameter [Parameters] {
        dict with parameter {}
        set frame [expr {$required || $role ne "" ? $main : $more}]
        set widget $frame.$name
        if {$type eq "flag"} {
            row $frame $title [ttk::checkbutton $widget -variable ${form}($key)]
            $widget state !alternate
        } elseif {[llength $choices]} {
            ttk::combobox $widget -values $choices -state readonly -textvariable ${form}($key)
            if {[$widget get] eq ""} {$widget set $default}
            row $frame $title $widget
        } else {
            if {$role eq "destination"} {append title " (optional)"}
            if {$role eq "" && $default ne ""} {append title " ($default)"}
            Field $widget $title $key [Dialog $parameter]
        }
        set hint [list set ::torsiograph::window::status "$title: $help"]
        bind $widget <FocusIn> [string map {% %%} $hint]
    }
    grid [ttk::checkbutton $main._unfold -text "More options" -command [namespace code Fold] \
        -variable ::torsiograph::window::compute::is_unfolded] - - -sticky w
    grid $more - - -sticky ew
    Fold
}

proc ::torsiograph::window::compute::List {} {
    variable box
    variable chosen
    if {![dict size $::torsiograph::catalogue::operations]} return
    variable names {}
    dict for {name operation} $::torsiograph::catalogue::operations {
        if {[lindex $name 0] ne "disulfide"} {
            lappend names $name
            lappend titles [dict get $operation title]
        }
    }
    $box.operation configure -values $titles
    if {$chosen ni $names} {choose [lindex $names 0]}
}

# Those of the chosen form, each with its `key` in `form`. A lone result is the open one.
proc ::torsiograph::window::compute::Parameters {} {
    variable chosen
    set operation [dict get [catalogue::operations] $chosen]
    set shown {}
    foreach parameter [catalogue::parameters $operation] {
        dict with parameter {}
        if {$positional && $role eq "result" && [dict get $operation takes] eq "result"} continue
        lappend shown [dict replace $parameter key [expr {$role eq "" ? $chosen : $role}],$name]
    }
    return $shown
}

proc ::torsiograph::window::compute::Fold {} {
    variable box
    variable is_unfolded
    grid [expr {$is_unfolded ? "configure" : "remove"}] $box.form._more
}

proc ::torsiograph::window::compute::Dialog {parameter} {
    dict with parameter {}
    if {$type ne "path"} return
    if {$role in {result destination}} {return tk_chooseDirectory}
    return [list tk_getOpenFile -multiple $many]
}

proc ::torsiograph::window::compute::Field {widget label key {dialog ""}} {
    ttk::entry $widget -textvariable ::torsiograph::window::compute::form($key)
    set browse {}
    if {$dialog ne ""} {
        set browse [ttk::button ${widget}_browse -text Browse... \
            -command [namespace code [list Browse $key $dialog]]]
    }
    row [winfo parent $widget] $label $widget {*}$browse
}

proc ::torsiograph::window::compute::Browse {key dialog} {
    variable form
    set chosen [{*}$dialog -parent $::torsiograph::window::TOP]
    if {$chosen ne ""} {set form($key) $chosen}
}

proc ::torsiograph::window::compute::Attach {subcommand} {
    set file {}
    if {$subcommand eq "connect"} {
        lappend file [tk_getOpenFile -parent $::torsiograph::window::TOP -title "Connection file"]
    }
    if {"" ni $file && [run torsiograph $subcommand {*}$file]} {
        attempt ::torsiograph::catalogue::operations
    }
}

proc ::torsiograph::window::compute::Compute {} {
    if {[attempt [namespace which Words]]} {Start {*}[Words]}
}

# The command that the form describes.
proc ::torsiograph::window::compute::Words {} {
    variable form
    variable chosen
    set operation [dict get [catalogue::operations] $chosen]
    set words [list $chosen]
    set is_loaded [expr {[dict get $operation takes] eq "frames" && $form(input) eq "loaded"}]
    if {$is_loaded} {lappend words -mol $form(molecule)}
    foreach parameter [Parameters] {
        dict with parameter {}
        set value [string trim [value_of [array get form] $key]]
        if {$is_loaded && $role in {topology trajectories}} continue
        if {$value eq "" || $type eq "flag" && !$value} {
            if {$needed || $role eq "topology"} {fail "Fill in [string tolower $title]: $help."}
        } elseif {$many && ![string is list $value]} {
            fail "Put braces around each of the [string tolower $title], or use Browse."
        } elseif {$positional} {
            lappend words {*}[expr {$many ? $value : [list $value]}]
        } else {
            lappend words -[catalogue::option_name $name]
            if {$type ne "flag"} {lappend words $value}
        }
    }
    return $words
}

proc ::torsiograph::window::compute::Start {subcommand args} {
    upvar #0 ::torsiograph::session::result result
    set before $result
    if {"" in $args} {
        set ::torsiograph::window::status "Choose the files or results first."
    } elseif {[run torsiograph $subcommand {*}$args] && $result ne $before} {
        if {[value_of [value_of [catalogue::operations] $subcommand] takes] eq "frames"} Suggest
        select_tab [expr {[dict get $result drawable] ? "edges" : "result"}]
    }
}

# The two results that were computed last are the likely pair to compare.
proc ::torsiograph::window::compute::Suggest {} {
    variable form
    variable latest
    set latest [lrange [list {*}$latest [session::folder]] end-1 end]
    dict for {name operation} [catalogue::operations] {
        if {[dict get $operation takes] ne "results"} continue
        set inputs [catalogue::names [dict get $operation parameters] role result]
        if {[llength $inputs] < 2} continue
        foreach input [lrange $inputs 0 1] folder $latest {set form(result,$input) $folder}
    }
}
