"""Joint histograms of variables with many cells.

Their sums are taken over all frames, and then over each block between two `cuts`. Those run from
the first frame to the end, or else are a lone 0.
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.compiled import kernel
from torsiograph.numerics.information.binned_rows import BinnedRows, append_digit

# The number of a cell for each frame, in 16 or 32 bits.
Codes = NDArray[np.unsignedinteger]

# Beyond this many cells, the empty ones are left out of the numbering.
_MOST_PLAIN_CELLS = 1024
# The fastest way to a sum depends on how many cells there are for each frame. Few are counted and
# then walked through. More are summed step by step as they are counted, if 16 bits hold a count.
# With still more, the frames are sorted.
_WALKED, _STEPPED, _MOST_STEPS = 0.4, 10, (1 << 16) - 1


@kernel
def combine(series: BinnedRows, edges: Indices, start: int, codes: Codes, cells: NDArray) -> None:
    """Number the joint cells of the members between `edges`, from frame `start` on.

    `codes` is variables × frames, and `cells` takes each variable's range of numbers.
    """
    for variable in range(len(codes)):
        own, count = codes[variable], 1
        own[:] = 0
        for member in range(edges[variable], edges[variable + 1]):
            append_digit(series, member, start, own)
            count *= series.bins
            if count > _MOST_PLAIN_CELLS:
                count = _renumber(own, count)
        cells[variable] = count


@kernel
def own_sums(codes: Codes, cells: NDArray, cuts: Indices, terms: NDArray) -> NDArray[np.float64]:
    """1 + blocks × variables: the sum of `terms[count]` over the cells of each."""
    sums, starts = np.zeros((len(cuts), len(codes))), cuts[:-1]
    for variable in range(len(codes)):
        own = codes[variable]
        whole = np.zeros(cells[variable], np.int64) if len(starts) else tally(own, cells[variable])
        for block, start in enumerate(starts):
            for cell, count in enumerate(tally(own[start : cuts[block + 1]], len(whole))):
                sums[1 + block, variable] += terms[count]
                whole[cell] += count
        for count in whole:
            sums[0, variable] += terms[count]
    return sums


@kernel
def joint_sums(
    left: Codes,
    left_cells: NDArray,
    right: Codes,
    widths: NDArray,
    cuts: Indices,
    skip: int,
    terms: NDArray,
) -> NDArray[np.float64]:
    """1 + blocks × left × right: the sum of `terms[count]` over the cells of their histogram.

    Row i leaves out its first i + `skip` columns.
    """
    frames, blocks = left.shape[1], len(cuts) - 1
    sums, found = np.zeros((len(cuts), len(left), len(right))), np.empty(len(cuts))
    walked, stepped = int(_WALKED * frames), _STEPPED * frames
    if frames > _MOST_STEPS:
        walked, stepped = frames, 0
    table = np.zeros(min(2 * left_cells.max() * widths.max(), max(2 * walked, stepped)), np.uint32)
    places = np.empty(frames if stepped else 0, np.uint32)
    steps = np.empty(len(places))
    for count in range(len(steps)):
        steps[count] = terms[count + 1] - terms[count]
    for i in range(len(left)):
        own = left[i]
        sortings = [_sorted(own[:0], 1)][:0]
        for j in range(max(0, i + skip), len(right)):
            other, cells = right[j], left_cells[i] * widths[j]
            if cells <= walked:
                _walked_sums(own, other, widths[j], cuts, table[: 2 * cells], terms, found)
            elif cells <= stepped:
                width = np.uint32(widths[j])
                for frame in range(frames):
                    places[frame] = own[frame] * width + other[frame]
                if blocks:
                    _stepped_sums(places, cuts, table[:cells], steps, found)
                else:
                    found[0] = _stepped_sum(places, table.view(np.uint16)[:cells], steps)
            else:
                for span in range(len(cuts)):
                    times = slice(cuts[span - 1], cuts[span]) if span else slice(0, frames)
                    if span == len(sortings):
                        sortings.append(_sorted(own[times], left_cells[i]))
                    found[span] = _sparse_sum(*sortings[span], other[times], widths[j], terms)
            for span in range(len(cuts)):
                sums[span, i, j] = found[span]
    return sums


@kernel
def _walked_sums(
    left: Codes,
    right: Codes,
    width: int,
    cuts: Indices,
    room: NDArray,
    terms: NDArray,
    sums: NDArray,
) -> None:
    """`room` holds two histograms. Here and below, a table comes empty and is left so."""
    whole, part = room[: len(room) // 2], room[len(room) // 2 :]
    if len(cuts) == 1:
        _count(left, right, width, whole)
    for block in range(1, len(cuts)):
        times = slice(cuts[block - 1], cuts[block])
        _count(left[times], right[times], width, part)
        for cell in range(len(part)):
            whole[cell] += part[cell]
        sums[block] = _walk(part, terms)
    sums[0] = _walk(whole, terms)


@kernel
def _count(left: Codes, right: Codes, width: int, table: NDArray) -> None:
    for frame in range(len(left)):
        table[left[frame] * np.uint64(width) + right[frame]] += np.uint32(1)


@kernel
def _walk(table: NDArray, terms: NDArray) -> float:
    """Several totals grow side by side, since an addition waits for the one before."""
    a = b = c = d = 0.0
    for four in range(len(table) // 4):
        a += terms[table[4 * four]]
        b += terms[table[4 * four + 1]]
        c += terms[table[4 * four + 2]]
        d += terms[table[4 * four + 3]]
    for count in table[len(table) // 4 * 4 :]:
        a += terms[count]
    table[:] = 0
    return a + b + c + d


@kernel
def _stepped_sum(places: NDArray, table: NDArray[np.uint16], steps: NDArray) -> float:
    """`steps[count]` is what one more frame in a cell adds."""
    even = odd = 0.0
    for pair in range(len(places) // 2):
        even += steps[_step(table, places[2 * pair], 1)]
        odd += steps[_step(table, places[2 * pair + 1], 1)]
    even += steps[table[places[-1]]] * (len(places) % 2)
    table[:] = 0
    return even + odd


@kernel
def _stepped_sums(
    places: NDArray, cuts: Indices, table: NDArray[np.uint32], steps: NDArray, sums: NDArray
) -> None:
    """An entry holds the count of all frames above that of the block."""
    whole = 0.0
    for block in range(1, len(cuts)):
        part = 0.0
        for place in places[cuts[block - 1] : cuts[block]]:
            counts = _step(table, place, 0x10001)
            whole += steps[np.uint16(counts >> 16)]
            part += steps[np.uint16(counts)]
        sums[block], kept = part, np.uint32(0xFFFF0000 if block < len(cuts) - 1 else 0)
        for cell in range(len(table)):
            table[cell] &= kept
    sums[0] = whole


@kernel
def _step(table: NDArray, place: int, more: int) -> int:
    count = table[place]
    table[place] = count + more
    return count


@kernel
def _sparse_sum(order: NDArray, ordered: Codes, right: Codes, width: int, terms: NDArray) -> float:
    """With the frames sorted by the left code, one row of the histogram is live at a time.

    Each entry holds its row above its count, so that a count from an earlier row reads as zero.
    """
    entries = np.zeros(width, np.uint64)
    total = 0.0
    for place in range(len(order)):
        column, empty = right[order[place]], np.uint64(ordered[place]) << np.uint64(32)
        count = max(entries[column], empty) - empty
        following = count + np.uint64(1)
        entries[column] = empty + following
        total += terms[following] - terms[count]
    return total


@kernel
def _sorted(codes: Codes, cells: int) -> tuple[NDArray[np.uint32], Codes]:
    """The frames in the order of their codes, and the codes in that order."""
    counts = tally(codes, cells)
    places = np.cumsum(counts) - counts
    order, ordered = np.empty(len(codes), np.uint32), np.empty_like(codes)
    for frame in range(len(codes)):
        code = codes[frame]
        order[places[code]], ordered[places[code]] = frame, code
        places[code] += 1
    return order, ordered


@kernel
def _renumber(codes: Codes, cells: int) -> int:
    numbers, occupied = np.zeros(cells, np.uint32), 0
    for frame in range(len(codes)):
        if not numbers[codes[frame]]:
            occupied += 1
            numbers[codes[frame]] = occupied
        codes[frame] = numbers[codes[frame]] - 1
    return occupied


@kernel
def tally(codes: Codes, cells: int) -> NDArray[np.int64]:
    counts = np.zeros(cells, np.int64)
    for code in codes:
        counts[code] += 1
    return counts
