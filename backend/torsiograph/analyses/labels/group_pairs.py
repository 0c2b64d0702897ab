"""Which pairs of groups a pair of residues belongs to. Groups may overlap."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.residues import Residues
from torsiograph.numerics.arrays import Indices, Mask


class GroupPairs:
    """Each pair of groups `first` ≤ `second` has a number. Only `counted` residues are members."""

    def __init__(self, residues: Residues, counted: Mask) -> None:
        self.residues, self.names = residues, np.array(residues.groups, str)
        self.first, self.second = np.triu_indices(len(self.names))
        self._numbers = np.zeros((len(self.names),) * 2, np.intp)
        self._numbers[self.first, self.second] = np.arange(len(self))
        self._numbers[self.second, self.first] = np.arange(len(self))
        self._members = np.array([np.isin(self.names, each.groups) for each in residues])
        self._members &= counted[:, None]

    def __len__(self) -> int:
        return len(self.first)

    def of(self, a: Indices, b: Indices) -> tuple[Indices, Indices]:
        """For pairs of residues: each one's place, once with each pair of groups that it joins."""
        rows, group_a = np.nonzero(self._members[a])
        again, group_b = np.nonzero(self._members[b[rows]])
        keys = rows[again] * len(self) + self._numbers[group_a[again], group_b]
        return np.divmod(np.unique(keys), len(self))

    def count(self, a: Indices, b: Indices) -> NDArray[np.int64]:
        return np.bincount(self.of(a, b)[1], minlength=len(self))

    def sizes(self, separation: int) -> NDArray[np.int64]:
        """How many pairs of residues each has, of those at least so far apart in sequence."""
        in_a, in_b, in_both = self._overlaps()
        near = near_pairs(self.residues, separation)
        return in_a * in_b - in_both * (in_both + 1) // 2 - self.count(*near)

    @property
    def is_nested(self) -> Mask:
        """Whether one group lies wholly in the other, as any does in itself."""
        in_a, in_b, in_both = self._overlaps()
        return in_both == np.minimum(in_a, in_b)

    def _overlaps(self) -> tuple[NDArray, NDArray, NDArray]:
        shared = self._members.T.astype(np.int64) @ self._members
        a, b = self.first, self.second
        return shared[a, a], shared[b, b], shared[a, b]


def near_pairs(residues: Residues, separation: int) -> tuple[Indices, Indices]:
    """The pairs of different residues that are less than so far apart in sequence."""
    order = np.lexsort((np.array([each.position for each in residues]), residues.chains))
    steps = [np.array([order[:-step], order[step:]]) for step in range(1, separation)]
    a, b = np.hstack([np.empty((2, 0), np.intp), *steps])
    near = residues.separation(a, b) < separation
    return a[near], b[near]
