"""BLAS and LAPACK on C-ordered matrices; of a symmetric one, on the lower triangle.

Large work is cut into bands of rows for the job's threads, since BLAS is kept to one. SciPy's
Python wrappers hold the GIL. Its table of C functions is the same library, and ctypes releases it.
"""

import ctypes
from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from torsiograph.runtime import blas, parallel

_PREFIXES = {np.dtype(np.float32): "s", np.dtype(np.float64): "d"}
# Fewer multiplications than this, a millisecond or so, are not worth a thread.
_LEAST_WORK = 1 << 26
# Columns that are factored at once: about the depth of the products that BLAS is tuned for.
_PANEL = 320


def add_products(total: NDArray, rows: NDArray, factor: float = 1, keep: float = 1) -> None:
    """total ← keep · total + factor · rowsᵀ rows."""
    size, real = len(total), total.dtype.type
    rows = np.ascontiguousarray(rows, real).reshape(-1, size)
    depth, weight, kept = len(rows), real(factor), real(keep)

    def add(band: slice) -> None:
        own, count = rows[:, band], band.stop - band.start
        _call("blas", "syrk", b"U", b"N", count, depth, weight, own, kept, total[band, band])
        if band.start:
            shape = band.start, count, depth
            _call("blas", "gemm", b"N", b"T", *shape, weight, rows, own, kept, total[band])

    _in_bands(add, size, size * depth // 2, triangular=True)


def product(left: NDArray, right: NDArray, dtype: type | np.dtype = np.float32) -> NDArray:
    """left · rightᵀ, by default in single precision."""
    left, right = np.asarray(left, dtype), np.asarray(right, dtype)
    result = np.empty((len(left), len(right)), dtype)
    # Each band reads the other factor whole, so the larger one is cut.
    long, short, out = (left, right, result) if len(left) > len(right) else (right, left, result.T)
    _in_bands(lambda band: np.matmul(long[band], short.T, out=out[band]), len(long), short.size)
    return result


def factor(matrix: NDArray) -> bool:
    """Replace the triangle with its Cholesky factor. False if it is not positive definite."""
    for own, rest in _panels(matrix):
        if not _in_place("potrf", matrix[own, own]):
            return False
        if len(below := matrix[rest, own]):
            divide(below, matrix[own, own], transposed=True)
            add_products(matrix[rest, rest], below.T, factor=-1)
    return True


def invert_factor(matrix: NDArray) -> None:
    """Replace a Cholesky factor with the whole inverse of the matrix that it came from.

    The inverse grows from the last panel backwards (K. Takahashi, J. Fagan and M.-S. Chen, 1973).
    """
    for own, rest in reversed(_panels(matrix)):
        corner, slopes = matrix[own, own], matrix[rest, own].copy()
        divide(slopes, corner, transposed=False)
        _in_place("potri", corner)
        across = product(matrix[rest, rest], slopes.T, matrix.dtype)
        lower = np.tril(corner + product(slopes.T, across.T, matrix.dtype))
        corner[:] = lower + np.tril(lower, -1).T
        matrix[own, rest] = np.negative(across, out=matrix[rest, own]).T


def divide(rows: NDArray, triangle: NDArray, *, transposed: bool) -> None:
    """rows ← rows · L⁻¹, or rows · L⁻ᵀ."""
    size, one = len(triangle), rows.dtype.type(1)
    solve = partial(_call, "blas", "trsm", b"L", b"U", b"T" if transposed else b"N", b"N", size)
    _in_bands(lambda band: solve(len(rows[band]), one, triangle, rows[band]), len(rows), size**2)


def _panels(matrix: NDArray) -> list[tuple[slice, slice]]:
    """Each one's columns, and those after it."""
    starts = range(0, len(matrix), _PANEL)
    return [(slice(start, start + _PANEL), slice(start + _PANEL, None)) for start in starts]


def _in_place(routine: str, matrix: NDArray) -> bool:
    failure = np.zeros(1, np.intc)
    with blas.on_one_thread():
        _call("lapack", routine, b"U", len(matrix), matrix, failure)
    return not failure[0]


def _in_bands(
    work: Callable[[slice], object], rows: int, work_a_row: int, *, triangular: bool = False
) -> None:
    count = max(1, min(parallel.thread_count(), rows * work_a_row // _LEAST_WORK))
    bounds = np.linspace(0, 1, count + 1) ** (0.5 if triangular else 1) * rows
    bands = [slice(a, b) for a, b in pairwise(bounds.round().astype(int).tolist()) if b > a]
    with blas.on_one_thread():
        parallel.each(work, bands)


def _call(library: str, routine: str, *arguments: ArrayLike) -> None:
    """Fortran takes everything by address. It sees each of our matrices transposed, and wants the
    distance between its rows after it."""
    values = []
    for argument in arguments:
        values.append(value := np.asarray(argument, np.intc if isinstance(argument, int) else None))
        if value.ndim == 2:
            if value.shape[1] > 1 and value.strides[1] != value.itemsize:
                raise ValueError("the matrix must be C-ordered")
            prefix = _PREFIXES[value.dtype]
            values.append(np.array(max(value.strides[0] // value.itemsize, value.shape[1]), "i"))
    _function(library, prefix + routine, len(values))(*(each.ctypes.data for each in values))


@cache
def _function(library: str, name: str, arguments: int) -> Callable[..., None]:
    from numba.extending import get_cython_function_address

    address = get_cython_function_address(f"scipy.linalg.cython_{library}", name)
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * arguments)(address)
