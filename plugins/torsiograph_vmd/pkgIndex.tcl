package ifneeded torsiograph 1 [list source [file join $dir torsiograph.tcl]]
