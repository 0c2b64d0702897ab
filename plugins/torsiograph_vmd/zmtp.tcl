# A ZeroMQ DEALER socket: ZMTP 3.1 with the NULL mechanism, driven by Tcl's event loop.

namespace eval ::torsiograph::zmtp {
    variable MORE 1 LONG 2 COMMAND 4
    variable LARGEST_FRAME [expr {1 << 30}]
}

# Calls `on_message` with the frames of each message, and `on_close` if the peer goes away.
proc ::torsiograph::zmtp::connect {port on_message on_close} {
    set channel [socket 127.0.0.1 $port]
    fconfigure $channel -translation binary -blocking 0 -buffersize 1000000
    upvar #0 ::torsiograph::zmtp::$channel peer
    array set peer [list on_message $on_message on_close $on_close \
        step Greeting needed 64 pieces {} frames {} received 0 waiting {} ready 0]
    puts -nonewline $channel [binary format cx8ccca20x32 0xff 0x7f 3 1 NULL]
    flush $channel
    fileevent $channel readable [list ::torsiograph::zmtp::receive $channel]
    return $channel
}

proc ::torsiograph::zmtp::disconnect {channel} {
    unset -nocomplain ::torsiograph::zmtp::$channel
    catch {close $channel}
}

# Frames are bytes. They wait for the end of the handshake, and then leave in the background.
proc ::torsiograph::zmtp::send {channel frames} {
    variable MORE
    upvar #0 ::torsiograph::zmtp::$channel peer
    if {!$peer(ready)} {
        lappend peer(waiting) $frames
        return
    }
    set left [llength $frames]
    foreach frame $frames {
        Write $channel [expr {[incr left -1] ? $MORE : 0}] $frame
    }
}

# Asks for a sign of life, and returns a value that changes whenever bytes come or go.
proc ::torsiograph::zmtp::heartbeat {channel} {
    variable COMMAND
    upvar #0 ::torsiograph::zmtp::$channel peer
    set unsent [chan pending output $channel]
    if {$peer(ready) && !$unsent} {
        Write $channel $COMMAND [binary format ca*S 4 PING 0]
    }
    return [list $peer(received) $unsent]
}

# Takes in whatever has arrived. Each step says how many bytes the next one needs.
proc ::torsiograph::zmtp::receive {channel} {
    upvar #0 ::torsiograph::zmtp::$channel peer
    while {[info exists peer]} {
        if {[catch {read $channel $peer(needed)} piece] || [eof $channel]} {
            return [Lose $channel]
        }
        incr peer(received) [string length $piece]
        lappend peer(pieces) $piece
        if {[incr peer(needed) -[string length $piece]]} return
        set bytes [binary format [string repeat a* [llength $peer(pieces)]] {*}$peer(pieces)]
        set peer(pieces) {}
        $peer(step) $channel $bytes
    }
}

proc ::torsiograph::zmtp::Greeting {channel bytes} {
    variable COMMAND
    binary scan $bytes cux8cucux1A20 first last major mechanism
    if {$first != 0xff || $last != 0x7f || $major < 3 || $mechanism ne "NULL"} {
        return [Lose $channel]
    }
    Write $channel $COMMAND [binary format ca*ca*Ia* 5 READY 11 Socket-Type 6 DEALER]
    Expect $channel Flags 1
}

proc ::torsiograph::zmtp::Flags {channel bytes} {
    variable LONG
    upvar #0 ::torsiograph::zmtp::$channel peer
    binary scan $bytes cu peer(flags)
    Expect $channel Size [expr {$peer(flags) & $LONG ? 8 : 1}]
}

proc ::torsiograph::zmtp::Size {channel bytes} {
    variable LARGEST_FRAME
    binary scan $bytes [expr {[string length $bytes] == 8 ? "W" : "cu"}] size
    if {$size < 0 || $size > $LARGEST_FRAME} {
        return [Lose $channel]
    }
    Expect $channel Body $size
}

proc ::torsiograph::zmtp::Body {channel bytes} {
    variable COMMAND
    variable MORE
    upvar #0 ::torsiograph::zmtp::$channel peer
    Expect $channel Flags 1
    if {$peer(flags) & $COMMAND} {
        if {!$peer(ready)} {
            if {![string match "\x05READY*" $bytes]} {return [Lose $channel]}
            set peer(ready) 1
            foreach frames $peer(waiting) {send $channel $frames}
            unset peer(waiting)
        }
        return
    }
    lappend peer(frames) $bytes
    if {!($peer(flags) & $MORE)} {
        set frames $peer(frames)
        set peer(frames) {}
        {*}$peer(on_message) $frames
    }
}

proc ::torsiograph::zmtp::Expect {channel step count} {
    array set ::torsiograph::zmtp::$channel [list step $step needed $count]
}

proc ::torsiograph::zmtp::Write {channel flags bytes} {
    variable MORE
    variable LONG
    set size [string length $bytes]
    if {$size > 255} {
        set header [binary format cW [expr {$flags | $LONG}] $size]
    } else {
        set header [binary format cc $flags $size]
    }
    # A broken connection shows on the reading side as well, and is reported there.
    catch {
        puts -nonewline $channel $header
        puts -nonewline $channel $bytes
        if {!($flags & $MORE)} {flush $channel}
    }
}

proc ::torsiograph::zmtp::Lose {channel} {
    set on_close [set ::torsiograph::zmtp::${channel}(on_close)]
    disconnect $channel
    {*}$on_close
}
