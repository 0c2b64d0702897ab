"""What every edit checks before it begins, and once it is made."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.engineering.structures.revision import Revision
from torsiograph.engineering.structures.snapshot import describe_atom
from torsiograph.errors import ArgumentError, InputError
from torsiograph.model.amino_acids import MAIN_CHAIN
from torsiograph.numerics.geometry import vectors

Pair = tuple[int, int]

# In Å. A hydrogen bond may be shorter.
_TIGHT_CONTACT, _TIGHT_POLAR_CONTACT = 2.7, 2.3


def require_atoms(molecule: Molecule, index: int, needed: Sequence[str]) -> None:
    residue = molecule.protein.residues[index]
    if missing := [name for name in needed if name not in molecule.named_atoms(index)]:
        raise InputError(
            f"{molecule.name}: {residue.id} ({residue.name}) is missing the "
            f"atom{'s' * (len(missing) > 1)} {', '.join(missing)}. "
            "Complete it first, with PDBFixer for example."
        )


def refuse_link(molecule: Molecule, index: int, atom: int) -> None:
    """`atom` of the protein's structure is bonded to this residue's side chain."""
    protein = molecule.protein
    structure = protein.require_structure()
    other = describe_atom(protein, structure.atoms, structure.residue, atom)
    if structure.residue[atom] == index:
        other = f"a lipid or other group ({other}, {protein.residues[index].name})"
    raise ArgumentError(
        f"{molecule.name}: the side chain of {protein.residues[index].id} is already bonded to "
        f"{other}. Remove that first, or choose another residue."
    )


def finished(
    molecule: Molecule,
    revision: Revision,
    sites: Collection[int],
    bonds: set[Pair],
    finding: str,
    ignoring: Collection[int] = (),
) -> Molecule:
    """Apply an edit, and check that a reader finds the intended bonds in it.

    Contacts among the `sites`, and with the residues that it is `ignoring`, get no note.
    """
    edited = replace(molecule.revised(revision), findings=(*molecule.findings, finding))
    ids = molecule.protein.residues.ids
    if stray := bonds ^ set(edited.layout.protein.disulfides):
        raise InputError(
            f"{molecule.name}: another sulfur is in the way, so the edit would also change "
            f"{'–'.join(ids[list(min(stray))])}. Minimize the structure, or choose other residues."
        )
    notes = [
        note for index in sites if (note := _tight_contact(edited, index, [*sites, *ignoring]))
    ]
    if revision.lost_alternates.any():
        notes.append("The edited residues keep only their first alternate location.")
    if molecule.atoms.is_particle[revision.removed].any():
        notes.append("The edited residues lose their Drude particles, lone pairs or dummy masses.")
    return edited.noting(*notes)


def _tight_contact(molecule: Molecule, residue: int, sites: Collection[int]) -> str | None:
    heavy = ~molecule.atoms.is_hydrogen & (molecule.layout.groups.of_atom >= 0)
    is_stem = np.isin(molecule.atoms.name, (*MAIN_CHAIN, "CB"))
    own = np.flatnonzero(heavy & (molecule.residue_of_atom == residue) & ~is_stem)
    others = np.flatnonzero(heavy & ~np.isin(molecule.residue_of_atom, list(sites)))
    if not (len(own) and len(others)):
        return None
    gaps = vectors.distance(molecule.points[own, None], molecule.points[others])
    is_polar = np.isin(molecule.atoms.elements, ("N", "O"))
    least = np.where(is_polar[own, None] & is_polar[others], _TIGHT_POLAR_CONTACT, _TIGHT_CONTACT)
    if molecule.protein.residues[residue].code == "P":
        # Its Cδ is two bonds from the carbon before it.
        gaps[:, molecule.residue_of_atom[others] == residue - 1] = np.inf
    row, column = divmod(int((gaps - least).argmin()), len(others))
    if gaps[row, column] >= least[row, column]:
        return None
    return (
        f"{molecule.describe(own[row])} is only {gaps[row, column]:.1f} Å from "
        f"{molecule.describe(others[column])}. Minimize before you simulate."
    )
