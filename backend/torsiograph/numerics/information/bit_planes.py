"""Joint histograms of variables with few cells, by AND and popcount over one bit a frame."""

from typing import Any

import numpy as np
from numba import int64
from numba.extending import intrinsic
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.compiled import kernel
from torsiograph.numerics.information import wide_words
from torsiograph.numerics.information.binned_rows import BinnedRows, append_digit

# One row for each cell of each variable but its last, whose counts follow from the others.
Planes = NDArray[np.uint64]

# Four planes are counted against four at once.
_GROUP = 4


def rows(variables: int, cells: int) -> int:
    return -(-variables * (cells - 1) // _GROUP) * _GROUP


def empty(variables: int, cells: int, frames: int) -> Planes:
    return wide_words.zeros(rows(variables, cells), frames)


@kernel
def pack(
    series: BinnedRows, edges: Indices, start: int, frames: int, planes: Planes, counts: NDArray
) -> None:
    """Fill `empty` planes with the variables whose members lie between `edges`, from frame `start`
    on. Their frames are added to `counts`, which is variables × cells."""
    codes, depth = np.empty(frames, np.uint8), counts.shape[1] - 1
    for variable in range(len(counts)):
        codes[:] = 0
        for member in range(edges[variable], edges[variable + 1]):
            append_digit(series, member, start, codes)
        counts[variable, depth] += frames
        for cell in range(depth):
            count = _fill_plane(codes, np.uint8(cell), planes[variable * depth + cell])
            counts[variable, cell] += count
            counts[variable, depth] -= count


@kernel
def _fill_plane(codes: NDArray[np.uint8], wanted: np.uint8, words: Planes) -> int:
    """Each byte takes its bits from eight distant frames: the order does not matter to a count,
    and this one lets the loop use vector instructions. Returns how many bits are set."""
    plane = words.view(np.uint8)
    for bit in range(8):
        stretch, mask = codes[bit * len(plane) : (bit + 1) * len(plane)], np.uint8(1 << bit)
        for place in range(len(stretch)):
            plane[place] |= mask if stretch[place] == wanted else np.uint8(0)
    return set_bits(words)


@kernel
def set_bits(words: Planes) -> int:
    total = 0
    for word in range(len(words)):
        total += popcount(words[word])
    return total


@kernel
def add_overlaps(left: Planes, right: Planes, counts: NDArray[np.int32]) -> None:
    """For each pair of planes, add the frames that are set in both."""
    for i in range(0, len(left), _GROUP):
        a, b, c, d = left[i], left[i + 1], left[i + 2], left[i + 3]
        for j in range(0, len(right), _GROUP):
            p, q, r, s = right[j], right[j + 1], right[j + 2], right[j + 3]
            ap = aq = ar = at = bp = bq = br = bt = cp = cq = cr = ct = dp = dq = dr = dt = 0
            for w in range(len(a)):
                ap, aq, ar, at = _add_word(a[w], p[w], q[w], r[w], s[w], ap, aq, ar, at)
                bp, bq, br, bt = _add_word(b[w], p[w], q[w], r[w], s[w], bp, bq, br, bt)
                cp, cq, cr, ct = _add_word(c[w], p[w], q[w], r[w], s[w], cp, cq, cr, ct)
                dp, dq, dr, dt = _add_word(d[w], p[w], q[w], r[w], s[w], dp, dq, dr, dt)
            totals = ap, aq, ar, at, bp, bq, br, bt, cp, cq, cr, ct, dp, dq, dr, dt
            for place in range(_GROUP * _GROUP):
                counts[i + place // _GROUP, j + place % _GROUP] += totals[place]


@kernel
def joint_sums(
    counts: NDArray[np.int32], left: NDArray[np.int64], right: NDArray[np.int64], terms: NDArray
) -> NDArray[np.float64]:
    """For each pair of variables, the sum of `terms[count]` over the cells of their histogram, less
    those over the cells of each.

    `counts` are the overlaps of their planes; `left` and `right` are variables × cells.
    """
    height, width = left.shape[1] - 1, right.shape[1] - 1
    sums, own = np.empty((len(left), len(right))), np.zeros(len(right))
    whole = np.empty(len(right) * width, np.int32)
    for j in range(len(right)):
        for column in range(width + 1):
            own[j] += terms[right[j, column]]
            if column < width:
                whole[j * width + column] = right[j, column]
    last_row = np.empty_like(whole)
    for i in range(len(left)):
        total, alone = sums[i], 0.0
        for count in left[i]:
            alone += terms[count]
        for j in range(len(right)):
            total[j] = -alone - own[j]
        for place in range(len(whole)):
            last_row[place] = whole[place]
        for row in range(height):
            overlaps = counts[i * height + row]
            _add_row(overlaps, left[i, row], width, terms, total)
            for place in range(len(whole)):
                last_row[place] -= overlaps[place]
        _add_row(last_row, left[i, height], width, terms, total)
    return sums


@kernel
def _add_row(overlaps: NDArray, frames: int, width: int, terms: NDArray, sums: NDArray) -> None:
    """Add the terms of one row of each histogram, which has `frames` in `width` + 1 cells."""
    # Three bins are the default, and twice as fast without the inner loop.
    if width == 2:
        for j in range(len(sums)):
            a, b = np.uint32(overlaps[2 * j]), np.uint32(overlaps[2 * j + 1])
            sums[j] += terms[a] + terms[b] + terms[np.uint32(frames - a - b)]
        return
    for j in range(len(sums)):
        rest, total = frames, 0.0
        for column in range(width):
            count = overlaps[np.uintp(j * width + column)]
            total += terms[np.uintp(count)]
            rest -= count
        sums[j] += total + terms[np.uintp(rest)]


@kernel
def _add_word(
    word: int, p: int, q: int, r: int, s: int, with_p: int, with_q: int, with_r: int, with_s: int
) -> tuple[int, int, int, int]:
    return (
        with_p + popcount(word & p),
        with_q + popcount(word & q),
        with_r + popcount(word & r),
        with_s + popcount(word & s),
    )


def _count_bits(typing_context: Any, word: Any) -> Any:
    return int64(word), lambda context, builder, signature, words: builder.ctpop(words[0])


popcount: Any = intrinsic(_count_bits)
