"""The figures of a segment analysis, or of several pooled."""

import numpy as np

from torsiograph.analyses.segments.result import STRUCTURES
from torsiograph.model.record import Record
from torsiograph.model.tables import row_count
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.sheet import OnSheet, Sheet


def figures(result: Record) -> Gallery:
    if not row_count(result.tables["structures"]):
        return {}
    return {"divergence": divergence, "excess": excess}


@OnSheet
def divergence(result: Record, sheet: Sheet) -> None:
    """KL divergence of each segment's joint distribution from its approximations of order 1 to 4,
    by secondary structure. The legends give the means. A short run inflates them all."""
    _distributions(result, sheet, "", "KL divergence (nats)")


@OnSheet
def excess(result: Record, sheet: Sheet) -> None:
    """The same divergences, less what shifts in time leave. Zero means that the order suffices."""
    _distributions(result, sheet, "_excess", "KL divergence beyond sampling (nats)")


def _distributions(result: Record, sheet: Sheet, suffix: str, label: str) -> None:
    table, classes = result.tables["segments"], result.tables["structures"]
    for order, axes in enumerate(sheet.panels((7, 5), 2, 2).flat, 1):
        values = table[f"kl{order}{suffix}"]
        edges = np.histogram_bin_edges(values, int(np.clip(2 * len(values) ** 0.5, 8, 60)))
        for name in classes["structure"].tolist():
            own, color = values[table["structure"] == name], f"C{STRUCTURES.index(name)}"
            density = np.histogram(own, edges, density=True)[0]
            axes.stairs(density, edges, color=color, alpha=0.15, fill=True)
            axes.stairs(density, edges, color=color, lw=1.4, label=f"{name} ({own.mean():.3f})")
        axes.set(title=f"Order {order}", ylim=(0, 1.4 * axes.get_ylim()[1]))
        axes.locator_params(axis="x", nbins=5)
        axes.legend(ncols=2, columnspacing=1, loc="upper center")
    counts = zip(classes["segments"], classes["structure"], strict=True)
    totals = ", ".join(f"{count:,} {name}" for count, name in counts)
    sheet.title(f"Segments: {totals}")
    axes.figure.supxlabel(label, size=9)
    axes.figure.supylabel("Probability density", size=9)
