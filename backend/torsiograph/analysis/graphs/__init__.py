"""Paths, communities and hubs, on the graph of residues that a result implies."""
