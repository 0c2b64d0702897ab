"""Where each dihedral lies in a state: its histogram, and its mean unit vector over time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from torsiograph.analyses.compare.windows import TIME_BLOCKS
from torsiograph.features.wells import BINS
from torsiograph.model.series import Series
from torsiograph.numerics.statistics.circular import distribution
from torsiograph.numerics.statistics.moderated_t import Replicates
from torsiograph.numerics.turns import RADIANS_PER_STEP


@dataclass(frozen=True, eq=False)
class Distributions:
    """`shares` is dihedrals × bins, over one period from 0° upwards. `vectors` is replicates ×
    time blocks × dihedrals: the mean of exp(iθ), with θ doubled where it is folded."""

    shares: NDArray[np.float64]
    vectors: NDArray[np.complex128]
    periods: NDArray[np.int64]

    @classmethod
    def of(cls, series: Series) -> "Distributions":
        """Every replicate weighs the same, as in a network."""
        runs = series.pooled().runs
        shares = np.zeros((series.size, BINS))
        vectors = np.empty((len(runs), TIME_BLOCKS, series.size), complex)
        for run, own in zip(runs, vectors, strict=True):
            for number, block in enumerate(np.array_split(run, TIME_BLOCKS)):
                found = distribution(block, series.folded, BINS)
                shares += found.histogram / (len(run) * len(runs))
                own[number] = found.resultant / len(block)
        return cls(shares, vectors, np.where(series.folded, 180, 360))

    @property
    def mean_vector(self) -> NDArray[np.complex128]:
        return self.vectors.mean(axis=(0, 1))

    @property
    def mean(self) -> NDArray[np.float64]:
        """The circular mean, in degrees."""
        return np.angle(self.mean_vector) * self.periods / (2 * np.pi)

    @property
    def spread(self) -> NDArray[np.float64]:
        """The circular standard deviation √(−2 ln R), in degrees."""
        length = np.abs(self.mean_vector).clip(1e-9, 1)
        return np.sqrt(-2 * np.log(length)) * self.periods / (2 * np.pi)

    def along(self, direction: NDArray[np.complex128]) -> Replicates:
        """The mean cosine of each dihedral's distance from a direction."""
        blocks = (self.vectors * direction.conj()).real
        return Replicates.of_blocks(blocks.mean(axis=1), blocks).at_least(RADIANS_PER_STEP**2)


def jensen_shannon(a: NDArray, b: NDArray) -> NDArray[np.float64]:
    """The divergence between rows of `shares`, in bins twice as wide: from 0 to ln 2 nats."""
    a, b = a[:, ::2] + a[:, 1::2], b[:, ::2] + b[:, 1::2]
    return np.maximum(0, (entr((a + b) / 2) - (entr(a) + entr(b)) / 2).sum(axis=1))
