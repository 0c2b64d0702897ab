"""The second order of many chosen pairs under shifts, in one kernel.

In a short run, one variable's pairs are counted so soon that threads would only wait for Python.
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.compiled import kernel
from torsiograph.numerics.information import bit_planes
from torsiograph.numerics.information.binned_rows import BinnedRows
from torsiograph.numerics.information.bit_planes import GROUP, Planes
from torsiograph.numerics.information.counting import count_terms
from torsiograph.numerics.information.variables import JointVariables
from torsiograph.numerics.information.wide_words import BITS, PARTS

PAIRS_AT_ONCE = 256
_MOST_FRAMES, _MOST_BINS = 2000, 11


def suits(variables: JointVariables) -> bool:
    return variables.frames <= _MOST_FRAMES and variables.bins <= _MOST_BINS


def at_shifts(
    variables: JointVariables, shifts: Indices, pairs: tuple[Indices, Indices]
) -> NDArray[np.float64]:
    """Shifts × pairs. Their first variables never descend."""
    moved, starts = np.unique(pairs[0], return_index=True)
    left, right = variables.take(moved).shifted(shifts), variables.take(pairs[1])
    values = np.zeros((len(shifts), len(right)))
    spans = np.column_stack([left.edges[:: len(shifts)], right.edges[[*starts, -1]]])
    places = left.owners % len(shifts), right.owners
    _add_terms(left.series, right.series, spans, *places, count_terms(left.frames), values)
    return np.maximum(values / left.frames, 0)


@kernel
def _add_terms(
    left: BinnedRows,
    right: BinnedRows,
    spans: Indices,
    rows: Indices,
    columns: Indices,
    terms: NDArray,
    values: NDArray[np.float64],
) -> None:
    """Each span of members on the left meets one on the right. `rows` and `columns` say where in
    `values` each member's terms go."""
    for span in range(len(spans) - 1):
        (top, first), (bottom, last) = spans[span], spans[span + 1]
        planes, own = _packed(left, top, bottom)
        others, of_others = _packed(right, first, last)
        overlaps = np.zeros((len(planes), len(others)), np.int32)
        bit_planes.add_overlaps(planes, others, overlaps)
        sums = bit_planes.joint_sums(overlaps, own, of_others, terms)
        for i, j in np.ndindex(sums.shape):
            values[rows[top + i], columns[first + j]] += sums[i, j] + terms[-1]


@kernel
def _packed(series: BinnedRows, start: int, stop: int) -> tuple[Planes, NDArray[np.int64]]:
    frames, counts = series.bounds[-1], np.zeros((stop - start, series.bins), np.int64)
    groups = -(-len(counts) * (series.bins - 1) // GROUP)
    planes = np.zeros((groups * GROUP, -(-frames // BITS) * PARTS), np.uint64)
    bit_planes.pack(series, np.arange(start, stop + 1), 0, frames, planes, counts)
    return planes, counts
