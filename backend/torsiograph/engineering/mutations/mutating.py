"""Replaces side chains, and leaves every other atom where it is."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from torsiograph.engineering import finishing
from torsiograph.engineering.disulfides import edits
from torsiograph.engineering.disulfides.geometry import is_mirrored
from torsiograph.engineering.mutations.hydrogens import hydrogens_of
from torsiograph.engineering.mutations.packing import Packed, packed
from torsiograph.engineering.structures import rebuilding
from torsiograph.engineering.structures.links import METALS, side_chain_links
from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.engineering.structures.revision import Revision
from torsiograph.engineering.structures.snapshot import describe_atom
from torsiograph.errors import ArgumentError
from torsiograph.features.wells import in_degrees
from torsiograph.model.amino_acids import BACKBONE_ATOMS, BETA, THREE_LETTERS, with_terminus_of
from torsiograph.numerics.geometry import vectors

_CODES = {name: code for code, three in THREE_LETTERS.items() for name in (code, three)}
_MUTATION = re.compile(r"(.+)=(\w+)|((?:.+:)?[A-Za-z]+-?\d+)([A-Za-z]|[A-Za-z]{3})")
# A force field's name for the residue as it is built, and the names that show a file to use it.
_STYLES = {
    "H": {"HSE": "HSD HSE HSP", "HIE": "HID HIE HIP", "HISE": "HISD HISE HISH"},
    "K": {"LYSH": "LYSH"},
}
_PROLINE_PHI = -100, -35
# In kJ/mol. Side chains in crystal structures seldom reach it.
_CROWDED = 35.0


def parsed(molecule: Molecule, mutations: Sequence[str]) -> dict[int, str]:
    """For each residue, the one letter of what it is to become."""
    wanted: dict[int, str] = {}
    for text in mutations:
        if not (match := _MUTATION.fullmatch(text)):
            raise ArgumentError(f"{text!r} is not a mutation. Write one like A:23=ALA or Y23A.")
        site, name = filter(None, match.groups())
        if name.upper() not in _CODES:
            raise ArgumentError(
                f"{name} is not a standard amino acid. Choose from "
                f"{', '.join(sorted(THREE_LETTERS.values()))}, or their letters."
            )
        if (index := molecule.find(site)) in wanted:
            raise ArgumentError(
                f"{molecule.protein.residues[index].id} is mutated twice. Choose one."
            )
        wanted[index] = _CODES[name.upper()]
    return wanted


def mutate(molecule: Molecule, mutations: Sequence[str]) -> Molecule:
    if not (wanted := parsed(molecule, mutations)):
        raise ArgumentError("Name a mutation, such as A:23=ALA.")
    protein = molecule.protein
    for index in wanted:
        is_proline = protein.residues[index].code == "P"
        finishing.require_atoms(molecule, index, [*BACKBONE_ATOMS, *["CD"] * is_proline])
    molecule, steps = molecule.noting(*_on_links(molecule, wanted)), []
    for bond in protein.disulfides:
        if wanted.keys() & {*bond}:
            molecule = edits.reduce(molecule, *protein.residues.ids[list(bond)])
            steps.append(molecule.revision)
    pending = dict(wanted)
    for index, code in wanted.items():
        del pending[index]
        molecule = _mutated(molecule, index, code, pending)
        steps.append(molecule.revision)
    # A viewer takes the whole edit as one patch.
    return replace(molecule, revision=reduce(Revision.then, filter(None, steps)))


def _on_links(molecule: Molecule, sites: Collection[int]) -> Iterator[str]:
    """A metal may lose a ligand, but a sugar or a lipid cannot be left dangling."""
    protein, structure = molecule.protein, molecule.protein.require_structure()
    bonded = {index for bond in protein.disulfides for index in bond}
    for index, atom in side_chain_links(protein).items():
        if index in sites and index not in bonded:
            if structure.atoms.elements[atom] not in METALS:
                finishing.refuse_link(molecule, index, atom)
            metal = describe_atom(protein, structure.atoms, structure.residue, atom)
            yield f"{protein.residues[index].id} held the metal {metal}, which stays where it is."


def _mutated(molecule: Molecule, index: int, code: str, pending: Collection[int]) -> Molecule:
    old, best = molecule.protein.residues[index], packed(molecule, index, code, pending)
    side_chain = dict(best.side_chain)
    if rebuilding.has_hydrogens(molecule):
        side_chain |= hydrogens_of(molecule, code, best.side_chain, best.stem)
    if code == "I" and _has_bare_delta(molecule):
        side_chain = {re.sub(r"(?<=[CH]D)1", "", name): at for name, at in side_chain.items()}
    atoms = rebuilding.with_side_chain(molecule, index, side_chain, [BETA], is_proline=code == "P")
    if is_mirrored(
        {name: molecule.points[row] for name, row in molecule.named_atoms(index).items()}
    ):
        atoms = _with_alpha_hydrogen_turned(molecule, index, atoms, best)
    rebuilt = rebuilding.Rebuilt(_residue_name(molecule, old.name, code), atoms, True)
    angles = ", ".join(f"χ{n} {in_degrees(chi)}" for n, chi in enumerate(best.chis, 1))
    finding = f"Mutated {old.name} {old.id} to {THREE_LETTERS[code]}{': ' * bool(angles)}{angles}."
    revision = rebuilding.revision_of(molecule, {index: rebuilt})
    bonds = {*molecule.protein.disulfides}
    edited = finishing.finished(molecule, revision, [index], bonds, finding, ignoring=pending)
    return edited.noting(*_on_fit(molecule, index, code, best))


def _on_fit(molecule: Molecule, index: int, code: str, best: Packed) -> Iterator[str]:
    protein = molecule.protein
    site = f"{THREE_LETTERS[code]} {protein.residues[index].id}"
    if best.clash > _CROWDED:
        yield (
            f"No rotamer of {site} fits: the least clash is {best.clash:.0f} kJ/mol, and a good "
            f"one's is under {_CROWDED:.0f}. Expect its neighbours to move."
        )
    if code == "P" and (node := protein.nodes_of_kind("phi")[index]) >= 0:
        phi = vectors.dihedral(*molecule.points[molecule.layout.quadruples[node]])
        if not _PROLINE_PHI[0] <= phi <= _PROLINE_PHI[1]:
            yield (
                f"φ is {in_degrees(float(phi))} at {site}, whose ring needs about −65°. "
                "Expect the backbone to move."
            )


def _with_alpha_hydrogen_turned(
    molecule: Molecule, index: int, atoms: list[rebuilding.PlacedAtom], best: Packed
) -> list[rebuilding.PlacedAtom]:
    """A D-amino acid had it where the new Cβ is."""
    carbon: NDArray = molecule.points[molecule.named_atoms(index)["C"]]
    around = np.array([best.stem[0], best.stem[2], carbon])
    point = rebuilding.opposite(best.stem[1], around, rebuilding.C_H)
    return [replace(atom, point=point) if atom.name == "HA" else atom for atom in atoms]


def _has_bare_delta(molecule: Molecule) -> bool:
    """CHARMM and GROMACS call isoleucine's last carbon CD."""
    if len(known := molecule.atoms.name[molecule.atoms.residue_name == "ILE"]):
        return "CD" in known
    return "HB1" in rebuilding.methylene_names(molecule)


def _residue_name(molecule: Molecule, old: str, code: str) -> str:
    present = {*molecule.protein.residues.names.tolist()}
    if rebuilding.is_charmm(molecule):
        present.add("HSE")
    styles = (name for name, signs in _STYLES.get(code, {}).items() if present & {*signs.split()})
    return with_terminus_of(old, next(styles, THREE_LETTERS[code]))
