"""Symmetric matrices, worked in place because one may fill much of the memory."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, Matrix
from torsiograph.numerics.linalg import lapack
from torsiograph.runtime import blas, paging, parallel
from torsiograph.runtime.paging import Paged

# A dihedral that the others explain more fully than this is a copy of them, up to rounding.
SMALLEST_UNEXPLAINED_SHARE = 1e-5
# Below this, the plain inverse of a sample covariance is mostly noise.
FRAMES_PER_DIHEDRAL = 3
_RIDGE_IF_SINGULAR = 0.01
# Such a ridge conditions a matrix well enough for single precision, which is twice as fast.
_RIDGE_FOR_SINGLE = 0.1
_LARGEST_ON_ONE_THREAD = 2000
_TILE = 256


def mirror_lower(matrix: NDArray) -> NDArray:
    """Copy the lower triangle over the upper."""

    def mirror(start: int) -> None:
        stop = start + _TILE
        tile = matrix[start:stop, start:stop]
        tile[:] = np.tril(tile) + np.tril(tile, -1).T
        for other in range(stop, len(matrix), _TILE):
            matrix[start:stop, other : other + _TILE] = matrix[other : other + _TILE, start:stop].T

    parallel.each(mirror, range(0, len(matrix), _TILE))
    return matrix


def symmetrize(matrix: NDArray) -> NDArray:
    """Replace a matrix with the mean of itself and its transpose."""

    def average(start: int) -> None:
        rows = slice(start, start + _TILE)
        for columns in (slice(other, other + _TILE) for other in range(0, start + 1, _TILE)):
            matrix[rows, columns] = mean = (matrix[rows, columns] + matrix[columns, rows].T) / 2
            matrix[columns, rows] = mean.T

    parallel.each(average, range(0, len(matrix), _TILE))
    return matrix


def blend(matrix: NDArray, other: NDArray, share: float) -> NDArray:
    """Keep this `share` of the matrix, in place, and take the rest from the other."""

    def blend_rows(start: int) -> None:
        rows = matrix[start : start + _TILE]
        rows *= share
        rows += (1 - share) * other[start : start + _TILE]

    parallel.each(blend_rows, range(0, len(matrix), _TILE))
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
    return True


def pseudo_inverse(covariance: Matrix) -> Matrix:
    """The Moore–Penrose inverse, with the cut-off that single-precision sums call for."""
    # Only BLAS's own threads can share the work of an eigendecomposition.
    threads = parallel.thread_count() if len(covariance) > _LARGEST_ON_ONE_THREAD else 1
    with blas.on_one_thread(), blas.libraries().limit(limits=threads):
        return np.linalg.pinv(covariance.astype(np.float64, copy=False), 1e-7, hermitian=True)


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


def precision_for(size: int, frames: int) -> type[np.floating]:
    """What the covariance of so many frames needs, to be inverted with its `ridge`."""
    return np.float32 if ridge(size, frames) > _RIDGE_FOR_SINGLE else np.float64


def ridged_inverse_among(deviations: NDArray, variances: NDArray, nodes: Indices) -> NDArray:
    """A block of what `invert_with_ridge` makes of the covariance of centred frames × nodes.

    It factors the products of frames in place of those of nodes (Woodbury's identity), and so
    suits few frames.
    """
    frames, size = deviations.shape
    raised, scale = ridge(size, frames), variances.astype(np.float32) ** -0.5
    scaled = np.multiply(deviations.T, scale[:, None] / (frames - 1) ** 0.5, order="C")
    products = np.eye(frames, dtype=np.float32)
    lapack.add_products(products, scaled, keep=raised)
    lapack.factor(products)
    lapack.divide(whitened := scaled[nodes], products, transposed=True)
    block = np.eye(len(nodes), dtype=np.float32)
    lapack.add_products(block, whitened.T, factor=-1)
    return scale_symmetrically(mirror_lower(block), scale[nodes] / raised**0.5)


def invert_with_ridge(covariance: Matrix, frames: int) -> bool:
    """Invert in place, after raising the variances by their `ridge`.

    Returns False if the covariance was singular all the same, and needed a little more.
    """
    raised = ridge(len(covariance), frames)
    np.fill_diagonal(covariance, covariance.diagonal() * (1 + raised))
    if invert(covariance):
        return True
    np.fill_diagonal(covariance, covariance.diagonal() * (1 + _RIDGE_IF_SINGULAR))
    invert(covariance)
    return False
