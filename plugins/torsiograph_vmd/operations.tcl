# Runs any operation of the catalogue: finds what it takes in VMD, and shows what it gives.

namespace eval ::torsiograph::operations {
    namespace path ::torsiograph
}

# Returns the result's folder, the file, the edited molecule, or what was listed.
proc ::torsiograph::operations::perform {operation words options} {
    dict with operation {}
    set own [catalogue::parameters $operation]
    set targets [value_of $options mol]
    if {[catch {lindex $targets 0} target]} {fail "-mol takes a molecule's id, or a list of ids."}
    if {$target ne ""} {molecules::resolve $target}
    lassign [Arguments $own $words $options] plain encoded
    set result [set sent ""]
    if {$takes eq "structure"} {
        set target [structures::latest [value_of $options mol top]]
        set takes_frames [llength [catalogue::names $parameters role trajectories]]
        if {$takes_frames && [molinfo $target get numframes] > 1} {set sent $target}
    } elseif {$takes eq "frames" && ![llength $words]} {
        set sent [value_of $options mol top]
        set target [molecules::resolve [lindex $sent 0]]
    } elseif {$takes eq "result"} {
        set input [lindex [catalogue::names $own role result] 0]
        if {![dict exists $plain $input]} {dict set plain $input [subject $gives]}
        set result [dict get [session::describe [dict get $plain $input]] result]
    }
    set request [list arguments [json::object [WithIds $own $plain $target $result] $encoded]]
    if {$gives eq "file"} {
        set shown [expr {$target eq "" ? $::torsiograph::session::molecule : $target}]
        lappend request {*}[sources::inputs $shown]
    }
    foreach each $sent {
        lappend handles [molecules::upload [molecules::resolve $each]]
        dict set request frames [json::texts $handles]
    }
    set plain [list operation $name {*}[backend::directory]]
    if {$takes eq "structure"} {
        set outcome [structures::ask $target run [list {*}$plain pdb 1] $request]
    } else {
        set outcome [backend::request run $plain $request]
    }
    say {*}[dict get $outcome lines]
    return [Show $gives $outcome $target]
}

proc ::torsiograph::operations::Show {gives outcome target} {
    set data [dict get $outcome data]
    switch -- $gives {
        structure {return [structures::replace $target $outcome]}
        file {set ::torsiograph::saved "Wrote [value_of $data file]"}
        result {
            set ::torsiograph::saved "Saved in [dict get $data result]"
            session::show [session::describe [dict get $data result]] $target
        }
        job {return [simulations::follow $data $target [dict get $data is_analysed]]}
        listing {
            set ::torsiograph::structures::listed [dict replace [value_of $outcome table] \
                ends [value_of $outcome ends] molecule $target]
            if {[dict exists $outcome cylinders]} {pictures::show $target $outcome}
            return [value_of $outcome pairs $data]
        }
    }
    return [value_of $data $gives]
}

# The operation's arguments: those that are text, and those that are lists, as JSON.
proc ::torsiograph::operations::Arguments {parameters words options} {
    set plain [set encoded {}]
    foreach parameter $parameters {
        dict with parameter {}
        if {$positional} {
            set values [lrange $words 0 [expr {$many ? "end" : 0}]]
            set words [lrange $words [llength $values] end]
        } elseif {[dict exists $options [catalogue::option_name $name]]} {
            set values [dict get $options [catalogue::option_name $name]]
            if {!$many} {set values [list $values]}
        } else {
            continue
        }
        set spelled {}
        foreach value $values {lappend spelled [backend::path $value]}
        if {$many && [llength $spelled]} {
            dict set encoded $name [json::texts $spelled]
        } elseif {[llength $spelled]} {
            dict set plain $name [lindex $spelled 0]
        }
    }
    return [list $plain $encoded]
}

proc ::torsiograph::operations::WithIds {parameters arguments target result} {
    if {$target eq "" && $result ne ""} {set target $::torsiograph::session::molecule}
    if {$target eq ""} {set target top}
    dict for {name text} $arguments {
        if {$name in [catalogue::names $parameters role residue residues]} {
            dict set arguments $name [molecules::residue_ids $target $text $result \
                [value_of $arguments labels] [value_of $arguments include]]
        }
    }
    return $arguments
}

# The result that an operation works on when the user names none.
proc ::torsiograph::operations::subject {gives} {
    set subject $::torsiograph::session::subject
    if {$gives eq "result" && $subject ne ""} {return $subject}
    return [session::folder]
}
