"""Each state's matrices, estimated again in one way, with the variance expected of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.compare.states import MatchedState
from torsiograph.analyses.network.estimators import Estimator
from torsiograph.model.series import Series
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.statistics.moderated_t import Replicates
from torsiograph.numerics.statistics.moments import Moments
from torsiograph.runtime import paging, progress
from torsiograph.runtime.paging import Paged

# Rows and columns of a matrix: two arrays of indices, or two slices.
Where = tuple[Indices, Indices] | tuple[slice, slice]


@dataclass(frozen=True, eq=False)
class ReplicateMatrices:
    """For each replicate, means over its windows: the `signed` matrix, its `magnitudes`, and the
    `tested` entries. `power` (terms × nodes) gives the variance in one of its `windows`."""

    estimator: Estimator
    signed: list[NDArray]
    magnitudes: list[NDArray]
    tested: list[NDArray]
    power: NDArray[np.float32]
    windows: float

    @classmethod
    def of(cls, state: MatchedState, estimator: Estimator) -> "ReplicateMatrices":
        series, runs = state.angles.series, state.windows
        found = [
            _Replicate(series.over(*windows), estimator)
            for windows in progress.track(runs, f"Estimating {state.name}", len(runs))
        ]
        # A run's windows share its slow motions, so they are trusted no more than one.
        powers = [np.concatenate(each.powers) / math.sqrt(len(runs) * each.count) for each in found]
        return cls(
            estimator,
            [each.means["signed"] for each in found],
            [each.means.get("magnitudes", each.means["signed"]) for each in found],
            [each.means["tested"] for each in found],
            np.concatenate(powers),
            float(np.mean(list(map(len, runs)))),
        )

    def values(self, where: Where) -> NDArray:
        return _at(self.signed, where)

    def weights(self, where: Where) -> NDArray:
        return np.abs(_at(self.magnitudes, where))

    def replicates(self, rows: slice | Indices, columns: slice) -> Replicates:
        """A block of the tested entries."""
        values = np.array([Paged(matrix)[rows, columns] for matrix in self.tested])
        bartlett = self.power[:, rows].T @ self.power[:, columns]
        diagonals = np.outer(self.diagonal[rows], self.diagonal[columns])
        return Replicates(values, self.estimator.variance(values.mean(axis=0), bartlett, diagonals))

    @cached_property
    def diagonal(self) -> NDArray[np.float32]:
        places = np.arange(self.power.shape[1])
        return _at(self.tested, (places, places)).mean(axis=0)


class _Replicate:
    """The `means` of the matrices of some `windows`, and the power of each."""

    def __init__(self, windows: Series, estimator: Estimator) -> None:
        self.count = len(windows.runs)
        self.means: dict[str, NDArray] = {}
        self.powers: list[NDArray] = []
        for window in windows.runs:
            matrix = estimator.fit_with_entries(
                windows.over(window), Moments.of(window, windows.folded), self._take
            ).matrix
            self._add("signed", matrix)
            if self.count > 1:
                self._add("magnitudes", np.abs(matrix, out=matrix))
            del matrix  # or two would be in memory while the next is made

    def _take(self, entries: NDArray, power: NDArray) -> None:
        self._add("tested", entries)
        self.powers.append(power)

    def _add(self, name: str, matrix: NDArray) -> None:
        if name not in self.means:
            self.means[name] = paging.one_of_many(lambda rows: matrix[rows] / self.count, matrix)
            return
        for rows in paging.row_blocks(self.means[name]):
            self.means[name][rows] += matrix[rows] / self.count


def _at(matrices: Sequence[NDArray], where: Where) -> NDArray:
    return np.array([Paged(matrix)[where] for matrix in matrices])
