"""Symmetric matrices, worked in place because one may fill much of the memory."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Matrix
from torsiograph.numerics.linalg import lapack
from torsiograph.runtime import paging, parallel
from torsiograph.runtime.paging import Paged

# A dihedral that the others explain more fully than this is a copy of them, up to rounding.
SMALLEST_UNEXPLAINED_SHARE = 1e-5
# Below this, the plain inverse of a sample covariance is mostly noise.
FRAMES_PER_DIHEDRAL = 3
_RIDGE_IF_SINGULAR = 0.01
# Such a ridge conditions a matrix well enough for single precision, which is twice as fast.
_RIDGE_FOR_SINGLE = 0.1
_TILE = 256


def mirror_lower(matrix: Matrix) -> Matrix:
    """Copy the lower triangle over the upper."""
    for start in range(0, len(matrix), _TILE):
        stop = start + _TILE
        tile = matrix[start:stop, start:stop]
        tile[:] = np.tril(tile) + np.tril(tile, -1).T
        for other in range(stop, len(matrix), _TILE):
            matrix[start:stop, other : other + _TILE] = matrix[other : other + _TILE, start:stop].T
    return matrix


def invert(covariance: NDArray) -> bool:
    """Replace a covariance with its inverse. If it is singular, leave it and return False."""
    variances = covariance.diagonal().copy()
    floor = SMALLEST_UNEXPLAINED_SHARE * variances
    if not lapack.factor(covariance) or np.any(covariance.diagonal() ** 2 < floor):
        # The upper triangle was not touched.
        np.fill_diagonal(covariance, variances)
        mirror_lower(covariance.T)
        return False
    lapack.invert_factor(covariance)
    mirror_lower(covariance)
    return True


def pseudo_inverse(covariance: Matrix) -> Matrix:
    """The Moore–Penrose inverse, with the cut-off that single-precision sums call for."""
    return np.linalg.pinv(covariance, rcond=1e-7, hermitian=True).astype(np.float64, copy=False)


def scale_symmetrically(matrix: Matrix, scale: NDArray) -> Matrix:
    matrix *= scale
    matrix *= scale[:, None]
    return matrix


def to_unit_diagonal(matrix: Matrix) -> Matrix:
    """A covariance becomes a correlation."""
    return scale_symmetrically(matrix, matrix.diagonal() ** -0.5)


def to_partial_correlation(precision: Matrix) -> Matrix:
    partial = np.negative(to_unit_diagonal(precision), out=precision)
    np.fill_diagonal(partial, 1)
    return partial


def collapse(weights: NDArray, group: NDArray[np.intp], count: int) -> Matrix:
    """Sum a matrix over groups of rows and columns, with a zero diagonal. Group -1 is left out."""
    members = np.flatnonzero(group >= 0)
    members = members[np.argsort(group[members], kind="stable")]
    present, starts = np.unique(group[members], return_index=True)
    collapsed = np.zeros((count, count))
    if len(members):
        across = np.empty((len(weights), len(present)), weights.dtype)

        def sum_columns(rows: slice) -> None:
            paged = Paged(weights)
            across[rows] = np.add.reduceat(paged[rows].take(members, axis=1), starts, axis=1)

        parallel.each(sum_columns, paging.row_blocks(weights))
        for target, rows_of_group in zip(present, np.split(members, starts[1:]), strict=True):
            collapsed[target, present] = across[rows_of_group].sum(axis=0)
    np.fill_diagonal(collapsed, 0)
    return collapsed


def ridge(size: int, frames: int) -> float:
    """n / T − 1 / 3, and so none from three frames a dihedral."""
    return max(0, size / frames - 1 / FRAMES_PER_DIHEDRAL)


def shrinkage(size: int, frames: int, inverted: bool) -> float:
    """About how many times smaller the `ridge` makes a correlation, if that is a partial one."""
    return 1 + ridge(size, frames) * inverted


def invert_with_ridge(covariance: Matrix, frames: int) -> bool:
    """Invert in place, after raising the variances by their `ridge`.

    Returns False if the covariance was singular all the same, and needed a little more.
    """
    raised = ridge(len(covariance), frames)
    np.fill_diagonal(covariance, covariance.diagonal() * (1 + raised))
    if raised > _RIDGE_FOR_SINGLE and invert(single := covariance.astype(np.float32)):
        covariance[:] = single
        return True
    if invert(covariance):
        return True
    np.fill_diagonal(covariance, covariance.diagonal() * (1 + _RIDGE_IF_SINGULAR))
    invert(covariance)
    return False
