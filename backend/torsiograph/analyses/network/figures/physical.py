"""Figures that read a network against the structure."""

import numpy as np

from torsiograph.analyses.network.details import Details
from torsiograph.analyses.network.figures.labels import in_unit, title
from torsiograph.analyses.network.physical import CLASSES
from torsiograph.model.edges import EdgeFilter
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import fade_to, name_peaks
from torsiograph.presenting.residue_axes import shortened
from torsiograph.presenting.sheet import OnSheet, Sheet

_CLASS_COLORS = (palette.BACKBONE, "black", palette.SIDE_CHAIN, palette.MIXED, palette.NEUTRAL)


@OnSheet
def couplings(details: Details, sheet: Sheet) -> None:
    """Left and middle: the backbone and χ1–χ1 weights of residues in contact against their Cα
    distance, by what joins them. Right: the mean weight between residues for each pair of kinds."""
    network, contacts, kinds = details.network, details.contacts, details.kinds
    nodes = network.protein.nodes
    left, middle, right = sheet.panels((9.8, 3.8), 1, 3)
    for axes, column, label in (left, "backbone", "Backbone"), (middle, "chi1", "χ1–χ1"):
        for name, color in reversed(list(zip(CLASSES, _CLASS_COLORS, strict=True))):
            rows = contacts["class"] == name
            x, y = contacts["distance"][rows], contacts[column][rows]
            size = 2 if name == CLASSES[-1] else 4
            axes.plot(x, y, "o", color=color, ms=size, mew=0, label=name, rasterized=len(x) > 2000)
        weight = in_unit(f"{label} weight", network.matrix_kind)
        axes.set(xlabel="Cα distance (Å)", ylabel=weight, ylim=(0, None))
    sheet.legend(left.lines[::-1])

    means = np.full((len(nodes.kinds),) * 2, np.nan)
    first, second = (nodes.kind_indices(kinds[end]) for end in ("kind_a", "kind_b"))
    means[second, first] = kinds["between_residues"]
    drawn = right.imshow(means, cmap=fade_to(palette.BACKBONE), vmin=0)
    right.figure.colorbar(drawn, label=in_unit("Mean weight", network.matrix_kind), shrink=0.8)
    for axis in right.xaxis, right.yaxis:
        axis.set_ticks(range(len(nodes.kinds)), list(nodes.symbols.values()))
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
    *panels, last = sheet.panels((7, 5.4), 4, sharex=True)
    profiles = {
        in_unit("Strength", network.matrix_kind): strength,
        in_unit(f"Edges from\n{shortened(residues.spoken[hub])}", network.matrix_kind): from_hub,
        "RMSF (Å)": structure["rmsf"],
    }
    for axes, (label, values) in zip(panels, profiles.items(), strict=True):
        own = np.nan_to_num(values[shown.indices])
        axes.stairs(own, shown.steps, fill=True, color=palette.BACKBONE)
        axes.set_ylabel(label.replace(" (1/", "\n(1/"))
        name_peaks(axes, shown, own, own, most=1)
        shown.mark_breaks(axes.xaxis)
    for name, color in ("helix", palette.SIDE_CHAIN), ("strand", palette.MIXED):
        shares = structure[name][shown.indices]
        last.stairs(shares, shown.steps, fill=True, color=color, alpha=0.8, label=name)
    last.set(ylabel="Share of\nframes", ylim=(0, 1), xlim=shown.limits)
    sheet.legend(last.patches[:])
    shown.label(last.xaxis)
    last.figure.align_ylabels()
    sheet.title(title(network))
