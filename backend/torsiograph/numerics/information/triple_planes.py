"""The information of single dihedrals with single ones and with pairs, from the same bit planes.

A pair's cells with a last bin in them follow from the counts of its two dihedrals. At three bins
that leaves four planes to count, of eight.
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, Matrix
from torsiograph.numerics.compiled import kernel
from torsiograph.numerics.information import bit_planes
from torsiograph.numerics.information.bit_planes import Planes
from torsiograph.numerics.information.counting import count_terms, in_nats, packed, stretches
from torsiograph.numerics.information.variables import JointVariables

# With more, the counts of a tile take too much memory.
MOST_BINS = 5


def joint_information(left: JointVariables, right: JointVariables) -> tuple[Matrix, Matrix, Matrix]:
    """Members of `left` × members of `right`; inner pairs of `left` × members of `right`; and
    inner pairs of `right` × members of `left`."""
    sides, bins = [left] if left is right else [left, right], left.bins
    own = [np.zeros((side.edges[-1], bins), np.int64) for side in sides]
    rows, depth = [bit_planes.rows(len(each), bins) for each in own], _depth(bins)
    singles = np.zeros((rows[0], rows[-1]), np.int32)
    # One more column holds the frames of each plane itself.
    products = [
        np.zeros((len(side.inner_pairs[0]), depth, columns + 1), np.int32)
        for side, columns in zip(sides, rows[::-1], strict=True)
    ]
    for stretch in stretches(range(left.frames)):
        planes = [packed(side.singles, stretch, own[k]) for k, side in enumerate(sides)]
        bit_planes.add_overlaps(planes[0], planes[-1], singles)
        for k, side in enumerate(sides):
            _add_products(planes[k], *side.inner_pairs, bins, planes[-1 - k], products[k])
    terms, overlaps = count_terms(left.frames), (singles, singles.T.copy())
    sums = [bit_planes.joint_sums(singles, own[0], own[-1], terms)] + [
        _joint_sums(products[k], *side.inner_pairs, overlaps[k], own[k], own[-1 - k], terms)
        for k, side in enumerate(sides)
    ]
    values = [in_nats(each, left.frames, terms) for each in sums]
    return values[0], values[1], values[-1]


def _depth(bins: int) -> int:
    return bit_planes.rows((bins - 1) ** 2, 2)


@kernel
def _add_products(
    planes: Planes, first: Indices, second: Indices, bins: int, others: Planes, counts: NDArray
) -> None:
    """To pairs × their planes × `others`, add the frames that are set in both."""
    products, depth = np.zeros((counts.shape[1], planes.shape[1]), np.uint64), bins - 1
    for pair in range(len(counts)):
        for cell in range(depth * depth):
            a = planes[first[pair] * depth + cell // depth]
            b, both = planes[second[pair] * depth + cell % depth], products[cell]
            for word in range(len(both)):
                both[word] = a[word] & b[word]
            counts[pair, cell, -1] += bit_planes.set_bits(both)
        bit_planes.add_overlaps(products, others, counts[pair])


@kernel
def _joint_sums(
    products: NDArray,
    first: Indices,
    second: Indices,
    singles: NDArray,
    own: NDArray,
    others: NDArray,
    terms: NDArray,
) -> NDArray[np.float64]:
    """`bit_planes.joint_sums` of the pairs, once their other cells are filled in."""
    bins, columns = own.shape[1], singles.shape[1]
    depth = bins - 1
    sums = np.empty((len(products), len(others)))
    counts, cells = (
        np.empty((bins * bins - 1, columns + 1), np.int32),
        np.empty((1, bins**2), np.int64),
    )
    for pair in range(len(products)):
        for cell in range(depth):
            for member, row in (
                (first[pair], cell * bins + depth),
                (second[pair], depth * bins + cell),
            ):
                for column in range(columns):
                    counts[row, column] = singles[member * depth + cell, column]
                counts[row, columns] = own[member, cell]
        for cell in range(depth * depth):
            i, j = divmod(cell, depth)
            both, inner = products[pair, cell], counts[i * bins + j]
            of_first, of_second = counts[i * bins + depth], counts[depth * bins + j]
            for column in range(columns + 1):
                inner[column] = both[column]
                of_first[column] -= both[column]
                of_second[column] -= both[column]
        cells[0, -1] = len(terms) - 1
        for cell in range(len(counts)):
            cells[0, cell] = counts[cell, columns]
            cells[0, -1] -= counts[cell, columns]
        for other, value in enumerate(bit_planes.joint_sums(counts, cells, others, terms)[0]):
            sums[pair, other] = value
    return sums
