"""What every analysis takes: the values of the nodes over time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.turns import Turns, time_blocks
from torsiograph.runtime import paging
from torsiograph.runtime.paging import Paged

if TYPE_CHECKING:
    from torsiograph.numerics.statistics.resampling import Inflation

# More runs than this are pooled, so that time, memory and disk do not grow with their number.
MOST_REPLICATES = 6


@dataclass(frozen=True, eq=False)
class Series:
    """The values of the nodes over time, as estimators take them.

    Attributes
    ----------
    runs : sequence of (frames, nodes) int16 arrays
        In 65,536ths of a turn.
    folded : (nodes,) bool array
        The nodes whose period is half a turn.
    inflation : Inflation or None
        For frames that were resampled by weights: how far that widens the errors of couplings.

    Examples
    --------
    >>> series = tg.load("oxidized").angles.series
    >>> series.lengths, series.size
    ([700, 700, 700], 225)
    """

    runs: Sequence[Turns]
    folded: Mask
    inflation: "Inflation | None" = None

    @property
    def lengths(self) -> list[int]:
        """The frames of each run."""
        return [len(run) for run in self.runs]

    @property
    def frames(self) -> int:
        """The frames of all runs."""
        return sum(self.lengths)

    @property
    def size(self) -> int:
        """The number of nodes."""
        return len(self.folded)

    def over(self, *runs: Turns) -> "Series":
        """The same nodes in other frames.

        Parameters
        ----------
        *runs : (frames, nodes) int16 arrays

        Returns
        -------
        Series
        """
        return replace(self, runs=runs)

    def pooled(self) -> "Series":
        """With more than six runs put end to end as six, of about equal length."""
        groups = replicate_groups(self.lengths)
        return self.over(*(concatenated(self.runs[group]) for group in groups))

    def take(self, nodes: Indices) -> "Series":
        """Some of the nodes, in the same frames.

        Parameters
        ----------
        nodes : int array

        Returns
        -------
        Series
        """
        if np.array_equal(nodes, np.arange(self.size)):
            return self
        runs = [paging.take_columns_of(run, nodes) for run in self.runs]
        return replace(self, runs=runs, folded=self.folded[nodes])


def replicate_groups(lengths: Sequence[int], groups: int = MOST_REPLICATES) -> list[slice]:
    """The runs that stand as one replicate: each alone, or if there are more than
    `MOST_REPLICATES`, so many `groups` of about equal frames."""
    if len(lengths) <= MOST_REPLICATES:
        return time_blocks(len(lengths), len(lengths))
    ends, bounds = np.cumsum(lengths), [0]
    for remaining in range(groups, 1, -1):
        done = ends[bounds[-1] - 1] if bounds[-1] else 0
        nearest = int(np.abs(ends - done - (ends[-1] - done) / remaining).argmin()) + 1
        bounds.append(min(max(nearest, bounds[-1] + 1), len(lengths) - remaining + 1))
    return [slice(*pair) for pair in pairwise([*bounds, len(lengths)])]


def pooled_lengths(lengths: Sequence[int]) -> list[int]:
    return [sum(lengths[group]) for group in replicate_groups(lengths)]


def rows_by_run(rows: Indices, lengths: Sequence[int]) -> list[Indices]:
    """Rows of runs that stand end to end, which never descend, as rows of each run."""
    starts = np.cumsum([0, *lengths[:-1]])
    pieces = np.split(rows, np.searchsorted(rows, starts[1:]))
    return [piece - start for piece, start in zip(pieces, starts, strict=True)]


def concatenated(runs: Sequence[NDArray]) -> NDArray:
    if len(runs) == 1:
        return runs[0]
    joined = paging.zeros((sum(map(len, runs)), *runs[0].shape[1:]), runs[0].dtype)
    start = 0
    for run in runs:
        for rows in paging.row_blocks(run):
            Paged(joined[start:])[rows] = run[rows]
        start += len(run)
    return joined


def frames_at(series: Series, places: Indices, nodes: Indices | slice = slice(None)) -> Turns:
    """`places` ascend, and count through the runs end to end."""
    starts = np.cumsum([0, *series.lengths])
    bounds = np.searchsorted(places, starts)
    taken = []
    for number in np.flatnonzero(np.diff(bounds)).tolist():
        run = series.runs[number]
        rows = places[bounds[number] : bounds[number + 1]] - starts[number]
        for block in paging.row_blocks(run):
            taken.append(run[rows[(rows >= block.start) & (rows < block.stop)]][:, nodes])
    return np.concatenate(taken)
