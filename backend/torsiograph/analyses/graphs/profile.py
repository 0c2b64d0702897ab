"""What the figures of paths, communities and hubs share."""

from collections.abc import Mapping

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from torsiograph.analyses.graphs.result import GraphResult
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import MOST_ERROR_BARS, name_peaks, swatches, tested_bars
from torsiograph.presenting.residue_axes import ShownResidues
from torsiograph.presenting.sheet import Sheet


def profiles(result: GraphResult, sheet: Sheet, labels: Mapping[str, str], height: float) -> None:
    """A panel for each of these residue columns: with its spread, or else as a tested change."""
    shown = sheet.shown(result.protein.residues)
    panels = sheet.panels((6.6, height), len(labels), sharex=True, squeeze=False)
    for axes, (column, label) in zip(panels.flat, labels.items(), strict=True):
        if result.meta.states:
            tested_bars(axes, shown, result, f"{column}_change", (palette.MORE, palette.LESS))
            axes.set_ylabel(f"Δ {label}")
        else:
            _with_spread(axes, result, shown, column)
            axes.set_ylabel(label.capitalize())
    shown.label(axes.xaxis)
    axes.figure.align_ylabels()
    sheet.legend(_keys(result, len(shown)))
    if result.meta.states:
        sheet.title(f"From {result.meta.states[0]} to {result.meta.states[1]}")


def _with_spread(axes: Axes, result: GraphResult, shown: ShownResidues, column: str) -> None:
    table = result.tables["residues"]
    values, spread = (table[name][shown.indices] for name in (column, f"{column}_spread"))
    axes.stairs(values, shown.steps, fill=True, color=palette.BACKBONE)
    highest = values
    if len(shown) <= MOST_ERROR_BARS:
        lowest, highest = np.maximum(0, values - spread), values + spread
        axes.vlines(range(len(shown)), lowest, highest, "0.15", lw=0.5)
    axes.set_xlim(shown.limits)
    name_peaks(axes, shown, values, highest)


def _keys(result: GraphResult, residues: int) -> list[Artist]:
    if states := result.meta.states:
        changes = (f"higher in {states[1]}", palette.MORE), (f"lower in {states[1]}", palette.LESS)
        return [*swatches([*changes, ("not significant", palette.NEUTRAL)])]
    keys: list[Artist] = [*swatches([("all frames", palette.BACKBONE)])]
    if result.meta.samples[0] and residues <= MOST_ERROR_BARS:
        label = f"± standard deviation between {result.sample_name()}"
        keys.append(Line2D([], [], color="0.15", marker="|", ms=10, ls="none", label=label))
    return keys
