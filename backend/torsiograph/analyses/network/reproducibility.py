"""Whether a network would come out the same again: between runs, and with fewer frames."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.network.agreement import HEADLINE_BLOCKS, Agreement
from torsiograph.analyses.network.estimators import ESTIMATORS, Estimator, MatrixKind
from torsiograph.analyses.network.result import Network
from torsiograph.model.tables import Table, from_rows
from torsiograph.numerics.arrays import Indices, Matrix
from torsiograph.numerics.statistics.moments import Moments
from torsiograph.numerics.turns import Turns
from torsiograph.runtime import progress

PERCENTILES = (50, 95, 97, 99)
BLOCKS = ("phi-phi", "phi-psi", "psi-psi", "phi-chi1", "psi-chi1", "chi1-chi1", "chi2-chi2")
FEWEST_FRAMES = 8
_RUNS_FOR_CONVERGENCE, _LENGTHS = 3, 5


def independent_runs(network: Network) -> list[Turns]:
    """The replicates, or the two halves of a single run."""
    series = network.angles.series
    if len(series.runs) != len(network.replicate_matrices):
        series = series.pooled()
    runs = list(series.runs)
    return runs if len(runs) > 1 else np.array_split(runs[0], 2)


def estimator_like(network: Network, kind: MatrixKind) -> Estimator:
    return ESTIMATORS[kind](network.protein, network.meta.settings["estimator"])


def refit(
    network: Network, run: Turns, estimator: Estimator, moments: Moments | None = None
) -> tuple[Matrix, str]:
    """A matrix of some frames, and the name of how it was estimated."""
    series = network.angles.series.over(run)
    fit = estimator.fit(series, moments or Moments.of(run, series.folded))
    return fit.matrix, estimator.name(fit.plain_share)


def shown_dihedrals(network: Network) -> Indices:
    """Those whose block is set side by side for two runs."""
    psi = network.protein.nodes.of_kind("psi")
    return psi if len(psi) > 2 else np.arange(len(network.labels))


def _is_stored(network: Network, matrix: MatrixKind) -> bool:
    return matrix == network.matrix_kind and len(network.replicate_matrices) > 1


class IndependentRuns:
    """The matrices of the `independent_runs`. Of the first two, one block of each is kept."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._blocks: dict[tuple[int, MatrixKind], NDArray] = {}

    def block(self, number: int, kind: MatrixKind) -> NDArray:
        if (number, kind) not in self._blocks:
            next(self._matrices(number, [kind]))
        return self._blocks[number, kind]

    def jaccard_table(self) -> Table:
        """The Jaccard index between runs for each matrix, block and percentile."""
        agreement = Agreement(self._network.protein.nodes, BLOCKS, PERCENTILES)
        kinds: list[MatrixKind] = ["inverse", "covariance", "mi"]
        if self._network.matrix_kind == "partial":
            kinds.append("partial")
        runs = len(independent_runs(self._network))
        for number in progress.track(range(runs), "Reproducibility", runs):
            for kind, matrix in zip(kinds, self._matrices(number, kinds), strict=True):
                agreement.add(kind, matrix)
        rows = [
            (kind, block, percentile, index)
            for level, percentile in enumerate(PERCENTILES)
            for kind, blocks in agreement.jaccard(level).items()
            for block, index in blocks.items()
        ]
        return from_rows(("matrix", "block", "percentile", "jaccard"), rows)

    def _matrices(self, number: int, kinds: list[MatrixKind]) -> Iterator[NDArray]:
        """As stored, or else all from one covariance."""
        network = self._network
        run, shown = independent_runs(network)[number], shown_dihedrals(network)
        moments = cache(partial(Moments.of, run, network.angles.folded))
        for kind in kinds:
            if _is_stored(network, kind):
                found: NDArray = network.replicate_matrices[number]
            else:
                found = refit(network, run, estimator_like(network, kind), moments().copy())[0]
            if number < 2:
                self._blocks[number, kind] = found[np.ix_(shown, shown)].astype(np.float32)
            yield found


def convergence_table(network: Network) -> Table:
    """How alike the first frames of different runs make the network, for more and more frames.

    No frame is on both sides, so the agreement does not rise to 1 by itself.
    """
    runs, kind = independent_runs(network)[:_RUNS_FOR_CONVERGENCE], network.matrix_kind
    longest, size = min(map(len, runs)), len(network.protein.nodes)
    lengths = sorted({max(4, longest >> halvings) for halvings in range(_LENGTHS)})
    below, rows = np.tri(size, k=-1, dtype=bool), []
    fitting = estimator_like(network, kind)  # one for all, as its prior takes long to set up
    for frames in progress.track(lengths, "Convergence", len(lengths)):
        agreement, entries = Agreement(network.protein.nodes), []
        for number, run in enumerate(runs):
            if frames == len(run) and _is_stored(network, kind):
                matrix: NDArray = network.replicate_matrices[number]
                estimator = network.meta.estimator
            else:
                matrix, estimator = refit(network, run[:frames], fitting)
            agreement.add(kind, matrix)
            values = matrix[below].astype(np.float32)
            values -= values.mean()
            entries.append(values / (np.linalg.norm(values) or np.nan))
        correlation = np.mean([first @ second for first, second in combinations(entries, 2)])
        indices = agreement.jaccard().get(kind, {})
        jaccards = (indices.get(block, np.nan) for block in HEADLINE_BLOCKS)
        rows.append((frames, estimator, round(float(correlation), 4), *jaccards))
    return from_rows(("frames", "estimator", "correlation", *HEADLINE_BLOCKS), rows)
