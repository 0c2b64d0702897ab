"""The figure of communities."""

import numpy as np

from torsiograph.analyses.graphs.communities.result import Communities
from torsiograph.presenting import palette
from torsiograph.presenting.coloring import color_by
from torsiograph.presenting.figure_parts import swatches
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.sheet import OnSheet, Sheet


def figures(communities: Communities) -> Gallery:
    return {"communities": membership}


@OnSheet
def membership(communities: Communities, sheet: Sheet) -> None:
    """The graph's edges: in a community's colour within it, and grey between communities. Above,
    each residue's community, as high as the number of replicates or time blocks that keep it
    there. For a comparison, those of the second state."""
    residues, table = communities.protein.residues, communities.tables["residues"]
    shown, coloring = sheet.shown(residues), color_by(communities, "community")
    edges = shown.among(communities.tables["residue_edges"])
    colors = np.array([coloring.residue_colors[index] for index in range(len(residues))])
    first, second = residues.ends(edges)
    inside = table["community"][first] == table["community"][second]
    strip, axes = sheet.panels((6, 7), 2, sharex=True, height_ratios=(1, 8))
    support = table["support" if "support" in table else "support_b"][shown.indices]
    cell, samples = shown.cell(axes), communities.meta.samples[-1]
    strip.vlines(
        range(len(shown)), -0.4, support, colors[shown.indices].tolist(), lw=max(0.3, cell)
    )
    strip.set(yticks=[0, samples] if samples else [])
    if samples:
        strip.set_ylabel("Support")
    areas = np.clip(cell**2, 2, 150) * np.sqrt(edges["weight"] / edges["weight"].max(initial=0))
    shades = np.where(inside, colors[first], palette.NEUTRAL).tolist()
    ends = shown.pairs(first, second)
    for x, y in ends, ends[::-1]:
        axes.scatter(x, y, s=areas, c=shades, marker="s", lw=0, rasterized=len(x) > 2000)
    shown.label_map(axes)
    entries = [each for each in coloring.legend.entries if each[1] != palette.NEUTRAL]
    sheet.legend(swatches([*entries, ("between, or unconfirmed", palette.NEUTRAL)]), "Community")
    if communities.meta.states:
        sheet.title(communities.meta.states[1])
