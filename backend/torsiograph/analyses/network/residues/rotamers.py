"""Direct couplings between side chains, from the hops and jolts that they make together."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.network.residues.estimator import Evidence, ResidueEstimator
from torsiograph.errors import InputError
from torsiograph.features.sampling import central_nodes
from torsiograph.model.amino_acids import BETA
from torsiograph.model.nodes import WHOLE, NodeKind
from torsiograph.model.series import concatenated, replicate_groups
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.linalg import lapack
from torsiograph.numerics.statistics import innovations
from torsiograph.numerics.statistics.direct_couplings import background, squared_couplings
from torsiograph.numerics.statistics.innovations import SHORTEST_RUN, Waves
from torsiograph.numerics.statistics.relabelling import tail_share
from torsiograph.runtime import progress

# Partners may follow each other frames apart, which sums over several frames still show.
SPANS = (1, 4)
# A scramble turns each residue within so many frames, and so keeps quiet and busy times in place.
STRETCH = 256
_MOST_SCRAMBLES = 16
_FRAMES_AT_ONCE = 2048


class Rotamers(ResidueEstimator):
    """Its runs hold the `innovations` of the backbone, then of one side chain after another."""

    node = NodeKind("rotamer", "side chains", WHOLE, True)
    anchor = BETA
    measure = "in a squared coupling"
    null_values: ClassVar[int] = 20_000

    def __post_init__(self) -> None:
        if len(self._side_chains) < 2:
            raise InputError(
                "Fewer than two side chains have a dihedral that moves, so there is no network of "
                "rotamers. Select more residues."
            )

    @cached_property
    def waves(self) -> Waves:
        nodes = self.angles.protein.nodes
        waves = Waves.of(self.angles.replicates, self.angles.folded, ~nodes.is_backbone)
        order = np.lexsort((nodes.residue[waves.node], ~nodes.is_backbone[waves.node]))
        return Waves(waves.node[order], waves.phase[order], waves.folded[order])

    @cached_property
    def runs(self) -> list[NDArray]:
        runs, lengths = self.angles.replicates, self.angles.meta.replicates
        if min(lengths) >= SHORTEST_RUN:
            return innovations.innovations(runs, self.waves, self._owners)
        groups = replicate_groups(lengths)
        pooled = [concatenated(runs[group]) for group in groups]
        found = zip(innovations.innovations(pooled, self.waves, self._owners), groups, strict=True)
        return [
            run for own, group in found for run in np.split(own, np.cumsum(lengths[group])[:-1])
        ]

    def values(self, frames: NDArray) -> NDArray:
        return self._among_residues(self._excess([frames])[0], 0)

    def shown(self, values: NDArray) -> NDArray:
        return np.sqrt(np.maximum(values, 0))

    def overall(self, evidence: Evidence) -> NDArray:
        return evidence.estimate

    def evidence(self, replicates: Sequence[NDArray]) -> Evidence:
        """Against the same frames with each residue turned in time by an offset of its own."""
        excess, scores = self._excess(replicates)
        pairs = np.triu_indices(len(scores), 1)
        count = min(_MOST_SCRAMBLES, -(-self.null_values // len(pairs[0])))
        scrambles = progress.track(range(count), "Testing edges", count)
        null = np.concatenate([self._excess(replicates, seed)[1][pairs] for seed in scrambles])
        return Evidence(
            self._among_residues(self.shown(excess), 0),
            self._among_residues(tail_share(scores, null), 1),
            np.isin(np.arange(len(self.protein.residues)), self._side_chains),
        )

    def watched(self) -> "Rotamers":
        protein = self.angles.protein
        central = np.isin(protein.nodes.residue, protein.nodes.residue[central_nodes(protein)])
        if central.all():
            return self
        return _Watched(self.angles.take(np.flatnonzero(central)), self.settings)

    def tables(self, first: Indices, second: Indices) -> dict[str, Table]:
        from torsiograph.analyses.network.residues.carriers import carriers

        return {"carriers": carriers(self.angles, self.waves, self.runs, SPANS, first, second)}

    @cached_property
    def _owners(self) -> Indices:
        return self.angles.protein.nodes.residue[self.waves.node]

    @cached_property
    def _side_chains(self) -> Indices:
        nodes = self.angles.protein.nodes
        return np.unique(nodes.residue[~nodes.is_backbone])

    @cached_property
    def _starts(self) -> Indices:
        first = np.count_nonzero(self.angles.protein.nodes.is_backbone)
        ends = np.searchsorted(self._owners[first:], self._side_chains, "right")
        return first + np.r_[0, ends]

    def _excess(
        self, replicates: Sequence[NDArray], scramble: int | None = None
    ) -> tuple[NDArray, NDArray]:
        """Side chains × side chains: the squared coupling beyond the background, and the same
        over its noise. The `SPANS` are averaged, each by the inverse of its variance."""
        frames, features = sum(map(len, replicates)), np.diff(self._starts)
        roots = np.sqrt(np.outer(features, features), dtype=np.float32)
        scores, noises = [], []
        for span in SPANS if min(map(len, replicates)) >= SHORTEST_RUN else SPANS[:1]:
            stretches = (each for run in replicates for each in innovations.stretches(run, STRETCH))
            if scramble is not None:
                # The spans share their noise, so they must share the scramble.
                random = np.random.default_rng(scramble)
                stretches = (
                    innovations.scrambled(each, self._owners, random) for each in stretches
                )
            covariance = _mean_products(innovations.summed(each, span) for each in stretches)
            squares = squared_couplings(covariance, frames, self._starts)
            del covariance
            expected = background(squares, features, frames)
            noises.append(expected / roots)
            scores.append((squares - expected) / noises[-1])
        weights = noises[0] / np.array(noises)
        score = np.sum(weights * scores, axis=0)
        np.fill_diagonal(score, 0)
        excess = score * noises[0] / np.square(weights).sum(axis=0)
        # Long side chains have more squares to sum, which is not to count as more coupling.
        return excess * (2 / roots), score

    def _among_residues(self, values: NDArray, elsewhere: float) -> NDArray:
        matrix = np.full((len(self.protein.residues),) * 2, elsewhere, values.dtype)
        matrix[np.ix_(self._side_chains, self._side_chains)] = values
        return matrix


class _Watched(Rotamers):
    """A verdict counts many edges, and needs none of their p-values to be exact."""

    null_values = 5000


def _mean_products(stretches: Iterable[NDArray]) -> NDArray[np.float32]:
    """The lower triangle."""
    total, rows = None, 0
    for block in _joined(stretches):
        if total is None:
            total = np.zeros((block.shape[1],) * 2, np.float32)
        lapack.add_products(total, block)
        rows += len(block)
    assert total is not None
    total /= rows
    return total


def _joined(stretches: Iterable[NDArray]) -> Iterator[NDArray]:
    waiting: list[NDArray] = []
    for stretch in stretches:
        waiting.append(stretch)
        if sum(map(len, waiting)) >= _FRAMES_AT_ONCE:
            yield np.concatenate(waiting)
            waiting = []
    if waiting:
        yield np.concatenate(waiting)
