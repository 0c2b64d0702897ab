"""Tests of plain and partial correlations between series that are slow and hop between wells.

An entry of a covariance, or of its inverse, is a sum of products over the Haar contrasts. Leaving
out one contrast at a time changes it by a known amount (Sherman and Morrison), so the jackknife
needs no further inverse. The variance is the larger of that and Bartlett's formula. The degrees
of freedom are Satterthwaite's, and so are few where a few contrasts carry the sum: two dihedrals
that each hop once are never significant, however alike they look.

References: J. G. MacKinnon and H. White, J. Econometrics 29, 305 (1985); F. E. Satterthwaite,
Biometrics Bulletin 2, 110 (1946); M. S. Bartlett, J. R. Stat. Soc. Suppl. 8, 27 (1946).
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, Matrix
from torsiograph.numerics.compiled import vector_kernel
from torsiograph.numerics.linalg.lapack import product
from torsiograph.numerics.linalg.matrices import shrinkage
from torsiograph.numerics.statistics.moments import Moments
from torsiograph.numerics.statistics.student import StudentTest
from torsiograph.numerics.turns import time_blocks
from torsiograph.runtime import parallel

if TYPE_CHECKING:
    from torsiograph.numerics.statistics.resampling import Inflation

_ROWS_AT_ONCE = 1024
# A contrast that alone determines a direction has a leverage of 1, but for rounding.
_LEAST_UNEXPLAINED = 1e-3


class Correlations:
    """The correlations of a covariance; or, if it has been `inverted`, the partial ones.

    `moments.covariance` is only read, and must stay as it is while this object is used.
    """

    def __init__(
        self, moments: Moments, *, inverted: bool, inflation: "Inflation | None" = None
    ) -> None:
        matrix, contrasts, count = moments.covariance, moments.contrasts, moments.degrees_of_freedom
        self._matrix, self._sign = matrix, -1 if inverted else 1
        self.shrinkage = shrinkage(len(matrix), moments.frames, inverted)
        self._scale = matrix.diagonal().astype(np.float64) ** -0.5
        terms = _influences(matrix, contrasts.rows, count) if inverted else contrasts.rows
        squares = np.square(terms * (self._scale / np.sqrt(count)).astype(np.float32))
        self.power = contrasts.power(squares)
        if inflation is not None:
            self.power *= np.sqrt(inflation.at(2.0 ** np.flatnonzero(contrasts.kept)))[:, None]
        kept, counts = (each[contrasts.kept > 0] for each in (contrasts.kept, contrasts.counts))
        # A level's share of Bartlett's variance is itself estimated, from `kept` rows.
        self._uncertainty = ((1 + (kept < counts)) / kept).astype(np.float32)
        self._is_sampled = kept < counts
        complete = (contrasts.kept == contrasts.counts)[contrasts.level]
        self._squares = np.ascontiguousarray(squares[complete].T)

    def __len__(self) -> int:
        return len(self._scale)

    def values(self, first: Indices, second: Indices) -> NDArray[np.float64]:
        return self._sign * self._matrix[first, second] * self._scale[first] * self._scale[second]

    def entries(self, normalized: bool) -> tuple[NDArray, NDArray[np.float32]]:
        """The matrix itself, or else the correlations, with the `power` on that scale."""
        scale = self._scale.astype(np.float32)
        if not normalized:
            return self._matrix, self.power / scale**2
        matrix = np.multiply(self._matrix, self._sign * scale, dtype=np.float32)
        matrix *= scale[:, None]
        return matrix, self.power

    def screen(self, rows: slice) -> NDArray:
        """For these rows as far as the diagonal, an upper bound on the magnitude of t."""
        power = self.power / self._scale.astype(np.float32) ** 2
        errors = np.sqrt(product(power.T[rows], power.T[: rows.stop])) + np.float32(1e-20)
        return np.abs(self._matrix[rows, : rows.stop], dtype=np.float32) / errors

    def test(self, first: Indices, second: Indices) -> StudentTest:
        """Of these pairs, against no correlation."""
        variance, degrees = np.empty((2, len(first)))
        levels = np.ascontiguousarray(self.power.T), self._is_sampled, self._uncertainty

        def fill(rows: slice) -> None:
            a, b = np.array([first[rows], second[rows]])
            _errors(self._squares, *levels, a, b, variance[rows], degrees[rows])

        parallel.each(fill, time_blocks(len(first), 1 + len(first) // 50_000))
        return StudentTest(self.values(first, second), np.sqrt(variance), degrees)


def _influences(precision: Matrix, rows: NDArray[np.float32], count: int) -> NDArray[np.float32]:
    """Each contrast's residuals, scaled so that their products are what its removal changes."""
    residuals = np.empty_like(rows)
    for start in range(0, len(precision), _ROWS_AT_ONCE):
        band = slice(start, start + _ROWS_AT_ONCE)
        residuals[:, band] = product(rows, precision[band])
    leverage = np.vecdot(residuals, rows) / count
    residuals /= np.sqrt(np.maximum(1 - leverage, _LEAST_UNEXPLAINED))[:, None]
    return residuals


@vector_kernel
def _errors(
    squares: NDArray,
    power: NDArray,
    is_sampled: NDArray,
    uncertainty: NDArray,
    first: Indices,
    second: Indices,
    variance: NDArray,
    degrees: NDArray,
) -> None:
    for pair in range(len(first)):
        a, b = squares[first[pair]], squares[second[pair]]
        single = np.float32(0)
        fourth = 0.0
        for row in range(len(a)):
            single += a[row] * b[row]
            fourth += np.float64(a[row] * b[row]) ** 2
        jackknife, bartlett, scatter = np.float64(single), 1e-60, 0.0
        for level in range(len(is_sampled)):
            share = np.float64(power[first[pair], level]) * power[second[pair], level]
            bartlett += share
            scatter += share**2 * uncertainty[level]
            if is_sampled[level]:
                jackknife += share
                fourth += share**2 * uncertainty[level]
        variance[pair] = max(jackknife, bartlett)
        degrees[pair] = variance[pair] ** 2 / max(fourth, scatter, 1e-120)
