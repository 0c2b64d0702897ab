"""The second order of many chosen pairs under shifts, in one kernel.

In a short run, one variable's pairs are counted so soon that threads would only wait for Python.
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.compiled import kernel
from torsiograph.numerics.information import bit_planes
from torsiograph.numerics.information.binned_rows import BinnedRows
from torsiograph.numerics.information.bit_planes import Planes, popcount
from torsiograph.numerics.information.counting import count_terms
from torsiograph.numerics.information.variables import JointVariables

PAIRS_AT_ONCE = 256
_MOST_FRAMES, _MOST_BINS = 2000, 11


def suits(variables: JointVariables) -> bool:
    return variables.frames <= _MOST_FRAMES and variables.bins <= _MOST_BINS


def at_shifts(
    variables: JointVariables, shifts: Indices, pairs: tuple[Indices, Indices]
) -> NDArray[np.float64]:
    """Shifts × pairs. Their first variables never descend."""
    moved, starts = np.unique(pairs[0], return_index=True)
    left, right = variables.take(moved), variables.take(pairs[1])
    spans = np.column_stack([left.edges * len(shifts), right.edges[[*starts, -1]]])
    sums, terms = np.zeros((len(right), len(shifts))), count_terms(left.frames)
    _add_sums(left.singles.shifted(shifts).series, right.series, spans, right.owners, terms, sums)
    return np.maximum(sums.T / left.frames, 0)


@kernel
def _add_sums(
    left: BinnedRows,
    right: BinnedRows,
    spans: Indices,
    owners: Indices,
    terms: NDArray,
    sums: NDArray[np.float64],
) -> None:
    """Each span on the left, a dihedral under all shifts and then the next, meets one on the right.

    `sums` is the `owners` of those on the right × shifts.
    """
    for span in range(len(spans) - 1):
        (start, first), (stop, last) = spans[span], spans[span + 1]
        moved, of_moved = _packed(left, start, stop)
        fixed, of_fixed = _packed(right, first, last)
        found = bit_planes.joint_sums(_overlaps(fixed, moved), of_fixed, of_moved, terms)
        for member in range(len(found)):
            own, whole = sums[owners[first + member]], terms[-1]
            for by_shift in found[member].reshape(-1, len(own)):
                for shift in range(len(own)):
                    own[shift] += by_shift[shift] + whole


@kernel
def _packed(series: BinnedRows, start: int, stop: int) -> tuple[Planes, NDArray[np.int64]]:
    frames, counts = series.bounds[-1], np.zeros((stop - start, series.bins), np.int64)
    planes = np.zeros((len(counts) * (series.bins - 1), -(-frames // 64)), np.uint64)
    bit_planes.pack(series, np.arange(start, stop + 1), 0, frames, planes, counts)
    return planes, counts


@kernel
def _overlaps(left: Planes, right: Planes) -> NDArray[np.int32]:
    """The frames that are set in both. The vectors run across the planes, whose words are few."""
    counts, across = np.zeros((len(left), len(right)), np.int32), right.T.copy()
    for i, word in np.ndindex(left.shape):
        bits = left[i, word]
        for j in range(len(right)):
            counts[i, j] += popcount(bits & across[word, j])
    return counts
