# The one command, `torsiograph`: its subcommands, their options and their help.

namespace eval ::torsiograph {
    variable subcommands {}
    # The latest lines that were said, for the window.
    variable said {}
}

proc ::torsiograph {{name help} args} {
    # The error is raised afresh, so that the console shows its message and no trace of our insides.
    if {[catch {::torsiograph::Dispatch $name $args} answer options]} {
        if {[lindex [dict get $options -errorcode] 0] eq "TORSIOGRAPH"} {
            return -code error -errorcode [dict get $options -errorcode] $answer
        }
        return -options $options $answer
    }
    return $answer
}

# Adds a subcommand.
#   arguments  their names, as in {RESULT ?COLUMN? ?FILE...?}
#   options    for each name, {VALUE help}; a flag has "" for VALUE
#   body       runs in ::torsiograph, with the list `words` and the dict `options` that were given
proc ::torsiograph::subcommand {name summary arguments options body} {
    set usage [dict create help $summary arguments $arguments options $options]
    late_subcommand $name $summary [list dict merge $usage] \
        [list apply [list {words options} $body ::torsiograph]]
}

# Adds a subcommand whose usage is known only once the command `describe` has run.
proc ::torsiograph::late_subcommand {name summary describe perform} {
    variable subcommands
    dict set subcommands $name [dict create summary $summary describe $describe perform $perform]
}

proc ::torsiograph::fail {message {kind ArgumentError}} {
    return -code error -errorcode [list TORSIOGRAPH $kind] $message
}

proc ::torsiograph::say {args} {
    variable said
    set said [lrange [list {*}$said {*}$args] end-30 end]
    foreach line $args {puts "torsiograph) $line"}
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
        dict for {name entry} $subcommands {
            lappend lines [format "  %-12s %s" $name [dict get $entry summary]]
        }
        return [join [list {*}$lines "" "For the options of one: torsiograph help draw"] \n]
    }
    set usage [{*}[dict get [Entry $name] describe]]
    set lines [list [UsageLine $name $usage] "" [dict get $usage help] ""]
    dict for {option about} [dict get $usage options] {
        lappend lines [format "  %-20s %s" "-$option [lindex $about 0]" [lindex $about 1]]
    }
    return [string trimright [join $lines \n]]
}

proc ::torsiograph::Dispatch {name given} {
    if {"-help" in $given} {
        return [::torsiograph help $name]
    }
    set entry [Entry $name]
    return [{*}[dict get $entry perform] {*}[Parse $name [{*}[dict get $entry describe]] $given]]
}

proc ::torsiograph::Entry {name} {
    variable subcommands
    if {![dict exists $subcommands $name]} {
        fail "There is no subcommand \"$name\". Choose from [join [dict keys $subcommands] {, }]."
    }
    return [dict get $subcommands $name]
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
