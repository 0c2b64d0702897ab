# The subcommands that are no operation of the backend.

::torsiograph::subcommand load "Open a result folder on a molecule, and draw it." DIR {
    mol {ID "by default the top molecule if it matches, and else the result's own structure"}
    chain {CHAIN "in an oligomer, the copy to draw on"}
} {
    set opened [session::describe [lindex $words 0]]
    set folder [session::show $opened [value_of $options mol] [value_of $options chain]]
    say {*}[dict get $opened findings] {*}[dict get $opened notes]
    return $folder
}

::torsiograph::subcommand draw "Draw edges as cylinders, and return them as a list of dicts." {} {
    mol {ID "turn to the result on this molecule, or else move the open one there"}
} {
    session::turn_to [value_of $options mol]
    dict for {option value} [dict remove $options mol] {
        dict set filter [string map {- _} $option] $value
    }
    set edges [dict get [session::draw_edges [lappend filter]] edges]
    set drawn {}
    foreach row [dict get $edges rows] {
        set edge {}
        foreach column [dict get $edges columns] cell $row {lappend edge $column $cell}
        lappend drawn $edge
    }
    return $drawn
} {apply {{} {catalogue::options [catalogue::filters]} ::torsiograph}}

::torsiograph::subcommand color "Colour residues by a column, and return the legend." ?COLUMN? {
    mol         {ID "turn to the result on this molecule, or else move the open one there"}
    color-limit {NUMBER "the value at the end of the colour bar"}
} {
    session::turn_to [value_of $options mol]
    session::color_residues [lindex $words 0] [value_of $options color-limit]
}

::torsiograph::subcommand figure "Write the view as a ray-traced .png, .pdf, .svg or .tif." FILE {
    width      {PIXELS "of the whole figure, with its typeset legend (default: 2100)"}
    height     {PIXELS "by default two thirds of the width"}
    dpi        {NUMBER "pixels to the inch (default: 300)"}
    background {COLOUR "one of VMD's (default: white)"}
    overwrite  {"" "replace the file"}
} {
    plates::write [lindex $words 0] [dict remove $options background overwrite] \
        [value_of $options background white] [dict exists $options overwrite]
}

::torsiograph::subcommand "disulfide save" "Save a molecule, ready to simulate." FILE {
    mol       {ID "by default the top molecule; one that was edited means its latest edit"}
    overwrite {"" "replace the file and those beside it"}
} {
    set molecule [structures::latest [value_of $options mol top]]
    structures::save $molecule [lindex $words 0] [dict exists $options overwrite]
}

::torsiograph::subcommand undo "Take back the last edit of a structure." {} {} {
    structures::undo
}

::torsiograph::subcommand clear "Remove our pictures, and give molecules their look back." {} {} {
    session::clear
    return
}

::torsiograph::subcommand info "Return a dict about the open result." {} {} {
    session::folder
    set about [dict remove $::torsiograph::session::result attachments]
    dict replace $about molecule $::torsiograph::session::molecule
}

::torsiograph::subcommand window "Open the window." {} {} {
    if {![info exists ::tk_version]} {
        fail "The window needs Tk, which VMD leaves out in text mode."
    }
    window::show
}

::torsiograph::subcommand cancel "Stop the running job." {} {} {
    set ::torsiograph::molecules::is_uploading 0
    backend::cancel
    return
}

::torsiograph::subcommand connect "Use a running backend, such as one on a cluster." ?FILE? {} {
    backend::attach [lindex [list {*}$words [child::own_file connection]] 0]
}

::torsiograph::subcommand disconnect "Go back to a backend of VMD's own." {} {} {
    backend::attach ""
}

::torsiograph::subcommand help "List the subcommands, or the options of one." ?SUBCOMMAND...? {} {
    for_console [help_text [join $words]]
}
