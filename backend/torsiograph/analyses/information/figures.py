"""The figures of an information result."""

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.ticker import MaxNLocator

from torsiograph.analyses.information.order_figures import order_figures
from torsiograph.analyses.information.result import Information
from torsiograph.analyses.information.scene import TRIPLE_COLORS
from torsiograph.analyses.labels.figures import group_figures
from torsiograph.errors import ArgumentError
from torsiograph.model.tables import row_count, take_rows
from torsiograph.numerics.linalg.matrices import collapse
from torsiograph.numerics.linalg.thumbnails import shrunk
from torsiograph.presenting.figure_parts import fade_to, ring_disulfides, swatches
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.residue_axes import shortened
from torsiograph.presenting.sheet import OnSheet, Sheet

_TRIPLES_SHOWN = 20
_ENTROPIES = {
    "entropy1": "First order",
    "entropy2": "Second order",
    "entropy3": "Third order",
    "entropy_tree": "Spanning tree",
}


def figures(result: Information) -> Gallery:
    has_triples = result.tables["triples"]["significant"].any()
    found: Gallery = {"triples": triples} if has_triples else {}
    if len(result.protein.residues) == 1:
        return found
    return {
        "map": residue_map,
        **order_figures(result),
        **found,
        "entropy": entropy,
        **group_figures(result),
    }


@OnSheet
def residue_map(result: Information, sheet: Sheet) -> None:
    """Above the diagonal, the information that selected residue pairs share beyond shifts in time.
    Below it, the plain second-order information, most of which is bias in a short run."""
    protein, size = result.protein, len(result.protein.residues)
    plain = collapse(result.matrix, protein.nodes.residue, size)
    shown = sheet.shown(protein.residues)
    axes = sheet.panels((6.4, 6.6))
    for matrix, side, label, color, place in (
        (result.residue_weights(), np.triu, "Excess MI₂ of selected pairs", "#08457E", "right"),
        (plain, np.tril, "Plain MI₂", "#A63603", "bottom"),
    ):
        image = shrunk(matrix, shown.indices)
        limit = float(image.max()) or 1
        drawn = axes.imshow(
            np.ma.masked_array(image, ~side(np.ones(image.shape, bool))),
            cmap=fade_to(color),
            # On a straight scale only the neighbours in sequence would show.
            norm=PowerNorm(0.5, 0, limit),
            extent=(*shown.limits, *shown.limits[::-1]),
            interpolation="none",
        )
        bar = axes.figure.colorbar(
            drawn, label=f"{label} (nats)", location=place, shrink=0.6, aspect=30, format="%g"
        )
        # All the even steps would crowd at the top of this scale.
        steps = MaxNLocator(8, steps=[1, 2, 5]).tick_values(0, limit)
        bar.set_ticks([0, steps[1], steps[-2]])
    if rings := ring_disulfides(axes, protein, shown, above=True):
        sheet.legend(rings)
    shown.label_map(axes)
    sheet.title(_title(result))


@OnSheet
def triples(result: Information, sheet: Sheet) -> None:
    """The strongest significant triples. In a redundant one the pairs repeat each other; in a
    synergistic one, two dihedrals together tell more about the third than they do apart."""
    table, symbols = result.tables["triples"], result.protein.nodes.symbols
    residues, ends = result.protein.residues, [f"residue_{end}" for end in "abc"]
    table = sheet.shown(residues).touching(take_rows(table, table["significant"]), *ends)
    table = take_rows(table, slice(_TRIPLES_SHOWN))
    if not (rows := range(row_count(table))):
        raise ArgumentError("No significant triple has one of these residues. Select others.")
    names = {end: residues.spoken_of(table[f"residue_{end}"]) for end in "abc"}
    labels = [
        ", ".join(
            f"{shortened(names[end][row])} {symbols[table[f'kind_{end}'][row]]}" for end in "abc"
        )
        for row in rows
    ]
    axes = sheet.panels((6.6, 1.4 + 0.19 * len(rows)))
    axes.barh(rows, table["excess"], color=[TRIPLE_COLORS[name] for name in table["type"]])
    axes.axvline(0, color="0.3", linewidth=0.6)
    axes.set_yticks(rows, labels)
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel="Triple term beyond shifts in time (nats)")
    sheet.title(_title(result))
    sheet.legend(swatches(list(TRIPLE_COLORS.items())))


@OnSheet
def entropy(result: Information, sheet: Sheet) -> None:
    """Each residue's entropy with its bin widths, and by how much the correlations among its own
    dihedrals lower it."""
    table, residues = result.tables["residues"], result.protein.residues
    shown = sheet.shown(residues)
    table = shown.touching(table, "residue")
    places = shown.places[residues.indices(table["residue"])]
    total, lowered = sheet.panels((7.2, 4.6), 2, sharex=True)
    for number, (name, label) in enumerate(_ENTROPIES.items()):
        axes = lowered if number else total
        values = table[name] - table["entropy1"] if number else table[name]
        axes.plot(places, values, color=f"C{number}", lw=1, drawstyle="steps-mid", label=label)
    total.set_ylabel("Entropy (nats)")
    lowered.set(ylabel="Change from\nfirst order (nats)", xlim=shown.limits)
    shown.label(lowered.xaxis)
    sheet.title(_title(result))
    sheet.legend([*total.lines, *lowered.lines])


def _title(result: Information) -> str:
    return f"{result.meta.frames:,} frames; {result.binning}"
