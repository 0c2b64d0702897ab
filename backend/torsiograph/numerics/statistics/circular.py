"""Means and deviations of angles, streamed over frames.

`folded` marks the columns with a period of half a turn, so that a ring flip is not motion.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.compiled import kernel, vector_kernel
from torsiograph.numerics.linalg.lapack import product
from torsiograph.numerics.turns import RADIANS_PER_STEP, STEPS, Turns, frozen
from torsiograph.runtime import paging, parallel

HISTOGRAM_BINS = 32
FRAMES_AT_ONCE = 2048

# The point on the unit circle at each step: a coarse turn times a fine one.
CIRCLE = (
    np.outer(*np.exp(1j * RADIANS_PER_STEP * np.outer([256, 1], range(256)))).astype("c8").ravel()
)


@dataclass(frozen=True)
class Distribution:
    """Where each dihedral lies on its own circle. Those of two runs merge with `+`."""

    resultant: NDArray[np.complex128]
    histogram: NDArray[np.int64]
    folded: NDArray[np.bool_]

    def __add__(self, other: "Distribution") -> "Distribution":
        return Distribution(
            self.resultant + other.resultant, self.histogram + other.histogram, self.folded
        )

    @property
    def mean(self) -> NDArray[np.float64]:
        """The circular mean in radians."""
        return np.angle(self.resultant) / (1 + self.folded)

    @property
    def wells(self) -> NDArray[np.int64]:
        """How many separate arcs rise above a tenth of the peak density."""
        counts = self.histogram
        smooth = 2 * counts + np.roll(counts, 1, axis=1) + np.roll(counts, -1, axis=1)
        high = smooth > 0.1 * smooth.max(axis=1, keepdims=True)
        return np.maximum(1, (high & ~np.roll(high, 1, axis=1)).sum(axis=1))


def distribution(
    turns: Turns, folded: NDArray[np.bool_], bins: int = HISTOGRAM_BINS
) -> Distribution:
    """The histogram's `bins` divide each dihedral's period equally, from 0° upwards."""

    def of_block(block: Turns) -> Distribution:
        resultant = np.zeros(len(folded), np.complex128)
        histogram = np.zeros((len(folded), bins), np.int64)
        _tally(block, folded.astype(np.int16), CIRCLE, resultant, histogram)
        return Distribution(resultant, histogram, folded)

    parts = parallel.on_threads(of_block, frame_blocks(turns))
    return sum(parts, start=next(parts))


def wrapped_deviations(
    turns: Turns,
    folded: NDArray[np.bool_],
    mean: NDArray[np.float64] | None = None,
    out: NDArray[np.float32] | None = None,
) -> NDArray[np.float32]:
    """Signed distance of each angle from its circular mean, in radians."""
    if mean is None:
        mean = distribution(turns, folded).mean
    deviations = np.empty(turns.shape, np.float32) if out is None else out
    # Rounding up cuts the circle exactly opposite the mean, where a flipped ring has its well.
    center = np.ceil(mean / RADIANS_PER_STEP).astype(np.int64).astype(np.int16)
    _deviate(frozen(turns), folded.astype(np.int16), center, deviations)
    return deviations


def centered_deviations(turns: Turns, folded: NDArray[np.bool_]) -> NDArray[np.float32]:
    """The wrapped deviations, less their arithmetic mean."""
    deviations = wrapped_deviations(turns, folded)
    deviations -= deviations.mean(axis=0)
    return deviations


def wrapped_sd(
    turns: Turns, folded: NDArray[np.bool_], mean: NDArray[np.float64] | None = None
) -> NDArray[np.float64]:
    """Sample standard deviation of the wrapped deviations, in radians."""
    mean = distribution(turns, folded).mean if mean is None else mean
    total, squares = np.zeros((2, len(folded)))
    for block in frame_blocks(turns):
        deviations = wrapped_deviations(block, folded, mean)
        total += deviations.sum(axis=0, dtype=np.float64)
        squares += np.square(deviations).sum(axis=0, dtype=np.float64)
    return np.sqrt(np.maximum(0, squares - total**2 / len(turns)) / (len(turns) - 1))


def covariance_bands(turns: Turns, folded: NDArray[np.bool_]) -> Callable[[slice], NDArray]:
    """Makes rows of the covariance as far as their diagonal, from frames that fit in memory."""
    deviations = centered_deviations(turns, folded).T
    deviations /= np.sqrt(np.float32(len(turns) - 1))
    return lambda rows: product(deviations[rows], deviations[: rows.stop])


def frame_blocks(turns: Turns) -> Iterator[Turns]:
    return (frozen(turns[rows]) for rows in paging.row_blocks(turns, FRAMES_AT_ONCE))


@kernel
def _tally(
    turns: Turns, doublings: NDArray, circle: NDArray, resultant: NDArray, histogram: NDArray
) -> None:
    bins = np.uint32(histogram.shape[1])
    for frame in turns:
        for column in range(len(frame)):
            step = np.uint16(frame[column] << doublings[column])
            resultant[column] += circle[step]
            histogram[column, step * bins // np.uint32(STEPS)] += 1


@vector_kernel
def _deviate(turns: Turns, doublings: NDArray, mean: NDArray, deviations: NDArray) -> None:
    for frame in range(len(turns)):
        for column in range(turns.shape[1]):
            doubling = doublings[column]
            steps = np.int16((turns[frame, column] - mean[column]) << doubling) >> doubling
            deviations[frame, column] = np.float32(steps) * np.float32(RADIANS_PER_STEP)
