"""The hydrogens of a new side chain as it is at pH 7, under the names that its file would use."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from torsiograph.engineering.disulfides.geometry import CB_S_H, S_H
from torsiograph.engineering.mutations.side_chains import stem_of
from torsiograph.engineering.structures import rebuilding
from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.engineering.structures.rebuilding import C_H, N_H, TETRAHEDRAL
from torsiograph.model.amino_acids import ALPHA
from torsiograph.numerics.geometry import vectors

LONGEST_BOND = 1.9
# The atoms with a double or an aromatic bond, and those others that lack a hydrogen.
_PLANAR = {
    "D": "CG", "N": "CG ND2", "E": "CD", "Q": "CD NE2", "R": "NE CZ NH1 NH2",
    "H": "CG CD2 CE1 NE2", "F": "CG CD1 CD2 CE1 CE2 CZ", "Y": "CG CD1 CD2 CE1 CE2 CZ",
    "W": "CG CD1 CD2 NE1 CE2 CE3 CZ2 CZ3 CH2",
}  # fmt: skip
_BARE = ("OD1", "OD2", "OE1", "OE2", "ND1", "SD")
_BONDS = {"C": 4, "N": 4, "O": 2, "S": 2}
_LENGTHS = {"C": C_H, "N": N_H, "O": 0.96, "S": S_H}


def hydrogens_of(
    molecule: Molecule, code: str, side_chain: Mapping[str, NDArray], stem: NDArray
) -> dict[str, NDArray]:
    """`stem` is N, Cα and Cβ."""
    points = {"N": stem[0], ALPHA: stem[1], **side_chain}
    found: dict[str, NDArray] = {}
    for atom, centre in side_chain.items():
        near = [n for n, at in points.items() if 0 < vectors.distance(at, centre) < LONGEST_BOND]
        is_planar = atom in _PLANAR.get(code, "").split()
        count = 0 if atom in _BARE else (3 if is_planar else _BONDS[atom[0]]) - len(near)
        path, length = stem_of(code, atom), _LENGTHS[atom[0]]
        leading = np.array([points[name] for name in path])
        names = _names(molecule, atom, count, is_methylene=len(near) == 2)
        if count == 2 and len(near) == 2:
            (following,) = set(near) - {path[1]}
            found |= rebuilding.methylene(names, leading, points[following])
        elif count == 1 and len(near) > 1:
            found[names[0]] = rebuilding.opposite(
                centre, np.array([points[n] for n in near]), length
            )
        else:
            angle = 120 if is_planar else CB_S_H if atom == "SG" else TETRAHEDRAL
            torsions = (180, 0) if is_planar else (180, -60, 60)
            found |= zip(names, vectors.place(leading, length, angle, torsions), strict=False)
    return found


def _names(molecule: Molecule, atom: str, count: int, is_methylene: bool) -> list[str]:
    if count <= 1:
        is_charmm = atom in ("OG", "SG") and rebuilding.is_charmm(molecule)
        return [f"H{atom[1:]}{'1' * is_charmm}"] * count
    style = rebuilding.methylene_names(molecule)
    digits = [name.replace("HB", "") for name in style] if is_methylene else "123"[:count]
    pattern = "{1}H{0}" if style[0][0].isdigit() else "H{0}{1}"
    return [pattern.format(atom[1:], digit) for digit in digits]
