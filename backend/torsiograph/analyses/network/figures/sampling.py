"""Figures on whether a network would come out the same again."""

import numpy as np

from torsiograph.analyses.network.agreement import HEADLINE_BLOCKS
from torsiograph.analyses.network.details import Details
from torsiograph.analyses.network.estimators import MatrixKind
from torsiograph.analyses.network.figures.labels import title
from torsiograph.analyses.network.reproducibility import PERCENTILES, shown_dihedrals
from torsiograph.analyses.network.units import MAGNITUDES
from torsiograph.errors import ArgumentError
from torsiograph.numerics.linalg.thumbnails import shrunk
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import fade_to
from torsiograph.presenting.residue_axes import ShownResidues
from torsiograph.presenting.sheet import OnSheet, Sheet

_MATRICES = {
    "inverse": "inverse covariance",
    "covariance": "covariance",
    "correlation": "correlation",
    "mi": "mutual information",
    "partial": "partial correlation",
}


@OnSheet
def replicates(details: Details, sheet: Sheet) -> None:
    """Two replicates (or the halves of a single run) in opposite triangles, for the ψ–ψ block where
    there is one. What is reproducible is symmetric. Each scale ends at the 97th percentile."""
    network, residues = details.network, details.network.protein.residues
    owners = network.protein.nodes.residue[shown_dihedrals(network)]
    if not len(chosen := np.flatnonzero(sheet.shown(residues).places[owners] >= 0)):
        raise ArgumentError("These residues have no ψ. Select others.")
    own, whole = network.matrix_kind, len(owners) == len(network.labels)
    unit = "replicate" if len(network.replicate_matrices) > 1 else "half"
    kinds: list[MatrixKind] = [own, "inverse" if own == "covariance" else "covariance"]
    panels, shown = sheet.panels((8.8, 5), 1, 2), ShownResidues(residues, owners[chosen])
    for axes, kind, color in zip(panels, kinds, ("#08457E", "#A63603"), strict=True):
        first, second = (shrunk(block, chosen) for block in details.run_blocks(kind))
        image = np.triu(first, 1) + np.tril(second, -1)
        drawn = axes.imshow(
            image,
            cmap=fade_to(color),
            vmin=0,
            vmax=float(np.percentile(image, 97)) or None,
            extent=(*shown.limits, *shown.limits[::-1]),
            interpolation="none",
        )
        axes.figure.colorbar(
            drawn, location="bottom", shrink=0.7, label=MAGNITUDES[kind], extend="max"
        )
        shown.label_map(axes)
        axes.set_title(f"{'Dihedrals' if whole else 'ψ–ψ'}: {unit} 1 above, {unit} 2 below")
    sheet.title(title(network))


@OnSheet
def reproducibility(details: Details, sheet: Sheet) -> None:
    """Left and middle: the share of edges above a percentile that replicates (or the halves of a
    single run) have in common, for each matrix. Right: how their agreement on this network grows
    with the frames. Open markers are regularized estimates, whose prior adds to the agreement.
    Of over 1,200 dihedrals, so many are drawn at random."""
    network, indices, convergence = details.network, details.jaccard, details.convergence
    *panels, last = sheet.panels((9.4, 3.7), 1, 3, sharey=True)
    labels = [
        "–".join(network.protein.nodes.symbols[kind] for kind in block.split("-"))
        for block in HEADLINE_BLOCKS
    ]
    handles = {}
    for axes, block, label in zip(panels, HEADLINE_BLOCKS, labels, strict=True):
        for (kind, name), color in zip(_MATRICES.items(), palette.CATEGORIES, strict=False):
            if (rows := (indices["matrix"] == kind) & (indices["block"] == block)).any():
                values = indices["jaccard"][rows]
                (handles[name],) = axes.plot(values, "o-", color=color, markersize=4, label=name)
        axes.set_xticks(range(len(PERCENTILES)), map(str, PERCENTILES))
        axes.set(title=f"{label} edges", xlabel="Percentile", ylim=(0, 1.02))
    panels[0].set_ylabel("Agreement (Jaccard index)")

    frames, shrunken = convergence["frames"], convergence["estimator"] == "regularized"
    names = ["all weights (Pearson r)", *(f"{label} edges" for label in labels)]
    looks = "s-", "^--", "v:"
    for column, name, look in zip(("correlation", *HEADLINE_BLOCKS), names, looks, strict=True):
        x, values = np.log2(frames), convergence[column]
        (handles[name],) = last.plot(x, values, look, color="0.2", lw=1, ms=5, label=name)
        last.plot(x[shrunken], values[shrunken], look[0], color="0.2", mfc="white", ms=5)
    last.set_xticks(np.log2(frames), [f"{count:,}" for count in frames])
    last.set(title="Convergence", xlabel="Frames of each run")
    sheet.legend(list(handles.values()))
    sheet.title(title(network))
