"""Rebuilds residues as cysteines, in the naming style of their file."""

from collections.abc import Sequence

import numpy as np

from torsiograph.engineering.disulfides import geometry
from torsiograph.engineering.structures import rebuilding
from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.engineering.structures.rebuilding import PlacedAtom, Rebuilt
from torsiograph.engineering.structures.revision import Revision
from torsiograph.model.amino_acids import ALPHA, BETA, code_by_name, with_terminus_of
from torsiograph.numerics.geometry import vectors
from torsiograph.numerics.geometry.vectors import Points

D_CYSTEINE = "DCY"
_BONDED_NAMES = ("CYX", "CYS2")


def is_cysteine(name: str) -> bool:
    """Not a modified one, which an edit treats like any other amino acid."""
    return code_by_name(name) == "C" or name == D_CYSTEINE


def rebuild(
    molecule: Molecule, pair: Sequence[int], stems: Points, sulfurs: Points, *, bonded: bool
) -> Revision:
    """Make two residues cysteines with these N, Cα and Cβ and these sulfurs."""
    rebuilt: dict[int, Rebuilt] = {}
    for residue, stem, sulfur, other in zip(pair, stems, sulfurs, sulfurs[::-1], strict=True):
        atoms = _cysteine(molecule, residue, stem, sulfur)
        if not bonded and rebuilding.has_hydrogens(molecule):
            added = (atom.point for each in rebuilt.values() for atom in each.atoms if atom.added)
            atoms = _with_thiol(molecule, residue, atoms, stem, np.array([other, *added]))
        is_mutated = not is_cysteine(molecule.layout.protein.residues[residue].name)
        rebuilt[residue] = Rebuilt(
            _residue_name(molecule, residue, stem, bonded), atoms, is_mutated
        )
    return rebuilding.revision_of(molecule, rebuilt)


def _cysteine(molecule: Molecule, residue: int, stem: Points, sulfur: Points) -> list[PlacedAtom]:
    """The residue's atoms in their order, with a cysteine's side chain and no thiol hydrogen."""
    holder = rebuilding.holders(molecule, residue)
    names = sorted(name for name in holder if holder[name] == BETA)
    if len(names) != 2:
        names = rebuilding.methylene_names(molecule) if ALPHA in holder.values() else []
    side_chain = {BETA: stem[2], "SG": sulfur, **rebuilding.methylene(names, stem, sulfur)}
    return rebuilding.with_side_chain(molecule, residue, side_chain, side_chain)


def _with_thiol(
    molecule: Molecule, residue: int, atoms: list[PlacedAtom], stem: Points, taken: Points
) -> list[PlacedAtom]:
    """Add the hydrogen on the sulfur, staggered and where it has the most room."""
    sulfur = next(atom for atom in atoms if atom.name == "SG")
    options = vectors.place(
        np.vstack([stem[1:], sulfur.point]), geometry.S_H, geometry.CB_S_H, [180, 60, -60]
    )
    foreign = molecule.points[molecule.residue_of_atom != residue]
    room = vectors.distance(options[:, None], np.vstack([foreign, taken])).min(axis=1)
    name = "HG1" if rebuilding.is_charmm(molecule) else "HG"
    return rebuilding.inserted(
        atoms, [PlacedAtom(sulfur.origin, name, options[room.argmax()], True)], ("SG",)
    )


def _residue_name(molecule: Molecule, residue: int, stem: Points, bonded: bool) -> str:
    residues = molecule.layout.protein.residues
    carbon = molecule.points[molecule.named_atoms(residue)["C"]]
    if not geometry.is_left_handed(stem[0], stem[1], carbon, stem[2]):
        return D_CYSTEINE
    style = next((each for each in _BONDED_NAMES if bonded and each in residues.names), "CYS")
    return with_terminus_of(residues[residue].name, style)
