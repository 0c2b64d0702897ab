"""The figure of sums by group."""

from functools import wraps

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import NDArray

from torsiograph.analyses.labels.group_sums import measure
from torsiograph.model.record import Record
from torsiograph.model.tables import Table, take_rows
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import fade_to
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.sheet import OnSheet, Sheet

# Of more groups, a figure has those of the leading pairs.
_MOST_SHOWN = 24
_LONGEST_TICK = 24
_EMPTY = "#F2F2F2"


def group_figures(result: Record) -> Gallery:
    table = result.tables.get("group_edges", {})
    for test, draw in ("selected", group_couplings), ("changed", group_changes):
        if test in table and table[test].any():
            return {"groups": OnSheet(wraps(draw)(lambda _, sheet, draw=draw: draw(result, sheet)))}
    return {}


def group_couplings(result: Record, sheet: Sheet) -> None:
    """The weight within and between your groups, for each pair of residues that they have, so
    that size alone does not count. Neighbours in sequence are left out. A number counts the
    selected pairs of residues. A grey cell does not pass its test."""
    table = result.tables["group_edges"]
    table = take_rows(table, table["selected"])
    names = _shown(result, table)
    axes = sheet.panels((_side(names) + 1.2, _side(names)))
    _triangle(axes, names, table, table["per_pair"], palette.BACKBONE, table["per_pair"].max())
    axes.figure.colorbar(axes.images[0], label="Selected weight per pair of residues", shrink=0.7)
    axes.set_title(f"{measure(result).capitalize()} by group{_cut(result, names)}")


def group_changes(result: Record, sheet: Sheet) -> None:
    """The weight that is gained and lost within and between your groups, for each pair of
    residues that they have, so that size alone does not count. A number counts the changed edges,
    in either direction. A grey cell has no such change that passes its test."""
    table = result.tables["group_edges"]
    table = take_rows(table, table["changed"])
    names, (first, second, *_) = _shown(result, table), result.meta.states
    directions = ("gained", "Stronger", palette.MORE), ("lost", "Weaker", palette.LESS)
    sides = [each for each in directions if table[each[0]].any()] or directions
    size = len(sides) * (_side(names) + 1.2), _side(names) + 0.3
    most = max((table[column] / table["pairs"]).max() for column, *_ in sides)
    panels = sheet.panels(size, 1, len(sides), squeeze=False)[0]
    for axes, (column, word, color) in zip(panels, sides, strict=True):
        rows = take_rows(table, table[column] > 0)
        _triangle(axes, names, rows, rows[column] / rows["pairs"], color, most)
        axes.figure.colorbar(
            axes.images[0], label=f"Weight {column} per pair of residues", shrink=0.7
        )
        axes.set_title(f"{word} in {second}{', and none the other way' * (len(sides) == 1)}")
    sheet.title(f"From {first} to {second}, by group{_cut(result, names)}")


def _shown(result: Record, passing: Table) -> list[str]:
    groups = result.protein.residues.groups
    leading = np.column_stack([passing["group_a"], passing["group_b"]]).ravel().tolist()
    chosen = list(dict.fromkeys([*leading, *groups]))[:_MOST_SHOWN]
    return [name for name in groups if name in chosen]


def _cut(result: Record, names: list[str]) -> str:
    count = len(result.protein.residues.groups)
    return f": the leading {len(names)} of {count}" * (count > len(names))


def _side(names: list[str]) -> float:
    """In inches."""
    return 2.4 + 0.25 * len(names) + 0.05 * min(_LONGEST_TICK, max(map(len, names)))


def _triangle(
    axes: Axes, names: list[str], rows: Table, values: NDArray, color: str, most: float
) -> None:
    image = np.where(np.tri(len(names), dtype=bool), -1.0, np.nan)
    cells = zip(rows["group_a"], rows["group_b"], values, rows["edges"], strict=True)
    for a, b, value, count in cells:
        if a in names and b in names:
            x, y = names.index(a), names.index(b)
            image[y, x] = value
            ink = "white" if value > 0.45 * most else "black"
            axes.text(x, y, f"{count:,}", ha="center", va="center", color=ink, fontsize=8)
    # The weakest that passes must still stand out from what does not.
    shades = ListedColormap(fade_to(color)(np.linspace(0.25, 1, 64))).with_extremes(under=_EMPTY)
    axes.imshow(image, cmap=shades, vmin=0, vmax=most, interpolation="none")
    ticks = [name if len(name) <= _LONGEST_TICK else f"{name[:_LONGEST_TICK]}…" for name in names]
    axes.set_xticks(range(len(names)), ticks, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), ticks)
    for edge in np.arange(0.5, len(names) - 1):
        axes.axhline(edge, color="white", linewidth=1)
        axes.axvline(edge, color="white", linewidth=1)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
