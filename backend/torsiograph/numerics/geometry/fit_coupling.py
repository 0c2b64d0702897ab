"""The covariance that a rigid fit gives to points that move independently.

Whatever one point does, the fit moves all others the opposite way. To first order a fit is a
projection along six rigid motions, so that covariance has a rank of twelve.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, Matrix

_ROUNDS = 12
# However much the fit seems to explain, a point keeps this share of its variance as its own.
_LEAST_OWN = 0.01


@dataclass(frozen=True, eq=False)
class FitCoupling:
    """Points i and j have the covariance `left[i] @ right[j].T`, and i alone `shapes[i]`."""

    left: NDArray
    right: NDArray
    shapes: NDArray

    @classmethod
    def of(cls, mean: NDArray, by: Indices, shapes: NDArray) -> "FitCoupling":
        """From each point's own 3 × 3 covariance after a fit to `mean` `by` some of the points."""
        arms = mean - mean[by].mean(axis=0)
        motions = np.dstack(
            [np.broadcast_to(np.eye(3), shapes.shape), np.cross(arms[:, None], np.eye(3))]
        )
        shares = np.zeros_like(motions)
        shares[by] = motions[by] @ np.linalg.pinv(
            (motions[by].mT @ motions[by]).sum(axis=0), hermitian=True
        )
        least, before = _LEAST_OWN * np.trace(shapes, axis1=1, axis2=2)[:, None] / 3, shapes
        for _ in range(_ROUNDS):
            pushes = before @ shares
            wobble = (shares.mT @ pushes).sum(axis=0)
            left, right = (
                np.dstack([motions, pushes]),
                np.dstack([motions @ wobble - pushes, -motions]),
            )
            own, after = left @ right.mT, before
            # The next guess at what each point did before the fit.
            sizes, axes = np.linalg.eigh(shapes - own)
            before = axes * np.maximum(sizes, least)[:, None] @ axes.mT
        return cls(left, right, after + own)

    def of_points(self) -> Matrix:
        """Points × points: the mean over the three axes."""
        size = len(self.left)
        covariance = self.left.reshape(size, -1) @ self.right.reshape(size, -1).T
        np.fill_diagonal(covariance, np.trace(self.shapes, axis1=1, axis2=2))
        return covariance / 3

    def of_coordinates(self, first: Indices, second: Indices) -> NDArray:
        """The correlations of these pairs, counting x, y and z of one point after another."""
        left, right = (each.reshape(-1, each.shape[2]) for each in (self.left, self.right))
        variances = self.shapes.diagonal(axis1=1, axis2=2).ravel()
        return np.vecdot(left[first], right[second]) / np.sqrt(variances[first] * variances[second])
