"""Correlations between the positions of residues, after a fit to their mean structure."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from torsiograph.analyses.network.averaging import Pool
from torsiograph.analyses.network.residues.estimator import Evidence, ResidueEstimator
from torsiograph.errors import InputError, SelectionError
from torsiograph.messages import option
from torsiograph.model.molecules import in_fit
from torsiograph.model.nodes import WHOLE, NodeKind
from torsiograph.model.tracks import track
from torsiograph.numerics.arrays import Indices, Matrix
from torsiograph.numerics.geometry.fit_coupling import FitCoupling
from torsiograph.numerics.geometry.superposition import fitted_run, settled_mean
from torsiograph.numerics.information import gaussian
from torsiograph.numerics.linalg import matrices
from torsiograph.numerics.statistics.correlations import Correlations
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.numerics.statistics.moments import Moments
from torsiograph.numerics.statistics.student import StudentTest
from torsiograph.numerics.turns import time_blocks
from torsiograph.runtime import paging

_FEWEST_FITTED = 3
# The mean structure comes from about so many frames. More would move no correlation by 0.001.
_FRAMES_IN_THE_MEAN = 4096
_PAIRS_AT_ONCE = 1 << 19
_LEAST_T = -ndtri(FALSE_DISCOVERY_RATE / 2)
# For some residues: their pairs with earlier ones that could pass, earlier end first, and the p.
RowTest = Callable[[slice], tuple[Indices, Indices, NDArray]]


class Positions(ResidueEstimator):
    """Its runs are frames × 3 × residues, fitted, in Å."""

    node = NodeKind("position", "positions", WHOLE, True)
    tests_its_matrix: ClassVar[bool] = True

    @cached_property
    def runs(self) -> list[NDArray]:
        return [fitted_run(run, self._mean, self._fitted) for run in self._unfitted]

    def evidence(self, replicates: Sequence[NDArray]) -> Evidence:
        """A fit couples even residues that move independently, so only what exceeds that counts."""
        estimate, test_rows = self._testing(replicates)
        size, p = len(estimate), np.ones(estimate.shape)
        for rows in time_blocks(size, min(size, 1 + size**2 // _PAIRS_AT_ONCE)):
            first, second, found = test_rows(rows)
            p[first, second] = found
        return Evidence(estimate, p, np.ones(size, bool))

    def overall(self, evidence: Evidence) -> NDArray:
        is_known = self.tests_its_matrix and len(self.replicates) == 1
        return evidence.estimate if is_known else super().overall(evidence)

    @abstractmethod
    def _testing(self, replicates: Sequence[NDArray]) -> tuple[NDArray, RowTest]:
        """Each pair's estimate, and what tests them."""

    @property
    def _unfitted(self) -> list[NDArray]:
        return track(self.angles.arrays, "positions", len(self.angles.meta.replicates))

    @cached_property
    def _fitted(self) -> Indices:
        fitted = in_fit(self.protein.residues, text := self.settings.get("fit"))
        if len(fitted) < _FEWEST_FITTED:
            raise SelectionError(
                f"A fit needs {_FEWEST_FITTED} residues, and has {len(fitted)}. Give more with ",
                option("select" if text is None else "fit"),
                ".",
            )
        return fitted

    @cached_property
    def _sample(self) -> NDArray[np.float32]:
        step = 1 + self.angles.meta.frames // _FRAMES_IN_THE_MEAN
        return np.concatenate([paging.fetch(run[::step]) for run in self._unfitted])

    @cached_property
    def _mean(self) -> NDArray[np.float64]:
        return settled_mean(self._sample, self._fitted)

    @cached_property
    def _shapes(self) -> NDArray[np.float64]:
        """Residues × 3 × 3: each one's covariance, scaled to a mean of 1 along its diagonal."""
        offsets = fitted_run(self._sample, self._mean, self._fitted).T - self._mean[:, :, None]
        shapes = offsets @ offsets.mT + 1e-30 * np.eye(3)
        return 3 * shapes / np.trace(shapes, axis1=1, axis2=2)[:, None, None]

    def _fit_coupling(self, variances: NDArray) -> FitCoupling:
        return FitCoupling.of(self._mean, self._fitted, self._shapes * variances[:, None, None])

    def _beyond(self, test: StudentTest, of_the_fit: NDArray) -> NDArray[np.float64]:
        """The p-values that the true correlations are no larger than those that the fit gives.

        Those are known only to first order, so one residue's share of the fit is added.
        """
        margins = np.maximum(0, np.sign(test.estimate) * of_the_fit) + 1 / len(self._mean)
        return replace(test, estimate=np.maximum(0, np.abs(test.estimate) - margins)).p_values


