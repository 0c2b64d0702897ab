"""Residues, dihedrals, structures and results: plain frozen data."""
