"""Networks whose nodes are whole residues: rotamers, positions and contacts."""
