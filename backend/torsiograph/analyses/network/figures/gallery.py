"""The figures of a network."""

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.patches import Patch

from torsiograph.analyses.labels.figures import group_figures
from torsiograph.analyses.network.details import Details, is_repeatable
from torsiograph.analyses.network.estimators import ESTIMATORS, Estimator
from torsiograph.analyses.network.figures import physical, sampling
from torsiograph.analyses.network.figures.labels import title
from torsiograph.analyses.network.physical import CONTACT_DISTANCE
from torsiograph.analyses.network.result import Network
from torsiograph.errors import ArgumentError
from torsiograph.messages import counted
from torsiograph.model.edges import DISTANT, EdgeFilter
from torsiograph.model.tables import row_count, take_rows
from torsiograph.numerics.linalg.thumbnails import shrunk
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import (
    by_kind,
    fade_to,
    label_blocks,
    ring_disulfides,
    show_triangles,
)
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.sheet import OnSheet, Sheet

_MOST_MARKERS = 5000
_CONTACT = "#DDDDDD"


def figures(network: Network) -> Gallery:
    """Those that have something to show: a few residues make no map and no profile."""
    protein, repeatable = network.protein, is_repeatable(network)
    placed, residues = protein.structure is not None, len(protein.residues)
    candidates = (
        (matrix, True),
        (contacts, placed and residues > DISTANT),
        (sampling.replicates, repeatable),
        (sampling.reproducibility, repeatable and len(protein.nodes.of_kind("psi")) > 2),
        (physical.couplings, placed and residues > 2),
        (physical.profile, placed and residues > 2),
    )
    return {figure.__name__: figure for figure, shown in candidates if shown} | group_figures(
        network
    )


@OnSheet
def matrix(details: Details, sheet: Sheet) -> None:
    """The network's weights above the diagonal and the covariance below it, in blocks by kind of
    dihedral. Within a block, dihedrals follow the sequence. Every entry shows, tested or not."""
    network, dihedrals = details.network, details.network.protein.nodes
    shown = sheet.shown(network.protein.residues)
    if not len(order := by_kind(dihedrals, shown)):
        raise ArgumentError("These residues have no dihedral. Select others.")
    covariances, stride = details.covariance_image(order)
    thinned = f", 1 frame in {stride}" if stride > 1 else ""
    axes = sheet.panels((6.8, 6.9))
    show_triangles(
        axes,
        len(order),
        (shrunk(network.weights, order), ESTIMATORS[network.matrix_kind].label, "#08457E"),
        (covariances, Estimator.label + thinned, "#A63603"),
    )
    label_blocks(axes, dihedrals, shown, order)
    sheet.title(title(network))


@OnSheet
def contacts(details: Details, sheet: Sheet) -> None:
    """The selected backbone edges (above the diagonal) and χ1–χ1 edges (below it), over
    the pairs of residues whose Cα atoms are within 12 Å. Residues fewer than 5 apart in sequence,
    which would take all the places, are left out."""
    network, protein = details.network, details.network.protein
    shown = sheet.shown(protein.residues)
    axes = sheet.panels((5.8, 6.0))
    axes.imshow(
        shrunk(protein.residue_distances() <= CONTACT_DISTANCE, shown.indices),
        cmap=fade_to(_CONTACT),
        vmin=0,
        vmax=1,
        extent=(*shown.limits, *shown.limits[::-1]),
        interpolation="none",
    )
    area = float(np.clip((0.7 * shown.cell(axes)) ** 2, 0.6, 60))
    handles: list = [Patch(color=_CONTACT, label=f"Cα within {CONTACT_DISTANCE:g} Å")]
    for kinds, label, marker, color in (
        ("backbone", "Backbone", "o", palette.BACKBONE),
        ("chi1-chi1", "χ1–χ1", "X", palette.SIDE_CHAIN),
    ):
        edges = shown.among(network.exported("edges", EdgeFilter(kinds=kinds, separation=DISTANT)))
        ends = shown.pairs(*protein.residues.ends(take_rows(edges, slice(_MOST_MARKERS))))
        count = counted(row_count(edges), "edge") if network.tests else "untested"
        if row_count(edges) > _MOST_MARKERS:
            count = f"{_MOST_MARKERS:,} strongest of {count}"
        x, y = ends[::-1] if kinds == "backbone" else ends
        handles.append(
            axes.scatter(x, y, area, color, marker=marker, linewidths=0, label=f"{label}, {count}")
        )
    handles += ring_disulfides(axes, protein, shown)
    shown.label_map(axes)
    sheet.title(title(network))
    for dots in sheet.legend(handles).findobj(PathCollection):  # on a large map they are specks
        dots.set_sizes([30])
