"""Chooses the rotamer that clashes least with a fixed structure."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.engineering.disulfides import geometry
from torsiograph.engineering.disulfides.edits import APART, WATER_WEIGHT, repulsion
from torsiograph.engineering.disulfides.sites import CLOSEST, CLOSEST_POLAR
from torsiograph.engineering.mutations import side_chains
from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.model.amino_acids import ALPHA, BACKBONE_ATOMS, BETA, MAIN_CHAIN, WATER
from torsiograph.numerics.geometry import vectors

# In Å: a hydrogen bond, how far Arg reaches from its Cβ, and what atoms four bonds apart may lose.
_HYDROGEN_BOND, _REACH, _ALONG_THE_CHAIN = 2.6, 7.0, 0.3
_PROLINE_ANGLES = 103.3, -118.0


@dataclass(frozen=True, eq=False)
class Packed:
    """`stem` is N, Cα and Cβ. The `clash` is in kJ/mol."""

    stem: NDArray
    side_chain: dict[str, NDArray]
    chis: NDArray
    clash: float


def packed(
    molecule: Molecule,
    residue: int,
    code: str,
    leaving: Collection[int] = (),
    fixed: Collection[str] = (),
) -> Packed:
    """The side chains of the residues that are `leaving` are no obstacle. Of its own, the atoms
    with the `fixed` names stay."""
    stem = _stem(molecule, residue, code)
    if code == "G":
        return Packed(stem, {}, np.zeros(0), 0.0)
    chis, cost = side_chains.rotamers(code)
    named = molecule.named_atoms(residue)
    options = side_chains.built(code, stem, chis, {n: molecule.points[named[n]] for n in fixed})
    atoms, owner = molecule.atoms, molecule.residue_of_atom
    is_gone = np.isin(owner, [residue, *leaving]) & ~np.isin(atoms.name, MAIN_CHAIN)
    is_near = vectors.distance(molecule.points, stem[2]) < _REACH + CLOSEST
    counts = is_near & ~is_gone & ~atoms.is_hydrogen & (molecule.layout.groups.of_atom >= 0)
    names, elements, points = atoms.name[counts], atoms.elements[counts], molecule.points[counts]
    weight = np.where(np.isin(atoms.residue_name[counts], list(WATER)), WATER_WEIGHT, 1)
    is_polar = ~np.isin(elements, ("C", "S"))
    bonds_to_alpha = _bonds_to_alpha(molecule, residue)[counts]
    clash = np.zeros(len(chis))
    depth = {ALPHA: 0}
    for name, places in options.items():
        depth[name] = depth[side_chains.stem_of(code, name)[1]] + 1
        bonds = bonds_to_alpha + depth[name]
        if code == "P":  # its ring is a shorter way round
            bonds = np.where(owner[counts] == residue - 1, bonds - 2 * (depth[name] - 2), bonds)
        closest = np.where(is_polar, CLOSEST_POLAR, CLOSEST)
        if name[0] in "NO":
            closest = np.where(is_polar, _HYDROGEN_BOND, CLOSEST_POLAR)
        closest = np.select([bonds <= 3, bonds == 4], [0, closest - _ALONG_THE_CHAIN], closest)
        if code == "P":
            closest[owner[counts] == residue] = 0
        gaps = vectors.distance(places[:, None], points)
        clash += repulsion(np.maximum(0, closest - gaps)) @ weight
        if name == "SG":
            # Other programs would take it for a disulfide.
            cost = cost + 1e6 * (gaps[:, names == "SG"] < APART).any(axis=1)
    best = int((clash + cost).argmin())
    return Packed(stem, {name: at[best] for name, at in options.items()}, chis[best], clash[best])


def _stem(molecule: Molecule, residue: int, code: str) -> NDArray:
    """Cβ stays, unless it is absent, that of a D-amino acid, or bent by a proline's ring."""
    named = molecule.named_atoms(residue)
    nitrogen, alpha, carbon = molecule.points[[named[name] for name in BACKBONE_ATOMS]].astype(
        float
    )
    beta = geometry.ideal_beta(nitrogen, alpha, carbon)
    if code == "P":
        beta = vectors.place(np.array([carbon, nitrogen, alpha]), geometry.CA_CB, *_PROLINE_ANGLES)
    elif BETA in named and molecule.protein.residues[residue].code != "P":
        own = molecule.points[named[BETA]]
        beta = own if geometry.is_left_handed(nitrogen, alpha, carbon, own) else beta
    return np.array([nitrogen, alpha, beta])


def _bonds_to_alpha(molecule: Molecule, residue: int) -> NDArray[np.intp]:
    """For the backbone atoms nearby, how many bonds lead to this residue's Cα. Others have many."""
    steps = {(residue, name): n for name, n in {ALPHA: 0, "N": 1, "C": 1, "O": 2, "OXT": 2}.items()}
    for before, after in molecule.protein.peptide_bonds:
        if after == residue:
            steps |= {(before, "C"): 2, (before, "O"): 3, (before, ALPHA): 3}
        elif before == residue:
            steps |= {(after, "N"): 2, (after, ALPHA): 3}
    bonds = np.full(len(molecule.atoms), 99)
    for (owner, name), count in steps.items():
        bonds[(molecule.residue_of_atom == owner) & (molecule.atoms.name == name)] = count
    return bonds
