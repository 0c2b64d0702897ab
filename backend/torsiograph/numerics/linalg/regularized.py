"""Inverse covariances for runs with too few frames for the plain one."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, places_among
from torsiograph.numerics.compiled import vector_kernel
from torsiograph.numerics.linalg.matrices import symmetrize
from torsiograph.runtime import parallel, progress

REACH = 25.0
PENALTY_LENGTH = 3.5
# This many of the nearest dihedrals are regressed on together, and the others in reach one by one
# against what is left. That is as accurate as one regression on all, at a fixed cost a residue.
NEAREST = 128
# Some of the sample always stays, so that edges can still be ranked.
_MOST_SHRINKAGE = 0.95
# Keeps a system solvable whose covariance is singular and was summed in single precision.
_LEAST_PENALTY = 1e-4
_RESIDUES_A_TASK = 32


class StructuralPrior:
    """Regresses each dihedral on those around it, with a ridge penalty that grows with distance.

    `distances` are between the residues' Cα atoms, in Å.
    """

    def __init__(self, residue_of: Indices, distances: NDArray[np.float64]) -> None:
        self._residue_of = np.array(residue_of, np.intp)
        self._distances = np.array(distances, np.float64)
        self._nearest = np.full((len(distances), NEAREST), -1)
        for residue, nearest in enumerate(self._nearest):
            away = np.where(residue_of == residue, -1, distances[residue, residue_of])
            within = np.flatnonzero(away <= REACH)
            found = within[np.argsort(away[within], kind="stable")][:NEAREST]
            nearest[: len(found)] = found

    def inverse(self, covariance: NDArray, frames: int, among: Indices | None = None) -> NDArray:
        """In single precision: the whole, or its block `among` some nodes, which ascend."""
        nodes = np.arange(len(covariance)) if among is None else among
        places = places_among(nodes, len(covariance))[:-1]
        rows, variances = np.zeros((len(nodes),) * 2, np.float32), covariance.diagonal().copy()
        structure = self._residue_of, self._distances, self._nearest
        regress = partial(_regress, covariance, variances, frames, *structure, places, rows)
        residues = np.unique(self._residue_of[nodes])
        tasks = np.array_split(residues, 1 + len(residues) // _RESIDUES_A_TASK)
        for _ in progress.track(parallel.on_threads(regress, tasks), "Regularizing", len(tasks)):
            pass
        return symmetrize(rows)


@dataclass(frozen=True)
class Shrinkage:
    """Pulls all correlations towards zero by one share, for angles that have no coordinates."""

    share: float

    @classmethod
    def fitting(cls, covariance: NDArray, frames: int) -> "Shrinkage":
        """The oracle-approximating share of Chen, Wiesel, Eldar and Hero (IEEE Trans. Signal
        Process. 58, 5016, 2010)."""
        size, scale = len(covariance), 1 / covariance.diagonal()
        squares = np.einsum("ij,ij,j->i", covariance, covariance, scale) @ scale
        share = (squares + size**2) / ((frames + 1) * max(squares - size, 1e-12))
        return cls(float(np.clip(share, _LEAST_PENALTY, _MOST_SHRINKAGE)))

    def apply(self, covariance: NDArray) -> NDArray:
        """Shrink `covariance` in place, which makes it invertible."""
        variances = covariance.diagonal().copy()
        covariance *= 1 - self.share
        np.fill_diagonal(covariance, variances)
        return covariance


@vector_kernel
def _regress(
    covariance: NDArray,
    variances: NDArray,
    frames: int,
    residue_of: Indices,
    distances: NDArray,
    nearest: Indices,
    places: Indices,
    rows: NDArray,
    residues: Indices,
) -> None:
    """Fill the `rows` of these residues' dihedrals. A dihedral whose place is −1 is not wanted."""
    for residue in residues:
        away, near = distances[residue][residue_of], nearest[residue][nearest[residue] >= 0]
        own, is_far = near[residue_of[near] == residue], (away <= REACH) & (places >= 0)
        is_far[near] = False
        far = np.flatnonzero(is_far)
        system = np.zeros((len(near), len(near)))
        for i in range(len(near)):
            for j in range(i + 1):
                system[i, j] = covariance[near[i], near[j]]
            system[i, i] *= _raised(away[near[i]], frames)
        slopes = _first_rows_of_inverse(system, len(own))
        left_over = _covariances_of_sums(covariance, near, slopes, far)
        for k in range(len(own)):
            if places[own[k]] >= 0:
                row = rows[places[own[k]]]
                for i in range(len(near)):
                    if places[near[i]] >= 0:
                        row[places[near[i]]] = slopes[k, i]
                for i in range(len(far)):
                    raised = variances[far[i]] * _raised(away[far[i]], frames)
                    row[places[far[i]]] = -left_over[k, i] / raised


@vector_kernel
def _raised(distance: float, frames: int) -> float:
    """The factor by which the ridge raises the variance of a dihedral so far away."""
    return 1 + max(_LEAST_PENALTY, 2 * np.exp(distance / PENALTY_LENGTH) / frames)


@vector_kernel
def _first_rows_of_inverse(system: NDArray, count: int) -> NDArray:
    """Through the Cholesky factor of the lower triangle, as Numba's `solve` takes twice as long."""
    factor, rows = np.linalg.cholesky(system), np.eye(count, len(system))
    for row in rows:
        for i in range(len(row)):
            left = row[i]
            for j in range(i):
                left -= factor[i, j] * row[j]
            row[i] = left / factor[i, i]
        for i in range(len(row) - 1, -1, -1):
            row[i] = value = row[i] / factor[i, i]
            for j in range(i):
                row[j] -= value * factor[i, j]
    return rows


@vector_kernel
def _covariances_of_sums(
    covariance: NDArray, near: Indices, weights: NDArray, far: Indices
) -> NDArray:
    """Of each row of `weights` on the `near` dihedrals, with each `far` one."""
    found = np.zeros((len(weights), len(far)), covariance.dtype)
    gathered = np.empty(len(far), covariance.dtype)
    for i in range(len(near)):
        for k in range(len(far)):
            gathered[k] = covariance[near[i], far[k]]
        for row in range(len(found)):
            weight = covariance.dtype.type(weights[row, i])
            for k in range(len(far)):
                found[row, k] += weight * gathered[k]
    return found
