"""Whether a network would come out the same again: between runs, and with fewer frames."""

from functools import cached_property
from itertools import combinations
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.network.agreement import HEADLINE_BLOCKS, Agreement
from torsiograph.analyses.network.estimators import ESTIMATORS, Estimator, MatrixKind
from torsiograph.analyses.network.result import Network
from torsiograph.model.nodes import Nodes
from torsiograph.model.tables import Table, from_rows
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.turns import Turns
from torsiograph.runtime import parallel, progress
from torsiograph.runtime.paging import Paged

PERCENTILES = (50, 95, 97, 99)
BLOCKS = ("phi-phi", "phi-psi", "psi-psi", "phi-chi1", "psi-chi1", "chi1-chi1", "chi2-chi2")
FEWEST_FRAMES = 8
# So many dihedrals make 700,000 pairs, which is plenty to tell a share by.
MOST_JUDGED = 1200
_RUNS_FOR_CONVERGENCE, _MOST_HALVINGS = 3, 4

# A block of a matrix, and the name of how it was estimated.
_Estimate = tuple[NDArray, str | None]


def independent_runs(network: Network) -> list[Turns]:
    """The replicates, or the two halves of a single run."""
    series = network.angles.series
    if len(series.runs) != len(network.replicate_matrices):
        series = series.pooled()
    runs = list(series.runs)
    return runs if len(runs) > 1 else np.array_split(runs[0], 2)


def judged_dihedrals(network: Network) -> Indices:
    """All, or of a large protein a random sample, in which every pair is as likely as any other."""
    return np.sort(np.random.default_rng(0).permutation(len(network.labels))[:MOST_JUDGED])


def shown_dihedrals(network: Network) -> Indices:
    """Those whose block is set side by side for two runs."""
    psi = network.protein.nodes.of_kind("psi")
    return psi if len(psi) > 2 else np.arange(len(network.labels))


class IndependentRuns:
    """Blocks of the matrices of the `independent_runs`, and the tables of their agreement."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._judged, self._shown = judged_dihedrals(network), shown_dihedrals(network)
        self._inverses: dict[tuple[int, MatrixKind], _Estimate] = {}
        self._inverting = Lock()

    def shown_blocks(self, kind: MatrixKind) -> list[NDArray]:
        """Among the `shown_dihedrals`, in each of the first two runs."""
        return [self._whole_run(number, kind, self._shown)[0] for number in (0, 1)]

    def jaccard_table(self) -> Table:
        """The Jaccard index between runs for each matrix, block and percentile."""
        agreement = Agreement(self._judged_nodes, BLOCKS, PERCENTILES)
        kinds: list[MatrixKind] = ["inverse", "covariance", "mi"]
        if self._network.matrix_kind == "partial":
            kinds.append("partial")
        for number in progress.track(range(len(self._runs)), "Reproducibility", len(self._runs)):
            for kind in kinds:
                agreement.add(kind, self._whole_run(number, kind, self._judged)[0])
        rows = [
            (kind, block, percentile, index)
            for level, percentile in enumerate(PERCENTILES)
            for kind, blocks in agreement.jaccard(level).items()
            for block, index in blocks.items()
        ]
        return from_rows(("matrix", "block", "percentile", "jaccard"), rows)

    def convergence_table(self) -> Table:
        """How alike the first frames of different runs make the network, for more and more frames.

        No frame is on both sides, so the agreement does not rise to 1 by itself.
        """
        runs, kind = self._runs[:_RUNS_FOR_CONVERGENCE], self._network.matrix_kind
        # Of a large protein, half the frames would cost more than all shorter lengths together.
        is_large = len(self._network.labels) > MOST_JUDGED
        halvings = range(0, _MOST_HALVINGS + 1, 2 if is_large else 1)
        lengths = sorted({max(4, min(map(len, runs)) >> count) for count in halvings})
        below, rows = np.tri(len(self._judged), k=-1, dtype=bool), []
        for frames in progress.track(lengths, "Convergence", len(lengths)):
            agreement, entries = Agreement(self._judged_nodes), []
            for number, run in enumerate(runs):
                matrix, estimator = (
                    self._whole_run(number, kind, self._judged)
                    if frames == len(run)
                    else self._fit(run[:frames], kind, self._judged)
                )
                agreement.add(kind, matrix)
                values = matrix[below].astype(np.float32)
                values -= values.mean()
                entries.append(values / (np.linalg.norm(values) or np.nan))
            correlation = np.mean([first @ second for first, second in combinations(entries, 2)])
            indices = agreement.jaccard().get(kind, {})
            jaccards = (indices.get(block, np.nan) for block in HEADLINE_BLOCKS)
            rows.append((frames, estimator, round(float(correlation), 4), *jaccards))
        return from_rows(("frames", "estimator", "correlation", *HEADLINE_BLOCKS), rows)

    @cached_property
    def _runs(self) -> list[Turns]:
        return independent_runs(self._network)

    @cached_property
    def _estimators(self) -> dict[str, Estimator]:
        """One for all runs and lengths, as a prior takes long to set up."""
        protein, inversion = self._network.protein, self._network.meta.settings["estimator"]
        return {kind: make(protein, inversion) for kind, make in ESTIMATORS.items()}

    @cached_property
    def _judged_nodes(self) -> Nodes:
        return self._network.protein.nodes.take(self._judged)

    def _whole_run(self, number: int, kind: MatrixKind, nodes: Indices) -> _Estimate:
        """As stored, or else estimated. An inverse needs all dihedrals, and so is made once."""
        network = self._network
        if kind == network.matrix_kind and len(network.replicate_matrices) > 1:
            block = Paged(network.replicate_matrices[number])[nodes].take(nodes, axis=1)
            return block, network.meta.estimator
        if not self._estimators[kind].inverts:
            return self._fit(self._runs[number], kind, nodes)
        kept = np.union1d(self._judged, self._shown)
        with self._inverting:
            if (number, kind) not in self._inverses:
                self._inverses[number, kind] = self._fit(self._runs[number], kind, kept)
        (matrix, name), places = self._inverses[number, kind], np.searchsorted(kept, nodes)
        return matrix[np.ix_(places, places)], name

    def _fit(self, frames: Turns, kind: MatrixKind, nodes: Indices) -> _Estimate:
        estimator = self._estimators[kind]
        with parallel.using():
            fit = estimator.fit_among(self._network.angles.series.over(frames), nodes)
        return fit.matrix, estimator.name(fit.plain_share)
