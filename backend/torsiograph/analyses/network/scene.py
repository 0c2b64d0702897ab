"""A network's strongest edges, coloured by kind."""

from functools import partial

import numpy as np

from torsiograph.analyses.network.result import Network
from torsiograph.model.edges import EdgeFilter
from torsiograph.model.nodes import BACKBONE, OF_GLYCAN, OF_LIGAND
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices
from torsiograph.presenting import palette
from torsiograph.presenting.scene import (
    NOT_SIGNIFICANT,
    Entries,
    Legend,
    Scene,
    cylinders_for,
    one_for_each_pair,
    pairs_in_words,
    readable,
)

# Between the first and the last, by how many of an edge's two ends are in the backbone.
_CLASSES = (
    NOT_SIGNIFICANT,
    ("side chain", palette.SIDE_CHAIN),
    ("backbone to side chain", palette.MIXED),
    ("backbone", palette.BACKBONE),
    ("ligand or glycan", palette.CATEGORIES[3]),
)
# For edges between whole residues, by the sign of their entry.
_SIGNS = (NOT_SIGNIFICANT, ("positive", palette.BACKBONE), ("negative", palette.SIDE_CHAIN))


def draw(network: Network, wanted: EdgeFilter) -> Scene:
    """A cylinder for each pair of residues, from their strongest edge.

    Edges that fail their test are drawn only to fill a `top` or `percentile`, and in grey.
    """
    protein, strongest = network.protein, partial(network.exported, "edges")
    passing = network.selected_edges if network.tests else strongest
    filled = readable(wanted, protein, passing)
    edges = one_for_each_pair(passing if wanted.is_open else strongest, filled, protein)
    classes, chosen = _classified(protein, edges)
    chosen = np.where(edges.get("selected", True), chosen, 0)
    title = pairs_in_words(len(chosen), filled.separation)
    if not network.tests:
        title += ", untested"
    elif not chosen.any():
        title = f"No significant {pairs_in_words(0, filled.separation).removeprefix('0 ')}"
    return Scene(
        Legend(
            title,
            tuple(classes[index] for index in np.unique(chosen)[::-1]),
            width=network.weight_label.replace("|", ""),
        ),
        cylinders_for(protein, edges, edges["weight"], [classes[index][1] for index in chosen]),
        edges,
        separation=filled.separation,
    )


def _classified(protein: Protein, edges: Table) -> tuple[Entries, Indices]:
    """Classes, of which the first is for what fails, and the class of each edge if it passes."""
    if not protein.nodes.are_residues:
        parts = protein.nodes.parts[[protein.nodes_at(edges, end) for end in "ab"]]
        is_loose = np.isin(parts, (OF_LIGAND, OF_GLYCAN)).any(axis=0)
        return _CLASSES, np.where(is_loose, len(_CLASSES) - 1, 1 + (parts == BACKBONE).sum(axis=0))
    if (negative := edges.get("signed", edges["weight"]) < 0).any():
        return _SIGNS, 1 + negative.astype(np.intp)
    return (NOT_SIGNIFICANT, ("passes the test", palette.BACKBONE)), np.ones(len(negative), np.intp)
