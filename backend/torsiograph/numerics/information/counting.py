"""The information that variables share, in nats, from counts of their joint cells.

Few cells are counted on bit planes, whose counts merge over stretches of frames. Many cells are
counted in histograms, for as many variables at a time as a fixed memory holds.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, Matrix
from torsiograph.numerics.information import bit_planes, histograms
from torsiograph.numerics.information.variables import JointVariables

# The work on planes grows with the product of their numbers, and that on histograms does not.
_MOST_PLANE_PAIRS = 100
_PLANES_AT_ONCE = 2048
_FRAMES_AT_ONCE = 1 << 15
_CODES_AT_ONCE = 1 << 22

Counts = NDArray[np.int64]


def information(
    left: JointVariables,
    right: JointVariables,
    frames: range | None = None,
    order: Indices | None = None,
) -> Matrix:
    """The mutual information of each variable of `left` with each of `right`.

    `frames` limits it to a stretch of time. `order` rearranges those frames on the left.
    """
    frames = range(left.frames) if frames is None else frames
    terms = count_terms(len(frames))
    if order is None and (left.cells - 1) * (right.cells - 1) <= _MOST_PLANE_PAIRS:
        sums = np.empty((len(left), len(right)))
        for places, block in left.blocks(_PLANES_AT_ONCE // (left.cells - 1)):
            sums[places] = _sums_on_planes(block, right, frames, terms)
    else:
        sums = _sums_in_histograms(left, right, frames, order, np.array([0]), upper=False)[0]
    return in_nats(sums, len(frames), terms)


def information_in_blocks(
    left: JointVariables, right: JointVariables, blocks: int, upper: bool = False
) -> NDArray:
    """1 + blocks × left × right: the information over all frames, then in each block of time.

    With `upper`, only the values above the diagonal hold.
    """
    frames, times = range(left.frames), left.times(blocks)
    terms, cuts = count_terms(len(frames)), np.array([0, *(block.stop for block in times)])
    values = _sums_in_histograms(left, right, frames, None, cuts, upper)
    for sums, span in zip(values, [frames, *times], strict=True):
        in_nats(sums, len(span), terms)
    return values


def in_nats(sums: Matrix, frames: int, terms: NDArray) -> Matrix:
    """In place, from the sums of `terms` over the joint cells less those over each side's."""
    sums += terms[frames]
    sums /= frames
    return np.maximum(sums, 0, out=sums)


def stretches(frames: range) -> Iterator[range]:
    """As many frames at a time as are packed into planes."""
    for start in range(0, len(frames), _FRAMES_AT_ONCE):
        yield frames[start : start + _FRAMES_AT_ONCE]


def cell_counts(variables: JointVariables, frames: range) -> Counts:
    """Rows × bins: the frames in each bin of each of the single dihedrals."""
    counts = np.empty((variables.edges[-1], variables.bins), np.int64)
    for places, codes, _ in encoded(variables.singles, frames, np.uint16):
        counts[places] = [histograms.tally(row, variables.bins) for row in codes]
    return counts


def encode(
    variables: JointVariables, frames: range, dtype: type[np.unsignedinteger] = np.uint32
) -> tuple[histograms.Codes, Counts]:
    """Variables × frames: a number for each joint cell. Also how far each one's numbers run."""
    codes = np.empty((len(variables), len(frames)), dtype)
    cells = np.empty(len(variables), np.int64)
    for places, block in variables.reading():
        histograms.combine(block.series, block.edges, frames.start, codes[places], cells[places])
    return codes, cells


@lru_cache(maxsize=3)
def count_terms(frames: int) -> NDArray[np.float64]:
    """n ln n for every count n."""
    terms = np.arange(frames + 1.0)
    terms[1:] *= np.log(terms[1:])
    return terms


def _sums_on_planes(
    left: JointVariables, right: JointVariables, frames: range, terms: NDArray
) -> Matrix:
    of_left, of_right = (np.zeros((len(side), side.cells), np.int64) for side in (left, right))
    shape = [bit_planes.rows(len(side), side.cells) for side in (left, right)]
    overlaps = np.zeros(shape, np.int32)
    for stretch in stretches(frames):
        bit_planes.add_overlaps(
            packed(left, stretch, of_left), packed(right, stretch, of_right), overlaps
        )
    return bit_planes.joint_sums(overlaps, of_left, of_right, terms)


def packed(variables: JointVariables, frames: range, counts: Counts) -> bit_planes.Planes:
    """The planes of these frames, whose cells are added to `counts`."""
    planes = bit_planes.empty(len(variables), variables.cells, len(frames))
    for places, block in variables.reading():
        own = planes[places.start * (variables.cells - 1) :]
        bit_planes.pack(block.series, block.edges, frames.start, len(frames), own, counts[places])
    return planes


def _sums_in_histograms(
    left: JointVariables,
    right: JointVariables,
    frames: range,
    order: Indices | None,
    cuts: Indices,
    upper: bool,
) -> NDArray[np.float64]:
    terms = count_terms(len(frames))
    dtype = np.uint16 if max(left.cells, right.cells) <= 1 << 16 else np.uint32
    sums, own_right = (
        np.empty((len(cuts), len(left), len(right))),
        np.zeros((len(cuts), len(right))),
    )
    for rows, codes, cells in encoded(left, frames, dtype):
        own_left = histograms.own_sums(codes, cells, cuts, terms)[:, :, None]
        if order is not None:
            for row in codes:
                row[:] = row[order]
        for columns, others, other_cells in encoded(right, frames, dtype):
            if rows.start == 0:
                own_right[:, columns] = histograms.own_sums(others, other_cells, cuts, terms)
            skip = rows.start - columns.start + 1 if upper else -len(left)
            joint = histograms.joint_sums(codes, cells, others, other_cells, cuts, skip, terms)
            sums[:, rows, columns] = joint - own_left
    return sums - own_right[:, None]


def encoded(
    variables: JointVariables, frames: range, dtype: type[np.unsignedinteger]
) -> Iterator[tuple[slice, histograms.Codes, Counts]]:
    """`encode` for as many variables at a time as a fixed memory holds, and their places."""
    for places, block in variables.blocks(_CODES_AT_ONCE // len(frames)):
        yield places, *encode(block, frames, dtype)
