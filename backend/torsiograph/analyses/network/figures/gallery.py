"""The figures of a network."""

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from torsiograph.analyses.labels.figures import group_figures
from torsiograph.analyses.network.details import Details, is_repeatable
from torsiograph.analyses.network.estimators import ESTIMATORS, Estimator
from torsiograph.analyses.network.figures import physical, sampling
from torsiograph.analyses.network.figures.labels import title
from torsiograph.analyses.network.physical import CONTACT_DISTANCE
from torsiograph.analyses.network.result import Network
from torsiograph.model.edges import DISTANT, EdgeFilter
from torsiograph.model.tables import row_count, take_rows
from torsiograph.numerics.linalg.thumbnails import shrunk
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import by_kind, fade_to, label_residues, show_triangles
from torsiograph.presenting.presentable import Gallery

_MOST_MARKERS = 5000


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


def matrix(details: Details) -> Figure:
    """The network's weights above the diagonal and the covariance below it, in blocks by kind of
    dihedral. Within a block, dihedrals follow the sequence. Every entry shows, tested or not."""
    network, dihedrals = details.network, details.network.protein.nodes
    order = by_kind(dihedrals)
    covariances, stride = details.covariance_image(order)
    thinned = f", 1 frame in {stride}" if stride > 1 else ""
    figure = Figure(figsize=(6.6, 6.6))
    axes = figure.subplots()
    show_triangles(
        axes,
        dihedrals,
        (shrunk(network.weights, order), ESTIMATORS[network.matrix_kind].label, "#08457E"),
        (covariances, Estimator.label + thinned, "#A63603"),
    )
    figure.suptitle(title(network))
    return figure


def contacts(details: Details) -> Figure:
    """The selected backbone edges (above the diagonal) and χ1–χ1 edges (below it), over
    the pairs of residues whose Cα atoms are within 12 Å. Residues fewer than 5 apart in sequence,
    which would take all the places, are left out."""
    network, protein = details.network, details.network.protein
    size = len(protein.residues)
    figure = Figure(figsize=(5.6, 6.0))
    axes = figure.subplots()
    axes.imshow(
        shrunk(protein.residue_distances() <= CONTACT_DISTANCE),
        cmap=fade_to("#DDDDDD"),
        vmin=0,
        vmax=1,
        extent=(-0.5, size - 0.5, size - 0.5, -0.5),
        interpolation="none",
    )
    area = float(np.clip((220 / size) ** 2, 0.6, 40))
    handles: list = [Patch(color="#DDDDDD", label=f"Cα within {CONTACT_DISTANCE:g} Å")]
    for kinds, label, marker, color in (
        ("backbone", "Backbone", "o", palette.BACKBONE),
        ("chi1-chi1", "χ1–χ1", "X", palette.SIDE_CHAIN),
    ):
        edges = network.exported("edges", EdgeFilter(kinds=kinds, separation=DISTANT))
        ends = np.sort(protein.residues.ends(take_rows(edges, slice(_MOST_MARKERS))), axis=0)
        count = f"{row_count(edges):,}" if network.tests else "untested"
        x, y = ends[::-1] if kinds == "backbone" else ends
        handles.append(
            axes.scatter(x, y, area, color, marker=marker, linewidths=0, label=f"{label}, {count}")
        )
    if protein.disulfides:
        x, y = np.sort(protein.disulfides, axis=1).T
        handles.append(
            axes.scatter(x, y, 4 * area + 12, "none", edgecolors="k", lw=0.7, label="Disulfide")
        )
    label_residues(axes.xaxis, protein.residues)
    label_residues(axes.yaxis, protein.residues)
    axes.spines[:].set_visible(True)
    axes.set_title(title(network))
    legend = figure.legend(handles=handles, loc="outside lower center", ncols=4, columnspacing=1)
    for dots in legend.findobj(PathCollection):  # on a large map they are mere specks
        dots.set_sizes([30])
    return figure
