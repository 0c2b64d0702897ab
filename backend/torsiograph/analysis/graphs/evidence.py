"""What a result says about each pair of residues: from all frames, and from each part of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import chdtri, ndtri

from torsiograph import scratch
from torsiograph.analysis import estimators
from torsiograph.analysis.network import matrix_of
from torsiograph.analysis.preparing import moving_dihedrals
from torsiograph.errors import ArgumentError
from torsiograph.model.results.angles import Angles
from torsiograph.model.results.base import Result
from torsiograph.model.results.network import Network
from torsiograph.numerics.ranking import Indices

BLOCKS = 3
FEWEST_FRAMES_IN_A_BLOCK = 10
_NOISE_ROWS, _FEWEST_FOR_NOISE = 400, 200

# Takes pairs of residues and a significance level. Gives their couplings, or 0 within the noise.
Couplings = Callable[[Indices, Indices, float], NDArray[np.float64]]
# Residues × residues.
PairMask = NDArray[np.bool_]


@dataclass(frozen=True)
class Evidence:
    """`samples` are the replicates, or the time blocks of a single run, made one at a time."""

    pooled: Couplings
    samples: Iterator[Couplings]
    count: int
    sample_name: str


def evidence_of(result: Result, background: PairMask) -> Evidence:
    """`background` marks pairs of which most are uncoupled; they show the size of the noise."""
    if not isinstance(result, Network):
        raise ArgumentError(
            f"A result of the kind {result.kind} has no couplings between residues. "
            "Give a network, an information result or a comparison."
        )
    angles, runs = result.angles, result.summary["replicates"]
    shrunk = result.summary["estimator"] == "regularized"
    pooled = _correlated(result.matrix, angles, sum(runs), shrunk, background)
    if len(runs) > 1:
        samples = (
            _correlated(matrix, angles, frames, shrunk, background)
            for matrix, frames in zip(result.replicate_matrices, runs, strict=True)
        )
        return Evidence(pooled, samples, len(runs), "replicates")
    blocks = _time_blocks(runs[0])
    samples = (_of_block(result, block, background) for block in blocks)
    return Evidence(pooled, samples, len(blocks), "time blocks")


def _time_blocks(frames: int) -> list[slice]:
    if frames < BLOCKS * FEWEST_FRAMES_IN_A_BLOCK:
        return []
    return [slice(*ends) for ends in pairwise(frames * n // BLOCKS for n in range(BLOCKS + 1))]


def _of_block(network: Network, block: slice, background: PairMask) -> Couplings:
    angles = moving_dihedrals(network.angles.take(frames=block))
    (run,), kind = angles.replicates, network.settings["matrix"]
    choice = None
    if kind in ("inverse", "partial"):
        regularized = network.summary["estimator"] == "regularized"
        choice = estimators.choose("regularized" if regularized else "auto", *run.shape)
    try:
        matrix = matrix_of(run, angles, kind, choice)
    except estimators.SingularCovarianceError:
        choice = estimators.choose("regularized", *run.shape)
        matrix = matrix_of(run, angles, kind, choice)
    shrunk = choice is not None and choice.estimator == "regularized"
    return _correlated(matrix, angles, len(run), shrunk, background)


def _correlated(
    matrix: NDArray, angles: Angles, frames: int, shrunk: bool, background: PairMask
) -> Couplings:
    """A coupling is the root of the summed squares of the (partial) correlations between two
    residues' dihedrals, less what noise adds. Noise alone would make that sum chi-squared."""
    residue_of, size = angles.protein.dihedrals.residue, len(background)
    inverse_diagonal = 1 / np.array(matrix.diagonal(), np.float64)
    members = sparse.csr_array(
        (inverse_diagonal, (np.arange(len(matrix)), residue_of)), (len(matrix), size)
    )
    squares = np.zeros((size, size))
    for rows in scratch.row_blocks(matrix):
        own = np.unique(residue_of[rows])
        squares[own] += (members[rows][:, own].T @ np.square(matrix[rows])) @ members
    measured = _noise_variance(matrix, inverse_diagonal, residue_of, background)
    noise = measured if shrunk and measured else max(measured, 1 / frames)
    dihedrals = np.bincount(residue_of, minlength=size)

    def couplings(first: Indices, second: Indices, level: float) -> NDArray[np.float64]:
        terms, sums = dihedrals[first] * dihedrals[second], squares[first, second]
        critical = chdtri(np.arange(terms.max(initial=0) + 1), level)[terms]
        return np.sqrt(np.where(sums > noise * critical, sums - noise * terms, 0))

    return couplings


def _noise_variance(
    matrix: NDArray, inverse_diagonal: NDArray, residue_of: Indices, background: PairMask
) -> float:
    """From the lower quartile of the magnitudes, which true couplings hardly move; 0 if few."""
    rows = np.arange(0, len(matrix), -(-len(matrix) // _NOISE_ROWS))
    squares = np.square(matrix[rows]) * inverse_diagonal * inverse_diagonal[rows, None]
    squares = squares[background[np.ix_(residue_of[rows], residue_of)] & (squares > 0)]
    if len(squares) < _FEWEST_FOR_NOISE:
        return 0.0
    return float(np.quantile(squares, 0.25) / ndtri(0.625) ** 2)
