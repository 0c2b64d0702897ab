"""Joint histograms of variables with few cells, by AND and popcount over one bit a frame."""

from typing import Any

import numpy as np
from numba import int64
from numba.extending import intrinsic
from numpy.typing import NDArray

from torsiograph.numerics.compiled import kernel

# One row for each cell of each variable but its last, whose counts follow from the others.
Planes = NDArray[np.uint64]

# Four planes are counted against four at once, over as many words as stay in the cache.
_GROUP = 4
_WORDS_AT_ONCE = 512


@kernel
def pack(labels: NDArray[np.uint8], cells: int) -> Planes:
    """Each byte takes its bits from eight distant frames: the order does not matter to a count,
    and this one lets the loop use vector instructions."""
    variables, frames = labels.shape
    size = -(-frames // 512) * 64
    planes = np.zeros((-(-variables * (cells - 1) // _GROUP) * _GROUP, size), np.uint8)
    for variable in range(variables):
        for bit in range(8):
            stretch = labels[variable, bit * size : (bit + 1) * size]
            for cell in range(cells - 1):
                plane = planes[variable * (cells - 1) + cell]
                wanted, mask = np.uint8(cell), np.uint8(1 << bit)
                for place in range(len(stretch)):
                    plane[place] |= mask if stretch[place] == wanted else np.uint8(0)
    return planes.view(np.uint64)


@kernel
def cell_counts(planes: Planes, variables: int, cells: int, frames: int) -> NDArray[np.int64]:
    """Variables × cells."""
    counts = np.empty((variables, cells), np.int64)
    for variable in range(variables):
        counts[variable, -1] = frames
        for cell in range(cells - 1):
            plane, total = planes[variable * (cells - 1) + cell], 0
            for word in range(len(plane)):
                total += _popcount(plane[word])
            counts[variable, cell] = total
            counts[variable, -1] -= total
    return counts


@kernel
def overlaps(left: Planes, right: Planes) -> NDArray[np.int32]:
    """For each pair of planes, the frames that are set in both."""
    counts = np.zeros((len(left), len(right)), np.int32)
    for start in range(0, left.shape[1], _WORDS_AT_ONCE):
        words = slice(start, start + _WORDS_AT_ONCE)
        for i in range(0, len(left), _GROUP):
            a, b, c, d = left[i, words], left[i + 1, words], left[i + 2, words], left[i + 3, words]
            for j in range(0, len(right), _GROUP):
                p, q = right[j, words], right[j + 1, words]
                r, s = right[j + 2, words], right[j + 3, words]
                ap = aq = ar = at = bp = bq = br = bt = cp = cq = cr = ct = dp = dq = dr = dt = 0
                for w in range(len(a)):
                    ap, aq, ar, at = _add_overlaps(a[w], p[w], q[w], r[w], s[w], ap, aq, ar, at)
                    bp, bq, br, bt = _add_overlaps(b[w], p[w], q[w], r[w], s[w], bp, bq, br, bt)
                    cp, cq, cr, ct = _add_overlaps(c[w], p[w], q[w], r[w], s[w], cp, cq, cr, ct)
                    dp, dq, dr, dt = _add_overlaps(d[w], p[w], q[w], r[w], s[w], dp, dq, dr, dt)
                totals = ap, aq, ar, at, bp, bq, br, bt, cp, cq, cr, ct, dp, dq, dr, dt
                for place in range(_GROUP * _GROUP):
                    counts[i + place // _GROUP, j + place % _GROUP] += totals[place]
    return counts


@kernel
def joint_sums(
    counts: NDArray[np.int32], left: NDArray[np.int64], right: NDArray[np.int64], terms: NDArray
) -> NDArray[np.float64]:
    """For each pair of variables, the sum of `terms[count]` over the cells of their histogram.

    `counts` are their `overlaps`; `left` and `right` their `cell_counts`.
    """
    height, width = left.shape[1] - 1, right.shape[1] - 1
    sums = np.empty((len(left), len(right)))
    last_row = np.empty(width + 1, np.int64)
    for i in range(len(left)):
        for j in range(len(right)):
            for column in range(width + 1):
                last_row[column] = right[j, column]
            total = 0.0
            for row in range(height):
                rest = left[i, row]
                for column in range(width):
                    count = counts[i * height + row, j * width + column]
                    total += terms[np.uintp(count)]
                    rest -= count
                    last_row[column] -= count
                total += terms[np.uintp(rest)]
                last_row[width] -= rest
            for column in range(width + 1):
                total += terms[np.uintp(last_row[column])]
            sums[i, j] = total
    return sums


@kernel
def _add_overlaps(
    word: int, p: int, q: int, r: int, s: int, with_p: int, with_q: int, with_r: int, with_s: int
) -> tuple[int, int, int, int]:
    return (
        with_p + _popcount(word & p),
        with_q + _popcount(word & q),
        with_r + _popcount(word & r),
        with_s + _popcount(word & s),
    )


def _count_bits(typing_context: Any, word: Any) -> Any:
    return int64(word), lambda context, builder, signature, words: builder.ctpop(words[0])


_popcount: Any = intrinsic(_count_bits)
