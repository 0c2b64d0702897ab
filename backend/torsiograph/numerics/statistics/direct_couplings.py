"""Direct couplings between groups of features, beyond the background that each group brings.

Reference: S. D. Dunn, L. M. Wahl and G. B. Gloor, Bioinformatics 24, 333 (2008), for the average
product correction.
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.compiled import vector_kernel
from torsiograph.numerics.linalg import lapack
from torsiograph.numerics.linalg.matrices import scale_symmetrically

# A feature of less variance than this, some 2.5°, counts for less.
VARIANCE_FLOOR = 0.002
# A pair counts towards the background with at most so many times the typical one's coupling.
_MOST_IN_BACKGROUND = 4
# So many made-up pairs at the level of noise keep a peptide's one coupling out of its background.
_PAIRS_OF_NOISE = 4
_LEAST_RIDGE = 1e-3


def squared_couplings(covariance: NDArray, frames: int, starts: Indices) -> NDArray:
    """Groups × groups: the summed squares of the canonical partial correlations.

    The lower triangle of `covariance` is read and overwritten. A group's features run from one of
    the `starts` to the next. Those before the first are only conditioned on.
    """
    scale_symmetrically(covariance, (covariance.diagonal() + VARIANCE_FLOOR) ** -0.5)
    np.fill_diagonal(covariance, 1 + max(_LEAST_RIDGE, len(covariance) / frames))
    lapack.factor(covariance)
    # The last block of a Cholesky factor is that of the covariance given all before it.
    precision = covariance[starts[0] :, starts[0] :].copy()
    lapack.invert_factor(precision)
    return _whitened_squares(precision, starts - starts[0])


def background(squares: NDArray, features: Indices, frames: int) -> NDArray:
    """What each pair would have for its two groups' other partners: their average product.

    Each group has so many `features`. The couplings that stand out do not count.
    """
    counts = np.outer(features, features).astype(np.float32)
    others = (squares / counts)[~np.eye(len(counts), dtype=bool)].reshape(len(counts), -1)
    noise = np.full((len(counts), _PAIRS_OF_NOISE), min(1 / frames, others.mean()), np.float32)
    others = np.hstack([others, noise]) + np.float32(1e-20)
    typical = np.median(others, axis=1, keepdims=True)
    means = np.minimum(others, _MOST_IN_BACKGROUND * typical).mean(axis=1)
    return counts * np.outer(means, means / means.mean())


@vector_kernel
def _whitened_squares(precision: NDArray, starts: Indices) -> NDArray:
    """Overwrites `precision` with L⁻¹ P L⁻ᵀ, where L factors its diagonal blocks."""
    groups, factors = len(starts) - 1, np.zeros((len(precision), np.diff(starts).max()), np.float32)
    for group in range(groups):
        start = starts[group]
        for i in range(start, starts[group + 1]):
            for j in range(start, i + 1):
                left = precision[i, j]
                for k in range(j - start):
                    left -= factors[i, k] * factors[j, k]
                factors[i, j - start] = np.sqrt(left) if i == j else left / factors[j, j - start]
    for _ in range(2):
        for group in range(groups):
            start = starts[group]
            for i in range(start, starts[group + 1]):
                for k in range(start, i):
                    share = factors[i, k - start]
                    for column in range(len(precision)):
                        precision[i, column] -= share * precision[k, column]
                share = np.float32(1) / factors[i, i - start]
                for column in range(len(precision)):
                    precision[i, column] *= share
        for i in range(len(precision)):
            for j in range(i):
                precision[i, j], precision[j, i] = precision[j, i], precision[i, j]
    squares = np.zeros((groups, groups), np.float32)
    for group in range(groups):
        for i in range(starts[group], starts[group + 1]):
            for other in range(group):
                for j in range(starts[other], starts[other + 1]):
                    squares[group, other] += precision[i, j] ** 2
    return squares + squares.T
