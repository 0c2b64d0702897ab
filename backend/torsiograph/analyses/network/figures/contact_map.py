"""Edges as dots over the map of the residues that lie close together."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.patches import Patch

from torsiograph.analyses.network.physical import CONTACT_DISTANCE
from torsiograph.messages import counted
from torsiograph.model.molecules import anchor_name
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table, row_count, take_rows
from torsiograph.numerics.linalg.thumbnails import shrunk
from torsiograph.presenting.figure_parts import fade_to
from torsiograph.presenting.residue_axes import ShownResidues
from torsiograph.presenting.sheet import Sheet

_MOST_MARKERS = 5000
_CONTACT = "#DDDDDD"


def shade(axes: Axes, protein: Protein, shown: ShownResidues) -> Artist:
    """It gives what a legend needs, as does `mark`."""
    axes.imshow(
        shrunk(protein.residue_distances() <= CONTACT_DISTANCE, shown.indices),
        cmap=fade_to(_CONTACT),
        vmin=0,
        vmax=1,
        extent=(*shown.limits, *shown.limits[::-1]),
        interpolation="none",
    )
    return Patch(
        color=_CONTACT, label=f"{anchor_name(protein.residues)} within {CONTACT_DISTANCE:g} Å"
    )


def dot_area(axes: Axes, shown: ShownResidues, least: float = 0.6) -> float:
    return float(np.clip((0.7 * shown.cell(axes)) ** 2, least, 60))


def mark(
    axes: Axes,
    shown: ShownResidues,
    edges: Table,
    label: str,
    color: str,
    *,
    above: bool,
    marker: str = "o",
) -> Artist:
    """The strongest of these edges, on one side of the diagonal."""
    edges = shown.among(edges)
    ends = shown.pairs(*shown.residues.ends(take_rows(edges, slice(_MOST_MARKERS))))
    count = counted(row_count(edges), "edge") if "selected" in edges else "untested"
    if row_count(edges) > _MOST_MARKERS:
        count = f"{_MOST_MARKERS:,} strongest of {count}"
    x, y = ends[::-1] if above else ends
    # A few edges must not be specks.
    area = dot_area(axes, shown, float(np.clip(1500 / max(1, len(x)), 0.6, 9)))
    return axes.scatter(x, y, area, color, marker=marker, linewidths=0, label=f"{label}, {count}")


def legend(sheet: Sheet, handles: Sequence[Artist]) -> None:
    for dots in sheet.legend(handles).findobj(PathCollection):  # on a large map they are specks
        dots.set_sizes([30])
