"""Correlations between the positions of residues, after a fit to their mean structure."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from torsiograph.analyses.network.averaging import Pool
from torsiograph.analyses.network.residues.estimator import Evidence, ResidueEstimator
from torsiograph.errors import InputError, SelectionError
from torsiograph.messages import option
from torsiograph.model.molecules import in_core
from torsiograph.model.nodes import WHOLE, NodeKind
from torsiograph.model.tracks import track
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.geometry.superposition import fitted_run, leverages, settled_mean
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
_ENTRIES_AT_ONCE = 1 << 22
_LEAST_T = -ndtri(FALSE_DISCOVERY_RATE / 2)


class Positions(ResidueEstimator):
    """Its runs are frames × 3 × residues, fitted, in Å."""

    node = NodeKind("position", "positions", WHOLE, True)

    @cached_property
    def runs(self) -> list[NDArray]:
        return [fitted_run(run, self._mean, self._fitted) for run in self._unfitted]

    def evidence(self, replicates: Sequence[NDArray]) -> Evidence:
        """A fit couples even residues that move independently, so only what exceeds that counts."""
        correlations, estimate, margins = self._correlations(replicates)
        size, p = len(estimate), np.ones(estimate.shape)
        for rows in time_blocks(size, min(size, 1 + len(correlations) ** 2 // _ENTRIES_AT_ONCE)):
            first, second, found = self._test(correlations, rows, margins)
            p[first, second] = found
        return Evidence(estimate, p, np.ones(size, bool))

    @abstractmethod
    def _correlations(self, replicates: Sequence[NDArray]) -> tuple[Correlations, NDArray, NDArray]:
        """What is tested; and for each pair of residues its estimate, and what a fit could give."""

    @abstractmethod
    def _test(
        self, correlations: Correlations, rows: slice, margins: NDArray
    ) -> tuple[Indices, Indices, NDArray]:
        """The pairs that could pass, of which the later residue is in `rows`, and their p."""

    @property
    def _unfitted(self) -> list[NDArray]:
        return track(self.angles.arrays, "positions", len(self.angles.meta.replicates))

    @cached_property
    def _fitted(self) -> Indices:
        residues, text = self.protein.residues, self.settings.get("fit")
        fitted = np.flatnonzero(in_core(residues)) if text is None else residues.select(text)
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
    def _leverages(self) -> NDArray[np.float32]:
        return leverages(self._mean, self._fitted).astype(np.float32)

    def _margins(self, variances: NDArray) -> NDArray:
        """A bound on the correlation that the fit gives residues that jitter independently.

        A fitted residue pushes all others the opposite way, and all share the fit's own jitter.
        """
        share, pushes = np.sqrt(self._leverages / variances), np.zeros(len(variances))
        pushes[self._fitted] = variances[self._fitted]
        moved = np.maximum(pushes + pushes[:, None], variances[self._fitted].mean())
        return (np.outer(share, share) * moved).astype(np.float32)

    @cached_property
    def _crowding(self) -> NDArray[np.float64]:
        """From 1 for a residue that moves alike in all directions, to √3 for one on a line.

        The three axes are then worth fewer than three runs.
        """
        offsets = fitted_run(self._sample, self._mean, self._fitted).T - self._mean[:, :, None]
        shapes = offsets @ offsets.mT + 1e-30 * np.eye(3)
        return np.sqrt(3 * np.square(shapes).sum(axis=(1, 2))) / np.trace(shapes, axis1=1, axis2=2)


class CrossCorrelation(Positions):
    """The dynamic cross-correlation. Its three axes count as three runs of one coordinate each."""

    def values(self, frames: NDArray) -> NDArray:
        return matrices.to_unit_diagonal(self._moments([frames]).covariance)

    def _moments(self, replicates: Sequence[NDArray]) -> Moments:
        return _pooled([run[:, axis] for run in replicates for axis in range(3)])

    def _correlations(self, replicates: Sequence[NDArray]) -> tuple[Correlations, NDArray, NDArray]:
        moments = self._moments(replicates)
        found = Correlations(moments, inverted=False, inflation=self.angles.series.inflation)
        return (
            found,
            found.entries(normalized=True)[0],
            self._margins(moments.covariance.diagonal()),
        )

    def _test(
        self, correlations: Correlations, rows: slice, margins: NDArray
    ) -> tuple[Indices, Indices, NDArray]:
        band, first = np.nonzero(np.tril(correlations.screen(rows), rows.start - 1) > _LEAST_T)
        second = band + rows.start
        test, crowding = (
            correlations.test(first, second),
            self._crowding[first] * self._crowding[second],
        )
        test = StudentTest(
            test.estimate, test.error * np.sqrt(crowding), test.degrees_of_freedom / crowding
        )
        return first, second, _beyond(test, margins[first, second])


class Inverse(CrossCorrelation):
    """The inverse of the covariance ⟨Δr_i · Δr_j⟩ / 3: the springs of a Gaussian network model."""

    measure = "in 1/Å²"

    def values(self, frames: NDArray) -> NDArray:
        return self._inverted([frames]).covariance

    def _inverted(self, replicates: Sequence[NDArray]) -> Moments:
        """A fit takes out the shift of the whole. Here that shift is left free instead."""
        moments = self._moments(replicates)
        covariance = moments.covariance
        free = covariance.trace() / len(covariance)
        raised = covariance.diagonal() * matrices.ridge(len(covariance), moments.frames // 3)
        covariance += free
        covariance[np.diag_indices_from(covariance)] += raised
        if not matrices.invert(covariance):
            covariance[:] = matrices.pseudo_inverse(covariance)
        sums = covariance.sum(axis=1)
        covariance -= np.outer(sums, sums / sums.sum())
        return moments

    def _correlations(self, replicates: Sequence[NDArray]) -> tuple[Correlations, NDArray, NDArray]:
        moments = self._inverted(replicates)
        found = Correlations(moments, inverted=True, inflation=self.angles.series.inflation)
        # What is taken out of all residues alike couples each pair by its share of their stiffness.
        stiffness = moments.covariance.diagonal()
        share = np.sqrt(
            leverages(self._mean, np.arange(len(stiffness))) * stiffness / stiffness.mean()
        )
        return found, found.entries(normalized=True)[0], np.outer(share, share)


class LinearInformation(Positions):
    """The generalized correlation that a Gaussian of the same covariance would have."""

    measure = "nats"

    def values(self, frames: NDArray) -> NDArray:
        return gaussian.point_information(self._moments([frames]).covariance)

    def shown(self, values: NDArray) -> NDArray:
        return gaussian.generalized_correlation(values)

    def _moments(self, replicates: Sequence[NDArray]) -> Moments:
        """Of x, y and z of one residue after another."""
        moments = _pooled([run.reshape(len(run), -1) for run in replicates])
        return moments.take(np.arange(len(moments.covariance)).reshape(3, -1).T.ravel())

    def _correlations(self, replicates: Sequence[NDArray]) -> tuple[Correlations, NDArray, NDArray]:
        moments = self._moments(replicates)
        estimate = self.shown(gaussian.point_information(moments.covariance))
        found = Correlations(moments, inverted=False, inflation=self.angles.series.inflation)
        variances = moments.covariance.diagonal().reshape(-1, 3).mean(axis=1)
        return found, estimate, self._margins(variances) * np.outer(*[self._crowding] * 2)

    def _test(
        self, correlations: Correlations, rows: slice, margins: NDArray
    ) -> tuple[Indices, Indices, NDArray]:
        """The clearest of a pair's nine correlations, by Bonferroni's bound."""
        bounds = correlations.screen(slice(3 * rows.start, 3 * rows.stop))
        bounds = bounds.reshape(-1, 3, rows.stop, 3).swapaxes(1, 2).reshape(-1, rows.stop, 9)
        band, first = np.nonzero(np.tril(bounds.max(axis=2), rows.start - 1) > _LEAST_T)
        second, (later, earlier) = (
            band + rows.start,
            np.divmod(bounds[band, first].argmax(axis=1), 3),
        )
        test = correlations.test(3 * first + earlier, 3 * second + later)
        return first, second, np.minimum(1, 9 * _beyond(test, margins[first, second]))


class NeighbourInformation(LinearInformation):
    """The generalized correlation from nearest neighbours. Its edges are tested as linear ones."""

    def __post_init__(self) -> None:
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


def _pooled(parts: Sequence[NDArray]) -> Moments:
    """Of frames × coordinates, each part about its own mean."""
    size = parts[0].shape[1]
    pool = Pool(size)
    for part in parts:
        pool.add(Moments.of(part, np.zeros(size, bool)))
    return pool.moments()


def _beyond(test: StudentTest, margins: NDArray) -> NDArray[np.float64]:
    """The p-values that the true magnitudes are no more than these."""
    return replace(test, estimate=np.maximum(0, np.abs(test.estimate) - margins)).p_values
