"""A structure as the programs must be given it: in unbroken chains, with plain names.

Each of them bonds a residue to the next in the file, however far away, and to no other.
"""

from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from torsiograph.engineering.structures.converting import Parts, pdb_records
from torsiograph.engineering.structures.links import side_chain_links
from torsiograph.engineering.structures.revision import Extras
from torsiograph.engineering.structures.snapshot import Snapshot, describe_atom
from torsiograph.features.bonding import LONGEST_PEPTIDE_BOND
from torsiograph.io.pdb_text import SEGMENT_WIDTH
from torsiograph.messages import listed
from torsiograph.model.amino_acids import code_by_name, without_terminus
from torsiograph.numerics.geometry.vectors import distance


class Chains:
    """`piece` numbers each residue's unbroken chain, and `segments` names those. `closures` are
    the peptide bonds that do not lead to the next residue, as that of a ring. `links` are the side
    chains' bonds other than disulfides.

    The programs get the atoms `kept`, with no alternate locations or particles, as `atoms`.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.parts = snapshot, Parts(snapshot)
        layout, protein = snapshot.layout, snapshot.protein
        linked = np.searchsorted(layout.residue_groups, list(layout.linkers)).reshape(-1, 2)
        following = [b for a, b in (*protein.peptide_bonds, *linked.tolist()) if b == a + 1]
        self.piece = np.cumsum(~np.isin(np.arange(len(protein.residues)), following)) - 1
        self.closures = [(a, b) for a, b in protein.peptide_bonds if b != a + 1]
        bonded = {residue for bond in protein.disulfides for residue in bond}
        self.links = {a: b for a, b in side_chain_links(protein).items() if a not in bonded}

        starts = np.flatnonzero(np.diff(self.piece, prepend=-1))
        firsts = layout.groups.first_atom[layout.residue_groups[starts]]
        own = snapshot.atoms.segment[firsts]
        self.given_segments = np.where(own == "", protein.residues.chains[starts], own).tolist()
        self.segments = _distinct(self.given_segments)

        of_atom = layout.groups.of_atom
        self.kept = np.argsort(of_atom, kind="stable")[np.count_nonzero(of_atom < 0) :]
        atoms = self.parts.atoms
        plain = replace(atoms, residue_name=self._plain_names(), altloc=np.zeros(len(atoms), "U1"))
        self.atoms = plain.take(self.kept)
        self.owner, self.group = self.parts.owner[self.kept], self.parts.group[self.kept]

    def ends(self) -> NDArray[np.bool_]:
        """For each kept atom, whether it is the last of a chain or of another molecule."""
        groups, points = self.snapshot.layout.groups, self.snapshot.points
        oxygens, phosphorus = groups.atom_named("O3'")[:-1], groups.atom_named("P")[1:]
        in_strand = distance(points[oxygens], points[phosphorus]) <= LONGEST_PEPTIDE_BOND
        in_strand = np.append(in_strand & (oxygens >= 0) & (phosphorus >= 0), False)
        piece = np.where(self.owner >= 0, self.piece[self.owner], -1 - self.group)
        return np.append((np.diff(piece) != 0) & ~in_strand[self.group[:-1]], True)

    def plain_copy(self) -> str:
        """PDB with a TER after each chain, and a segment id wherever the chain id is not it."""
        snapshot, atoms, polymer = self.snapshot, self.atoms, self.owner >= 0
        segment = np.array(self.segments)[self.piece[self.owner]]
        atoms = replace(
            atoms,
            chain=np.where(polymer & (np.strings.str_len(atoms.chain) > 1), "", atoms.chain),
            segment=np.where(polymer, np.where(segment == atoms.chain, "", segment), atoms.segment),
        )
        points, extras = snapshot.points[self.kept], Extras.plain(len(atoms))
        is_nucleotide = snapshot.layout.groups.atom_named("O3'")[self.group] >= 0
        ends = self.ends() & (polymer | is_nucleotide)
        place = np.zeros(len(snapshot.atoms), np.intp)
        place[self.kept] = np.arange(len(self.kept))
        records = pdb_records(atoms, points, snapshot.box, extras, polymer, ends)
        return records.text(atoms, points, place[snapshot.bonded_sulfurs])

    def notes(self) -> list[str]:
        """What the programs will build otherwise than the user may expect."""
        protein, notes = self.snapshot.protein, []
        ids, chains, structure = protein.residues.ids, protein.residues.chains, protein.structure
        closed = {before for before, _ in self.closures}
        breaks = np.flatnonzero((np.diff(self.piece) > 0) & (chains[1:] == chains[:-1]))
        if gaps := [f"{ids[n]} and {ids[n + 1]}" for n in breaks.tolist() if n not in closed]:
            notes.append(
                f"The chain is broken between {listed(gaps, 4)}, so each program gives it charged "
                "ends there. To avoid that, model the missing residues or cap the ends."
            )
        if rings := [f"{ids[a]}–{ids[b]}" for a, b in self.closures]:
            notes.append(
                f"The files keep the peptide bond {listed(rings, 4)}. pdb2gmx closes a ring from "
                "GROMACS 2021 on, and psfgen's LINK patch gives it no CMAP terms."
            )
        if structure and self.links:
            bonds = [
                f"{ids[a]} to {describe_atom(protein, structure.atoms, structure.residue, b)}"
                for a, b in self.links.items()
            ]
            notes.append(
                f"Side chains have other bonds: {listed(bonds, 4)}. The files do not ask for "
                "them, except from pdb2gmx to a haem. Add them, with their parameters."
            )
        return notes

    def _plain_names(self) -> NDArray[np.str_]:
        """pdb2gmx accepts CYX, but silently leaves it without its bond."""
        parts, owners = self.parts, self.snapshot.protein.require_structure().residue
        names, rows = np.unique(parts.atoms.residue_name, return_inverse=True)
        plain = np.array([_plain_name(name) for name in names.tolist()])[rows]
        modified = [residue for residue, atom in self.links.items() if owners[atom] == residue]
        is_plain = parts.polymer & ~np.isin(parts.owner, modified)
        return np.where(is_plain, plain, parts.atoms.residue_name)


def _plain_name(name: str) -> str:
    """Without Amber's mark of a terminus. A thiolate keeps its name."""
    name = without_terminus(name)
    return "CYS" if code_by_name(name) == "C" and name != "CYM" else name


def _distinct(names: list[str]) -> list[str]:
    """The second piece of chain A is A2."""
    taken, distinct = set(names), []
    for name in names:
        if name in distinct or len(name) > SEGMENT_WIDTH:
            numbered = (f"{name[: SEGMENT_WIDTH - len(str(n))]}{n}" for n in count(2))
            name = next(each for each in numbered if each not in taken)
        taken.add(name)
        distinct.append(name)
    return distinct
