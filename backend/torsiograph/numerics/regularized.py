"""An inverse covariance for runs with too few frames for the plain one."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve

from torsiograph.numerics.matrices import Matrix, to_unit_diagonal

REACH = 25.0
PENALTY_LENGTH = 3.5


def regularized_inverse(
    covariance: Matrix, frames: int, residue_of: NDArray[np.intp], distances: NDArray | None
) -> Matrix:
    """Regress each dihedral on those near it, with a ridge penalty that grows with distance.

    `distances` are between the residues' Cα atoms, in Å. `covariance` is overwritten.
    """
    scale = covariance.diagonal() ** -0.5
    correlation = to_unit_diagonal(covariance)
    size = len(correlation)
    precision = np.zeros_like(correlation)
    if distances is None:
        precision = np.linalg.inv(correlation + np.eye(size) * size / frames)
    else:
        for residue in np.unique(residue_of):
            away = distances[residue, residue_of]
            near = np.flatnonzero(away <= REACH)
            own = near[residue_of[near] == residue]
            system = correlation[np.ix_(near, near)]
            system += np.diag(2 * np.exp(away[near] / PENALTY_LENGTH) / frames)
            precision[np.ix_(near, own)] = solve(system, near[:, None] == own, assume_a="pos")
    return (precision + precision.T) / 2 * scale * scale[:, None]
