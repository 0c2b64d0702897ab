"""Nucleotides and their dihedrals, after the IUPAC-IUB conventions of 1983."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from torsiograph.features import bonding
from torsiograph.features.bond_graph import Geometry
from torsiograph.features.templates import CHI, NUCLEIC_BACKBONE, Dihedral
from torsiograph.model.atoms import with_primes
from torsiograph.numerics.arrays import Indices

ANCHOR = "C1'"
_BACKBONE = ("P", "O5'", "C5'", "C4'", "C3'", "O3'")
# The PDB's, Amber's and GROMACS's names, with their ends; CHARMM's; and GROMOS's for DNA.
_STANDARD_NAME = re.compile(r"[DR]?[ACGTUI][35N]?|D?(ADE|CYT|GUA|THY|URA)")
# The base's atom that is bonded to C1', and the next of χ: purines, pyrimidines, pseudouridine.
_CHI_ATOMS = (("N9", "C4"), ("N1", "C2"), ("C5", "C4"))
_LONGEST_BOND_TO_BASE = 1.9


class Strands:
    """The nucleotides among some groups, with the atoms of each by name.

    One with another name than the usual ones must be part of a strand, which ATP and NAD are not.
    `links` join the groups that follow one another, from 5' to 3'.
    """

    def __init__(self, geometry: Geometry, among: Indices) -> None:
        groups, self._geometry = geometry.groups, geometry
        named = {group: _named(groups.named_atoms(group)) for group in with_ribose(geometry, among)}
        oxygens, phosphorus = (
            np.array([atoms.get(name, -1) for atoms in named.values()], np.intp)
            for name in ("O3'", "P")
        )
        following = np.column_stack([oxygens[:-1], phosphorus[1:]])
        self._oxygen_of = bonding.chain_partners(
            geometry.preview,
            geometry.topology,
            groups.of_atom,
            oxygens[oxygens >= 0],
            phosphorus[phosphorus >= 0],
            following[(following >= 0).all(axis=1)],
        )
        self.links = sorted(
            (int(groups.of_atom[o]), int(groups.of_atom[p])) for p, o in self._oxygen_of.items()
        )
        linked = {group for link in self.links for group in link}
        self.atoms = {
            group: atoms
            for group, atoms in named.items()
            if group in linked or _STANDARD_NAME.fullmatch(groups.names[group].upper())
        }

    def code(self, group: int) -> str:
        """The base's letter, from its atoms, so that a modified one counts as its parent."""
        atoms = self.atoms[group]
        if "N9" in atoms:
            return "a" if "N6" in atoms else "g" if "O6" in atoms else "n"
        if "N4" in atoms:
            return "c"
        is_methylated = atoms.keys() & {"C7", "C5M", "C5A"}
        return "n" if "O2" not in atoms else "t" if is_methylated else "u"

    def dihedrals(self) -> Iterator[Dihedral]:
        after = dict(self.links)
        for group, atoms in self.atoms.items():
            next_atoms = self.atoms[after[group]] if group in after else {}
            path = [
                self._oxygen_of.get(atoms.get("P", -1)),
                *map(atoms.get, _BACKBONE),
                *map(next_atoms.get, _BACKBONE[:2]),
            ]
            found = [(kind, path[start : start + 4]) for start, kind in enumerate(NUCLEIC_BACKBONE)]
            found.append((CHI, [atoms.get("O4'"), atoms[ANCHOR], *self._base_atoms(atoms)]))
            for kind, four in found:
                if len(whole := [atom for atom in four if atom is not None]) == 4:
                    yield Dihedral(group, kind, whole, whole[1])

    def _base_atoms(self, atoms: Mapping[str, int]) -> list[int | None]:
        present = [names for names in _CHI_ATOMS if names[0] in atoms]
        for names in present:
            if self._geometry.length(atoms[ANCHOR], atoms[names[0]]) <= _LONGEST_BOND_TO_BASE:
                return list(map(atoms.get, names))
        # A base that is not where it should be is for the check of bonds to refuse.
        return list(map(atoms.get, present[0])) if present else []


def with_ribose(geometry: Geometry, among: Indices) -> list[int]:
    groups = geometry.groups
    found = among[groups.sizes[among] > len(_BACKBONE) - 1]
    for name in ANCHOR, "C3'", "C4'":
        if len(found):
            spellings = (groups.atom_named(each)[found] for each in (name, name.replace("'", "*")))
            found = found[np.maximum(*spellings) >= 0]
    return found.tolist()


def _named(atoms: Mapping[str, int]) -> dict[str, int]:
    return {with_primes(name).replace("O1'", "O4'"): atom for name, atom in atoms.items()}
