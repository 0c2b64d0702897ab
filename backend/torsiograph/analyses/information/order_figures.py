"""The second and third orders against the full mutual information, for one result or several."""

import numpy as np

from torsiograph.analyses.information.regression import judged
from torsiograph.model.record import Record
from torsiograph.model.tables import Table, row_count, take_rows
from torsiograph.presenting import palette
from torsiograph.presenting.file_names import without_folders
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.residue_axes import shortened
from torsiograph.presenting.sheet import OnSheet, Sheet

_STYLES = {
    "mi": ("MI", "#444444"),
    "mi2": ("MI₂", palette.SIDE_CHAIN),
    "mi3": ("MI₃", palette.BACKBONE),
    "mi_lr_refit": ("Refitted sum", palette.MIXED),
}
_LARGEST = 10
_MOST_MARKERS = 3000


def order_figures(result: Record) -> Gallery:
    if not result.meta.regression.shown:
        return {}
    found: Gallery = {"errors": errors, "largest-errors": largest_errors}
    if "coefficients" in result.tables:
        found["regression"] = regression
    return found


@OnSheet
def errors(result: Record, sheet: Sheet) -> None:
    """How far the second and third orders lie from the full mutual information of a residue pair.
    The narrower the peak at zero, the better the order."""
    pairs, title = _shown(result)
    misses = {name: pairs[name] - pairs["mi"] for name in ("mi2", "mi3")}
    edges = np.histogram_bin_edges(
        np.hstack(list(misses.values())), int(np.clip(3 * row_count(pairs) ** 0.5, 10, 100))
    )
    axes = sheet.panels((5.6, 3.6))
    for name, miss in misses.items():
        label, color = _STYLES[name]
        density = np.histogram(miss, edges, density=True)[0]
        axes.stairs(density, edges, color=color, alpha=0.15, fill=True)
        axes.stairs(density, edges, color=color, linewidth=1.4, label=f"{label} − MI")
    axes.axvline(0, color="0.5", linewidth=0.6)
    axes.set(xlabel="Difference from the full MI (nats)", ylabel="Probability density", title=title)
    sheet.legend(axes.get_legend_handles_labels()[0])


@OnSheet
def largest_errors(result: Record, sheet: Sheet) -> None:
    """The ten residue pairs for which the second order misses the full mutual information most."""
    pairs, title = _shown(result)
    pairs = take_rows(pairs, np.argsort(-np.abs(pairs["mi2"] - pairs["mi"]))[:_LARGEST])
    ends = [pairs["residue_a"], pairs["residue_b"]]
    if "result" in pairs:  # of several proteins, of which only the first is known
        names = map(shortened, map(without_folders(result.meta), pairs["result"]))
        labels = [f"{name} {a}–{b}" for name, a, b in zip(names, *ends, strict=True)]
    else:
        spoken = (map(shortened, result.protein.residues.spoken_of(end)) for end in ends)
        labels = list(map("–".join, zip(*spoken, strict=True)))
    axes = sheet.panels((6.4, 4.2))
    places = np.arange(len(labels))
    for offset, name in enumerate(("mi", "mi2", "mi3"), -1):
        label, color = _STYLES[name]
        axes.bar(places + 0.27 * offset, pairs[name], 0.27, color=color, label=label)
    axes.set_xticks(places, labels, rotation=40, ha="right")
    axes.set(ylabel="Mutual information (nats)", title=f"Of {title}")
    sheet.legend(axes.containers)


@OnSheet
def regression(result: Record, sheet: Sheet) -> None:
    """The second order, the third, and their refitted sum against the full mutual information,
    with each one's mean squared error in five-fold cross-validation."""
    pairs, title = _shown(result)
    pairs = take_rows(pairs, slice(None, None, -(-row_count(pairs) // _MOST_MARKERS)))
    fit = result.meta.regression
    panels = sheet.panels((7.6, 3.1), 1, 3, sharex=True, sharey=True)
    scores = {"mi2": "mse2", "mi3": "mse3", "mi_lr_refit": "mse_lr"}
    for axes, (name, score) in zip(panels, scores.items(), strict=True):
        label, color = _STYLES[name]
        axes.axline((0, 0), slope=1, color="0.6", linewidth=0.6)
        axes.scatter(pairs["mi"], pairs[name], 12, color, alpha=0.7, linewidths=0)
        axes.set(xlabel="Full MI (nats)", title=f"{label}: MSE {getattr(fit, score):.2g}")
    panels[0].set_ylabel("Estimate (nats)")
    sheet.title(f"{title}: {fit.a1:.3f} MI₂ {fit.a2:+.3f} MI₃ {fit.b:+.4f}")


def _shown(result: Record) -> tuple[Table, str]:
    words, mask = judged(result.tables["pairs"])
    return take_rows(result.tables["pairs"], mask), f"{mask.sum():,} pairs {words}"
