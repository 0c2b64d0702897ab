"""Files of the user's own labels and groups for residues."""
