"""The information between points in space if they were Gaussian, and as a correlation.

Reference: O. F. Lange and H. Grubmüller, Proteins 62, 1053 (2006).
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Matrix
from torsiograph.numerics.compiled import vector_kernel


def point_information(covariance: Matrix) -> Matrix:
    """Points × points, in nats, from the covariance of x, y and z of one point after another."""
    size = len(covariance) // 3
    blocks, own = covariance.reshape(size, 3, size, 3), np.arange(size)
    shapes = blocks[own, :, own]
    # A point that a fit holds to a plane has no variance across it.
    shapes += 1e-7 * np.trace(shapes, axis1=1, axis2=2)[:, None, None] * np.eye(3)
    return _information(blocks, np.linalg.inv(np.linalg.cholesky(shapes)))


def generalized_correlation(information: NDArray) -> NDArray:
    """The correlation along each of three axes that would give this information."""
    return np.sqrt(-np.expm1(-2 / 3 * np.maximum(information, 0)))


@vector_kernel
def _information(blocks: NDArray, whitening: NDArray) -> Matrix:
    """−½ ln det(1 − R Rᵀ), with R the covariance of two whitened points."""
    information = np.full((len(blocks), len(blocks)), np.inf)
    half, r, m = np.empty((3, 3)), np.empty((3, 3)), np.empty((3, 3))
    for a in range(len(blocks)):
        for b in range(a):
            for i, j in np.ndindex(3, 3):
                half[i, j] = 0
                for k in range(3):
                    half[i, j] += whitening[a, i, k] * blocks[a, k, b, j]
            for i, j in np.ndindex(3, 3):
                r[i, j] = 0
                for k in range(3):
                    r[i, j] += half[i, k] * whitening[b, j, k]
            for i, j in np.ndindex(3, 3):
                m[i, j] = i == j
                for k in range(3):
                    m[i, j] -= r[i, k] * r[j, k]
            volume = 0.0
            for i in range(3):
                j, k = (i + 1) % 3, (i + 2) % 3
                volume += m[0, i] * (m[1, j] * m[2, k] - m[1, k] * m[2, j])
            information[a, b] = information[b, a] = -np.log(max(volume, 1e-30)) / 2
    return information
