"""Cuts a table of atoms into groups: amino acids, caps, ligands, solvent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.amino_acids import ALPHA, code_by_name
from torsiograph.model.atoms import Atoms


@dataclass(frozen=True, eq=False)
class AtomGroups:
    """`home` is each atom's group. So is `of_atom`, but with -1 for what does not count as one of
    its atoms: a second alternate location, or a particle such as a virtual site."""

    atoms: Atoms
    home: NDArray[np.intp]
    of_atom: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self._edges) - 1

    @cached_property
    def first_atom(self) -> NDArray[np.intp]:
        return self._order[self._edges[:-1]]

    @cached_property
    def names(self) -> NDArray[np.str_]:
        return self.atoms.residue_name[self.first_atom]

    @cached_property
    def has_amino_name(self) -> NDArray[np.bool_]:
        return _is_amino_name(self.names)

    @property
    def sizes(self) -> NDArray[np.intp]:
        return np.diff(self._edges)

    def members(self, group: int) -> NDArray[np.intp]:
        return self._order[self._edges[group] : self._edges[group + 1]]

    def named_atoms(self, group: int) -> dict[str, int]:
        members = self.members(group)[::-1]
        return dict(zip(self.atoms.name[members].tolist(), members.tolist(), strict=True))

    def atom_named(self, name: str) -> NDArray[np.intp]:
        """For each group, its atom of this name, or -1."""
        return self.atoms.first_named(name, self.of_atom, len(self))

    @cached_property
    def _order(self) -> NDArray[np.intp]:
        return np.argsort(self.of_atom, kind="stable")

    @cached_property
    def _edges(self) -> NDArray[np.intp]:
        return np.searchsorted(self.of_atom[self._order], np.arange(self.of_atom.max() + 2))


def _is_amino_name(names: NDArray[np.str_]) -> NDArray[np.bool_]:
    return np.isin(names, [name for name in set(names.tolist()) if code_by_name(name)])


def group_atoms(atoms: Atoms) -> AtomGroups:
    def changes(column: NDArray) -> NDArray[np.bool_]:
        return np.r_[True, column[1:] != column[:-1]]

    plain = atoms.altloc == ""
    starts = changes(atoms.number) | changes(atoms.icode) | changes(atoms.chain)
    # Within an amino acid, another segment is only stray text in those columns.
    segments = np.flatnonzero(changes(atoms.segment))
    starts[segments] |= ~_is_amino_name(atoms.residue_name[segments])
    # Alternate locations of one residue may be different amino acids.
    starts |= changes(atoms.residue_name) & plain & np.roll(plain, 1)
    # Where numbers repeat, a second backbone nitrogen is the only sign of a new residue.
    nitrogens = np.flatnonzero((atoms.name == "N") & plain)
    runs = np.cumsum(starts)
    again = nitrogens[~changes(runs[nitrogens])[: len(nitrogens)]]
    if len(again):  # a ligand's atoms may all be named by their element
        starts[again[np.isin(runs[again], runs[atoms.name == ALPHA])]] = True
    home = _rejoin_strays(atoms, np.cumsum(starts) - 1, np.flatnonzero(starts))
    of_atom = home.copy()

    alternates = np.flatnonzero(~plain)
    first_location: dict[int, str] = {}
    groups, locations = home[alternates].tolist(), atoms.altloc[alternates].tolist()
    for atom, group, location in zip(alternates.tolist(), groups, locations, strict=True):
        if first_location.setdefault(group, location) != location:
            of_atom[atom] = -1
    if atoms.is_particle.any():
        # No group may end up empty.
        has_atoms = np.bincount(home, (of_atom >= 0) & ~atoms.is_particle) > 0
        of_atom[atoms.is_particle & has_atoms[home]] = -1
    return AtomGroups(atoms, home, of_atom)


def _rejoin_strays(
    atoms: Atoms, of_atom: NDArray[np.intp], firsts: NDArray[np.intp]
) -> NDArray[np.intp]:
    """Some programs list the atoms that they add after the whole chain, or shuffle residues."""
    has_alpha = np.isin(np.arange(len(firsts)), of_atom[atoms.name == ALPHA])
    names = atoms.residue_name[firsts]
    is_amino = _is_amino_name(names) | np.isin(names, names[has_alpha])
    if has_alpha[is_amino].all():
        return of_atom
    columns = atoms.chain, atoms.segment, atoms.number, atoms.icode, atoms.residue_name
    pieces = np.flatnonzero(is_amino)
    keys = list(zip(*(column[firsts[pieces]].tolist() for column in columns), strict=True))
    keyed = list(zip(pieces.tolist(), keys, strict=True))
    ends = np.r_[firsts[1:], len(atoms)]

    def atom_names(piece: int) -> set[str]:
        return set(atoms.name[firsts[piece] : ends[piece]].tolist())

    # A piece joins the latest Cα with its id, or else a later one that lacks its atoms.
    later = {key: piece for piece, key in reversed(keyed) if has_alpha[piece]}
    latest: dict[tuple, int] = {}
    target = np.arange(len(firsts))
    for piece, key in keyed:
        if has_alpha[piece]:
            latest[key] = piece
        elif key in latest:
            target[piece] = latest[key]
        elif key in later and not atom_names(piece) & atom_names(later[key]):
            target[piece] = later[key]
    return np.unique(target, return_inverse=True)[1][of_atom]
