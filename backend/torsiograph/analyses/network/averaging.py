"""Sums over replicates, kept on disk where they are large."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.series import MOST_REPLICATES
from torsiograph.numerics.statistics.moments import Moments
from torsiograph.numerics.statistics.wavelets import Contrasts
from torsiograph.runtime import paging, parallel
from torsiograph.runtime.paging import Paged


class RunningMeans:
    """The `arrays` of a network: each replicate's matrix, and the mean values and magnitudes."""

    def __init__(self, size: int, replicates: int) -> None:
        self._count, self._added = replicates, 0
        own = [f"matrix-{number}" for number in range(1, replicates + 1) if replicates > 1]
        self.arrays = {
            name: paging.zeros((size, size), np.float32) for name in ("matrix", "weights", *own)
        }

    def add(self, matrix: NDArray) -> None:
        """The next replicate."""
        self._added += 1

        def add_rows(rows: slice) -> None:
            block = matrix[rows].astype(np.float32)
            if self._count > 1:
                Paged(self.arrays[f"matrix-{self._added}"])[rows] = block
            block /= self._count
            Paged(self.arrays["matrix"])[rows] += block
            Paged(self.arrays["weights"])[rows] += np.abs(block)

        parallel.each(add_rows, paging.row_blocks(matrix))


class Pool:
    """`Moments.pooled`, for replicates that come one at a time."""

    def __init__(self, size: int) -> None:
        self._size, self._degrees = size, 0
        self._contrasts: list[Contrasts] = []

    @cached_property
    def _scatter(self) -> NDArray[np.float32]:
        return paging.zeros((self._size,) * 2, np.float32)

    def add(self, moments: Moments) -> None:
        for rows in paging.row_blocks(self._scatter):
            self._scatter[rows] += moments.covariance[rows] * moments.degrees_of_freedom
        self._degrees += moments.degrees_of_freedom
        self._contrasts.append(moments.contrasts)

    def moments(self, precision: type[np.floating] = np.float32) -> Moments:
        """The sums are in single precision, which is enough to test edges by."""
        covariance = np.empty(self._scatter.shape, precision)
        for rows in paging.row_blocks(self._scatter):
            np.divide(self._scatter[rows], self._degrees, out=covariance[rows])
        return Moments(covariance, self._degrees, Contrasts.joined(self._contrasts))


def pooling_note(runs: int) -> str:
    return f"Pooled the {runs:,} runs into {MOST_REPLICATES} groups, which stand as the replicates."
