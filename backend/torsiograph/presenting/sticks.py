"""Side chains as sticks that ride on a residue's backbone, in whatever frame a viewer shows.

A point is (u, v, w): Cα + u (N − Cα) + v (C − Cα) + w (N − Cα) × (C − Cα).
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.amino_acids import ALPHA, BACKBONE_ATOMS, MAIN_CHAIN
from torsiograph.model.nodes import Nodes
from torsiograph.model.protein import Protein
from torsiograph.numerics.arrays import Indices, Mask

STICK_RADIUS = 0.2
_MOST_SIDE_CHAINS = 20
# In Å: between a C–Se bond and the second neighbours in a ring.
_LONGEST_BOND = 2.05


@dataclass(frozen=True, eq=False)
class Sticks:
    """For each stick: its residue's index, its two `ends` as (u, v, w), and its ``#rrggbb``."""

    residues: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    ends: NDArray = field(default_factory=lambda: np.empty((0, 2, 3)))
    colors: NDArray[np.str_] = field(default_factory=lambda: np.empty(0, str))

    def backbones(self, atoms_named: Callable[[str], Indices]) -> Indices:
        """Sticks × 3: N, Cα and C, among atoms that are given for each residue."""
        return np.column_stack([atoms_named(name)[self.residues] for name in BACKBONE_ATOMS])

    def points(self, protein: Protein, coordinates: NDArray) -> NDArray:
        """Sticks × 2 × 3, on these coordinates of the protein's structure."""
        backbones = coordinates[self.backbones(protein.atoms_named)]
        return backbones[:, None, 1] + self.ends @ _axes(backbones)


def leading_side_chains(nodes: Nodes, ranked: Indices) -> list[int]:
    """The residues to draw: the first few whose side chains are among these nodes."""
    owners = nodes.residue[ranked[~nodes.is_backbone[ranked]]]
    return list(dict.fromkeys(owners.tolist()))[:_MOST_SIDE_CHAINS]


def side_chain_sticks(protein: Protein, residue: int, frame: int) -> NDArray:
    """Bonds × 2 × 3: the ends of a side chain's bonds between heavy atoms, in a kept frame."""
    structure = protein.require_structure()
    points, names = structure.frames[frame].astype(float), structure.atoms.name
    backbone = [protein.atoms_named(name)[residue] for name in BACKBONE_ATOMS]
    if min(backbone) < 0:
        return np.empty((0, 2, 3))
    rows = np.flatnonzero((structure.residue == residue) & ~structure.atoms.is_hydrogen)
    bonds = bonds_among(rows[in_side_chain(names[rows])], points)
    return (points[bonds] - points[backbone[1]]) @ np.linalg.inv(_axes(points[backbone]))


def in_side_chain(names: NDArray[np.str_]) -> Mask:
    """Of an amino acid's atoms, with the Cα that it stands on."""
    return ~np.isin(names, MAIN_CHAIN) | (names == ALPHA)


def bonds_among(rows: Indices, points: NDArray) -> Indices:
    """Bonds × 2, between some heavy atoms."""
    distances = np.linalg.norm(points[rows] - points[rows, None], axis=2)
    return rows[np.argwhere(np.triu(distances < _LONGEST_BOND, 1))]


def _axes(backbones: NDArray) -> NDArray:
    nitrogen, alpha, carbon = np.moveaxis(backbones, -2, 0)
    first, second = nitrogen - alpha, carbon - alpha
    return np.stack([first, second, np.cross(first, second)], axis=-2)
