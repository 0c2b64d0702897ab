# A table whose headings sort it, and whose rows can be chosen.

namespace eval ::torsiograph::window::table {
    namespace path {::torsiograph::window ::torsiograph}
    # Tk's table is slow beyond this; sorting still takes every row into account.
    variable MOST_ROWS 500
    # For each table: its rows, and the place and direction of the column that it is sorted by.
    variable rows
    variable sorting
}

# Makes the frame and returns the table in it. `chosen` is called with a row's place as it came.
proc ::torsiograph::window::table::build {frame chosen} {
    ttk::frame $frame -height 190
    grid propagate $frame 0
    set table [ttk::treeview $frame.table -show headings -selectmode browse \
        -yscrollcommand [list $frame.down set] -xscrollcommand [list $frame.across set]]
    grid $table [ttk::scrollbar $frame.down -command [list $table yview]] -sticky news
    ttk::scrollbar $frame.across -orient horizontal -command [list $table xview]
    grid $frame.across -sticky ew
    grid columnconfigure $frame 0 -weight 1
    grid rowconfigure $frame 0 -weight 1
    bind $table <<TreeviewSelect>> [namespace code [list Announce $table $chosen]]
    return $table
}

# `contents` has `columns` and `rows`, or is empty.
proc ::torsiograph::window::table::show {table contents} {
    variable rows
    variable sorting
    set rows($table) [value_of $contents rows]
    set sorting($table) {}
    set places {}
    foreach heading [set headings [value_of $contents columns]] {lappend places [llength $places]}
    $table configure -displaycolumns #all -columns $places
    foreach place $places heading $headings {
        $table heading $place -text [legible $heading] \
            -command [namespace code [list Sort $table $place]]
        set widest [font measure TkHeadingFont [legible $heading]]
        foreach row [lrange $rows($table) 0 19] {
            set width [font measure TkDefaultFont [Cell [lindex $row $place]]]
            set widest [expr {max($widest, $width)}]
        }
        $table column $place -width [expr {$widest + 16}] -anchor w
    }
    Fill $table
}

proc ::torsiograph::window::table::Announce {table chosen} {
    foreach item [$table selection] {attempt {*}$chosen [string range $item 3 end]}
}

proc ::torsiograph::window::table::Sort {table place} {
    variable sorting
    set order [expr {$sorting($table) eq "$place -increasing" ? "-decreasing" : "-increasing"}]
    set sorting($table) [list $place $order]
    Fill $table
}

proc ::torsiograph::window::table::Fill {table} {
    variable MOST_ROWS
    variable rows
    variable sorting
    set place [lindex $sorting($table) 0]
    set kind -real
    set keys {}
    foreach row $rows($table) {
        set key [expr {$place eq "" ? [llength $keys] : [lindex $row $place]}]
        if {![string is double $key]} {
            set kind -dictionary
            regsub {^(\S*:)?[A-Za-z]+(?=-?\d)} $key {\1} key ;# Pro9 comes before Ala10
        }
        lappend keys [expr {$key eq "" ? "Inf" : $key}]
    }
    $table delete [$table children {}]
    set order [lsort -indices $kind {*}[lrange $sorting($table) 1 1] $keys]
    foreach index [lrange $order 0 $MOST_ROWS-1] {
        set cells {}
        foreach cell [lindex $rows($table) $index] {lappend cells [Cell $cell]}
        $table insert {} end -id row$index -values $cells
    }
}

proc ::torsiograph::window::table::Cell {value} {
    if {[string is double -strict $value] && ![string is integer $value]} {
        return [format [expr {abs($value) < 1000 ? "%.3g" : "%.0f"}] $value]
    }
    return [legible $value]
}
