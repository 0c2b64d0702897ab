"""Residues and the edges within each community in its colour, and edges between them in grey."""

import numpy as np

from torsiograph.analyses.graphs.communities.result import Communities
from torsiograph.analyses.graphs.drawing import COUPLING, chosen_edges, ends_of
from torsiograph.model.edges import EdgeFilter
from torsiograph.presenting import palette
from torsiograph.presenting.coloring import color_by, residue_values
from torsiograph.presenting.scene import Legend, Scene, cylinders_for, readable


def draw(communities: Communities, wanted: EdgeFilter) -> Scene:
    weights = communities.tables["residue_edges"]["weight"]
    wanted = readable(wanted, communities.protein)
    edges, weights = chosen_edges(communities, weights, wanted)
    colored, ends = color_by(communities, "community"), ends_of(communities, edges)
    first, second = residue_values(communities, "community")[ends].T
    own = np.array(list(colored.residue_colors.values()))[ends[:, 0]]
    colors = np.where(first == second, own, palette.NEUTRAL)
    entries = [entry for entry in colored.legend.entries if entry[1] != palette.NEUTRAL]
    return Scene(
        Legend("Communities", (*entries, ("between or in none", palette.NEUTRAL)), width=COUPLING),
        cylinders_for(communities.protein, edges, weights, colors),
        edges,
        colored.residue_colors,
        wanted.separation,
    )
