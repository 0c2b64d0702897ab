# Writes the JSON of requests, in ASCII. Replies come as Tcl lists, so nothing reads JSON.

namespace eval ::torsiograph::json {}

proc ::torsiograph::json::text {value} {
    set value [string map {\\ \\\\ \" \\\"} $value]
    set escapes {}
    foreach character [regexp -all -inline {[^ -~]} $value] {
        dict set escapes $character [format {\u%04x} [scan $character %c]]
    }
    return \"[string map $escapes $value]\"
}

proc ::torsiograph::json::texts {values} {
    # Columns of atom names are long, and need no escapes.
    if {[llength $values] && ![regexp {[^ -~]|["\\]} [join $values ""]]} {
        return \[\"[join $values {","}]\"\]
    }
    set items {}
    foreach value $values {lappend items [text $value]}
    return \[[join $items ,]\]
}

# `plain` is a dict of values that travel as text, and `encoded` one of values that are JSON.
proc ::torsiograph::json::object {plain {encoded {}}} {
    set members {}
    dict for {name value} $plain {lappend members [text $name]:[text $value]}
    dict for {name value} $encoded {lappend members [text $name]:$value}
    return \{[join $members ,]\}
}
