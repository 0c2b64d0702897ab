"""The selected pairs of residues, the dihedrals within them, or the significant triples."""

import numpy as np

from torsiograph.analyses.information.result import TRIPLES, Information
from torsiograph.model.edges import EdgeFilter
from torsiograph.model.tables import row_count
from torsiograph.presenting import palette
from torsiograph.presenting.scene import (
    Legend,
    Scene,
    cylinders_for,
    one_for_each_pair,
    pairs_in_words,
    readable,
)

TRIPLE_COLORS = {"redundant": palette.BACKBONE, "synergistic": palette.SIDE_CHAIN}


def draw(result: Information, wanted: EdgeFilter) -> Scene:
    protein = result.protein
    wanted = readable(wanted, protein, result.choose)
    edges = one_for_each_pair(result.choose, wanted, protein)
    count, ends = row_count(edges), edges
    pairs = pairs_in_words(count, wanted.separation)
    if wanted.kinds == TRIPLES:
        title, entries = f"Triples in {pairs}", tuple(TRIPLE_COLORS.items())
        colors = np.array([TRIPLE_COLORS[name] for name in edges["type"]], str)
        # b and c share an end, which lies in the side chain if either does.
        in_backbone = protein.nodes.is_backbone[protein.nodes_at(edges, "b")]
        ends = {**edges, "kind_b": np.where(in_backbone, edges["kind_c"], edges["kind_b"])}
    else:
        title, entries = pairs, (("significantly coupled", palette.MIXED),)
        colors = np.full(count, palette.MIXED)
    cylinders = cylinders_for(protein, ends, edges["weight"], colors)
    legend = Legend(title, entries, width="Information (nats)")
    return Scene(legend, cylinders, edges, separation=wanted.separation)
