# Follows the jobs that outlive VMD, and shows what they find.

namespace eval ::torsiograph::simulations {
    namespace path ::torsiograph
    variable MILLISECONDS_BETWEEN_LOOKS 2000
    # For each folder that is followed, what was last printed of it.
    variable followed {}
    # The latest headline, and the share that is done. The window traces it.
    variable progress {"" 0}
}

# Takes up what the backend says of a job, and returns its folder.
proc ::torsiograph::simulations::follow {status target shows_result} {
    variable followed
    dict with status {}
    if {$state eq "running" && ![dict exists $followed $simulation]} {
        set command [list torsiograph simulation status $simulation]
        say "It goes on if VMD is closed. To attach again: $command"
        dict set followed $simulation ""
        Later $simulation $target
    }
    set ::torsiograph::saved "$simulation: $headline"
    if {$result ne "" && ($shows_result || $state eq "finished")} {
        set opened [session::describe $result]
        session::show $opened [expr {$target in [molinfo list] ? $target : ""}]
        if {[dict get $opened opening_column] ne ""} {
            ::torsiograph color [dict get $opened opening_column]
        }
    }
    return $simulation
}

proc ::torsiograph::simulations::Later {folder target} {
    variable MILLISECONDS_BETWEEN_LOOKS
    after $MILLISECONDS_BETWEEN_LOOKS [list ::torsiograph::simulations::Look $folder $target]
}

proc ::torsiograph::simulations::Look {folder target} {
    variable followed
    # A request that began inside another's wait would hold that one up until it was answered.
    if {[backend::is_waiting]} {return [Later $folder $target]}
    if {[catch {Ask $folder $target} cause]} {
        dict unset followed $folder
        say "No longer following $folder: $cause"
    }
}

proc ::torsiograph::simulations::Ask {folder target} {
    variable followed
    set answer [backend::request run {operation "simulation status"} \
        [list arguments [json::object [list folder $folder]]]]
    set status [dict get $answer data]
    dict with status {}
    variable progress [list $headline [expr {double($done) / $total}]]
    if {$state ne "running"} {
        dict unset followed $folder
        say {*}[dict get $answer lines]
        follow $status $target 0
        return
    }
    set news [list $stage [expr {10 * $done / $total}]]
    if {$news ne [dict get $followed $folder]} {say $headline}
    dict set followed $folder $news
    Later $folder $target
}
