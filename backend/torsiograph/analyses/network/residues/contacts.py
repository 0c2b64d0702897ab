"""The share of frames in which two residues touch."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from torsiograph.analyses.network.residues.estimator import Evidence, ResidueEstimator
from torsiograph.analyses.network.result import Network
from torsiograph.model.nodes import WHOLE, NodeKind
from torsiograph.model.tracks import CONTACT_PAIRS, track
from torsiograph.numerics.arrays import Mask
from torsiograph.numerics.statistics.blocking import least_variance_of_share
from torsiograph.runtime import paging

# A contact is selected if it is surely there in more than this share of the frames.
LASTING = 0.5
_TIME_BLOCKS = 8
_LEAST_COMPARED = 0.1


class Occupancy(ResidueEstimator):
    node = NodeKind("contact", "contacts", WHOLE, True)
    compared = f"touch in {_LEAST_COMPARED:.0%} of the frames of any state"
    measure = "in an occupancy"

    @cached_property
    def runs(self) -> list[NDArray]:
        return track(self.angles.arrays, "contacts", len(self.angles.meta.replicates))

    def values(self, frames: NDArray) -> NDArray:
        return self._as_matrix(self._counts(frames) / len(frames), 0)

    def evidence(self, replicates: Sequence[NDArray]) -> Evidence:
        """A t test over blocks of time, with the variance between replicates if that is larger."""
        count = min(_TIME_BLOCKS, *map(len, replicates))
        blocks = [np.array_split(replicate, count) for replicate in replicates]
        counts = np.array([[self._counts(block) for block in own] for own in blocks])
        lengths = np.array([[len(block) for block in own] for own in blocks])[:, :, None]
        shares, occupancy = counts / lengths, counts.sum(axis=(0, 1)) / lengths.sum()
        variance = np.maximum(
            shares.var(axis=(0, 1), ddof=1) / lengths.size,
            self.least_variance(occupancy, lengths.sum()),
        )
        if len(replicates) > 1:
            variance = np.maximum(variance, shares.mean(axis=1).var(axis=0, ddof=1) / len(shares))
        p = stdtr(lengths.size - 1, (LASTING - occupancy) / np.sqrt(variance))
        everyone = np.ones(len(self.protein.residues), bool)
        return Evidence(self._as_matrix(occupancy, 0), self._as_matrix(p, 1), everyone)

    def worth_comparing(self, network: Network) -> Mask:
        return network.weights >= _LEAST_COMPARED

    def least_variance(self, values: NDArray, frames: int) -> NDArray:
        return least_variance_of_share(values, frames)

    def _counts(self, frames: NDArray) -> NDArray[np.int64]:
        pairs = len(self.angles.arrays[CONTACT_PAIRS])
        counts = np.zeros(pairs, np.int64)
        for rows in paging.row_blocks(frames, 255):  # a byte holds that sum
            counts += np.unpackbits(frames[rows], axis=1, count=pairs).sum(axis=0, dtype=np.uint8)
        return counts

    def _as_matrix(self, values: NDArray, elsewhere: float) -> NDArray:
        pairs = self.angles.arrays[CONTACT_PAIRS]
        wanted = (pairs >= 0).all(axis=1)
        first, second = pairs[wanted].T
        matrix = np.full((len(self.protein.residues),) * 2, elsewhere, float)
        matrix[first, second] = matrix[second, first] = values[wanted]
        return matrix
