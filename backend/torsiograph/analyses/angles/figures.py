"""A first look at angles, before any analysis."""

import numpy as np
from matplotlib.colors import LogNorm

from torsiograph.analyses.angles.result import Angles
from torsiograph.numerics.turns import to_degrees
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import fade_to
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.sheet import OnSheet, Sheet
from torsiograph.runtime import paging

_MOST_POINTS = 2_000_000
_PAIRS = ("phi", "psi"), ("epsilon", "zeta"), ("glyco_phi", "glyco_psi")


def figures(angles: Angles) -> Gallery:
    return {"overview": overview}


@OnSheet
def overview(angles: Angles, sheet: Sheet) -> None:
    """Left: where φ and ψ lie, or in a nucleic acid ε and ζ, over all residues and frames. Right:
    the dihedrals that visit several wells, which a harmonic network sees as soft."""
    dihedrals, shown = angles.protein.nodes, sheet.shown(angles.protein.residues)
    left, right = sheet.panels((8.4, 3.5), 1, 2, width_ratios=(1, 1.4))
    places = shown.places[dihedrals.residue]

    pair = next((each for each in _PAIRS if {*each} <= {*dihedrals.kind_names}), _PAIRS[0])
    phi, psi = (each[places[each] >= 0] for each in map(dihedrals.of_kind, pair))
    _, at_phi, at_psi = np.intersect1d(
        dihedrals.residue[phi], dihedrals.residue[psi], return_indices=True
    )
    stride = 1 + angles.meta.frames * len(dihedrals) // _MOST_POINTS
    thinned = to_degrees(np.concatenate([paging.fetch(run[::stride]) for run in angles.replicates]))
    if len(at_phi):
        x, y = thinned[:, phi[at_phi]].ravel(), thinned[:, psi[at_psi]].ravel()
        edges = np.linspace(-180, 180, 91)
        shades = {"norm": LogNorm(vmin=0.2), "cmap": fade_to("#08457E"), "rasterized": True}
        counts = left.hist2d(x, y, edges, **shades)[-1]
        left.figure.colorbar(counts, shrink=0.7, format="%g")
    ticks = range(-180, 181, 90)
    across, up = (f"{dihedrals.symbols[name]} (°)" for name in pair)
    left.set(xlabel=across, ylabel=up, xticks=ticks, yticks=ticks, aspect="equal")
    left.set_title("Counts in 4° × 4°")

    present, heights = np.unique(dihedrals.kind, return_inverse=True)
    several = angles.tables["dihedrals"]["several_wells"]
    area = float(np.clip(4 * shown.cell(right), 1, 16))
    for rows, color, label in (
        (~several & (places >= 0), palette.NEUTRAL, "One well"),
        (several & (places >= 0), palette.SIDE_CHAIN, "Several wells"),
    ):
        right.scatter(
            places[rows],
            heights[rows],
            area,
            color,
            marker="s",
            lw=0,
            label=label,
        )
    right.set_yticks(range(len(present)), [dihedrals.kinds[kind].symbol for kind in present])
    sheet.legend(right.collections[:])
    right.set_xlim(shown.limits)
    shown.label(right.xaxis)
