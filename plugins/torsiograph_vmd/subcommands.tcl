# The one command, `torsiograph`: its subcommands, their options and their help.

namespace eval ::torsiograph {
    variable subcommands {}
    # Where the latest output went, for the window.
    variable saved ""
}

proc ::torsiograph {{name help} args} {
    # The error is raised afresh, so that the console shows its message and no trace of our insides.
    if {[catch {::torsiograph::Dispatch $name $args} answer options]} {
        if {[lindex [dict get $options -errorcode] 0] eq "TORSIOGRAPH"} {
            return -code error -errorcode [dict get $options -errorcode] \
                [::torsiograph::for_console $answer]
        }
        return -options $options $answer
    }
    return $answer
}

# Adds a subcommand of VMD's own, beside the operations of the backend. A name may have two words.
#   arguments  their names, as in {RESULT ?COLUMN? ?FILE...?}
#   options    for each name, {VALUE help}; a flag has "" for VALUE
#   body       runs in ::torsiograph, with the list `words` and the dict `options` that were given
#   more       a command that gives further options, if only the backend knows them
proc ::torsiograph::subcommand {name summary arguments options body {more list}} {
    variable subcommands
    dict set subcommands $name [dict create help $summary arguments $arguments options $options \
        more $more perform [list apply [list {words options} $body ::torsiograph]]]
}

proc ::torsiograph::fail {message {kind ArgumentError}} {
    return -code error -errorcode [list TORSIOGRAPH $kind] $message
}

proc ::torsiograph::say {args} {
    foreach line $args {puts "torsiograph) [for_console $line]"}
}

proc ::torsiograph::for_console {text} {
    if {![info exists ::tkcon::PRIV(console)]} {return $text}
    return [legible $text]
}

# Where its fonts lack a letter, Tk prints the letter's code, which is several letters wide.
proc ::torsiograph::legible {text} {
    variable spelled
    set replacements {}
    foreach letter [regexp -all -inline {[^\u0000-\u007f]} $text] {
        if {![info exists spelled($letter)]} {
            set spelled($letter) $letter
            if {[font measure TkDefaultFont $letter] > 3 * [font measure TkDefaultFont x]} {
                set spelled($letter) [value_of $::torsiograph::drawing::SPELLINGS $letter ?]
            }
        }
        lappend replacements $letter $spelled($letter)
    }
    return [string map $replacements $text]
}

# A file on VMD's own machine. Tcl raises an error for the ~ of an unknown user.
proc ::torsiograph::full_path {file} {
    if {[catch {file normalize $file} path]} {
        fail "$file: $path. Give the path in full." StorageError
    }
    return $path
}

# The value under a key, or `fallback`.
proc ::torsiograph::value_of {values key {fallback ""}} {
    if {[dict exists $values $key]} {
        return [dict get $values $key]
    }
    return $fallback
}

proc ::torsiograph::help_text {name} {
    variable subcommands
    if {$name eq ""} {
        set lines [list "usage: torsiograph SUBCOMMAND ?ARGUMENT ...? ?-OPTION VALUE ...?" ""]
        if {[catch catalogue::operations offered]} {
            lappend lines "The backend's operations are missing here. $offered" ""
            set offered {}
        }
        dict for {name entry} [dict merge $offered $subcommands] {
            lappend lines [format "  %-17s %s" $name [lindex [split [dict get $entry help] \n] 0]]
        }
        return [join [list {*}$lines "" "For the options of one: torsiograph help draw"] \n]
    }
    if {[llength [set members [Members $name]]]} {
        foreach member $members {lappend helps [help_text "$name $member"]}
        return [join $helps \n\n]
    }
    set usage [Entry $name]
    set lines [list [UsageLine $name $usage] "" [dict get $usage help] ""]
    dict for {option about} [dict get $usage options] {
        lappend lines [format "  %-20s %s" "-$option [lindex $about 0]" [lindex $about 1]]
    }
    return [string trimright [join $lines \n]]
}

proc ::torsiograph::Dispatch {name given} {
    set members [Members $name]
    foreach word $given {
        if {$word ni $members} continue
        set place [lsearch -exact $given $word]
        return [Dispatch "$name $word" [lreplace $given $place $place]]
    }
    if {"-help" in $given} {
        return [for_console [help_text $name]]
    }
    if {[llength $members]} {
        fail "$name cannot \"[lindex $given 0]\". Choose from [join $members {, }]."
    }
    set entry [Entry $name]
    return [{*}[dict get $entry perform] {*}[Parse $name $entry $given]]
}

# The second words of a family such as disulfide. VMD's own subcommands need no backend for this.
proc ::torsiograph::Members {name} {
    variable subcommands
    set members {}
    if {[dict exists $subcommands $name]} return
    foreach other [dict keys [dict merge [catalogue::operations] $subcommands]] {
        if {[llength $other] == 2 && [lindex $other 0] eq $name} {lappend members [lindex $other 1]}
    }
    return $members
}

proc ::torsiograph::Entry {name} {
    variable subcommands
    if {[dict exists $subcommands $name]} {
        set entry [dict get $subcommands $name]
        set options [dict merge [{*}[dict get $entry more]] [dict get $entry options]]
        return [dict replace $entry options $options]
    }
    if {[set operation [value_of [catalogue::operations] $name]] eq ""} {
        set names [dict keys [dict merge [catalogue::operations] $subcommands]]
        fail "There is no subcommand \"$name\". Choose from [join $names {, }]."
    }
    dict replace [catalogue::usage $operation] perform [list operations::perform $operation]
}

proc ::torsiograph::Parse {name usage given} {
    set known [dict get $usage options]
    set words [set options {}]
    while {[llength $given]} {
        set given [lassign $given word]
        if {![regexp {^--?([a-z][\w-]*)$} $word -> option]} {
            lappend words $word
            continue
        }
        set option [expr {$option eq "o" ? "output" : [string map {_ -} $option]}]
        if {![dict exists $known $option]} {
            fail "$name has no option $word. See: torsiograph help $name"
        } elseif {[lindex [dict get $known $option] 0] eq ""} {
            dict set options $option 1
        } elseif {[llength $given]} {
            set given [lassign $given value]
            dict set options $option $value
        } else {
            fail "$word needs a value: [lindex [dict get $known $option] 1]."
        }
    }
    set arguments [dict get $usage arguments]
    set least [llength [lsearch -all -not -glob $arguments {\?*}]]
    set is_open [string match *...* $arguments]
    if {[llength $words] < $least || !$is_open && [llength $words] > [llength $arguments]} {
        fail [UsageLine $name $usage]
    }
    return [list $words $options]
}

proc ::torsiograph::UsageLine {name usage} {
    set options [expr {[dict size [dict get $usage options]] ? "?-OPTION ...?" : ""}]
    return [concat usage: torsiograph $name [dict get $usage arguments] $options]
}
