"""Each state's matrices, estimated again in one way, with the variance expected of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.compare.states import MatchedState
from torsiograph.analyses.network.estimators import Estimator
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
        signed, magnitudes, tested, powers = [], [], [], []
        for windows in progress.track(runs, f"Estimating {state.name}", len(runs)):
            means = [_Mean(len(windows)) for _ in range(3 if windows[1:] else 2)]
            for window in windows:
                fit, entries, power = estimator.fit_with_entries(
                    series.over(window), Moments.of(window, series.folded)
                )
                means[0].add(entries)
                means[1].add(fit.matrix)
                if windows[1:]:
                    means[2].add(np.abs(fit.matrix, out=fit.matrix))
                # A run's windows share its slow motions, so they are trusted no more than one.
                powers.append(power / math.sqrt(len(runs) * len(windows)))
                del fit, entries
            tested.append(means[0].total)
            signed.append(means[1].total)
            magnitudes.append(means[-1].total)
        return cls(
            estimator,
            signed,
            magnitudes,
            tested,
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


class _Mean:
    """Of so many matrices, which come one at a time."""

    total: NDArray

    def __init__(self, count: int) -> None:
        self._count, self._added = count, 0

    def add(self, matrix: NDArray) -> None:
        if self._added:
            for rows in paging.row_blocks(self.total):
                self.total[rows] += matrix[rows] / self._count
        else:
            self.total = paging.one_of_many(lambda rows: matrix[rows] / self._count, matrix)
        self._added += 1


def _at(matrices: Sequence[NDArray], where: Where) -> NDArray:
    return np.array([Paged(matrix)[where] for matrix in matrices])
