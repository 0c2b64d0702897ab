"""The mean mutual information over all permutations of one side's frames.

A joint cell's count is then hypergeometric, so the mean follows from each side's own counts. What a
cell adds changes smoothly with those two counts, and is interpolated on a grid of them.

Reference: N. X. Vinh, J. Epps and J. Bailey, J. Mach. Learn. Res. 11, 2837 (2010).
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Matrix
from torsiograph.numerics.compiled import kernel
from torsiograph.numerics.information.counting import count_terms, encoded
from torsiograph.numerics.information.histograms import tally
from torsiograph.numerics.information.variables import JointVariables

# Between neighbours on the grid, whose error is then about 1 part in 10,000.
_RATIO = 1.03
_NEGLIGIBLE = 1e-12


def permuted_information(variables: JointVariables) -> Matrix:
    """Variables × variables."""
    frames = variables.frames
    half = np.unique(np.rint(_RATIO ** np.arange(np.log(frames / 2) / np.log(_RATIO))))
    grid = np.unique([0, *half, *frames - half, frames]).astype(np.int64)
    cells = np.zeros((len(variables), len(grid)))
    for places, codes, ranges in encoded(variables, range(frames), np.uint32):
        for own, row, count in zip(cells[places], codes, ranges, strict=True):
            share, below = np.modf(np.interp(tally(row, count), grid, np.arange(len(grid))))
            own += np.bincount(below.astype(np.intp), 1 - share, len(grid))
            own[1:] += np.bincount(below.astype(np.intp), share, len(grid))[:-1]
    return cells @ _cell_terms(grid, count_terms(frames)) @ cells.T / frames


@kernel
def _cell_terms(grid: NDArray[np.int64], terms: NDArray) -> Matrix:
    """The mean of n ln(n / its mean), for a cell whose row and column hold so many frames."""
    frames, values = grid[-1], np.zeros((len(grid), len(grid)))
    for i in range(1, len(grid) - 1):
        for j in range(i, len(grid) - 1):
            a, b = grid[i], grid[j]
            mode, rest, mean = (a + 1) * (b + 1) // (frames + 2), frames - a - b, a * b / frames
            # The chances of the counts, relative to the likeliest, upwards and then downwards.
            total, chances = -terms[mode], -1.0
            for step in 1, -1:
                n, chance = mode, 1.0
                while chance > _NEGLIGIBLE:
                    total, chances = total + chance * terms[n], chances + chance
                    if step > 0:
                        chance *= (a - n) * (b - n) / ((n + 1) * (rest + n + 1))
                    else:
                        chance *= n * (rest + n) / ((a - n + 1) * (b - n + 1))
                    n += step
            values[i, j] = values[j, i] = total / chances - mean * np.log(mean)
    return values
