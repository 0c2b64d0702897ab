"""The pair terms under many shifts, from one row of bits a frame.

A row says which bin each dihedral of one side is in. The rows of the frames in which a dihedral of
the other side has some bin then add up to its joint counts with them all. A shift only moves the
rows, so nothing is binned or packed anew for it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.compiled import kernel
from torsiograph.numerics.information import bit_planes, wide_words
from torsiograph.numerics.information.binned_rows import BinnedRows, append_digit
from torsiograph.numerics.information.counting import count_terms
from torsiograph.numerics.information.histograms import tally
from torsiograph.numerics.information.variables import JointVariables
from torsiograph.numerics.information.wide_words import BATCH, BITS, LANES, PARTS

Rows = NDArray[np.uint64]

# The rows of all frames are held, in 16 MiB at most.
_MOST_FRAMES = 1 << 18
# With less, or with more bins, planes or histograms are faster.
_FEWEST_FRAMES, _FEWEST_DIHEDRALS, _MOST_BINS = 2000, 128, 12
# Their rows stay in the cache, and are fewer than `wide_words.MOST_ROWS`.
_FRAMES_AT_ONCE = 7500
# With fewer frames in a joint cell, reading off its counts costs more than adding its rows.
_FRAMES_A_CELL = 170
_LISTED_AT_ONCE = 1 << 21


def suits(fixed: JointVariables) -> bool:
    return (
        _FEWEST_FRAMES <= fixed.frames <= _MOST_FRAMES
        and fixed.edges[-1] >= _FEWEST_DIHEDRALS
        and fixed.bins <= _MOST_BINS
    )


def pair_terms(moved: JointVariables, fixed: JointVariables, shifts: Indices) -> NDArray:
    """Shifts × members of `moved` × members of `fixed`. Neither side comes shifted."""
    frames, bins = moved.frames, moved.bins
    values = np.empty((len(shifts), moved.edges[-1], fixed.edges[-1]))
    step = -(-frames // -(-frames // _FRAMES_AT_ONCE))
    # Dihedrals that are listed together share the rows to add.
    group = max(1, int(math.log(step / _FRAMES_A_CELL, bins)))
    # The last bin has no bit: its counts follow from the others.
    for columns, others in fixed.singles.blocks(BITS // (bins - 1)):
        rows, of_others = _rows_of(others)
        stretch = wide_words.zeros(step + 1, BITS)
        for members, some in moved.singles.blocks(group * max(1, _LISTED_AT_ONCE // frames)):
            for places, block in some.reading():
                listed, ends, own = _list_frames(block.series, group, step)
                _fill_in_terms(
                    listed, ends, own, group, rows, of_others, stretch,
                    moved.series.bounds, shifts, count_terms(frames),
                    values, members.start + places.start, columns.start,
                )  # fmt: skip
    return values


def _rows_of(singles: JointVariables) -> tuple[Rows, NDArray[np.int64]]:
    """A row for each frame. Also the frames in each bin of each dihedral."""
    lanes = np.zeros((LANES, singles.frames), np.uint16)
    counts = np.empty((len(singles), singles.bins), np.int64)
    for places, block in singles.reading():
        _pack(block.series, places.start, lanes, counts[places])
    rows = wide_words.zeros(singles.frames, BITS)
    rows.view(np.uint16)[:] = lanes.T
    return rows, counts


@kernel
def _pack(series: BinnedRows, first: int, lanes: NDArray[np.uint16], counts: NDArray) -> None:
    """Set the bits of the dihedrals from `first` on, and fill in their `counts`."""
    codes, depth = np.empty(lanes.shape[1], np.uint8), series.bins - 1
    for member in range(len(counts)):
        codes[:] = 0
        append_digit(series, member, 0, codes)
        counts[member, -1] = len(codes)
        for cell in range(depth):
            bit, lane = divmod((first + member) * depth + cell, LANES)
            mask, wanted, count = np.uint16(1 << bit), np.uint8(cell), np.int32(0)
            for frame in range(len(codes)):
                lanes[lane, frame] |= mask if codes[frame] == wanted else np.uint16(0)
                count = np.int32(count + (codes[frame] == wanted))
            counts[member, cell] = count
            counts[member, -1] -= count


@kernel
def _list_frames(series: BinnedRows, group: int, step: int) -> tuple[NDArray, NDArray, NDArray]:
    """For each stretch of `step` frames and each `group` of dihedrals: the frames' rows by joint
    cell, each cell filled up to whole batches with an empty row, and where the cells end.

    Also the frames in each bin of each dihedral.
    """
    frames, bins, members = series.bounds[-1], series.bins, len(series.rows)
    shape, cells = (-(-frames // step), -(-members // group)), bins**group
    listed = np.full((*shape, step + cells * BATCH), step * PARTS, np.uint16)
    ends, own = np.zeros((*shape, cells + 1), np.int64), np.zeros((members, bins), np.int64)
    for stretch, variable in np.ndindex(shape):
        codes = np.zeros(min(step, frames - stretch * step), np.uint8)
        inside = range(variable * group, min((variable + 1) * group, members))
        for member in inside:
            append_digit(series, member, stretch * step, codes)
        counts, end = tally(codes, cells), ends[stretch, variable]
        for cell in range(cells):
            end[cell + 1] = end[cell] - (-counts[cell] // BATCH) * BATCH
            for member in inside:
                own[member, cell // bins ** (inside.stop - 1 - member) % bins] += counts[cell]
        places, target = end.astype(np.uint32), listed[stretch, variable]
        for frame in range(len(codes)):
            place = places[codes[frame]]
            target[place], places[codes[frame]] = frame * PARTS, place + 1
    return listed, ends, own


@kernel
def _fill_in_terms(
    listed: NDArray,
    ends: NDArray,
    own: NDArray,
    group: int,
    rows: Rows,
    others: NDArray,
    stretch: Rows,
    bounds: Indices,
    shifts: Indices,
    terms: NDArray,
    values: NDArray[np.float64],
    top: int,
    left: int,
) -> None:
    """Fill `values[:, top:, left:]`. `own` and `others` are each side's dihedrals × bins."""
    (members, bins), step, frames = own.shape, len(stretch) - 1, len(rows)
    counts = np.empty((members * (bins - 1), BITS), np.int32)
    for number in range(len(shifts)):
        counts[:] = 0
        for part in range(len(listed)):
            _turn_back(rows, bounds, shifts[number], part * step, stretch[:step])
            _add_counts(stretch, listed[part], ends[part], group, bins, counts)
        sums = bit_planes.joint_sums(counts, own, others, terms)
        for member in range(members):
            found, wanted = sums[member], values[number, top + member, left:]
            for other in range(len(others)):
                wanted[other] = max(0.0, (found[other] + terms[frames]) / frames)


