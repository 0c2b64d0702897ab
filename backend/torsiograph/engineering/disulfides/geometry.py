"""The ideal cysteine and disulfide, in Å and degrees."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from torsiograph.model.amino_acids import BACKBONE_ATOMS, BETA
from torsiograph.numerics.geometry.vectors import Points, dihedral, distance, place

CA_CB, CB_S, S_S = 1.53, 1.81, 2.04
S_H = 1.34
CA_CB_S, CB_S_S, CB_S_H = 114.6, 104.0, 96.0

ALPHA_REACH = (3.0, 7.5)
BETA_REACH = 5.5

# The barriers of the dihedral strain, in kJ/mol.
CHI1_BARRIER, CHI2_BARRIER, CHI3_TWOFOLD, CHI3_THREEFOLD = 8.37, 4.18, 14.64, 2.51


def ideal_beta(nitrogen: NDArray, alpha: NDArray, carbon: NDArray) -> Points:
    """The Cβ of an L-amino acid."""
    return place(np.stack([carbon, nitrogen, alpha], -2), CA_CB, 110.5, -122.5)


def is_left_handed(nitrogen: NDArray, alpha: NDArray, carbon: NDArray, beta: NDArray) -> NDArray:
    return dihedral(carbon, nitrogen, alpha, beta) < 0


def is_mirrored(atoms: Mapping[str, ArrayLike]) -> bool:
    """Whether a residue with these named atoms is a D-amino acid."""
    names = (*BACKBONE_ATOMS, BETA)
    return atoms.keys() >= {*names} and not is_left_handed(*np.array([atoms[n] for n in names]))


def bridge_columns(first: NDArray, second: NDArray) -> dict[str, NDArray]:
    """The geometry of bonds, from each side's N, Cα, Cβ and S (bonds × 4 × 3)."""
    path = np.concatenate([first, second[:, ::-1]], axis=1).swapaxes(0, 1).astype(np.float64)
    angles = np.array([dihedral(*path[start : start + 4]) for start in range(5)])
    threefold = 1 + np.cos(3 * np.radians(angles))
    barriers = [CHI1_BARRIER, CHI2_BARRIER, CHI3_THREEFOLD, CHI2_BARRIER, CHI1_BARRIER]
    strain = barriers @ threefold + CHI3_TWOFOLD * (1 + np.cos(2 * np.radians(angles[2])))
    names = ("chi1_a", "chi2_a", "chi3", "chi2_b", "chi1_b")
    return {
        "length": distance(path[3], path[4]).round(2),
        **dict(zip(names, angles.round(1), strict=True)),
        "strain": strain.round(1),
    }
