# The tab with what the open result says, its figures, and what can be made from it.

namespace eval ::torsiograph::window::result {
    namespace path {::torsiograph::window ::torsiograph}
    variable FIGURE_WIDTH 900
    variable form
    array set form {figure "" from "" to ""}
    section 30 Result ::torsiograph::window::result::Build
}

proc ::torsiograph::window::result::Build {tab} {
    set form ::torsiograph::window::result::form
    text $tab.words -wrap word -width 66 -height 8 -font TkDefaultFont -relief flat \
        -background white -padx 6 -pady 4 -spacing3 4
    grid $tab.words - - -sticky news -pady {0 6}
    grid rowconfigure $tab 0 -weight 1
    row $tab Figure [ttk::combobox $tab.figure -state readonly -textvariable ${form}(figure)] \
        [ttk::button $tab.show -text Show -command [namespace code {run [namespace which Figure]}]]
    row $tab "Paths from" [ttk::entry $tab.from -textvariable ${form}(from)]
    row $tab to [ttk::entry $tab.to -textvariable ${form}(to)] \
        [ttk::button $tab.paths -text Paths -command [namespace code {
            run torsiograph paths {*}[filled -from $form(from) -to $form(to)]
        }]]
    grid x [buttons $tab.go [list \
        communities Communities [namespace code {run torsiograph communities}] \
        hubs Hubs [namespace code {run torsiograph hubs}] \
        report Report [namespace code {run torsiograph report}] \
        export Export... [namespace code Export]]] - -sticky w
    watch result [namespace code [list Show $tab]]
}

proc ::torsiograph::window::result::Show {tab} {
    variable form
    set result $::torsiograph::session::result
    set lines [list [value_of $result result "No result is open."] \
        {*}[value_of $result findings] {*}[value_of $result notes]]
    $tab.words configure -state normal
    $tab.words replace 1.0 end [join $lines \n]
    $tab.words configure -state disabled
    set names {}
    foreach figure [value_of $result figures] {lappend names [dict get $figure name]}
    $tab.figure configure -values $names
    set form(figure) [lindex $names 0]
}

proc ::torsiograph::window::result::Figure {} {
    variable FIGURE_WIDTH
    variable form
    set name $form(figure)
    set answer [backend::request figure \
        [list result [session::folder] name $name width $FIGURE_WIDTH format gif]]
    set top $::torsiograph::window::TOP.figure
    destroy $top
    toplevel $top
    wm title $top "Torsiograph: $name"
    image create photo ::torsiograph::window::figure -data [lindex [dict get $answer attachments] 0]
    pack [ttk::label $top.image -image ::torsiograph::window::figure]
    foreach figure [dict get $::torsiograph::session::result figures] {
        if {[dict get $figure name] ne $name} continue
        ttk::label $top.caption -text [dict get $figure caption] -wraplength $FIGURE_WIDTH
        pack $top.caption -fill x -padx 6 -pady 6
    }
}

proc ::torsiograph::window::result::Export {} {
    set file [tk_getSaveFile -parent $::torsiograph::window::TOP -defaultextension .csv -filetypes {
        {"Edge table" .csv} {"Graph" .graphml} {"VMD script" .tcl} {"PyMOL script" .pml}
    }]
    if {$file eq ""} return
    set options {}
    dict for {name value} $::torsiograph::session::filter {lappend options -$name $value}
    # The dialog has already asked before replacing a file.
    run torsiograph export -output $file -overwrite {*}$options
}
