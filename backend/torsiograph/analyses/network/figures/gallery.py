"""The figures of a network."""

from torsiograph.analyses.labels.figures import group_figures
from torsiograph.analyses.network.complexes import off_backbone_kinds
from torsiograph.analyses.network.details import Details, is_repeatable
from torsiograph.analyses.network.figures import contact_map, physical, sampling
from torsiograph.analyses.network.figures.labels import title
from torsiograph.analyses.network.figures.residues import figures as residue_figures
from torsiograph.analyses.network.result import Network
from torsiograph.analyses.network.units import MAGNITUDES
from torsiograph.errors import ArgumentError
from torsiograph.model.edges import DISTANT, EdgeFilter
from torsiograph.numerics.linalg.thumbnails import shrunk
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import (
    by_kind,
    label_blocks,
    ring_disulfides,
    show_triangles,
)
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.sheet import OnSheet, Sheet


def figures(network: Network) -> Gallery:
    """Those that have something to show: a few residues make no map and no profile."""
    if network.features != "dihedrals":
        return residue_figures(network) | group_figures(network)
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
        (shrunk(network.weights, order), MAGNITUDES[network.matrix_kind], "#08457E"),
        (covariances, MAGNITUDES["covariance"] + thinned, "#A63603"),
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
    handles = [contact_map.shade(axes, protein, shown)]
    for kinds, label, marker, color in (
        ("backbone", "Backbone", "o", palette.BACKBONE),
        ("chi1-chi1" if protein.nodes.counts()["chi1"] else None, "χ1–χ1", "X", palette.SIDE_CHAIN),
        (off_backbone_kinds(protein.nodes), "Base, sugar or ligand", "s", palette.MIXED),
    ):
        if not kinds:
            continue
        edges = network.exported("edges", EdgeFilter(kinds=kinds, separation=DISTANT))
        above = kinds == "backbone"
        handles.append(
            contact_map.mark(axes, shown, edges, label, color, above=above, marker=marker)
        )
    handles += ring_disulfides(axes, protein, shown)
    shown.label_map(axes)
    sheet.title(title(network))
    contact_map.legend(sheet, handles)