class CrossCorrelation(Positions):
    """The dynamic cross-correlation. Its three axes count as three runs of one coordinate each."""

    inverts: ClassVar[bool] = False

    def values(self, frames: NDArray) -> NDArray:
        return matrices.to_unit_diagonal(_by_axes([frames]).covariance)

    def _testing(self, replicates: Sequence[NDArray]) -> tuple[NDArray, RowTest]:
        moments = _by_axes(replicates)
        of_the_fit = self._fit_coupling(moments.covariance.diagonal()).of_points()
        if self.inverts:
            _invert(moments.covariance, moments.frames)
            matrices.to_partial_correlation(_invert(of_the_fit, moments.frames))
        else:
            matrices.to_unit_diagonal(of_the_fit)
        found = Correlations(moments, inverted=self.inverts, inflation=self.angles.series.inflation)
        # A residue that moves along one line is worth one run, not three.
        crowding = np.sqrt(np.square(self._shapes).sum(axis=(1, 2)) / 3)

        def test_rows(rows: slice) -> tuple[Indices, Indices, NDArray]:
            band, first = np.nonzero(np.tril(found.screen(rows), rows.start - 1) > _LEAST_T)
            second = band + rows.start
            test, both = found.test(first, second), crowding[first] * crowding[second]
            test = StudentTest(
                test.estimate, test.error * np.sqrt(both), test.degrees_of_freedom / both
            )
            return first, second, self._beyond(test, of_the_fit[first, second])

        return found.entries(normalized=True)[0], test_rows


class Inverse(CrossCorrelation):
    """The inverse of the covariance ⟨Δr_i · Δr_j⟩ / 3: the springs of a Gaussian network model."""

    measure, inverts, tests_its_matrix = "in 1/Å²", True, False

    def values(self, frames: NDArray) -> NDArray:
        moments = _by_axes([frames])
        return _invert(moments.covariance, moments.frames)


class LinearInformation(Positions):
    """The generalized correlation that a Gaussian of the same covariance would have."""

    measure = "nats"

    def values(self, frames: NDArray) -> NDArray:
        return gaussian.point_information(_by_coordinates([frames]).covariance)

    def shown(self, values: NDArray) -> NDArray:
        return gaussian.generalized_correlation(values)

    def _testing(self, replicates: Sequence[NDArray]) -> tuple[NDArray, RowTest]:
        moments = _by_coordinates(replicates)
        of_the_fit = self._fit_coupling(moments.covariance.diagonal().reshape(-1, 3).mean(axis=1))
        found = Correlations(moments, inverted=False, inflation=self.angles.series.inflation)

        def test_rows(rows: slice) -> tuple[Indices, Indices, NDArray]:
            """The clearest of a pair's nine correlations, by Bonferroni's bound."""
            bounds = found.screen(slice(3 * rows.start, 3 * rows.stop))
            bounds = bounds.reshape(-1, 3, rows.stop, 3).swapaxes(1, 2).reshape(-1, rows.stop, 9)
            band, first = np.nonzero(np.tril(bounds.max(axis=2), rows.start - 1) > _LEAST_T)
            later, earlier = np.divmod(bounds[band, first].argmax(axis=1), 3)
            pairs = 3 * first + earlier, 3 * (band + rows.start) + later
            p = self._beyond(found.test(*pairs), of_the_fit.of_coordinates(*pairs))
            return first, band + rows.start, np.minimum(1, 9 * p)

        return self.shown(gaussian.point_information(moments.covariance)), test_rows


class NeighbourInformation(LinearInformation):
    """The generalized correlation from nearest neighbours. Its edges are tested as linear ones."""

    tests_its_matrix = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if any((np.diff(numbers) == 0).any() for numbers in self.angles.frame_numbers):
            raise InputError(
                "Weights have repeated some frames, which would be their own nearest neighbours. "
                "Use ",
                option("matrix", "lmi"),
                ".",
            )

    def values(self, frames: NDArray) -> NDArray:
        from torsiograph.numerics.information.neighbours import NEIGHBOURS, neighbour_information

        enough = len(frames) > NEIGHBOURS
        information = neighbour_information(frames) if enough else np.zeros(2 * frames.shape[2:])
        np.fill_diagonal(information, np.inf)
        return information


def _by_axes(replicates: Sequence[NDArray]) -> Moments:
    return _pooled([run[:, axis] for run in replicates for axis in range(3)])


def _by_coordinates(replicates: Sequence[NDArray]) -> Moments:
    """Of x, y and z of one residue after another."""
    moments = _pooled([run.reshape(len(run), -1) for run in replicates])
    return moments.take(np.arange(len(moments.covariance)).reshape(3, -1).T.ravel())


def _pooled(parts: Sequence[NDArray]) -> Moments:
    """Of frames × coordinates, each part about its own mean."""
    size = parts[0].shape[1]
    pool = Pool(size)
    for part in parts:
        pool.add(Moments.of(part, np.zeros(size, bool)))
    return pool.moments(np.float64)


def _invert(covariance: Matrix, values: int) -> Matrix:
    """In place, from three `values` a frame. The shift of the whole, which a fit takes out, is
    left free."""
    raised = covariance.diagonal() * matrices.ridge(len(covariance), values // 3)
    covariance += covariance.diagonal().mean()
    covariance[np.diag_indices_from(covariance)] += raised
    if not matrices.invert(covariance):
        covariance[:] = matrices.pseudo_inverse(covariance)
    sums = covariance.sum(axis=1)
    covariance -= np.outer(sums, sums / sums.sum())
    return covariance
