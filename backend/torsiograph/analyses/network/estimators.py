"""From frames to a matrix of couplings, and to the test of its edges."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.network.edge_tests import tests_of_correlations, tests_of_information
from torsiograph.analyses.network.selection import EdgeTests
from torsiograph.features.sampling import correlations_of
from torsiograph.model.protein import Protein
from torsiograph.model.series import Series
from torsiograph.numerics.arrays import Indices, Matrix
from torsiograph.numerics.linalg import matrices
from torsiograph.numerics.linalg.matrices import FRAMES_PER_DIHEDRAL
from torsiograph.numerics.linalg.regularized import Shrinkage, StructuralPrior
from torsiograph.numerics.statistics.circular import centered_deviations
from torsiograph.numerics.statistics.correlations import Correlations
from torsiograph.numerics.statistics.moments import Moments
from torsiograph.runtime import progress

Inversion = Literal["auto", "pinv", "regularized"]
MatrixKind = Literal["inverse", "covariance", "correlation", "partial", "mi"]
# Is shown the correlations behind a matrix while it is made, as they are too large to keep.
Inspector = Callable[[Correlations], None]
# Takes a matrix, which is overwritten afterwards, and its power.
EntryTaker = Callable[[NDArray, NDArray], None]

# For each dihedral, the frames and effective frames from which the plain inverse stands alone.
_AMPLE_FRAMES, _AMPLE_EFFECTIVE = 2 * FRAMES_PER_DIHEDRAL, 2


@dataclass(frozen=True, eq=False)
class Fit:
    """`plain_share` of the matrix is the sample's own, and the rest is regularized."""

    matrix: Matrix
    plain_share: float = 1


@dataclass(frozen=True, eq=False)
class Estimator:
    """The covariance, and the base of every other matrix."""

    kind: ClassVar[MatrixKind] = "covariance"
    inverts: ClassVar[bool] = False
    is_normalized: ClassVar[bool] = False

    protein: Protein
    inversion: Inversion = "auto"

    def fit(self, series: Series, moments: Moments, inspect: Inspector | None = None) -> Fit:
        """The matrix of one run. The covariance of its `moments` is overwritten."""
        if inspect:
            inspect(Correlations(moments, inverted=False, inflation=series.inflation))
        return Fit(moments.covariance)

    def fit_among(self, series: Series, nodes: Indices) -> Fit:
        """The block of that matrix between some nodes, which ascend."""
        series = series.take(nodes)
        return self.fit(series, Moments.of(series.runs[0], series.folded))

    def test(self, series: Series, pooled: Moments) -> EdgeTests:
        """Which edges are real, from the moments of all runs. Their covariance is overwritten."""
        found = correlations_of(pooled, inverted=self.inverts, inflation=series.inflation)
        return tests_of_correlations(self.protein, found)

    def fit_with_entries(self, series: Series, moments: Moments, take: EntryTaker) -> Fit:
        """Lends `take` the entries that a comparison tests, which no prior has shaped."""
        return self.fit(series, moments, lambda found: take(*found.entries(self.is_normalized)))

    def variance(self, entries: NDArray, bartlett: NDArray, diagonals: NDArray) -> NDArray:
        """Of such entries, from the products of their rows' and columns' power and diagonal."""
        return bartlett * (1 + entries**2 / diagonals)

    def shared(self, frames: int, effective: float, distances: Matrix | None) -> "Estimator":
        """One for several states, as a difference in estimators would pass for a change."""
        return self

    def name(self, plain_share: float) -> str:
        """For the summary."""
        return "sample"

    def notes(self, plain_share: float, frames: int) -> list[str]:
        return []


class Correlation(Estimator):
    kind = "correlation"
    is_normalized = True

    def fit(self, series: Series, moments: Moments, inspect: Inspector | None = None) -> Fit:
        return Fit(matrices.to_unit_diagonal(super().fit(series, moments, inspect).matrix))


