"""Pieces that several figures share."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch
from numpy.typing import NDArray

from torsiograph.model.nodes import Nodes
from torsiograph.model.protein import Protein
from torsiograph.model.record import Record
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.linalg.thumbnails import MOST_PIXELS
from torsiograph.presenting import palette
from torsiograph.presenting.coloring import residue_values
from torsiograph.presenting.residue_axes import LINE, ShownResidues, inches

MOST_ERROR_BARS = 300


def fade_to(color: str) -> LinearSegmentedColormap:
    return LinearSegmentedColormap.from_list(color, ["white", color])


def swatches(entries: Sequence[tuple[str, str]]) -> list[Patch]:
    """For a legend, from labels and colours."""
    return [Patch(color=color, label=label) for label, color in entries]


def tested_bars(
    axes: Axes, shown: ShownResidues, result: Record, column: str, colors: Sequence[str]
) -> None:
    """A change of each residue with any error: grey, or in the colours of a rise and a fall."""
    table = result.tables["residues"]
    values, passing = (
        np.nan_to_num(each[shown.indices])
        for each in (table[column], residue_values(result, column))
    )
    parts = values, passing.clip(min=0), passing.clip(max=0)
    for part, color in zip(parts, (palette.NEUTRAL, *colors), strict=True):
        if part.any():
            axes.stairs(part, shown.steps, fill=True, color=color)
    if f"{column}_error" in table and len(shown) <= MOST_ERROR_BARS:
        errors = table[f"{column}_error"][shown.indices]
        axes.vlines(range(len(shown)), values - errors, values + errors, "0.2", lw=0.6)
        values = values + np.sign(values) * errors
    axes.axhline(0, color="0.3", lw=0.5)
    axes.set_xlim(shown.limits)
    name_peaks(axes, shown, passing, values)


def name_peaks(
    axes: Axes, shown: ShownResidues, values: NDArray, outline: NDArray, most: int = 5
) -> None:
    """The largest of the shown residues' values, as far as their names have room.

    Each name stands clear of the `outline` about it: how far the bars and their errors reach.
    """
    names, named = shown.names, dict[int, int]()
    for place in np.argsort(-np.abs(values), kind="stable")[:most].tolist():
        sign, gap = int(np.sign(values[place])), 4.5 * (1 + len(names[place])) / shown.cell(axes)
        if sign and all(abs(place - other) > gap or side != sign for other, side in named.items()):
            named[place] = sign
            middle = float(np.clip(place, (gap - 1) / 2, max(0, len(shown) - (gap + 1) / 2)))
            near = outline[np.abs(np.arange(len(shown)) - middle) <= max(gap, 1) / 2]
            height = sign * np.nanmax(sign * np.append(near, values[place]))
            axes.plot([place] * 2, [values[place], height], color="0.2", lw=0.4, ls=":")
            axes.annotate(
                names[place],
                (middle, height),
                (0, 1.5 * sign),
                textcoords="offset points",
                ha="center",
                va="bottom" if sign > 0 else "top",
                fontsize=7,
            )
    axes.margins(y=0.22)


def ring_disulfides(
    axes: Axes, protein: Protein, shown: ShownResidues, above: bool = False
) -> list[Artist]:
    """Below or `above` the diagonal of a map. It gives what a legend needs."""
    x, y = shown.pairs(*np.array(protein.disulfides, int).reshape(-1, 2).T)[:: -1 if above else 1]
    if not len(x):
        return []
    area = float(np.clip(25 * shown.cell(axes), 6, 200))  # large rings would hide a large map
    return [axes.scatter(x, y, area, "none", edgecolors="k", lw=0.6, label="Disulfide")]


def by_kind(dihedrals: Nodes, shown: ShownResidues) -> Indices:
    """The shown residues' dihedrals, in the order that puts a matrix into blocks of one kind."""
    order = np.argsort(dihedrals.kind, kind="stable")
    return order[shown.places[dihedrals.residue[order]] >= 0]


def show_triangles(
    axes: Axes, size: int, upper: tuple[NDArray, str, str], lower: tuple[NDArray, str, str]
) -> None:
    """Two `shrunk` matrices of this size, each with a label and a colour.

    Each scale ends at its own 97th percentile, or higher in a large system: there the couplings
    are a smaller share of the pairs, and noise would fill the scale.
    """
    percentile = max(97, 100 - 700 / min(size, MOST_PIXELS))
    for (image, label, color), side, place in (upper, np.triu, "right"), (lower, np.tril, "bottom"):
        shown = side(np.ones(image.shape, bool)) & ~np.eye(len(image), dtype=bool)
        drawn = axes.imshow(
            np.ma.masked_array(image, ~shown),
            cmap=fade_to(color),
            vmin=0,
            vmax=float(np.percentile(image[shown], percentile)) or None if shown.any() else None,
            extent=(0, size, size, 0),
            interpolation="none",
        )
        axes.figure.colorbar(
            drawn, ax=axes, label=label, location=place, shrink=0.6, aspect=30, extend="max"
        )


def label_blocks(axes: Axes, dihedrals: Nodes, shown: ShownResidues, order: Indices) -> None:
    """Of a matrix `by_kind`: residues above and on the left, and the kinds opposite them."""
    size, symbols = len(order), list(dihedrals.symbols.values())
    starts = np.flatnonzero(np.diff(dihedrals.kind[order], prepend=-1))
    gap = LINE * size / inches(axes.yaxis)
    ticks: dict[float, str] = {}
    kinds = {}
    for start, block in zip(starts, np.split(order, starts[1:]), strict=True):
        own = ShownResidues(shown.residues, dihedrals.residue[block])
        names = own.names
        for place in own.round_places(gap).tolist():
            if start + place + 0.5 - max(ticks, default=-size) >= gap:
                ticks[start + place + 0.5] = names[place]
        if len(block) > size / 45:
            kinds[start + len(block) / 2] = symbols[dihedrals.kind[block[0]]]
    for axis in axes.xaxis, axes.yaxis:
        axis.remove_overlapping_locs = False
        axis.set_ticks(list(ticks), ticks.values())
        axis.set_ticks(list(kinds), kinds.values(), minor=True)
    sides = {"top": True, "left": True, "bottom": False, "right": False}
    for which, near in ("major", True), ("minor", False):
        labels = {f"label{side}": on == near for side, on in sides.items()}
        axes.tick_params("both", which=which, length=2 * near, **sides, **labels)
    axes.tick_params(labelsize=6.5)
    axes.tick_params(axis="x", labelrotation=90)
    axes.hlines(starts[1:], 0, size, color="0.35", lw=0.4)
    axes.vlines(starts[1:], 0, size, color="0.35", lw=0.4)
    axes.spines[:].set_visible(True)
