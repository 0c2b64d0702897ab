"""Residues coloured by centrality, and the edges of the main hubs."""

from dataclasses import replace

import numpy as np

from torsiograph.analyses.graphs.drawing import COUPLING, chosen_edges, ends_of
from torsiograph.analyses.graphs.hubs.result import Hubs, is_hub
from torsiograph.analyses.graphs.result import is_majority
from torsiograph.model.edges import EdgeFilter
from torsiograph.presenting import palette
from torsiograph.presenting.coloring import color_by, column_in_words, residue_values
from torsiograph.presenting.scene import Scene, cylinders_for, named, pairs_in_words


def draw(hubs: Hubs, wanted: EdgeFilter) -> Scene:
    """Any filter chooses among all edges."""
    graph, centrality = hubs.tables["residue_edges"], np.abs(residue_values(hubs, hubs.ranked_by))
    importance = graph["weight"]
    shown = is_hub(centrality)
    if (support := hubs.tables["residues"].get("support")) is not None:
        shown &= is_majority(support, hubs.meta.samples[0])
    if wanted.top is None and wanted.percentile is None and wanted.source is None:
        importance = importance * shown[ends_of(hubs, graph)].any(axis=1)
    edges, weights = chosen_edges(hubs, importance, wanted)
    colored = color_by(hubs, hubs.ranked_by)
    legend = replace(
        colored.legend,
        title=pairs_in_words(len(weights), wanted.separation),
        caption=f"Residues by {column_in_words(hubs, hubs.ranked_by)}",
        width=COUPLING,
        of_residues=colored.legend.entries,
    )
    cylinders = cylinders_for(hubs.protein, edges, weights, [palette.PLAIN_EDGE] * len(weights))
    names = named(hubs.protein, (each for each in np.argsort(-centrality) if shown[each]))
    return replace(colored, legend=legend, cylinders=cylinders, edges=edges, names=names)
