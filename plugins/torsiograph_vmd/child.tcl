# VMD's own backend process. It ends when its pipe closes, so it never outlives VMD.

namespace eval ::torsiograph::child {
    namespace path ::torsiograph
    variable STARTING_SECONDS 120
    # VMD sets these for itself, and they break any other Python.
    variable HARMFUL {LD_LIBRARY_PATH DYLD_LIBRARY_PATH PYTHONPATH PYTHONHOME TCL_LIBRARY}
    # `outcome` is "" while it starts, and then the line that announces it, or "failed".
    variable pipe "" outcome "" output {}
}

# Returns the line with the backend's address and key.
proc ::torsiograph::child::start {} {
    variable STARTING_SECONDS
    variable pipe
    variable outcome
    variable output
    set command [Program]
    if {$pipe eq ""} {
        set pipe [Launch $command]
        set outcome [set output ""]
        fconfigure $pipe -blocking 0 -encoding utf-8
        fileevent $pipe readable ::torsiograph::child::Listen
    }
    set timer [after [expr {1000 * $STARTING_SECONDS}] {set ::torsiograph::child::outcome failed}]
    backend::wait_while_empty ::torsiograph::child::outcome
    after cancel $timer
    if {$outcome eq "failed"} {
        stop
        fail [join [list "The backend ([join $command]) did not start. Run torsiograph install vmd\
            again." {*}$output] \n] BackendError
    }
    return $outcome
}

proc ::torsiograph::child::stop {} {
    variable pipe
    variable outcome failed
    if {$pipe eq ""} return
    # A process that is stopped would never see its pipe close.
    if {![eof $pipe]} {catch {exec kill -CONT {*}[pid $pipe]}}
    catch {close $pipe}
    set pipe ""
}

# A file in ~/.torsiograph. On Windows, Python's home is not always Tcl's.
proc ::torsiograph::child::own_file {name} {
    set home [expr {$::tcl_platform(platform) eq "windows" ? $::env(USERPROFILE) : "~"}]
    return [file join $home .torsiograph $name]
}

# The backend's command: what the user set, what install recorded, or what the PATH has.
proc ::torsiograph::child::Program {} {
    if {[info exists ::torsiograph::program]} {
        return $::torsiograph::program
    }
    if {![catch {open [own_file program]} channel]} {
        if {$::tcl_platform(platform) eq "windows"} {fconfigure $channel -encoding utf-8}
        set words [split [string trim [read $channel] \n] \n]
        close $channel
        if {[file executable [lindex $words 0]]} {return $words}
    }
    if {[llength [set found [auto_execok torsiograph]]]} {
        return $found
    }
    fail "The program torsiograph is not on the PATH. In a terminal that has it, run:\
        torsiograph install vmd" BackendError
}

proc ::torsiograph::child::Launch {command} {
    variable HARMFUL
    set hidden [dict filter [array get ::env] script {name value} {expr {$name in $HARMFUL}}]
    foreach name [dict keys $hidden] {unset ::env($name)}
    set failed [catch {open |[list {*}$command serve --child 2>@1] r+} answer]
    array set ::env $hidden
    if {$failed} {
        fail "The backend did not start: $answer. Run torsiograph install vmd again." BackendError
    }
    return $answer
}

# The pipe is drained for good: once full, it would block the backend.
proc ::torsiograph::child::Listen {} {
    variable pipe
    variable outcome
    variable output
    set ::torsiograph::backend::awake now
    while {[gets $pipe line] >= 0} {
        if {$outcome ne ""} {
            puts $line
        } elseif {[string match "torsiograph/* tcp://*" $line]} {
            set outcome $line
        } else {
            set output [list {*}[lrange $output end-4 end] $line]
        }
    }
    if {[eof $pipe]} stop
}
