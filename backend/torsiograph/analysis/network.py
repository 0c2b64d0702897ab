"""The network of a set of angles: a matrix for each replicate, and their mean."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from torsiograph import parallel, scratch
from torsiograph.analysis import estimators
from torsiograph.analysis.estimators import Choice, Estimator
from torsiograph.analysis.network_tables import describe, tabulate
from torsiograph.analysis.preparing import moving_dihedrals, require_choice, require_frames
from torsiograph.model.results.angles import Angles
from torsiograph.model.results.network import Network
from torsiograph.numerics import circular, matrices
from torsiograph.numerics.matrices import Matrix
from torsiograph.numerics.turns import Turns

MatrixKind = Literal["inverse", "covariance", "correlation", "partial"]

_SINGULAR = Choice(
    "regularized",
    "Used the regularized estimator: the covariance is singular, so either frames repeat "
    "or some dihedrals copy others.",
)


def network(
    angles: Angles,
    *,
    matrix: MatrixKind = "inverse",
    estimator: Estimator = "auto",
    jobs: int | None = None,
    scheduler: Any = None,
) -> Network:
    """The network of `angles`, by default from the inverse of their covariance.

    `estimator` applies to the inverse and to partial correlations: `auto` takes the plain inverse
    where there are enough frames, and a regularized one where not.
    """
    require_choice("matrix", matrix, get_args(MatrixKind))
    require_choice("estimator", estimator, get_args(Estimator))
    angles = moving_dihedrals(require_frames(angles, 3, "A network"))
    choice = None
    if matrix in ("inverse", "partial"):
        shortest = min(angles.summary["replicates"])
        choice = estimators.choose(estimator, shortest, len(angles.protein.dihedrals))
    with parallel.using(jobs=jobs, scheduler=scheduler):
        try:
            arrays = _average(_matrices(angles, matrix, choice), angles)
        except estimators.SingularCovarianceError:
            choice = _SINGULAR
            arrays = _average(_matrices(angles, matrix, choice), angles)
    summary = angles.summary_for(
        settings={"matrix": matrix, "estimator": estimator},
        findings=[],
        notes=[choice.reason] if choice else [],
        estimator=choice.estimator if choice else "sample",
    )
    bare = Network(angles.protein, summary, arrays=arrays, parts={"angles": angles})
    tabulated = replace(bare, tables=tabulate(bare))
    return replace(
        tabulated, summary={**summary, "findings": angles.findings + describe(tabulated)}
    )


def matrix_of(turns: Turns, angles: Angles, matrix: MatrixKind, choice: Choice | None) -> Matrix:
    """The matrix of some frames of `angles`. Only the inverse and `partial` need a `choice`."""
    covariance = circular.covariance(turns, angles.folded)
    if choice is None:
        return matrices.to_unit_diagonal(covariance) if matrix == "correlation" else covariance
    precision = estimators.precision(covariance, len(turns), angles.protein, choice)
    return matrices.to_partial_correlation(precision) if matrix == "partial" else precision


def _matrices(angles: Angles, matrix: MatrixKind, choice: Choice | None) -> Iterator[Matrix]:
    return (matrix_of(run, angles, matrix, choice) for run in angles.replicates)


def _average(replicate_matrices: Iterable[Matrix], angles: Angles) -> dict[str, NDArray]:
    """Keep each matrix in single precision, with the means of their values and magnitudes."""
    count, size = len(angles.replicates), len(angles.protein.dihedrals)
    names = ["matrix", "weights"]
    names += [f"matrix-{number}" for number in range(1, count + 1) if count > 1]
    arrays = {name: scratch.zeros((size, size), np.float32) for name in names}
    number = 0
    for matrix in replicate_matrices:
        number += 1  # noqa: SIM113 - enumerate would hold on to the matrix
        for rows in scratch.row_blocks(matrix):
            block = matrix[rows].astype(np.float32)
            if count > 1:
                arrays[f"matrix-{number}"][rows] = block
            block /= count
            arrays["matrix"][rows] += block
            arrays["weights"][rows] += np.abs(block)
            for array in arrays.values():
                scratch.release(array)
        del matrix  # or two would be in memory while the next is made
    return arrays
