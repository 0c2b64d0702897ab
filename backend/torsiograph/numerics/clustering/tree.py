"""Frames split in two, again and again, for as long as a split passes its test."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.clustering.sides import Points, Sample
from torsiograph.numerics.clustering.splitting import Effort, Split, best_split

Leaves = NDArray[np.int8]


@dataclass(frozen=True, eq=False)
class SplitTree:
    """All frames begin in leaf 0. Split n takes from leaf `parents[n]` and makes leaf n + 1.

    It is `unfinished` if another split would have passed. A frame is in the core of its leaf if it
    clears each cut by the `margins`, splits × leaves: half as far as the leaf's median frame does.
    """

    parents: list[int]
    splits: list[Split]
    unfinished: bool
    margins: NDArray[np.float32]

    @classmethod
    def grown(cls, sample: Sample, effort: Effort, most: int, *, forced: bool) -> "SplitTree":
        """To at `most` so many leaves; if `forced`, with splits that fail where none passes."""
        leaves = np.zeros(len(sample.points), np.int8)
        parents: list[int] = []
        splits: list[Split] = []
        offers: dict[int, Split] = {}
        changed = [0]
        while True:
            for leaf in changed:
                if offer := best_split(sample.take(leaves == leaf), effort, forced=forced):
                    offers[leaf] = offer
            if not offers or len(splits) + 1 == most:
                break
            parent = max(offers, key=lambda leaf: (offers[leaf].passes, offers[leaf].importance))
            split = offers.pop(parent)
            parents.append(parent)
            splits.append(split)
            leaves[(split.heights(sample.points) > 0) & (leaves == parent)] = len(splits)
            changed = [parent, len(splits)]
        margins = np.zeros((len(splits), len(splits) + 1), np.float32)
        for leaf in range(len(splits) + 1):
            own = sample.points[leaves == leaf]
            for number in _way_to(leaf, parents):
                margins[number, leaf] = np.median(np.abs(splits[number].heights(own))) / 2
        return cls(parents, splits, any(each.passes for each in offers.values()), margins)

    def __len__(self) -> int:
        return len(self.splits) + 1

    @property
    def supported(self) -> int:
        """The number of leaves before the first split that failed its test."""
        return [*(split.passes for split in self.splits), False].index(False) + 1

    def assign(self, points: Points) -> tuple[Leaves, Mask]:
        """The leaf of each frame, and whether it lies in that leaf's core."""
        leaves = np.zeros(len(points), np.int8)
        heights = np.empty((len(self.splits), len(points)), np.float32)
        for number, split in enumerate(self.splits):
            heights[number] = split.heights(points)
            leaves[(heights[number] > 0) & (leaves == self.parents[number])] = number + 1
        return leaves, np.logical_and.reduce(np.abs(heights) >= self.margins[:, leaves])

    def beyond_first_split(self) -> Mask:
        """For each leaf, its side of the first split, which is the most important."""
        sides = [False]
        for number, parent in enumerate(self.parents):
            sides.append(number == 0 or sides[parent])
        return np.array(sides)

    def telling(self, leaf: int) -> list[Indices]:
        """For each split on the way to a leaf, last first: the dihedrals that passed."""
        return [self.splits[number].telling for number in _way_to(leaf, self.parents)]


def _way_to(leaf: int, parents: list[int]) -> Iterator[int]:
    """The splits that a frame of this leaf meets, last first."""
    for number in reversed(range(len(parents))):
        if leaf in (number + 1, parents[number]):
            yield number
            leaf = parents[number]
