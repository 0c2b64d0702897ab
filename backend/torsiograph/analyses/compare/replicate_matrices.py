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
            signed.append(square_of_many(series.size))
            tested.append(square_of_many(series.size))
            magnitudes.append(square_of_many(series.size) if windows[1:] else signed[-1])
            for window in windows:
                fit, entries, power = estimator.fit_with_entries(
                    series.over(window), Moments.of(window, series.folded)
                )
                for rows in paging.row_blocks(signed[-1]):
                    signed[-1][rows] += fit.matrix[rows] / len(windows)
                    Paged(tested[-1])[rows] += entries[rows] / len(windows)
                    if windows[1:]:
                        Paged(magnitudes[-1])[rows] += np.abs(fit.matrix[rows]) / len(windows)
                # A run's windows share its slow motions, so they are trusted no more than one.
                powers.append(power / math.sqrt(len(runs) * len(windows)))
                del fit, entries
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


def square_of_many(size: int) -> NDArray:
    """A comparison holds a dozen such matrices at least, so each goes to the disk sooner."""
    return paging.zeros((size, size), np.float32, largest=paging.LARGEST_IN_MEMORY // 4)


def _at(matrices: Sequence[NDArray], where: Where) -> NDArray:
    return np.array([Paged(matrix)[where] for matrix in matrices])
