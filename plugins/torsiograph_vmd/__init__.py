"""The Tcl package for VMD. This file only lets `torsiograph install vmd` find it."""
