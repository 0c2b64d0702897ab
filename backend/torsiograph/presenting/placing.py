"""A picture on the atoms that a viewer has, in the form in which it is drawn."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from torsiograph.model.atoms import Atoms
from torsiograph.model.protein import atoms_by_name
from torsiograph.model.residues import Residues
from torsiograph.numerics.arrays import Indices
from torsiograph.presenting import palette
from torsiograph.presenting.legend import laid_out
from torsiograph.presenting.lettering import lettered
from torsiograph.presenting.picture import Picture
from torsiograph.presenting.scene import THICKEST, Cylinders, atoms_or_anchors
from torsiograph.presenting.sticks import STICK_RADIUS, Sticks, bonds_among, in_side_chain

_SIDE_CHAIN_RADIUS = 0.14
# Wider than any edge or node, which they must cover.
_CHOSEN_EDGE, _CHOSEN_NODE = THICKEST + 0.05, THICKEST + 0.4


@dataclass(frozen=True, eq=False)
class Target:
    """Atoms to draw on. `index` has the viewer's own number of each, and `residue` its owner or -1.

    `rows_named` gives each residue's atom of one name, or -1.
    """

    atoms: Atoms
    index: Indices
    residue: Indices
    coordinates: NDArray
    rows_named: Callable[[str], Indices]

    def anchors(self, residues: Residues) -> Indices:
        return atoms_by_name(residues.anchors, np.arange(len(residues)), self.rows_named)


def placed(picture: Picture, target: Target) -> dict[str, Any]:
    """What lies on residues that the target lacks is left out. docs/protocol.md has the fields."""
    residues, nodes, layout = picture.protein.residues, picture.spheres, laid_out(picture)
    anchors = target.anchors(residues)
    centres = atoms_or_anchors(nodes.atoms, nodes.residues, residues, target.rows_named)
    sticks, joints = _side_chains(picture.side_chains, residues, target, _SIDE_CHAIN_RADIUS)
    return {
        "cylinders": _cylinders(picture.cylinders, residues, target),
        "bonds": _cylinders(picture.bonds, residues, target) + sticks,
        "spheres": _shapes(centres[:, None], nodes.radii, nodes.colors, target) + joints,
        "sticks": _riding_sticks(picture.sticks, target),
        "labels": [
            (target.index[anchors[residue]], text)
            for residue, text in picture.names.items()
            if anchors[residue] >= 0
        ],
        "colors": _colored_atoms(picture.residue_colors, target),
        "backbone": {"atoms": target.index[anchors[anchors >= 0]], "color": palette.PLAIN_CHAIN},
        "lettering": lettered(layout),
        "layout": msgspec.json.encode(layout).decode(),
    }


def highlighted(indices: Sequence[int], residues: Residues, target: Target) -> dict[str, Any]:
    """Some atoms joined in turn, with the side chains of their residues."""
    rows = [row for index in indices for row in np.flatnonzero(target.index == index).tolist()]
    owners = dict.fromkeys((each for each in target.residue[rows] if each >= 0), palette.CHOSEN)
    sticks, joints = _side_chains(owners, residues, target, STICK_RADIUS)
    atoms = target.index[rows].tolist()
    return {
        "cylinders": [(*ends, _CHOSEN_EDGE, palette.CHOSEN) for ends in pairwise(atoms)] + sticks,
        "spheres": [(atom, _CHOSEN_NODE, palette.CHOSEN) for atom in atoms] + joints,
    }


def _shapes(rows: Indices, radii: NDArray, colors: NDArray, target: Target) -> list[tuple]:
    columns = (*target.index[rows].T, radii.round(3), colors)
    present = (rows >= 0).all(axis=1)
    return list(zip(*(column[present].tolist() for column in columns), strict=True))


def _cylinders(cylinders: Cylinders, residues: Residues, target: Target) -> list[tuple]:
    rows = cylinders.atom_indices(residues, target.rows_named)
    return _shapes(rows, cylinders.radii, cylinders.colors, target)


def _side_chains(
    colors: Mapping[int, str], residues: Residues, target: Target, radius: float
) -> tuple[list[tuple], list[tuple]]:
    """Their bonds as cylinders, and spheres that round the joints. A ligand is shown whole."""
    heavy = np.flatnonzero(np.isin(target.residue, list(colors)) & ~target.atoms.is_hydrogen)
    sticks, joints = [], []
    for residue, color in colors.items():
        rows = heavy[target.residue[heavy] == residue]
        if residues[residue].is_amino_acid:
            rows = rows[in_side_chain(target.atoms.name[rows])]
        bonds = target.index[bonds_among(rows, target.coordinates)]
        sticks += [(*ends, radius, color) for ends in bonds.tolist()]
        joints += [(atom, radius, color) for atom in np.unique(bonds).tolist()]
    return sticks, joints


def _riding_sticks(sticks: Sticks, target: Target) -> list[tuple]:
    """As cylinders whose ends are the indices of N, Cα and C, then u, v and w."""
    rows = sticks.backbones(target.rows_named)
    shown = (rows >= 0).all(axis=1)
    columns = target.index[rows], sticks.ends.astype(float).round(3), sticks.colors
    return [
        (backbone + start, backbone + end, STICK_RADIUS, color)
        for backbone, (start, end), color in zip(*(c[shown].tolist() for c in columns), strict=True)
    ]


def _colored_atoms(colors: Mapping[int, str], target: Target) -> list[tuple[str, Indices]]:
    residues = defaultdict(list)
    for residue, shade in colors.items():
        residues[shade].append(residue)
    atoms = ((shade, np.isin(target.residue, members)) for shade, members in residues.items())
    return [(shade, target.index[members]) for shade, members in atoms if members.any()]
