# The tab with what the open result says, its figures, and what can be made from it.

namespace eval ::torsiograph::window::result {
    namespace path {::torsiograph::window ::torsiograph}
    variable FIGURE_WIDTH 900
    variable form
    array set form {figure ""}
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
    foreach gives {result file} {
        grid x [buttons $tab.$gives {}] - -sticky w
        offer $tab.$gives "\$takes eq {result} && \$gives eq {$gives}" [namespace code Ask]
    }
    buttons $tab.view [list save "Save the view as a figure..." [namespace code SaveView]]
    grid x $tab.view - -sticky w
    watch session::result [namespace code [list Show $tab]]
}

proc ::torsiograph::window::result::Show {tab} {
    variable form
    set result $::torsiograph::session::result
    set lines [list [value_of $result result "No result is open."] \
        {*}[value_of $result findings] {*}[value_of $result notes]]
    $tab.words configure -state normal
    $tab.words replace 1.0 end [legible [join $lines \n]]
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
        ttk::label $top.caption -text [legible [dict get $figure caption]] \
            -wraplength $FIGURE_WIDTH
        pack $top.caption -fill x -padx 6 -pady 6
    }
}

proc ::torsiograph::window::result::SaveView {} {
    set file [ask tk_getSaveFile -defaultextension .png \
        -filetypes {{Picture .png} {PDF .pdf} {SVG .svg} {TIFF .tif}}]
    # The dialog has already asked before replacing a file.
    if {$file ne ""} {run torsiograph figure $file -overwrite}
}

# Runs an operation on the open result, once it has all that it needs.
proc ::torsiograph::window::result::Ask {name} {
    if {![attempt ::torsiograph::session::folder]} return
    if {![attempt ::torsiograph::catalogue::operations]} return
    set parameters [catalogue::parameters [dict get [catalogue::operations] $name]]
    set needed [catalogue::names $parameters needed 1]
    if {$needed eq ""} {
        run torsiograph $name
    } elseif {$needed ne [catalogue::names $parameters role file]} {
        ::torsiograph::window::compute::choose $name
        select_tab compute
    } elseif {[set file [new_file $name .csv]] ne ""} {
        # The dialog has already asked before replacing a file, and the drawing's filters apply.
        set known [catalogue::options $parameters]
        set options [list -[catalogue::option_name $needed] $file]
        if {[dict exists $known overwrite]} {lappend options -overwrite}
        set shown [session::drawn filter]
        if {$shown ne ""} {
            set applied [filled separation [dict get [session::drawn scene] separation]]
            set shown [dict merge $applied $shown]
        }
        dict for {setting value} [dict merge $shown [session::drawn coloring]] {
            set option [catalogue::option_name $setting]
            if {[dict exists $known $option]} {lappend options -$option $value}
        }
        run torsiograph $name {*}$options
    }
}
