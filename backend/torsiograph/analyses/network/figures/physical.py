"""Figures that read a network against the structure."""

import numpy as np

from torsiograph.analyses.network.details import Details
from torsiograph.analyses.network.figures.labels import title
from torsiograph.analyses.network.physical import CLASSES
from torsiograph.analyses.network.units import in_unit
from torsiograph.model.edges import EdgeFilter
from torsiograph.model.molecules import anchor_name
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import fade_to, name_peaks
from torsiograph.presenting.residue_axes import shortened
from torsiograph.presenting.sheet import OnSheet, Sheet

_CLASS_COLORS = (
    palette.BACKBONE,
    "black",
    palette.CATEGORIES[4],
    palette.SIDE_CHAIN,
    palette.MIXED,
    palette.NEUTRAL,
)


@OnSheet
def couplings(details: Details, sheet: Sheet) -> None:
    """Left and middle: the backbone and χ1–χ1 weights of residues in contact against their Cα
    distance, by what joins them. Right: the mean weight between residues for each pair of kinds."""
    network, contacts, kinds = details.network, details.contacts, details.kinds
    nodes = network.protein.nodes
    labels = {"backbone": "Backbone"} | ({"chi1": "χ1–χ1"} if nodes.counts()["chi1"] else {})
    *panels, right = sheet.panels((3.5 + 3.15 * len(labels), 3.8), 1, len(labels) + 1)
    for axes, (column, label) in zip(panels, labels.items(), strict=True):
        for name, color in reversed(list(zip(CLASSES, _CLASS_COLORS, strict=True))):
            rows = contacts["class"] == name
            x, y = contacts["distance"][rows], contacts[column][rows]
            size = 2 if name == CLASSES[-1] else 4
            axes.plot(x, y, "o", color=color, ms=size, mew=0, label=name, rasterized=len(x) > 2000)
        weight = in_unit(f"{label} weight", network.settings)
        axes.set(
            xlabel=f"{anchor_name(network.protein.residues)} distance (Å)",
            ylabel=weight,
            ylim=(0, None),
        )
    sheet.legend([line for line in panels[0].lines[::-1] if np.size(line.get_xdata())])

    means = np.full((len(nodes.kinds),) * 2, np.nan)
    first, second = (nodes.kind_indices(kinds[end]) for end in ("kind_a", "kind_b"))
    means[second, first] = kinds["between_residues"]
    present = np.unique(nodes.kind)
    drawn = right.imshow(means[np.ix_(present, present)], cmap=fade_to(palette.BACKBONE), vmin=0)
    right.figure.colorbar(drawn, label=in_unit("Mean weight", network.settings), shrink=0.8)
    for axis in right.xaxis, right.yaxis:
        axis.set_ticks(range(len(present)), [nodes.kinds[kind].symbol for kind in present])
    sheet.title(title(network))


@OnSheet
def profile(details: Details, sheet: Sheet) -> None:
    """Along the sequence: the sum of each residue's selected weights, those from the residue that
    has most, the RMSF of Cα, and how often DSSP finds a helix or a strand."""
    network, structure = details.network, details.structure
    residues = network.protein.residues
    shown, strength = sheet.shown(residues), network.tables["residues"]["strength"]
    hub = int(shown.indices[strength[shown.indices].argmax()])
    edges = network.exported("edges", EdgeFilter(source=residues.ids[hub]))
    from_hub = np.bincount(sum(residues.ends(edges)) - hub, edges["weight"], len(residues))
    from_hub[hub] = 0
    has_dssp = bool(np.isfinite(structure["helix"]).any())
    panels = sheet.panels((7, 5.4), 3 + has_dssp, sharex=True)
    last = panels[-1]
    profiles = {
        in_unit("Strength", network.settings): strength,
        in_unit(f"Edges from\n{shortened(residues.spoken[hub])}", network.settings): from_hub,
        "RMSF (Å)": structure["rmsf"],
    }
    for axes, (label, values) in zip(panels, profiles.items(), strict=False):
        own = np.nan_to_num(values[shown.indices])
        axes.stairs(own, shown.steps, fill=True, color=palette.BACKBONE)
        axes.set_ylabel(label.replace(" (1/", "\n(1/"))
        name_peaks(axes, shown, own, own, most=1)
    if has_dssp:
        for name, color in ("helix", palette.SIDE_CHAIN), ("strand", palette.MIXED):
            shares = structure[name][shown.indices]
            last.stairs(shares, shown.steps, fill=True, color=color, alpha=0.8, label=name)
        last.set(ylabel="Share of\nframes", ylim=(0, 1))
        sheet.legend(last.patches[:])
    last.set_xlim(shown.limits)
    shown.label(last.xaxis)
    last.figure.align_ylabels()
    sheet.title(title(network))
