"""The mutual information of two torsions under many ways of binning them.

The frames are counted once, between the edges of all numbers of bins together. Each joint bin is
then a rectangle of that fine histogram, whose count follows from the running sums at its corners.
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.compiled import kernel
from torsiograph.numerics.information.bins import (
    Positions,
    equal_sample_edges,
    equal_width_edges,
    label,
    ranks,
)
from torsiograph.numerics.information.counting import count_terms


def trials(pair: Positions, starts: NDArray[np.uint16], numbers: NDArray[np.int64]) -> NDArray:
    """2 × numbers of bins × starts: equal-sample bins, and then equal-width ones.

    `starts` has a row for each trial, which says where each torsion's first bin begins.
    """
    terms, values = count_terms(pair.shape[1]), np.empty((2, len(numbers), len(starts)))
    widths = np.unique(np.concatenate([*map(equal_width_edges, numbers)]), return_inverse=True)
    for trial, start in enumerate(starts):
        turned = pair - start[:, None]
        samples = [np.unique(_sample_edges(row, numbers), return_inverse=True) for row in turned]
        for strategy, (rows, columns) in enumerate((samples, (widths, widths))):
            sums = _running_sums(turned, rows[0], columns[0])
            values[strategy, :, trial] = _information(sums, rows[1], columns[1], numbers, terms)
    return values


@kernel
def _sample_edges(series: Positions, numbers: NDArray[np.int64]) -> NDArray[np.int64]:
    """The equal-sample edges for each number of bins, end to end."""
    before, edges, start = ranks(series), np.empty(np.sum(numbers + 1), np.int64), 0
    for bins in numbers:
        for edge in equal_sample_edges(before, bins):
            edges[start] = edge
            start += 1
    return edges


@kernel
def _running_sums(pair: Positions, row_edges: NDArray, column_edges: NDArray) -> NDArray[np.int32]:
    """For each pair of edges, the frames that lie before both."""
    labels = np.empty(pair.shape, np.uint16)
    label(pair[0], row_edges, labels[0])
    label(pair[1], column_edges, labels[1])
    sums = np.zeros((len(row_edges), len(column_edges)), np.int32)
    counts = sums[1:, 1:]
    for frame in range(pair.shape[1]):
        counts[labels[0, frame], labels[1, frame]] += 1
    for row in range(1, len(sums)):
        above, own, total = sums[row - 1], sums[row], 0
        for column in range(len(own)):
            total += own[column]
            own[column] = above[column] + total
    return sums


@kernel
def _information(
    sums: NDArray, rows: NDArray, columns: NDArray, numbers: NDArray, terms: NDArray
) -> NDArray[np.float64]:
    """`rows` and `columns` are the places in `sums` of the edges of each number of bins."""
    values, start = np.empty(len(numbers)), 0
    for place, bins in enumerate(numbers):
        total = terms[-1]
        for i in range(start, start + bins):
            low, high = sums[rows[i]], sums[rows[i + 1]]
            total -= terms[high[-1] - low[-1]]
            total -= terms[sums[-1, columns[i + 1]] - sums[-1, columns[i]]]
            for j in range(start, start + bins):
                left, right = np.uintp(columns[j]), np.uintp(columns[j + 1])
                total += terms[np.uintp(high[right] - high[left] - low[right] + low[left])]
        values[place], start = max(0.0, total / (len(terms) - 1)), start + bins + 1
    return values
