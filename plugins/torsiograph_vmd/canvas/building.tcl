# Makes molecules. The files of this folder need no backend and nothing else of the package, as
# exported scripts and saved states carry a copy. They are written in ASCII.

namespace eval ::torsiograph::building {
    variable VIEW {center_matrix rotate_matrix scale_matrix global_matrix}
    variable COLUMNS {name element resname chain segname resid x y z}
    # For each molecule that was read from text: the file that VMD knows it by, and the text.
    variable texts {}
}

# Loads PDB text as a new molecule.
proc ::torsiograph::building::from_pdb {name text} {
    variable texts
    set file [temporary_file .pdb]
    set channel [open $file {WRONLY CREAT EXCL BINARY} 0600]
    puts -nonewline $channel $text
    close $channel
    catch {mol new $file type pdb waitfor all} molecule options
    file delete $file
    if {![dict get $options -code]} {
        mol rename $molecule $name
        dict set texts $molecule [list $file $text]
    }
    return -options $options $molecule
}

# A new molecule with no representation. Each atom is a row of COLUMNS.
proc ::torsiograph::building::from_atoms {name atoms} {
    variable COLUMNS
    set molecule [expr {[llength $atoms] ? [mol new atoms [llength $atoms]] : [mol new]}]
    mol rename $molecule $name
    if {[llength $atoms]} {
        animate dup $molecule
        [atomselect $molecule all] set $COLUMNS $atoms
        mol bondsrecalc $molecule
        mol reanalyze $molecule
    }
    return $molecule
}

# Gives a structure that came with its result a plain look, and shows it at its widest.
proc ::torsiograph::building::present {molecule} {
    while {[molinfo $molecule get numreps]} {mol delrep 0 $molecule}
    add_style $molecule "protein or nucleic" NewCartoon "ColorID 6"
    add_style $molecule "noh and not (protein or nucleic)" "Licorice 0.2 12 12" Name
    set atoms [atomselect $molecule "protein or nucleic"]
    if {![$atoms num]} {set atoms [atomselect $molecule all]}
    lassign [measure inertia $atoms eigenvals] centre axes moments
    foreach axis $axes moment $moments {lappend ranked [list $moment $axis]}
    set ranked [lsort -real -index 0 $ranked]
    lassign [list [lindex $ranked 0 1] [lindex $ranked 1 1]] x y
    set reach 5
    foreach point [$atoms get {x y z}] {set reach [expr {max($reach, [vecdist $point $centre])}]}
    look_at $centre [expr {0.95 * $reach}]
    set turn [list [list {*}$x 0] [list {*}$y 0] [list {*}[veccross $x $y] 0] {0 0 0 1}]
    set away_from_legend [transoffset {0.25 0.25 0}]
    foreach each [Moving] {
        molinfo $each set {rotate_matrix global_matrix} [list $turn $away_from_legend]
    }
}

proc ::torsiograph::building::add_style {molecule selection style coloring} {
    set index [molinfo $molecule get numreps]
    mol addrep $molecule
    mol modselect $index $molecule $selection
    mol modstyle $index $molecule {*}$style
    mol modcolor $index $molecule {*}$coloring
    mol modmaterial $index $molecule Opaque
}

# Centres the view on a point, with so many angstroms around it well inside.
proc ::torsiograph::building::look_at {centre radius} {
    foreach each [Moving] {
        molinfo $each set {center_matrix global_matrix} \
            [list [transoffset [vecinvert $centre]] [transidentity]]
    }
    scale to [expr {1.0 / $radius}]
}

# Runs a script that makes or deletes molecules, and leaves the view and the top one as they were.
proc ::torsiograph::building::unseen {script} {
    variable VIEW
    set top [molinfo top]
    set views {}
    foreach each [molinfo list] {lappend views $each [molinfo $each get $VIEW]}
    set answer [uplevel 1 $script]
    foreach {each view} $views {
        if {$each in [molinfo list] && $view ne [molinfo $each get $VIEW]} {
            molinfo $each set $VIEW $view
        }
    }
    if {$top in [molinfo list]} {mol top $top}
    return $answer
}

proc ::torsiograph::building::temporary_file {ending} {
    # VMD's own default for TMPDIR, /usr/tmp, seldom exists.
    foreach folder [list {*}[dict values [array get ::env TMPDIR]] /tmp [file normalize ~]] {
        if {[file writable $folder]} break
    }
    return [file join $folder torsiograph-[pid]-[clock microseconds]$ending]
}

proc ::torsiograph::building::Moving {} {
    set moving {}
    foreach each [molinfo list] {
        if {![molinfo $each get fixed]} {lappend moving $each}
    }
    return $moving
}