@dataclass(frozen=True, eq=False)
class Precision(Estimator):
    """The inverse covariance. `auto` blends the plain inverse into a regularized one as frames
    run short, so that one more frame never changes much."""

    kind: ClassVar[MatrixKind] = "inverse"
    inverts = True

    distances: Matrix | None = None
    plain_share: float | None = None

    def shared(self, frames: int, effective: float, distances: Matrix | None) -> Estimator:
        return replace(self, distances=distances, plain_share=self._share(frames, effective))

    def _share(self, frames: int, effective: float) -> float:
        if self.plain_share is not None:
            return self.plain_share
        if self.inversion != "auto":
            return float(self.inversion == "pinv")
        size = len(self.protein.nodes)
        return min(1, frames / (_AMPLE_FRAMES * size), effective / (_AMPLE_EFFECTIVE * size))

    def fit(self, series: Series, moments: Moments, inspect: Inspector | None = None) -> Fit:
        progress.report("Inverting")
        covariance = moments.covariance
        share = self._share(moments.frames, moments.contrasts.effective_frames())
        if self.inversion == "pinv":
            return Fit(self._pseudo_inverse(series, moments, inspect))
        regularized = self._regularized(covariance, moments.frames) if share < 1 else None
        if share or inspect:
            exists = matrices.invert_with_ridge(covariance, moments.frames)
            share = share if exists else min(share, 0.99)
        if inspect:
            inspect(Correlations(moments, inverted=True, inflation=series.inflation))
        if regularized is not None:
            matrices.blend(covariance, regularized, share)
        return Fit(covariance, share)

    def fit_among(self, series: Series, nodes: Indices) -> Fit:
        run, is_whole = series.runs[0], len(nodes) == series.size
        moments = Moments.of(run, series.folded)
        if is_whole or len(run) >= series.size or self.inversion == "pinv" or not self._prior:
            fit = Precision.fit(self, series, moments)
            return replace(fit, matrix=fit.matrix[np.ix_(nodes, nodes)])
        share = self._share(moments.frames, moments.contrasts.effective_frames())
        deviations = centered_deviations(run, series.folded)
        plain = matrices.ridged_inverse_among(deviations, moments.covariance.diagonal(), nodes)
        regularized = self._prior.inverse(moments.covariance, moments.frames, nodes)
        return Fit(matrices.blend(plain, regularized, share), share)

    def name(self, plain_share: float) -> str:
        return "pinv" if plain_share == 1 else "regularized"

    def notes(self, plain_share: float, frames: int) -> list[str]:
        size = len(self.protein.nodes)
        sampling = f"{frames:,} frames in a replicate for {size:,} dihedrals"
        needed = FRAMES_PER_DIHEDRAL * size
        if self.inversion == "regularized":
            return ["Used the regularized estimator, as asked."]
        if self.inversion == "pinv" and frames < needed:
            return [
                f"Used the pseudo-inverse (pinv) as asked, but with only {sampling} it is mostly "
                f"noise. It needs {needed:,} frames; with fewer, use the regularized estimator."
            ]
        if plain_share == 1:
            return [f"Used the plain inverse (pinv): {sampling} are enough for it."]
        return [
            f"With {sampling}, too few are independent for the plain inverse alone, so the weights "
            f"are {1 - plain_share:.0%} regularized. That favours near pairs, but has no say in "
            "which edges pass."
        ]

    @cached_property
    def _prior(self) -> StructuralPrior | None:
        if self.distances is None and self.protein.structure is None:
            return None
        distances = self.protein.residue_distances() if self.distances is None else self.distances
        return StructuralPrior(self.protein.nodes.residue, distances)

    def _regularized(self, covariance: Matrix, frames: int) -> Matrix:
        if self._prior:
            return self._prior.inverse(covariance, frames)
        shrunk = Shrinkage.fitting(covariance, frames).apply(covariance.astype(np.float64))
        return shrunk if matrices.invert(shrunk) else matrices.pseudo_inverse(shrunk)

    def _pseudo_inverse(
        self, series: Series, moments: Moments, inspect: Inspector | None
    ) -> Matrix:
        moments = replace(moments, covariance=moments.covariance.astype(np.float64, copy=False))
        covariance = moments.covariance
        if moments.frames >= FRAMES_PER_DIHEDRAL * len(covariance) and matrices.invert(covariance):
            if inspect:
                inspect(Correlations(moments, inverted=True, inflation=series.inflation))
            return covariance
        if inspect:
            inspect(correlations_of(moments.copy(), inverted=True, inflation=series.inflation))
        exists = moments.frames > len(covariance) and matrices.invert(covariance)
        return covariance if exists else matrices.pseudo_inverse(covariance)


class PartialCorrelation(Precision):
    kind = "partial"
    is_normalized = True

    def fit(self, series: Series, moments: Moments, inspect: Inspector | None = None) -> Fit:
        inverse = super().fit(series, moments, inspect)
        return replace(inverse, matrix=matrices.to_partial_correlation(inverse.matrix))

    def fit_among(self, series: Series, nodes: Indices) -> Fit:
        inverse = super().fit_among(series, nodes)
        return replace(inverse, matrix=matrices.to_partial_correlation(inverse.matrix))


class MutualInformation(Estimator):
    """In three equal-sample bins. Its edges are tested against shifts in time."""

    kind = "mi"

    def fit(self, series: Series, moments: Moments, inspect: Inspector | None = None) -> Fit:
        return self.fit_among(series, np.arange(series.size))

    def fit_among(self, series: Series, nodes: Indices) -> Fit:
        from torsiograph.numerics.information.pairwise import pair_information

        series = series.take(nodes)
        return Fit(pair_information(series.runs, series.folded))

    def test(self, series: Series, pooled: Moments) -> EdgeTests:
        return tests_of_information(self.protein, series)

    def fit_with_entries(self, series: Series, moments: Moments, take: EntryTaker) -> Fit:
        fit = self.fit(series, moments)
        take(fit.matrix, Correlations(moments, inverted=False, inflation=series.inflation).power)
        return fit

    def variance(self, entries: NDArray, bartlett: NDArray, diagonals: NDArray) -> NDArray:
        """Twice the information, over `bartlett`, is noncentral χ² with four degrees."""
        return 2 * bartlett * (entries + bartlett)


ESTIMATORS: dict[str, type[Estimator]] = {
    each.kind: each
    for each in (Precision, Estimator, Correlation, PartialCorrelation, MutualInformation)
}
