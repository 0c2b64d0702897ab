"""Discrete variables over frames, and the information that they share, in nats."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics import bit_planes, histograms
from torsiograph.numerics.bins import MOST_BINS, Labels

# The work on planes grows with the product of their numbers, and that on histograms does not.
_MOST_PLANE_PAIRS = 100


@dataclass(frozen=True, eq=False)
class Variables:
    """`codes` is variables × frames, of 8 or 32 bits. A variable's lie below its `cells`."""

    codes: NDArray
    cells: NDArray[np.int64]

    @classmethod
    def singles(cls, labels: Labels, bins: int) -> "Variables":
        return cls(np.ascontiguousarray(labels), np.full(len(labels), bins))

    @classmethod
    def pairs(cls, labels: Labels, bins: int, first: NDArray, second: NDArray) -> "Variables":
        """One variable for each pair of rows."""
        if bins**2 > MOST_BINS:
            return cls.groups(labels, bins, list(np.column_stack([first, second])))
        codes = labels[first]
        codes *= np.uint8(bins)
        codes += labels[second]
        return cls.singles(codes, bins**2)

    @classmethod
    def groups(cls, labels: Labels, bins: int, groups: Sequence[NDArray[np.intp]]) -> "Variables":
        """One variable for each group of rows."""
        codes = np.empty((len(groups), labels.shape[1]), np.uint32)
        cells = [
            histograms.combine(labels, rows, bins, target)
            for rows, target in zip(groups, codes, strict=True)
        ]
        return cls(codes, np.array(cells, np.int64))

    @property
    def frames(self) -> int:
        return self.codes.shape[1]

    def at(self, frames: slice | NDArray[np.intp]) -> "Variables":
        codes = self.codes[:, frames] if isinstance(frames, slice) else self.codes.take(frames, 1)
        return Variables(np.ascontiguousarray(codes), self.cells)

    def entropy(self) -> NDArray[np.float64]:
        return np.log(self.frames) - self._own_sums / self.frames

    def information(self, other: "Variables") -> NDArray[np.float64]:
        """The mutual information of each of these variables with each of the `other`."""
        terms = count_terms(self.frames)
        if self._depth * other._depth <= _MOST_PLANE_PAIRS:
            overlaps = bit_planes.overlaps(self._planes, other._planes)
            sums = bit_planes.joint_sums(overlaps, self.counts, other.counts, terms)
        else:
            sums = histograms.joint_sums(self._wide, self.cells, other._wide, other.cells, terms)
        sums -= self._own_sums[:, None] - terms[-1]
        sums -= other._own_sums
        sums /= self.frames
        return np.maximum(sums, 0, out=sums)

    @cached_property
    def _depth(self) -> int:
        """The planes of each variable; wide codes are never packed."""
        return int(self.cells.max(initial=2)) - 1 if self.codes.dtype == np.uint8 else MOST_BINS

    @cached_property
    def _planes(self) -> bit_planes.Planes:
        return bit_planes.pack(self.codes, self._depth + 1)

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """Variables × cells, for codes of one byte."""
        return bit_planes.cell_counts(self._planes, len(self.codes), self._depth + 1, self.frames)

    @cached_property
    def _wide(self) -> histograms.Codes:
        return self.codes.astype(np.uint32, copy=False)

    @cached_property
    def _own_sums(self) -> NDArray[np.float64]:
        if self._depth**2 <= _MOST_PLANE_PAIRS:
            return count_terms(self.frames)[self.counts].sum(axis=1)
        return histograms.own_sums(self._wide, self.cells, count_terms(self.frames))


@lru_cache(maxsize=4)
def count_terms(frames: int) -> NDArray[np.float64]:
    """n ln n for every count n."""
    counts = np.arange(frames + 1.0)
    return counts * np.log(np.maximum(counts, 1))