@kernel
def _add_counts(
    stretch: Rows, listed: NDArray, ends: NDArray, group: int, bins: int, counts: NDArray
) -> None:
    """Add up the rows of each joint cell, and add that to the bin of each dihedral in it."""
    found, depth = np.empty(BITS, np.uint16), bins - 1
    for variable in range(len(listed)):
        first, end = variable * group, ends[variable]
        last = min(first + group, len(counts) // depth) - 1
        # Where every dihedral has its last bin, no count is needed.
        for cell in range(bins ** (last - first + 1) - 1):
            wide_words.count_columns(stretch, listed[variable, end[cell] : end[cell + 1]], found)
            digits = cell
            for member in range(last, first - 1, -1):
                digits, digit = divmod(digits, bins)
                if digit < depth:
                    for column in range(BITS):
                        counts[member * depth + digit, column] += found[column]


@kernel
def _turn_back(rows: Rows, bounds: Indices, shift: Indices, start: int, stretch: Rows) -> None:
    """Fill `stretch` with the rows that the frames from `start` on meet under a shift."""
    source, target = rows.ravel(), stretch.ravel()
    for run in range(len(shift)):
        begin, end = bounds[run], bounds[run + 1]
        turn = end - shift[run]
        for low, high, offset in (begin, turn, shift[run]), (turn, end, begin - turn):
            first, last = max(low, start), min(high, start + len(stretch))
            if first < last:
                to, of = target[(first - start) * PARTS :], source[(first + offset) * PARTS :]
                for word in range((last - first) * PARTS):
                    to[word] = of[word]
