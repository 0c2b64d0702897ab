"""Couplings between residues, from the correlations between their dihedrals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import chdtri

from torsiograph import scratch
from torsiograph.analysis import reproducibility
from torsiograph.analysis.graphs.evidence import (
    EDGE_LEVEL,
    GRAPH_LEVEL,
    Evidence,
    beyond_noise,
    sample_rows,
)
from torsiograph.model.results.network import Network
from torsiograph.numerics.ranking import Indices

_NOISE_ROWS, _FEWEST_FOR_NOISE = 400, 200
# Of the mutual information between two angles in three bins each.
_FREEDOM_OF_MI = 4
_HEAVY_SHRINKAGE = 0.5
_MOSTLY_CONTACTS = (
    "With so few frames, the regularized estimator's preference for close pairs shapes the graph "
    "and its support. Read it as a map of contacts more than of dynamics."
)


@dataclass(frozen=True, eq=False)
class _Estimate:
    """The mean matrix of `runs` of these lengths. A `shrunk` one has less noise than they imply."""

    matrix: NDArray
    residue_of: Indices
    runs: list[int]
    shrunk: bool
    is_information: bool

    def squares(self, rows: slice | Indices) -> NDArray[np.float32]:
        """Squared (partial) correlations, which twice a mutual information stands in for."""
        if self.is_information:
            return 2 * self.matrix[rows]
        squares = np.square(self.matrix[rows], dtype=np.float32)
        inverse_diagonal = (1 / self.matrix.diagonal()).astype(np.float32)
        squares *= inverse_diagonal
        squares *= inverse_diagonal[rows, None]
        return squares


class _Sums:
    """For each pair of residues, the sum of the squared correlations between their dihedrals."""

    def __init__(self, estimate: _Estimate, background: NDArray[np.bool_]) -> None:
        residue_of, size = estimate.residue_of, len(background)
        members = sparse.eye_array(size, dtype=np.float32, format="csr")[residue_of]
        self.sums = np.zeros((size, size), np.float32)
        for rows in scratch.row_blocks(estimate.matrix):
            own = np.unique(residue_of[rows])
            self.sums[own] += (members[rows][:, own].T @ estimate.squares(rows)) @ members
        self.dihedrals = np.bincount(residue_of, minlength=size)
        # The noise of signed entries cancels in a mean over runs; that of information adds up.
        self.freedom = _FREEDOM_OF_MI * len(estimate.runs) if estimate.is_information else 1
        measured, frames = self._noise(estimate, background), sum(estimate.runs)
        # Unshrunk noise is at least 1 / frames, but nothing heavily shrunk would rise above that.
        self.heavily_shrunk = estimate.shrunk and 0 < measured * frames < _HEAVY_SHRINKAGE
        self.noise = measured if self.heavily_shrunk else max(measured, 1 / frames)

    def couplings(
        self, first: Indices, second: Indices, level: float = EDGE_LEVEL
    ) -> NDArray[np.float64]:
        freedom = self.freedom * self.dihedrals[first] * self.dihedrals[second]
        excess = self.sums[first, second] - self.noise * freedom
        return beyond_noise(excess, self.noise, freedom, level)

    def sure(self, first: Indices, second: Indices) -> NDArray[np.float64]:
        return self.couplings(first, second, GRAPH_LEVEL / max(1, len(first)))

    def _noise(self, estimate: _Estimate, background: NDArray[np.bool_]) -> float:
        """From the lower quartile of the squares, which true couplings hardly move; 0 if few."""
        residue_of = estimate.residue_of
        rows = np.arange(0, len(residue_of), -(-len(residue_of) // _NOISE_ROWS))
        squares = estimate.squares(rows)[background[np.ix_(residue_of[rows], residue_of)]]
        scratch.release(estimate.matrix)
        if np.count_nonzero(squares) < _FEWEST_FOR_NOISE:
            return 0.0
        return float(np.quantile(squares[squares > 0], 0.25) / chdtri(self.freedom, 0.75))


def network_evidence(network: Network, background: NDArray[np.bool_]) -> Evidence:
    """`background` marks pairs of residues, mostly uncoupled, that show the size of the noise."""
    runs, estimator = network.summary["replicates"], network.summary["estimator"]
    pooled = _Sums(_estimate(network, network.matrix, estimator, runs), background)
    estimates = (
        _estimate(network, network.replicate_matrices[replicate], estimator, [runs[replicate]])
        if len(runs) > 1
        else _of_block(network, rows)
        for replicate, rows in sample_rows(runs)
    )
    samples = (_Sums(estimate, background).couplings for estimate in estimates)
    # With coordinates, shrinkage falls unevenly: close pairs are spared, and pass as couplings.
    shaped = network.protein.structure is not None and pooled.heavily_shrunk
    return Evidence(pooled.sure, pooled.couplings, samples, (_MOSTLY_CONTACTS,) * shaped)


def _of_block(network: Network, rows: slice) -> _Estimate:
    block = network.angles.replicates[0][rows]
    matrix, estimator = reproducibility.estimate(network, block, network.settings["matrix"])
    return _estimate(network, matrix, estimator, [len(block)])


def _estimate(network: Network, matrix: NDArray, estimator: str, runs: list[int]) -> _Estimate:
    return _Estimate(
        matrix,
        network.protein.dihedrals.residue,
        runs,
        shrunk=estimator == "regularized",
        is_information=network.settings["matrix"] == "mi",
    )
