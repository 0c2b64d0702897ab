# VMD's save_state knows molecules only by their files, and garbles graphics. So it saves the user's
# own things, and our structures and pictures are added to its script. That needs no package.

namespace eval ::torsiograph::saving {
    namespace path ::torsiograph
    variable FOLDER [file dirname [file normalize [info script]]]
}

proc ::torsiograph::saving::save_state {{file ""}} {
    if {$file eq "" && [info exists ::tk_version]} {
        set file [tk_getSaveFile -defaultextension .vmd -filetypes {{{VMD files} .vmd} {All *}}]
    } elseif {$file eq ""} {
        puts "Enter filename to save current VMD state:"
        set file [gets stdin]
    }
    if {$file eq ""} return
    pictures::refresh
    set shown $::torsiograph::pictures::shown
    session::clear
    catch {Write $file $shown} answer options
    dict for {molecule picture} $shown {
        pictures::show $molecule [dict get $picture scene] {*}[dict remove $picture scene]
    }
    return -options $options $answer
}

proc ::torsiograph::saving::Write {file shown} {
    VmdsOwn $file
    set texts {}
    dict for {molecule pair} $::torsiograph::building::texts {
        if {$molecule in [molinfo list]} {dict set texts [list mol new [lindex $pair 0]] $molecule}
    }
    if {![dict size $texts] && ![dict size $shown]} return
    foreach line [split [Read $file] \n] {
        if {[regexp {^# done with molecule (\d+)$} $line -> molecule]} {
            append line "\nset ::torsiograph::restored($molecule) \[molinfo top\]"
        } elseif {[regexp {^(mol new .*) type pdb} $line -> start] && [dict exists $texts $start]} {
            set line [Structure [dict get $texts $start]]
        } elseif {$line eq "set viewplist {}"} {
            set line "[Preamble]\n$line"
        }
        lappend lines $line
    }
    dict for {molecule picture} $shown {
        set restored "\$::torsiograph::restored($molecule)"
        set about [Word [dict remove $picture scene]]
        set scene [Word [dict get $picture scene]]
        lappend lines "::torsiograph::pictures::show $restored $scene {*}$about" \
            "if {\[namespace exists ::torsiograph::session\]}\
            {::torsiograph::session::resume $restored}"
    }
    set channel [open $file w]
    puts $channel [join $lines \n]
    close $channel
}

proc ::torsiograph::saving::Preamble {} {
    variable FOLDER
    foreach file [lsort [glob -directory $FOLDER canvas/*.tcl]] {append code [Read $file]}
    return "if {\[catch {package require torsiograph}\]\
        && !\[namespace exists ::torsiograph::pictures\]} {\n$code}"
}

# PDB's columns may have been too narrow for the names that it has since been given.
proc ::torsiograph::saving::Structure {molecule} {
    set text [lindex [dict get $::torsiograph::building::texts $molecule] 1]
    set labels [molecules::get $molecule all {chain segname resid}]
    return "::torsiograph::building::from_pdb structure [Word $text]\n\[atomselect top all\]\
        set {chain segname resid} [Word $labels]\nmol reanalyze top"
}

# Any text as one word of ASCII, with nothing left to substitute.
proc ::torsiograph::saving::Word {text} {
    return [string map {$ \\$ [ \\[ \{ \\\{ \} \\\}} [json::text $text]]
}

proc ::torsiograph::saving::Read {file} {
    set channel [open $file]
    set text [read $channel]
    close $channel
    return $text
}

if {[llength [info commands ::molinfo]] && [interp alias {} ::save_state] eq ""} {
    if {![llength [info commands ::save_state]]} {auto_load save_state}
    rename ::save_state ::torsiograph::saving::VmdsOwn
    interp alias {} ::save_state {} ::torsiograph::saving::save_state
}
