"""Groups of binned dihedrals. Each is a discrete variable, whose cells are their joint bins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.information.binned_rows import BinnedRows
from torsiograph.numerics.information.bins import Labels
from torsiograph.numerics.turns import time_blocks
from torsiograph.runtime import paging
from torsiograph.runtime.paging import Paged

if TYPE_CHECKING:
    from torsiograph.numerics.statistics.resampling import Inflation

# How many variables a task takes on each side.
AT_ONCE = 32

_LABELS_AT_ONCE = 1 << 23


@dataclass(frozen=True, eq=False)
class JointVariables:
    """The members of `series`, in consecutive variables of `sizes`. Nothing here copies a label."""

    series: BinnedRows
    sizes: Indices
    inflation: "Inflation | None" = None

    @classmethod
    def of(
        cls,
        labels: Labels,
        bins: int,
        lengths: Sequence[int],
        sizes: Indices | None = None,
        inflation: "Inflation | None" = None,
    ) -> "JointVariables":
        """Over runs of `lengths` frames. With no `sizes`, each row is a variable."""
        rows, unshifted = np.arange(len(labels)), np.zeros((len(labels), len(lengths)), np.intp)
        series = BinnedRows(labels, int(bins), np.cumsum([0, *lengths]), rows, unshifted)
        return cls(series, np.ones_like(rows) if sizes is None else sizes, inflation)

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def bins(self) -> int:
        return self.series.bins

    @property
    def lengths(self) -> list[int]:
        return np.diff(self.series.bounds).tolist()

    @property
    def frames(self) -> int:
        return int(self.series.bounds[-1])

    @cached_property
    def cells(self) -> int:
        """Those of the largest variable."""
        return self.bins ** int(self.sizes.max(initial=1))

    @cached_property
    def edges(self) -> Indices:
        """The first member of each variable, and then the number of members."""
        return np.concatenate([[0], self.sizes.cumsum()])

    @property
    def starts(self) -> Indices:
        return self.edges[:-1]

    @cached_property
    def owners(self) -> Indices:
        """The variable of each member."""
        return np.arange(len(self)).repeat(self.sizes)

    @cached_property
    def inner_pairs(self) -> tuple[Indices, Indices]:
        """The pairs of members that share a variable, in the order of the variables."""
        members = np.arange(len(self.owners))
        later = self.edges[1:][self.owners] - members - 1
        first = members.repeat(later)
        return first, np.arange(len(first)) + (members + 1 + later - later.cumsum()).repeat(later)

    @cached_property
    def singles(self) -> "JointVariables":
        return self._like(self.series, np.ones(len(self.series.rows), np.intp))

    @cached_property
    def pairs(self) -> "JointVariables":
        return self.regrouped(np.column_stack(self.inner_pairs))

    def times(self, blocks: int) -> list[range]:
        return [range(self.frames)[block] for block in time_blocks(self.frames, blocks)]

    def tiles(self, size: int) -> list[tuple[Indices, Indices]]:
        """Pairs of spans of `size` variables, which between them hold each pair once."""
        spans = np.split(np.arange(len(self)), range(size, len(self), size))
        return list(combinations_with_replacement(spans, 2))

    def strips(self, height: int, width: int) -> list[tuple[Indices, Indices]]:
        """As `tiles`, by spans of at most so many members, or else of one variable.

        A strip of tiles begins at its own first variable, so a few pairs come in both orders.
        """
        return [
            (rows, columns)
            for rows in self._spans(0, height)
            for columns in self._spans(rows[0], width)
        ]

    def _spans(self, start: int, members: int) -> Iterator[Indices]:
        while start < len(self):
            fitting = np.searchsorted(self.edges, self.edges[start] + members, side="right") - 1
            yield np.arange(start, start := max(start + 1, int(fitting)))

    def members(self, chosen: Sequence[int] | Indices) -> Indices:
        sizes = self.sizes[chosen]
        offsets = (self.edges[1:][chosen] - sizes.cumsum()).repeat(sizes)
        return offsets + np.arange(len(offsets))

    def take(self, chosen: Sequence[int] | Indices) -> "JointVariables":
        return self._like(self.series.take(self.members(chosen)), self.sizes[chosen])

    def regrouped(self, members: NDArray[np.intp]) -> "JointVariables":
        """A variable for each row of `members`."""
        return self._like(self.series.take(members.ravel()), np.full(*members.shape))

    def shifted(self, shifts: Indices) -> "JointVariables":
        """Each variable once for each row of `shifts`, which says how far to turn each run."""
        chosen, turns = np.divmod(np.arange(len(self) * len(shifts)), len(shifts))
        rows, sizes = self.series.rows[self.members(chosen)], self.sizes[chosen]
        series = self.series._replace(rows=rows, shifts=shifts[turns.repeat(sizes)])
        return self._like(series, sizes)

    def blocks(self, size: int) -> Iterator[tuple[slice, "JointVariables"]]:
        """`size` variables at a time, or at least one, and their places."""
        if size >= len(self) > 0:
            yield slice(0, len(self)), self
            return
        for start in range(0, len(self), step := max(1, size)):
            places = slice(start, min(start + step, len(self)))
            members = slice(self.edges[places.start], self.edges[places.stop])
            yield places, self._like(self.series.take(members), self.sizes[places])

    def reading(self) -> Iterator[tuple[slice, "JointVariables"]]:
        """Blocks to read, after each of which its labels leave the memory again."""
        if self.series.labels.nbytes <= paging.LARGEST_IN_MEMORY:
            yield slice(0, len(self)), self
            return
        # Touching a stretch of a mapped row can bring in all of the row.
        rows, labels = max(1, len(set(self.series.rows.tolist()))), Paged(self.series.labels)
        for places, block in self.blocks(len(self) * _LABELS_AT_ONCE // (rows * self.frames)):
            if len(read := block.series.rows):
                labels.use(slice(read.min(), read.max() + 1))
            yield places, block

    def _like(self, series: BinnedRows, sizes: Indices) -> "JointVariables":
        return JointVariables(series, sizes, self.inflation)
