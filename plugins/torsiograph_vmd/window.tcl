# The window: a stack of sections over a status line. Its buttons call the `torsiograph` command.

namespace eval ::torsiograph::window {
    namespace path ::torsiograph
    variable TOP .torsiograph
    variable sections {}
    variable status "Choose files, or open a result." share 0 is_busy 0
    # Where the last dialog ended.
    variable folder ""
}

# Adds a tab, at the place that `order` gives it. `build` is called with the tab's frame.
proc ::torsiograph::window::section {order title build} {
    variable sections
    lappend sections [list $order $title $build]
}

proc ::torsiograph::window::show {} {
    variable TOP
    variable sections
    if {[winfo exists $TOP]} {
        wm deiconify $TOP
        return $TOP
    }
    toplevel $TOP
    wm title $TOP Torsiograph
    wm protocol $TOP WM_DELETE_WINDOW [list wm withdraw $TOP]
    pack [StatusBar $TOP.status] -side bottom -fill x
    pack [ttk::label $TOP.verdict -padding {8 4} -font TkHeadingFont -wraplength 540] -fill x
    watch session::result [namespace code ShowVerdict]
    pack [ttk::notebook $TOP.tabs -padding 4] -fill both -expand 1
    foreach section [lsort -integer -index 0 $sections] {
        lassign $section -> title build
        set tab [ttk::frame $TOP.tabs.[string tolower [string map {" " _} $title]] -padding 8]
        $TOP.tabs add $tab -text $title
        {*}$build $tab
    }
    # The window comes first, and its forms once the backend has started.
    after idle [namespace code {attempt ::torsiograph::catalogue::operations}]
    return $TOP
}

# Runs a job. VMD stays live while a command waits, so this is as good as the background.
proc ::torsiograph::window::run {args} {
    variable TOP
    variable is_busy
    variable status
    if {$is_busy} {
        set status "A job is running. Wait for it, or cancel it."
        return 0
    }
    set is_busy 1
    set status Working...
    set ::torsiograph::saved ""
    $TOP.status.cancel state !disabled
    set succeeded [attempt {*}$args]
    if {$succeeded} {set status [string trimright "Done. $::torsiograph::saved"]}
    $TOP.status.cancel state disabled
    set is_busy 0
    variable share 0
    return $succeeded
}

