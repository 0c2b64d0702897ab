"""Finds the protein in a system: its residues, their bonds, and the atoms of each dihedral."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import InputError, SelectionError
from torsiograph.model.dihedrals import KINDS, Dihedrals
from torsiograph.model.protein import Protein
from torsiograph.reading import bonding, chemistry
from torsiograph.reading.groups import Groups, group_atoms
from torsiograph.reading.naming import name_residues
from torsiograph.reading.sources import Chunk, Topology

Indices = NDArray[np.intp]
_LARGEST_CAP = 80


@dataclass(frozen=True, eq=False)
class Layout:
    """A protein (as yet with no structure), and where it lies among the atoms of a topology.

    `residue_groups` has each residue's group, and `quadruples` each dihedral's four atoms.
    `caps` maps a cap's group to that of the residue it is bonded to. `others` are the groups that
    are neither amino acids nor caps.
    """

    topology: Topology
    groups: Groups
    protein: Protein
    residue_groups: Indices
    quadruples: Indices
    caps: dict[int, int]
    others: Indices
    notes: tuple[str, ...]
    is_whole: bool = True

    def select(self, text: str | None) -> "Layout":
        if text is None:
            return self
        residues, dihedrals = selected(self.protein, text, self.topology.name)
        return replace(
            self,
            protein=self.protein.take(residues, dihedrals),
            residue_groups=self.residue_groups[residues],
            quadruples=self.quadruples[dihedrals],
            is_whole=len(residues) == len(self.residue_groups),
        )


def selected(protein: Protein, text: str, name: str) -> tuple[Indices, Indices]:
    """The residues and dihedrals of a selection."""
    try:
        residues = protein.residues.select(text)
    except SelectionError as error:
        raise SelectionError(f"{name}: {error}") from None
    dihedrals = np.flatnonzero(np.isin(protein.dihedrals.residue, residues))
    if not len(dihedrals):
        raise SelectionError(
            f"{name}: the selection {text} has no dihedrals. Select more residues."
        )
    return residues, dihedrals


def lay_out(topology: Topology, sample: Chunk) -> Layout:
    """`sample` is a few frames of every atom, the first frame first."""
    groups = group_atoms(topology.atoms)
    nitrogen, alpha, carbon = (groups.atom_named(name) for name in ("N", "CA", "C"))
    known = np.isin(
        groups.names, [name for name in set(groups.names.tolist()) if chemistry.code_by_name(name)]
    )
    complete = (nitrogen >= 0) & (alpha >= 0) & (carbon >= 0)
    _require_atomistic(topology, known, complete)
    candidates = np.flatnonzero(complete | known & (alpha >= 0) & ((nitrogen >= 0) | (carbon >= 0)))
    named = {group: groups.named_atoms(group) for group in candidates.tolist()}
    sample = bonding.soundest(sample, nitrogen[complete], alpha[complete])
    carbon_of = _peptide_bonds(topology, sample, groups, candidates, carbon, nitrogen)
    nitrogen_of = {c: n for n, c in carbon_of.items()}

    def is_residue(group: int) -> bool:
        """A free amino acid, or a cofactor that contains one, is a ligand."""
        if nitrogen[group] in carbon_of or carbon[group] in nitrogen_of:
            return True
        return known[group] and not chemistry.SECOND_CARBOXYL_OXYGENS & named[group].keys()

    members = np.array([group for group in named if is_residue(group)], np.intp)
    if not len(members):
        raise _no_protein(topology)
    index_of = {group: index for index, group in enumerate(members.tolist())}
    links = [(int(groups.of_atom[c]), int(groups.of_atom[n])) for n, c in carbon_of.items()]
    bonds = sorted(
        (index_of[a], index_of[b]) for a, b in links if a != b and {a, b} <= index_of.keys()
    )
    caps = {
        cap: held
        for link in links
        for cap, held in (link, link[::-1])
        if cap not in index_of and held in index_of
    }

    codes = [chemistry.parent_code(str(groups.names[group]), named[group]) for group in members]
    continues = np.isin(np.arange(len(members)), [b for a, b in bonds if b == a + 1])
    residues, notes = name_residues(
        topology.atoms.take(groups.first_atom[members]), codes, continues
    )
    rows = [
        (index, KINDS.index(kind), (code, kind) in chemistry.SYMMETRIC, *atoms)
        for index, (group, code) in enumerate(zip(members.tolist(), codes, strict=True))
        for kind, atoms in _dihedrals(named[group], code, carbon_of, nitrogen_of)
    ]
    if not rows:
        raise InputError(
            f"{topology.name} has amino acids but no dihedrals: none is bonded to another. "
            "Check that its atoms are in the order of the trajectory's."
        )
    table = np.array(rows, np.intp)
    sulfurs = {
        named[group]["SG"]: index
        for group, index in index_of.items()
        if codes[index] == "C" and "SG" in named[group]
    }
    bridges = bonding.disulfides(sample, np.array(list(sulfurs), np.intp))
    protein = Protein(
        residues,
        Dihedrals(table[:, 0].copy(), table[:, 1].copy(), table[:, 2].astype(bool)),
        tuple(bonds),
        tuple((sulfurs[a], sulfurs[b]) for a, b in bridges),
    )
    others = np.setdiff1d(np.arange(len(groups)), [*index_of, *caps])
    notes += _notes(protein, groups, others, continues)
    return Layout(
        topology, groups, protein, members, table[:, 3:].copy(), caps, others, tuple(notes)
    )


def _peptide_bonds(
    topology: Topology,
    sample: Chunk,
    groups: Groups,
    candidates: Indices,
    carbon: Indices,
    nitrogen: Indices,
) -> dict[int, int]:
    """Caps take part, whether they are groups of their own or, as in CHARMM, atoms CY and NT."""
    beside = np.isin(np.arange(len(groups)), np.r_[candidates - 1, candidates + 1])
    may_cap = beside & (groups.sizes <= _LARGEST_CAP) | np.isin(groups.names, list(chemistry.CAPS))
    may_cap[candidates] = False
    loose = np.flatnonzero(may_cap[groups.of_atom] & (groups.of_atom >= 0))
    initials = topology.atoms.name[loose].astype("U1")
    carbons = np.r_[carbon[candidates], groups.atom_named("CY")[candidates], loose[initials == "C"]]
    nitrogens = np.r_[
        nitrogen[candidates], groups.atom_named("NT")[candidates], loose[initials == "N"]
    ]
    neighbours = np.column_stack([carbon[candidates[:-1]], nitrogen[candidates[1:]]])
    return bonding.peptide_partners(
        sample,
        topology,
        carbons[carbons >= 0],
        nitrogens[nitrogens >= 0],
        neighbours[(neighbours >= 0).all(axis=1)],
    )


def _dihedrals(
    atoms: dict[str, int], code: str, carbon_of: dict[int, int], nitrogen_of: dict[int, int]
) -> Iterator[tuple[str, list]]:
    n, alpha, c = (atoms.get(name) for name in ("N", "CA", "C"))
    backbone = [carbon_of.get(atoms.get("N", -1)), n, alpha, c, nitrogen_of.get(atoms.get("C", -1))]
    for kinds, path in (KINDS[:2], backbone), (KINDS[2:], chemistry.chi_path(code, atoms)):
        for start, kind in enumerate(kinds[: max(0, len(path) - 3)]):
            if None not in (quadruple := path[start : start + 4]):
                yield kind, quadruple


def _require_atomistic(
    topology: Topology, known: NDArray[np.bool_], complete: NDArray[np.bool_]
) -> None:
    if known.sum() > 2 * complete.sum():
        raise InputError(
            f"{topology.name} is coarse-grained or has only C-alpha atoms: its amino acids lack "
            "the backbone atoms N, CA and C. Give an all-atom or heavy-atom simulation."
        )
    if not complete.any():
        raise _no_protein(topology)


def _no_protein(topology: Topology) -> InputError:
    return InputError(
        f"{topology.name} holds no protein: there is no chain of amino acids with the atoms "
        "N, CA and C. Give a system that has one."
    )


def _notes(
    protein: Protein, groups: Groups, others: Indices, continues: NDArray[np.bool_]
) -> list[str]:
    notes, residues = [], protein.residues
    if counts := Counter(groups.names[others].tolist()):
        listed = ", ".join(f"{count:,} {name}" for name, count in counts.most_common(10))
        notes.append(f"Left out what is not protein: {listed}{', ...' * (len(counts) > 10)}.")
    gaps = np.flatnonzero(~continues[1:] & (residues.chains[1:] == residues.chains[:-1]))
    if len(gaps):
        listed = ", ".join(f"{residues.ids[gap]} and {residues.ids[gap + 1]}" for gap in gaps[:4])
        more = f" and at {len(gaps) - 4} more gaps" * (len(gaps) > 4)
        notes.append(f"No dihedral spans the missing peptide bond between {listed}{more}.")
    chis = np.bincount(
        protein.dihedrals.residue[~protein.dihedrals.is_backbone], minlength=len(residues)
    )
    if len(short := residues.ids[chis < [chemistry.chi_count(each.code) for each in residues]]):
        notes.append(
            f"{len(short):,} side chain(s) lack atoms, and so some of their dihedrals: "
            f"{', '.join(short[:5])}{', ...' * (len(short) > 5)}."
        )
    if (groups.of_atom < 0).any():
        notes.append("Used the first alternate location of each residue.")
    return notes
