"""The figures of paths."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from torsiograph.analyses.graphs.paths.result import Paths
from torsiograph.analyses.graphs.profile import profiles
from torsiograph.analyses.graphs.result import is_majority
from torsiograph.errors import ArgumentError
from torsiograph.presenting import palette
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.residue_axes import ShownResidues, inches, shortened
from torsiograph.presenting.sheet import OnSheet, Sheet

_MOST_ROUTES = 10
_THICKEST = 5
_LETTER_WIDTH = 0.06  # in inches
_STEPS = {True: ("step of the best path", palette.BACKBONE), False: ("detour", palette.SIDE_CHAIN)}


def figures(paths: Paths) -> Gallery:
    return {"routes": routes, "usage": usage}


@OnSheet
def routes(paths: Paths, sheet: Sheet) -> None:
    """The ten best paths, residue by residue. A strong coupling is a short and thick step, so the
    longest step is the bottleneck. On the right are the replicates or time blocks in which the path
    is among the best. It is dashed unless that is most of them."""
    shown = sheet.shown(paths.protein.residues)
    endings = ["_a", "_b"] if paths.meta.states else [""]
    listed = [_best_rows(paths, shown, ending) for ending in endings]
    if not any(listed):
        raise ArgumentError("No listed path runs through these residues. Select others.")
    heights = [0.8 + len(rows) for rows in listed]
    size = 7, 1.1 + 0.4 * sum(heights)
    panels = sheet.panels(size, len(endings), sharex=True, squeeze=False, height_ratios=heights)
    lengths = (paths.tables["paths"][f"length{end}"] for end in endings)
    longest = max(own[row] for own, rows in zip(lengths, listed, strict=True) for row in rows)
    for state, (axes, ending, rows) in enumerate(zip(panels.flat, endings, listed, strict=True)):
        axes.set_xlim(-0.05 * longest, 1.05 * longest)
        _draw_routes(axes, paths, state, ending, rows)
        if paths.meta.states:
            axes.set_title(paths.meta.states[state] + ": no path" * (not rows))
    axes.set_xlabel("Length along the path (sum of 1 / coupling)")
    keys = [Line2D([], [], color=color, lw=2.5, label=label) for label, color in _STEPS.values()]
    sheet.legend([*keys, Line2D([], [], color="0.4", ls="--", label="not confirmed")])


@OnSheet
def usage(paths: Paths, sheet: Sheet) -> None:
    """The share of the best paths that use each residue, with the standard deviation between
    replicates or time blocks. For a comparison, the change in that share."""
    profiles(paths, sheet, {"usage": "share of paths"}, 3)


def _best_rows(paths: Paths, shown: ShownResidues, ending: str) -> list[int]:
    """Of one state's best paths, those that pass a shown residue."""
    ranks, routes = paths.tables["paths"][f"rank{ending}"], paths.routes
    ids = set(shown.residues.ids[shown.indices].tolist())
    rows = [row for row in np.argsort(ranks).tolist() if ranks[row] >= 1 and ids & {*routes[row]}]
    return rows[:_MOST_ROUTES]


def _draw_routes(axes: Axes, paths: Paths, state: int, ending: str, rows: list[int]) -> None:
    table, graph, every = paths.tables["paths"], paths.tables["residue_edges"], paths.routes
    ends = map(frozenset, zip(graph["residue_a"], graph["residue_b"], strict=True))
    couplings = dict(zip(ends, graph[f"weight{ending}"], strict=True))
    best = [every[row] for row in np.flatnonzero(table[f"rank{ending}"] == 1)]
    shared = {frozenset(step) for route in best for step in pairwise(route)}
    steps = [list(map(frozenset, pairwise(every[row]))) for row in rows]
    strongest = max((couplings[step] for own in steps for step in own), default=1)
    samples, support = paths.meta.samples[state], table[f"support{ending}"]
    for y, (row, own) in enumerate(zip(rows, steps, strict=True)):
        weights = np.array([couplings[step] for step in own])
        x = np.append(0, np.cumsum(1 / weights))
        confirmed = is_majority(support[row], samples)
        lines = LineCollection(
            [[(start, y), (end, y)] for start, end in pairwise(x)],
            colors=[_STEPS[step in shared][1] for step in own],
            linewidths=0.6 + _THICKEST * weights / strongest,
            linestyles="solid" if confirmed else (0, (1.5, 0.6)),
        )
        axes.add_collection(lines, autolim=False)
        axes.plot(x, [y] * len(x), "o", color="0.15", mfc="white", ms=4)
        _name_stops(axes, x, y, paths.protein.residues.spoken_of(every[row]).tolist())
    axes.set_yticks(range(len(rows)), [f"{table[f'rank{ending}'][row]:g}" for row in rows])
    axes.set(ylim=(len(rows) - 0.3, -0.8), ylabel="Rank")
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    if samples:
        right = axes.secondary_yaxis("right", ylabel=f"In {paths.sample_name(state)}")
        right.set_ticks(range(len(rows)), [f"{support[row]} of {samples}" for row in rows])
        right.spines[:].set_visible(False)
        right.tick_params(length=0)


def _name_stops(axes: Axes, places: np.ndarray, y: int, names: list[str]) -> None:
    """Above the line; below it where that is taken; or else not at all."""
    scale = np.ptp(axes.get_xlim()) / inches(axes.xaxis)
    free_from = {"bottom": -np.inf, "top": -np.inf}
    for x, name in zip(places, map(shortened, names), strict=True):
        half = scale * _LETTER_WIDTH * len(name) / 2
        if side := next((side for side, start in free_from.items() if x - half >= start), None):
            free_from[side] = x + half
            lift = 0.12 if side == "top" else -0.1
            axes.text(x, y + lift, name, ha="center", va=side, fontsize=7)
