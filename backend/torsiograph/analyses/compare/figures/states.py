"""Three states or more."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from torsiograph.analyses.compare.result import LETTERS, Comparison
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import fade_to
from torsiograph.presenting.sheet import OnSheet, Sheet


@OnSheet
def series(comparison: Comparison, sheet: Sheet) -> None:
    """Each further state against the first. Above: the largest divergence of a residue's changed
    dihedrals. Below: its stabilization, where red is looser and blue more rigid. What fails its
    test is blank, and a dot marks a residue that has another name in that state."""
    table, (first, *others) = comparison.tables["series"], comparison.names
    shape = len(others), len(comparison.protein.residues)
    shown = sheet.shown(comparison.protein.residues)
    panels = sheet.panels((9, 2 * (0.9 + 0.22 * max(4, len(others)))), 2, sharex=True)
    mutations = np.nonzero((table["name"] != table["name_b"]).reshape(shape)[:, shown.indices])
    for axes, column, label, colors in (
        (panels[0], "divergence", "Divergence (nats)", palette.SEQUENTIAL),
        (panels[1], "stabilization", "Stabilization", palette.DIVERGING),
    ):
        values = np.where(table[f"{column}_q"] <= FALSE_DISCOVERY_RATE, table[column], 0)
        high = np.log(2) if column == "divergence" else np.abs(values).max() or 1
        drawn = axes.imshow(
            values.reshape(shape)[:, shown.indices],
            cmap=LinearSegmentedColormap.from_list(column, colors),
            vmin=0 if column == "divergence" else -high,
            vmax=high,
            aspect="auto",
            interpolation="none",
        )
        axes.plot(*mutations[::-1], "k.", markersize=4)
        axes.set_yticks(range(len(others)), others)
        axes.figure.colorbar(drawn, ax=axes, label=label, pad=0.01)
    shown.label(panels[1].xaxis)
    sheet.title(f"Significant changes from {first}")


@OnSheet
def distances(comparison: Comparison, sheet: Sheet) -> None:
    """How far apart the states' networks are: the norm of the difference between two matrices,
    over their typical norm. In brackets is what sampling alone gives, and the shade is what lies
    beyond that."""
    names, table = comparison.names, comparison.tables["distances"]
    unknown = np.full(len(names), np.nan)
    values = np.array([table[f"to_{letter}"] for letter in LETTERS[: len(names)]])
    noise = np.array([table.get(f"noise_{letter}", unknown) for letter in LETTERS[: len(names)]])
    axes = sheet.panels((4 + 0.5 * len(names), 3 + 0.5 * len(names)))
    beyond = np.sqrt(np.fmax(0, values**2 - noise**2))
    drawn = axes.imshow(beyond, cmap=fade_to(palette.CATEGORIES[5]), vmin=0, vmax=values.max() or 1)
    axes.figure.colorbar(drawn, label="Distance beyond sampling", shrink=0.7)
    for (row, column), value in np.ndenumerate(values):
        floor = f"\n({noise[row, column]:.2f})" if noise[row, column] > 0 else ""
        axes.text(column, row, f"{value:.2f}{floor}", ha="center", va="center")
    axes.set_xticks(range(len(names)), names, rotation=40, ha="right")
    axes.set_yticks(range(len(names)), names)
    sheet.title("Distance between networks (and from sampling alone)")
