"""Residues coloured by how far they tell conformations apart, and the side chains that do."""

from dataclasses import replace

import numpy as np

from torsiograph.analyses.conformations.result import Conformations
from torsiograph.model.edges import EdgeFilter
from torsiograph.presenting import palette
from torsiograph.presenting.coloring import color_by
from torsiograph.presenting.scene import Legend, Scene
from torsiograph.presenting.sticks import Sticks, leading_side_chains, side_chain_sticks


def draw(found: Conformations, wanted: EdgeFilter) -> Scene:
    """It has no edges to filter."""
    return coloring(found, "separation")


def coloring(found: Conformations, column: str) -> Scene:
    scene = color_by(found, column, zero_fails=True)
    if not found.tables["residues"][column].any():
        entry = ("no residue tells conformations apart", palette.NEUTRAL)
        return replace(scene, legend=Legend(column, (entry,)))
    sticks = _representative_side_chains(found)
    entries = [
        (f"side chain in conformation {number}", color)
        for number, color in enumerate(palette.CATEGORIES, 1)
        if color in sticks.colors
    ]
    legend = replace(scene.legend, entries=(*scene.legend.entries, *entries))
    return replace(scene, legend=legend, sticks=sticks)


def _representative_side_chains(found: Conformations) -> Sticks:
    """Of the residues whose side chains pass the test."""
    protein = found.protein
    table = found.tables["dihedrals"]
    nodes = protein.nodes_at({"residue_a": table["residue"], "kind_a": table["kind"]}, "a")
    rows = [
        (residue, ends, palette.CATEGORIES[label])
        for residue in leading_side_chains(protein.nodes, nodes)
        for label, frame in enumerate(found.arrays["representatives"].tolist())
        if frame >= 0
        for ends in side_chain_sticks(protein, residue, frame)
    ]
    return Sticks(*map(np.array, zip(*rows, strict=True)))