# Runs a quick command, shows its error if any, and returns whether it succeeded.
proc ::torsiograph::window::attempt {args} {
    variable status
    if {[catch {uplevel #0 $args} message]} {
        set status $message
        return 0
    }
    return 1
}

# Lays out one row of a form: a label, a widget that stretches, and any others after it.
proc ::torsiograph::window::row {frame label widget args} {
    ttk::label ${widget}_label -text [legible $label]
    grid ${widget}_label $widget {*}$args -sticky ew -padx 2 -pady 2
    grid columnconfigure $frame 1 -weight 1
}

# A row of buttons, from a name, a label and a command for each.
proc ::torsiograph::window::buttons {frame entries} {
    ttk::frame $frame
    foreach {name label command} $entries {
        pack [ttk::button $frame.$name -text $label -command $command] -side left -padx 2 -pady 2
    }
    return $frame
}

# Keeps in a row of buttons one for each operation whose fields meet `condition`.
# It calls `command` with the operation's name.
proc ::torsiograph::window::offer {frame condition command} {
    watch catalogue::operations [list apply {{frame condition command} {
        dict for {name operation} $::torsiograph::catalogue::operations {
            dict with operation {}
            set button $frame.[lindex $name end]
            if {[expr $condition] && ![winfo exists $button]} {
                ttk::button $button -text [::torsiograph::legible $title] \
                    -command [list {*}$command $name]
                pack $button -side left -padx 2 -pady 2
            }
        }
    }} $frame $condition $command]
}

proc ::torsiograph::window::select_tab {name} {
    variable TOP
    $TOP.tabs select $TOP.tabs.$name
}

# Calls `command` now, and whenever this variable of the package changes.
proc ::torsiograph::window::watch {name command} {
    trace add variable ::torsiograph::$name write [list apply {{command args} {
        {*}$command
    }} $command]
    {*}$command
}

# Asks for the name of a file that an operation writes, in one of its formats.
proc ::torsiograph::window::new_file {name ending} {
    set types {}
    foreach parameter [dict get [catalogue::operations] $name parameters] {
        foreach format [dict get $parameter formats] {lappend types [lreverse $format]}
    }
    ask tk_getSaveFile -defaultextension $ending -filetypes $types
}

# Runs a dialog for files or folders, which starts beside the last that was chosen.
proc ::torsiograph::window::ask {dialog args} {
    variable TOP
    variable folder
    set chosen [$dialog -parent $TOP {*}[filled -initialdir $folder] {*}$args]
    set first $chosen
    if {[value_of $args -multiple 0]} {set first [lindex $chosen 0]}
    if {$first ne ""} {set folder [file dirname $first]}
    return $chosen
}

# The ids of the residue that was last clicked on in a molecule: with a result, that result's.
proc ::torsiograph::window::picked {molecule {result ""}} {
    if {![info exists ::vmd_pick_atom] || $::vmd_pick_mol ne $molecule} {
        mouse mode pick 0
        fail "Click an atom of molecule $molecule, then this button again."
    }
    return [molecules::residue_ids $molecule "index $::vmd_pick_atom" $result]
}

# For the folder of each result that was opened, a label. Namesakes add the folders they lie in.
proc ::torsiograph::window::known_results {} {
    set folders [dict keys $::torsiograph::session::known]
    set labels {}
    dict for {folder opened} $::torsiograph::session::known {
        set parts [file split $folder]
        for {set more 0} {$more < [llength $parts]} {incr more} {
            set tail [lrange $parts end-$more end]
            set alike 0
            foreach other $folders {
                if {[lrange [file split $other] end-$more end] eq $tail} {incr alike}
            }
            if {$alike == 1} break
        }
        dict set labels $folder [legible "[join $tail /] ([dict get $opened kind])"]
    }
    return $labels
}

proc ::torsiograph::window::ShowVerdict {} {
    variable TOP
    if {$::torsiograph::session::result ne ""} {variable status ""}
    $TOP.verdict configure -text [legible [value_of $::torsiograph::session::result verdict]]
}

# Options for a command from pairs of an option and a value, less those left blank.
proc ::torsiograph::window::filled {args} {
    set options {}
    foreach {option value} $args {
        if {[string trim $value] ne ""} {lappend options $option $value}
    }
    return $options
}

proc ::torsiograph::window::StatusBar {frame} {
    ttk::frame $frame -padding {8 4}
    ttk::label $frame.text -wraplength 540
    watch window::status [list apply {label {
        $label configure -text [legible $::torsiograph::window::status]
    } ::torsiograph} $frame.text]
    ttk::progressbar $frame.bar -maximum 1 -variable ::torsiograph::window::share
    ttk::button $frame.cancel -text Cancel -command {torsiograph cancel}
    $frame.cancel state disabled
    grid $frame.text - -sticky ew
    grid $frame.bar $frame.cancel -sticky ew -padx 2 -pady 2
    grid columnconfigure $frame 0 -weight 1
    trace add variable ::torsiograph::backend::progress write ::torsiograph::window::ShowProgress
    trace add variable ::torsiograph::simulations::progress write ::torsiograph::window::ShowJob
    return $frame
}

proc ::torsiograph::window::ShowJob {args} {
    variable is_busy
    variable status
    variable share
    if {!$is_busy} {lassign $::torsiograph::simulations::progress status share}
}

proc ::torsiograph::window::ShowProgress {args} {
    variable is_busy
    variable status
    variable share
    if {$is_busy} {lassign $::torsiograph::backend::progress status share}
}
