# Starts a backend or attaches to one, and makes requests. Replies are data and are never evaluated.

namespace eval ::torsiograph::backend {
    namespace path ::torsiograph
    variable PROTOCOL torsiograph/1
    variable SILENT_SECONDS 10
    variable LARGEST_FRAME [expr {64 << 20}]

    variable socket "" key "" connection_file ""
    variable last_id 0 pulse "" silent_beats 0 beat_timer ""
    # For each open request: "" while it runs, then its status, body and attachments.
    variable replies
    array set replies {}
    # The stage that was reported last, and the share of it that is done.
    variable progress {"" 0}
}

# Waits for the answer, a dict with any binary frames under `attachments`, or raises an error.
proc ::torsiograph::backend::request {method {plain {}} {encoded {}} {attachments {}}} {
    variable replies
    set id [Send $method [json::object $plain $encoded] $attachments]
    set replies($id) ""
    wait_while_empty ::torsiograph::backend::replies($id)
    lassign $replies($id) status body attachments
    unset replies($id)
    set body [catalogue::worded $body]
    if {$status ne "ok"} {
        fail [dict get $body message] [dict get $body kind]
    }
    return [dict replace $body attachments $attachments]
}

proc ::torsiograph::backend::is_waiting {} {
    return [expr {[array size ::torsiograph::backend::replies] > 0}]
}

# Cancels every open request, and returns how many there were.
proc ::torsiograph::backend::cancel {} {
    set open [Open]
    foreach id $open {
        Send cancel [json::object [list id $id]] {}
    }
    return [llength $open]
}

# Uses the backend of a connection file from now on, or with "" one of VMD's own.
proc ::torsiograph::backend::attach {file} {
    variable connection_file
    if {$file ne ""} {set file [full_path $file]}
    Drop "The request ended because VMD changed its backend."
    set earlier $connection_file
    set connection_file $file
    if {[catch {request ping} answer options]} {
        Drop $answer
        set connection_file $earlier
        return -options $options $answer
    }
    return [dict remove $answer attachments]
}

# The parameter that makes relative paths start where VMD stands, unless they are another machine's.
proc ::torsiograph::backend::directory {} {
    variable connection_file
    return [expr {$connection_file eq "" ? [list directory [path [pwd]]] : ""}]
}

# A file's name as the backend spells it. With no locale, Tcl holds UTF-8 names byte by byte.
proc ::torsiograph::backend::path {name} {
    if {[encoding system] ne "iso8859-1" || [regexp {[^\u0000-\u00ff]} $name]} {
        return $name
    }
    set decoded [encoding convertfrom utf-8 $name]
    # Not with expr, which would turn a folder named 010 into 8.
    if {[encoding convertto utf-8 $decoded] eq $name} {return $decoded}
    return $name
}

# Serves events, and keeps VMD's display alive, until a variable gets a value.
proc ::torsiograph::backend::wait_while_empty {name} {
    while {[set $name] eq ""} {
        set timer [after 40 {set ::torsiograph::backend::awake late}]
        vwait ::torsiograph::backend::awake
        after cancel $timer
        if {$::torsiograph::backend::awake eq "late"} breathe
    }
}

proc ::torsiograph::backend::breathe {} {
    if {[info exists ::tk_version] && [llength [info commands ::display]]} {
        ::display update ui
    }
}

proc ::torsiograph::backend::Send {method body attachments} {
    variable PROTOCOL
    variable LARGEST_FRAME
    variable socket
    variable key
    variable last_id
    foreach frame [list $body {*}$attachments] {
        if {[string length $frame] > $LARGEST_FRAME} { ;# the backend would hang up
            fail "This molecule has too many atoms to send. Load it without solvent." TooLargeError
        }
    }
    if {$socket ne ""} {
        zmtp::receive $socket ;# notices a backend that has died since the last request
    }
    if {$socket eq ""} Connect
    zmtp::send $socket [list "$PROTOCOL $key [incr last_id] tcl $method" $body {*}$attachments]
    return $last_id
}

proc ::torsiograph::backend::Connect {} {
    variable PROTOCOL
    variable connection_file
    variable socket
    variable key
    set line [expr {$connection_file eq "" ? [child::start] : [Read $connection_file]}]
    if {$socket ne ""} return ;# another request connected while this one waited
    set pattern {^(torsiograph/\d+) tcp://127\.0\.0\.1:(\d{1,5}) (\w+)\s*$}
    if {![regexp $pattern $line -> protocol port key]} {
        fail "$connection_file is not a connection file. Give the one that torsiograph serve wrote."
    }
    if {$protocol ne $PROTOCOL} {
        child::stop
        fail "VMD speaks $PROTOCOL and the backend $protocol. Run torsiograph install vmd again,\
            with the backend's release." VersionError
    }
    set here [namespace current]
    if {[catch {zmtp::connect $port ${here}::Receive [list ${here}::Lose "has stopped"]} answer]} {
        child::stop
        fail "No backend answers on port $port. Check torsiograph serve and any SSH tunnel, or go\
            back to VMD's own backend with: torsiograph disconnect" BackendError
    }
    set socket $answer
    Beat
}

proc ::torsiograph::backend::Read {file} {
    if {[catch {open $file} channel]} {
        fail "$channel. Start a backend with torsiograph serve, and give its connection file."
    }
    catch {read $channel 1000} text
    close $channel
    return $text
}

proc ::torsiograph::backend::Receive {frames} {
    variable replies
    variable progress
    variable awake now
    set attachments [lassign $frames header body]
    lassign [split $header] -> id status
    if {![info exists replies($id)]} return
    if {$status ne "progress"} {
        set replies($id) [list $status $body $attachments]
    } elseif {[dict get $body stage] ne ""} {
        set share [expr {double([dict get $body done]) / max(1, [dict get $body total])}]
        set progress [list [dict get $body stage] $share]
    }
}

# Counts beats and not seconds, so that a VMD that was busy never blames the backend.
proc ::torsiograph::backend::Beat {} {
    variable SILENT_SECONDS
    variable socket
    variable pulse
    variable silent_beats
    variable beat_timer [after 1000 ::torsiograph::backend::Beat]
    set now [zmtp::heartbeat $socket]
    set silent_beats [expr {$now eq $pulse ? $silent_beats + 1 : 0}]
    set pulse $now
    if {$silent_beats >= $SILENT_SECONDS} {
        Lose "has not answered for $SILENT_SECONDS seconds"
    }
}

proc ::torsiograph::backend::Lose {cause} {
    variable connection_file
    set cure [expr {$connection_file eq "" ? "starts another" : "tries to reach it again"}]
    set message "The backend $cause. The next command $cure."
    if {![llength [Open]]} {say $message}
    Drop $message
}

proc ::torsiograph::backend::Drop {message} {
    variable socket
    variable replies
    variable beat_timer
    variable pulse ""
    variable awake now
    after cancel $beat_timer
    if {$socket ne ""} {zmtp::disconnect $socket}
    set socket ""
    set ::torsiograph::catalogue::operations {}
    child::stop
    foreach id [Open] {
        set replies($id) [list error [list kind BackendError message $message]]
    }
}

proc ::torsiograph::backend::Open {} {
    variable replies
    return [dict keys [dict filter [array get replies] value ""]]
}
