"""The figures of an information result."""

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from torsiograph.analyses.information.order_figures import order_figures
from torsiograph.analyses.information.result import Information
from torsiograph.analyses.information.scene import TRIPLE_COLORS
from torsiograph.analyses.labels.figures import group_figures
from torsiograph.model.tables import row_count, take_rows
from torsiograph.numerics.linalg.matrices import collapse
from torsiograph.numerics.linalg.thumbnails import shrunk
from torsiograph.presenting.figure_parts import fade_to, label_residues
from torsiograph.presenting.presentable import Gallery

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
    } | group_figures(result)


def residue_map(result: Information) -> Figure:
    """Above the diagonal, the information that selected residue pairs share beyond shifts in time.
    Below it, the plain second-order information, most of which is bias in a short run."""
    protein, size = result.protein, len(result.protein.residues)
    plain = collapse(result.matrix, protein.nodes.residue, size)
    figure = Figure(figsize=(6.4, 6.4))
    axes = figure.subplots()
    for matrix, side, label, color, place in (
        (result.residue_weights(), np.triu, "Excess MI₂ of selected pairs", "#08457E", "right"),
        (plain, np.tril, "Plain MI₂", "#A63603", "bottom"),
    ):
        image = shrunk(matrix)
        drawn = axes.imshow(
            np.ma.masked_array(image, ~side(np.ones(image.shape, bool))),
            cmap=fade_to(color),
            # On a straight scale only the neighbours in sequence would show.
            norm=PowerNorm(0.5, 0, image.max() or 1),
            extent=(-0.5, size - 0.5, size - 0.5, -0.5),
            interpolation="none",
        )
        figure.colorbar(drawn, label=f"{label} (nats)", location=place, shrink=0.6, aspect=30)
    if protein.disulfides:
        y, x = np.sort(protein.disulfides, axis=1).T
        area = float(np.clip(8000 / size, 4, 70))  # large rings would hide a large map's diagonal
        axes.scatter(x, y, area, "none", edgecolors="k", lw=0.3 + area / 175, label="Disulfide")
        figure.legend(loc="outside lower right")
    label_residues(axes.xaxis, protein.residues)
    label_residues(axes.yaxis, protein.residues)
    axes.spines[:].set_visible(True)
    axes.set_title(_title(result))
    return figure


def triples(result: Information) -> Figure:
    """The strongest significant triples. In a redundant one the pairs repeat each other; in a
    synergistic one, two dihedrals together tell more about the third than they do apart."""
    table, symbols = result.tables["triples"], result.protein.nodes.symbols
    table = take_rows(table, np.flatnonzero(table["significant"])[:_TRIPLES_SHOWN])
    rows = range(row_count(table))
    labels = [
        ", ".join(
            f"{table[f'residue_{end}'][row]} {symbols[table[f'kind_{end}'][row]]}" for end in "abc"
        )
        for row in rows
    ]
    figure = Figure(figsize=(6, 1.4 + 0.19 * len(rows)))
    axes = figure.subplots()
    axes.barh(rows, table["excess"], color=[TRIPLE_COLORS[name] for name in table["type"]])
    axes.axvline(0, color="0.3", linewidth=0.6)
    axes.set_yticks(rows, labels)
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel="Triple term beyond shifts in time (nats)")
    axes.set_title(_title(result))
    handles = [Patch(color=color, label=name) for name, color in TRIPLE_COLORS.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=2)
    return figure


def entropy(result: Information) -> Figure:
    """Each residue's entropy with its bin widths, and by how much the correlations among its own
    dihedrals lower it."""
    table, residues = result.tables["residues"], result.protein.residues
    places = residues.indices(table["residue"])
    figure = Figure(figsize=(7.2, 4.4))
    total, lowered = figure.subplots(2, sharex=True)
    for number, (name, label) in enumerate(_ENTROPIES.items()):
        axes = lowered if number else total
        values = table[name] - table["entropy1"] if number else table[name]
        axes.plot(places, values, color=f"C{number}", lw=1, drawstyle="steps-mid", label=label)
    total.set(ylabel="Entropy (nats)", title=_title(result))
    lowered.set_ylabel("Change from first order (nats)")
    label_residues(lowered.xaxis, residues)
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def _title(result: Information) -> str:
    return f"{result.meta.frames:,} frames; {result.binning}"
