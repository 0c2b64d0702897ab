"""The dihedrals that change, in both states."""

import numpy as np
from matplotlib.axes import Axes

from torsiograph.analyses.compare.result import Comparison
from torsiograph.errors import ArgumentError
from torsiograph.features.wells import in_degrees
from torsiograph.model.tables import take_rows
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import swatches
from torsiograph.presenting.residue_axes import shortened
from torsiograph.presenting.sheet import OnSheet, Sheet

_MOST_PANELS = 12


@OnSheet
def distributions(comparison: Comparison, sheet: Sheet) -> None:
    """The dihedrals whose distribution changes at a false discovery rate of 5%, in both states: the
    twelve with the largest Jensen–Shannon divergence, which is given in nats."""
    protein, table = comparison.protein, comparison.tables["dihedral_changes"]
    changed = sheet.shown(protein.residues).touching(take_rows(table, table["changed"]), "residue")
    shown = take_rows(changed, np.argsort(-changed["divergence"], kind="stable")[:_MOST_PANELS])
    nodes = protein.nodes_at({"residue_a": shown["residue"], "kind_a": shown["kind"]}, "a")
    panels = _panels(comparison, sheet, len(nodes), 4, (2.3, 1.9))
    for axes, node, divergence in zip(panels, nodes, shown["divergence"], strict=True):
        period = protein.nodes.period[node] if comparison.settings["fold"] else 360
        both = comparison.arrays["distributions"][:, node]
        # The axis is cut at 0° or at half the period, whichever splits fewer frames.
        half = both.shape[1] // 2
        start = 0 if both[:, [-1, 0]].sum() < both[:, [half - 1, half]].sum() else -half
        edges = np.arange(start, start + both.shape[1] + 1) * period / both.shape[1]
        for shares, color in zip(np.roll(both, -start, axis=1), palette.STATES, strict=True):
            axes.stairs(shares, edges, fill=True, color=color, alpha=0.6)
        name = protein.residues.spoken[protein.nodes.residue[node]]
        symbol = protein.nodes.symbols[protein.nodes.kind_names[node]]
        axes.set(
            title=f"{shortened(name)} ({divergence:.2f} nats)", xlabel=symbol, xlim=edges[[0, -1]]
        )
        ticks = np.linspace(edges[0], edges[-1], 7 if start == 0 else 5)[1:-1]
        signed = np.where(ticks > period / 2, ticks - period, ticks)
        axes.set_xticks(ticks, list(map(in_degrees, signed)))
    panels[0].set_ylabel("Share of frames")


@OnSheet
def ramachandran(comparison: Comparison, sheet: Sheet) -> None:
    """φ and ψ in both states, for up to six residues whose backbone changes significantly, the
    largest divergence first. Up to 1,500 frames of each state are shown."""
    points = comparison.arrays["ramachandran"]
    shown = sheet.shown(comparison.protein.residues)
    residues = [r for r in dict.fromkeys(points[:, 0].astype(int).tolist()) if r in shown.indices]
    panels = _panels(comparison, sheet, len(residues), 3, (2.6, 2.6))
    ticks = np.linspace(-180, 180, 5)
    for axes, residue in zip(panels, residues, strict=True):
        # In a fixed random order, so that neither state covers the other.
        own = np.random.default_rng(0).permutation(points[points[:, 0] == residue])
        colors = np.take(palette.STATES, own[:, 1].astype(int))
        size = float(np.clip(3000 / len(own), 2, 14))
        axes.scatter(own[:, 2], own[:, 3], size, colors, linewidths=0, rasterized=True)
        axes.set(xlim=(-180, 180), ylim=(-180, 180), xticks=ticks, yticks=ticks, aspect="equal")
        axes.set(title=shortened(shown.residues.spoken[residue]), xlabel="φ (°)", ylabel="ψ (°)")
        axes.spines[:].set_visible(True)


def _panels(
    comparison: Comparison, sheet: Sheet, count: int, most_across: int, size: tuple[float, float]
) -> list[Axes]:
    if not count:
        raise ArgumentError("This figure has none of these residues. Select some that change.")
    columns, rows = min(count, most_across), -(-count // most_across)
    whole = max(4, size[0] * columns), 0.7 + size[1] * rows
    panels = list(sheet.panels(whole, rows, columns, squeeze=False).flat)
    for spare in panels[count:]:
        spare.remove()
    sheet.legend(swatches(list(zip(comparison.names, palette.STATES, strict=False))))
    return panels[:count]
