"""Cuts each dihedral's circle into bins, starting at π.

A position counts the steps from that start. Equal angles always share a bin: splitting them by
frame would write the order of the frames into the bins, and two such dihedrals would seem coupled.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.compiled import kernel
from torsiograph.numerics.turns import RADIANS_PER_STEP, STEPS, Turns, frozen
from torsiograph.runtime import paging, parallel, progress
from torsiograph.runtime.paging import Paged

Strategy = Literal["equal-sample", "equal-width"]
# Dihedrals × frames: the bin that each angle falls in.
Labels = NDArray[np.uint8]
Positions = NDArray[np.uint16]

MOST_BINS = 256
_POSITIONS_AT_ONCE = 1 << 22
_TILE = 64
# So few frames are sorted sooner than every position is counted.
_MOST_SORTED = 300


@dataclass(frozen=True, eq=False)
class Binned:
    """Runs of `lengths` frames, end to end. `widths` is dihedrals × bins, in radians."""

    labels: Labels
    widths: NDArray[np.float64]
    lengths: tuple[int, ...]

    @property
    def bins(self) -> int:
        return self.widths.shape[1]


def cut(
    runs: Sequence[Turns],
    folded: NDArray[np.bool_],
    bins: int = 3,
    strategy: Strategy = "equal-sample",
    columns: NDArray[np.intp] | None = None,
) -> Binned:
    """Pool the runs and bin their dihedrals, or only those in `columns`."""
    columns = np.arange(len(folded)) if columns is None else columns
    lengths = tuple(len(run) for run in runs)
    labels = paging.zeros((len(columns), sum(lengths)), np.uint8)
    edges = np.tile(equal_width_edges(bins), (len(columns), 1))
    step = int(np.clip(_POSITIONS_AT_ONCE // sum(lengths), 8, _TILE))

    def cut_block(start: int) -> None:
        rows, written = slice(start, start + step), Paged(labels)
        series = positions(runs, folded, columns[rows])
        _cut_rows(series, strategy == "equal-sample", edges[rows], written[rows])

    starts = range(0, len(columns), step)
    for _ in progress.track(parallel.on_threads(cut_block, starts), "Binning", len(starts)):
        pass
    return Binned(labels, np.diff(edges) * RADIANS_PER_STEP / (1 + folded[columns, None]), lengths)


def positions(
    runs: Sequence[Turns], folded: NDArray[np.bool_], columns: NDArray[np.intp]
) -> Positions:
    """Columns × the frames of all runs."""
    series = np.empty((len(columns), sum(map(len, runs))), np.uint16)
    offset = 0
    for run in runs:
        for rows in paging.row_blocks(run):
            block = frozen(run[rows])
            _transpose(block, columns, folded.astype(np.uint16), series, offset)
            offset += len(block)
    return series


@kernel
def equal_width_edges(bins: int) -> NDArray[np.int64]:
    """The first position of each bin, and then the end of the circle."""
    return -(-np.arange(bins + 1) * STEPS // bins)


@kernel
def ranks(series: Positions) -> NDArray[np.int32]:
    """For each position and for the end of the circle, how many frames lie before it."""
    if len(series) <= _MOST_SORTED:
        before, start = np.empty(STEPS + 1, np.int32), 0
        for rank, position in enumerate(np.sort(series)):
            before[start : position + 1], start = rank, position + 1
        before[start:] = len(series)
        return before
    before = np.zeros(STEPS + 1, np.int32)
    counts = before[1:]
    for position in series:
        counts[position] += 1
    total = 0
    for position in range(STEPS):
        total += counts[position]
        counts[position] = total
    return before


@kernel
def equal_sample_edges(before: NDArray[np.int32], bins: int) -> NDArray[np.int64]:
    """Edges midway between the frames that they part. Equal angles go by their middle rank."""
    frames = before[-1]
    edges = np.zeros(bins + 1, np.int64)
    edges[bins] = STEPS
    for edge in range(1, bins):
        rank = min(frames - 1, -(-edge * frames // bins))
        position = np.searchsorted(before, rank, side="right") - 1
        low, high = before[position], before[position + 1]
        below = low if (low + high - 1) * bins >= 2 * edge * frames else high
        first = np.searchsorted(before, below, side="left")
        edges[edge] = (first + np.searchsorted(before, below, side="right") - 1) // 2
    return edges


@kernel
def label(series: Positions, edges: NDArray[np.int64], labels: NDArray) -> None:
    """Fill `labels` with the bin of each position."""
    bin_at = np.empty(STEPS, labels.dtype)
    for number in range(len(edges) - 1):
        bin_at[edges[number] : edges[number + 1]] = number
    for frame in range(len(series)):
        labels[frame] = bin_at[series[frame]]


@kernel
def _cut_rows(series: Positions, by_rank: bool, edges: NDArray[np.int64], labels: Labels) -> None:
    bins = edges.shape[1] - 1
    for row in range(len(series)):
        if by_rank:
            for place, edge in enumerate(equal_sample_edges(ranks(series[row]), bins)):
                edges[row, place] = edge
        label(series[row], edges[row], labels[row])


@kernel
def _transpose(
    turns: Turns, columns: NDArray, doublings: NDArray, series: Positions, offset: int
) -> None:
    for start in range(0, len(turns), _TILE):
        tile = turns[start : start + _TILE]
        for row in range(len(columns)):
            column, target = np.uintp(columns[row]), series[row, offset + start :]
            doubling = doublings[column]
            for frame in range(len(tile)):
                target[frame] = (tile[frame, column] << doubling) + STEPS // 2
