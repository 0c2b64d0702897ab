# The first tab: a form for each operation of the catalogue, opening a result, and the backend.

namespace eval ::torsiograph::window::compute {
    namespace path {::torsiograph::window ::torsiograph}
    variable box "" names {} chosen "" is_unfolded 0 suggested {}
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
    watch session::known [namespace code Suggest]

    set results [ttk::labelframe $tab.results -text "Open a result" -padding 6]
    Field $results.first Folder opened {type path role result many 0 required 1}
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
    set summary [legible [lindex [split [dict get $operation help] \n] 0]]
    grid [ttk::label $main._help -text $summary -wraplength 520] - - -sticky w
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
            if {$role in {"" duration} && $default ne ""} {append title " ($default)"}
            Field $widget $title $key $parameter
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
            lappend titles [legible [dict get $operation title]]
        }
    }
    $box.operation configure -values $titles
    if {$chosen ni $names} {choose [lindex $names 0]}
    Suggest
}

# Those of the chosen form, each with its `key` in `form`. A lone result is the open one.
proc ::torsiograph::window::compute::Parameters {} {
    variable chosen
    set operation [dict get [catalogue::operations] $chosen]
    set shown {}
    foreach parameter [catalogue::parameters $operation] {
        dict with parameter {}
        set is_lone [expr {$positional && $role eq "result" && !$many}]
        if {$is_lone && [dict get $operation takes] eq "result"} continue
        set owner [expr {$role eq "" || $role eq "result" && !$required ? $chosen : $role}]
        lappend shown [dict replace $parameter key $owner,$name]
    }
    return $shown
}

proc ::torsiograph::window::compute::Fold {} {
    variable box
    variable is_unfolded
    grid [expr {$is_unfolded ? "configure" : "remove"}] $box.form._more
}

# A line to type in. It offers earlier results, a dialog or the picked atom where they fit.
proc ::torsiograph::window::compute::Field {widget label key {parameter {type text role ""}}} {
    dict with parameter {}
    set variable ::torsiograph::window::compute::form($key)
    if {$role eq "result"} {
        ttk::combobox $widget -textvariable $variable \
            -postcommand [namespace code [list OfferResults $widget $key $many]]
    } else {
        ttk::entry $widget -textvariable $variable
    }
    set button {}
    if {$type eq "path"} {
        set button [ttk::button ${widget}_browse -text [expr {$many ? "Add..." : "Browse..."}] \
            -command [namespace code [list Browse $key $role $many]]]
    } elseif {$role eq "residue" || $role eq "residues" && $required} {
        set button [ttk::button ${widget}_picked -text Picked \
            -command [namespace code [list attempt [namespace which Picked] $key]]]
    }
    row [winfo parent $widget] $label $widget {*}$button
}

# The latest first. In a field for several, each is offered after those that it has.
proc ::torsiograph::window::compute::OfferResults {widget key many} {
    set offered {}
    foreach folder [lreverse [dict keys $::torsiograph::session::known]] {
        lappend offered [Added $key $many [list $folder]]
    }
    $widget configure -values $offered
}

proc ::torsiograph::window::compute::Browse {key role many} {
    variable form
    switch -- $role {
        result - destination - job {set chosen [list [ask tk_chooseDirectory]]}
        file {set chosen [list [ask tk_getSaveFile]]}
        default {
            set chosen [ask tk_getOpenFile -multiple $many]
            if {!$many} {set chosen [list $chosen]}
        }
    }
    if {[lindex $chosen 0] ne ""} {set form($key) [Added $key $many $chosen]}
}

# What a field holds once these paths are chosen for it.
proc ::torsiograph::window::compute::Added {key many paths} {
    variable form
    if {!$many} {return [lindex $paths 0]}
    return [concat [value_of [array get form] $key] $paths]
}

proc ::torsiograph::window::compute::Picked {key} {
    variable form
    variable chosen
    if {[dict get [catalogue::operations] $chosen takes] eq "result"} {
        set folder [session::folder]
        set form($key) [picked $::torsiograph::session::molecule $folder]
    } else {
        set form($key) [picked [molinfo top]]
    }
}

proc ::torsiograph::window::compute::Attach {subcommand} {
    set file {}
    if {$subcommand eq "connect"} {
        lappend file [ask tk_getOpenFile -title "Connection file"]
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
            if {[dict get $operation takes] eq "result"} { ;# further ones follow the open one
                lappend words [operations::subject [dict get $operation gives]]
            }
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
        select_tab [expr {[dict get $result drawable] ? "edges" : "result"}]
    }
}

# The latest results are the likely ones to compare. A field that the user has filled in stays.
proc ::torsiograph::window::compute::Suggest {} {
    variable form
    variable suggested
    set states {}
    dict for {folder opened} $::torsiograph::session::known {
        if {[dict get $opened is_state]} {lappend states $folder}
    }
    dict for {name operation} $::torsiograph::catalogue::operations {
        set inputs [catalogue::names [dict get $operation parameters] role result]
        if {[dict get $operation takes] ne "results" || [llength $inputs] < 2} continue
        foreach input [lrange $inputs 0 1] folder [lrange $states end-1 end] {
            set typed [value_of [array get form] result,$input]
            if {$typed in [list "" [value_of $suggested $input]]} {set form(result,$input) $folder}
            dict set suggested $input $folder
        }
    }
}
