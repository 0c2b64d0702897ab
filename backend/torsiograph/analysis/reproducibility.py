"""Whether a network would come out the same again: between runs, and with fewer frames."""

from itertools import combinations

import numpy as np

from torsiograph import progress
from torsiograph.analysis import estimators
from torsiograph.analysis.agreement import HEADLINE_BLOCKS, Agreement
from torsiograph.analysis.estimators import INVERTED, MatrixKind
from torsiograph.analysis.network_tables import from_rows
from torsiograph.model.results.network import Network
from torsiograph.model.tables import Table
from torsiograph.numerics.matrices import Matrix
from torsiograph.numerics.turns import Turns

PERCENTILES = (50, 95, 97, 99)
BLOCKS = ("phi-phi", "phi-psi", "psi-psi", "phi-chi1", "psi-chi1", "chi1-chi1", "chi2-chi2")
FEWEST_FRAMES = 8
_RUNS_FOR_CONVERGENCE, _LENGTHS = 3, 5


def independent_runs(network: Network) -> list[Turns]:
    """The replicates, or the two halves of a single run."""
    runs = network.angles.replicates
    return runs if len(runs) > 1 else np.array_split(runs[0], 2)


def estimate(network: Network, turns: Turns, matrix: MatrixKind) -> tuple[Matrix, str]:
    """A matrix of some frames, as the network's own settings would make it, and its estimator."""
    choice = estimators.choose(network.settings["estimator"], *turns.shape)
    try:
        found = estimators.matrix_of(turns, network.angles, matrix, choice)
    except estimators.SingularCovarianceError:
        choice = estimators.SINGULAR
        found = estimators.matrix_of(turns, network.angles, matrix, choice)
    return found, choice.estimator if matrix in INVERTED else "sample"


def run_matrix(network: Network, number: int, matrix: MatrixKind) -> np.ndarray:
    """The matrix of one of the `independent_runs`, from the result if it is stored there."""
    if matrix == network.settings["matrix"] and len(network.replicate_matrices) > 1:
        return network.replicate_matrices[number]
    return estimate(network, independent_runs(network)[number], matrix)[0]


def jaccard_table(network: Network) -> Table:
    """The Jaccard index between runs for each matrix, block and percentile."""
    agreement = Agreement(network.protein.dihedrals, BLOCKS, PERCENTILES)
    kinds: list[MatrixKind] = ["inverse", "covariance", "mi"]
    kinds += ["partial"] * (network.settings["matrix"] == "partial")
    runs = len(independent_runs(network))
    for number in progress.track(range(runs), "Reproducibility", runs):
        for kind in kinds:
            agreement.add(kind, run_matrix(network, number, kind))
    rows = [
        (kind, block, percentile, index)
        for level, percentile in enumerate(PERCENTILES)
        for kind, blocks in agreement.jaccard(level).items()
        for block, index in blocks.items()
    ]
    return from_rows(("matrix", "block", "percentile", "jaccard"), rows)


def convergence_table(network: Network) -> Table:
    """How alike the first frames of different runs make the network, for more and more frames.

    No frame is on both sides, so the agreement does not rise to 1 by itself.
    """
    runs, kind = independent_runs(network)[:_RUNS_FOR_CONVERGENCE], network.settings["matrix"]
    longest, size = min(map(len, runs)), len(network.protein.dihedrals)
    lengths = sorted({max(3, longest >> halvings) for halvings in range(_LENGTHS)})
    below, rows = np.tri(size, k=-1, dtype=bool), []
    for frames in progress.track(lengths, "Convergence", len(lengths)):
        agreement, entries = Agreement(network.protein.dihedrals), []
        for run in runs:
            matrix, estimator = estimate(network, run[:frames], kind)
            agreement.add(kind, matrix)
            values = matrix[below].astype(np.float32)
            values -= values.mean()
            entries.append(values / (np.linalg.norm(values) or np.nan))
        correlation = np.mean([first @ second for first, second in combinations(entries, 2)])
        indices = agreement.jaccard().get(kind, {})
        jaccards = (indices.get(block, np.nan) for block in HEADLINE_BLOCKS)
        rows.append((frames, estimator, round(float(correlation), 4), *jaccards))
    return from_rows(("frames", "estimator", "correlation", *HEADLINE_BLOCKS), rows)
