"""Mutual information between groups of dihedrals: in full, and expanded in pairs and triples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph import scratch
from torsiograph.numerics.bins import Binned, Labels
from torsiograph.numerics.matrices import Matrix
from torsiograph.numerics.ranking import Indices
from torsiograph.numerics.variables import Variables


def groups_at_once(frames: int) -> int:
    """How many groups a thread takes: fewer in a long run, so that its memory stays level."""
    return int(np.clip((1 << 21) // frames, 4, 32))


@dataclass(frozen=True, eq=False)
class Groups:
    """Binned dihedrals in consecutive groups of `sizes` rows, over runs of `lengths` frames."""

    labels: Labels
    bins: int
    lengths: tuple[int, ...]
    sizes: Indices

    @classmethod
    def of(cls, binned: Binned, sizes: Indices) -> "Groups":
        return cls(binned.labels, binned.bins, binned.lengths, sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def at_once(self) -> int:
        return groups_at_once(sum(self.lengths))

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def owners(self) -> Indices:
        """The group of each row."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def rows(self, groups: Sequence[int] | Indices) -> Indices:
        return np.concatenate([self.starts[g] + np.arange(self.sizes[g]) for g in groups])

    def take(self, groups: Indices) -> "Groups":
        labels = self.labels[self.rows(groups)]
        scratch.release(self.labels)
        return Groups(labels, self.bins, self.lengths, self.sizes[groups])

    def shifted(self, shifts: NDArray[np.intp]) -> "Groups":
        """A copy of the groups for each row of `shifts`, which says how far to turn each run."""
        copies = np.empty((len(shifts), *self.labels.shape), np.uint8)
        for copy, shift in zip(copies, shifts.tolist(), strict=True):
            start = 0
            for length, frames in zip(self.lengths, shift, strict=True):
                stop = start + length
                copy[:, start + frames : stop] = self.labels[:, start : stop - frames]
                copy[:, start : start + frames] = self.labels[:, stop - frames : stop]
                start = stop
        labels = copies.reshape(-1, self.labels.shape[1])
        return Groups(labels, self.bins, self.lengths, np.tile(self.sizes, len(shifts)))

    @cached_property
    def inner_pairs(self) -> tuple[Indices, Indices]:
        """The pairs of rows that share a group, in the order of the groups."""
        first, second = np.nonzero(np.triu(self.owners[:, None] == self.owners, 1))
        return first, second

    @cached_property
    def singles(self) -> Variables:
        return Variables.singles(self.labels, self.bins)

    @cached_property
    def pairs(self) -> Variables:
        return Variables.pairs(self.labels, self.bins, *self.inner_pairs)

    @cached_property
    def wholes(self) -> Variables:
        rows = np.split(np.arange(len(self.labels)), self.starts[1:])
        return Variables.groups(self.labels, self.bins, rows)


@dataclass(frozen=True, eq=False)
class Expansion:
    """The terms between each group of `left` and each of `right`, computed when first needed."""

    left: Groups
    right: Groups

    @cached_property
    def pair_terms(self) -> Matrix:
        """Rows of `left` × rows of `right`."""
        return self.left.singles.information(self.right.singles)

    @cached_property
    def left_triples(self) -> Matrix:
        """Inner pairs of `left` × rows of `right`. Redundancy is positive, synergy negative."""
        return _triple_terms(self.left, self.right, self.pair_terms)

    @cached_property
    def right_triples(self) -> Matrix:
        """Inner pairs of `right` × rows of `left`."""
        return _triple_terms(self.right, self.left, self.pair_terms.T)

    @cached_property
    def mi(self) -> Matrix:
        return self.left.wholes.information(self.right.wholes)

    @cached_property
    def mi2(self) -> Matrix:
        return self.summed(self.pair_terms)

    @cached_property
    def mi3(self) -> Matrix:
        left, right = self.left, self.right
        of_left = _by_group(self.left_triples, left.owners[left.inner_pairs[0]], left, right)
        of_right = _by_group(self.right_triples, right.owners[right.inner_pairs[0]], right, left)
        return self.mi2 - of_left - of_right.T

    def summed(self, terms: NDArray[np.float64]) -> NDArray[np.float64]:
        """The last two axes run over rows of `left` and `right`; this sums them by group."""
        by_left = np.add.reduceat(terms, self.left.starts, axis=-2)
        return np.add.reduceat(by_left, self.right.starts, axis=-1)


def _triple_terms(paired: Groups, single: Groups, pair_terms: Matrix) -> Matrix:
    first, second = paired.inner_pairs
    return pair_terms[first] + pair_terms[second] - paired.pairs.information(single.singles)


def _by_group(terms: Matrix, owners: Indices, rows: Groups, columns: Groups) -> Matrix:
    places = owners[:, None] * len(columns) + columns.owners
    sums = np.bincount(places.ravel(), terms.ravel(), len(rows) * len(columns))
    return sums.reshape(len(rows), len(columns)).astype(np.float64, copy=False)
