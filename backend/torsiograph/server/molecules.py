"""A viewer's atoms, and where the residues of a result lie among them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import InputError, SelectionError
from torsiograph.features.atom_groups import group_atoms
from torsiograph.features.bond_graph import Geometry
from torsiograph.features.bonding import BOX_JUMP
from torsiograph.features.inventory import Inventory, links_among
from torsiograph.features.naming import name_others, name_residues
from torsiograph.io.sources import Topology
from torsiograph.messages import Message, listed, option
from torsiograph.model import amino_acids
from torsiograph.model.alignment import Matching, match_residues
from torsiograph.model.amino_acids import ALPHA, BACKBONE_ATOMS
from torsiograph.model.atoms import Atoms, with_primes
from torsiograph.model.molecules import CODES, LIGAND, NUCLEIC, SUGAR, in_peptides
from torsiograph.model.protein import Protein
from torsiograph.model.residues import Residues
from torsiograph.numerics.arrays import Indices, Mask, places_among

# Between the Cα atoms of successive residues, in Å.
_LONGEST_STEP = 4.3


class ViewerMolecule:
    """`index` is the viewer's own index of each atom, and `residue` that of its residue, or -1."""

    def __init__(
        self, viewer: str, name: str, atoms: Atoms, index: Indices, coordinates: NDArray[np.float32]
    ) -> None:
        self.name, self.index, self.coordinates = name, index, coordinates
        self._as_reported = atoms
        self.atoms = _without_invented_chains(atoms, viewer)
        self._groups = groups = group_atoms(self.atoms)
        has_n, has_alpha, has_c = (groups.atom_named(name) >= 0 for name in BACKBONE_ATOMS)
        self._amino = np.flatnonzero(has_alpha & (groups.has_amino_name | has_n & has_c))
        frame = coordinates[None], np.zeros((1, 3, 3), np.float32)
        geometry = Geometry(Topology(name, self.atoms), groups, frame)
        stock = Inventory(geometry, np.delete(np.arange(len(groups)), self._amino))
        self._others, self._links = _others_by_name(stock), stock.strands.links
        self._members = np.array([*self._amino, *self._others], np.intp)
        if not len(self._members):
            raise InputError(f"{name} holds no protein. Choose a molecule that does.")
        self.residue = places_among(self._members, len(groups))[groups.of_atom]
        self._placements: WeakKeyDictionary[Protein, dict[str | None, Placement]] = (
            WeakKeyDictionary()
        )

    @cached_property
    def residues(self) -> Residues:
        return self._named(self.atoms)

    def rows_named(self, name: str) -> Indices:
        """For each residue, the row of its atom `name`, or -1."""
        spellings = {name, with_primes(name), name.replace("'", "*")}
        return np.max([self._groups.atom_named(each) for each in spellings], axis=0)[self._members]

    def residues_holding(self, indices: Sequence[int]) -> Indices:
        found = np.unique(self.residue[np.isin(self.index, indices)])
        return found[found >= 0]

    def analysed(self, include: tuple[str, ...]) -> Mask:
        """The residues that reading it with `include` would give."""
        taken = include if len(self._amino) else (*include, NUCLEIC)
        codes = "".join(CODES.get(choice, "") for choice in taken)
        return in_peptides(self.residues) | np.isin(list(self.residues.sequence), list(codes))

    def place(self, protein: Protein, chain: str | None = None) -> "Placement":
        """`chain` chooses among the copies in an oligomer."""
        known = self._placements.setdefault(protein, {})
        if chain not in known:
            known[chain] = self._place(protein.residues, chain)
        return known[chain]

    def _place(self, wanted: Residues, chain: str | None) -> "Placement":
        namings = [self.residues]
        if self.atoms is not self._as_reported:  # the chains may be the file's after all
            namings.append(self._named(self._as_reported))
        if chain:
            own = next((each for each in namings if chain in each.chains), self.residues)
            rows, name = np.flatnonzero(own.chains == chain), f"Chain {chain} of {self.name}"
            if not len(rows):
                offer = ", ".join(dict.fromkeys(own.chains.tolist()))
                raise SelectionError(f"{self.name} has no chain {chain}. Choose from {offer}.")
        else:
            own = max(namings, key=lambda each: np.isin(wanted.ids, each.ids).sum())
            rows, name = np.arange(len(own)), self.name
        matching = match_residues(
            wanted,
            Residues(own[row] for row in rows),
            ("The result", name),
            Message(
                "Name the chain to draw on: load the result with ", option("chain", "NAME"), "."
            ),
        )
        partners = np.append(rows, -1)[matching.partners(len(wanted))]
        return Placement(partners, _match_notes(matching, wanted, name))

    def _named(self, atoms: Atoms) -> Residues:
        protein = self._amino_acids(atoms) if len(self._amino) else Residues()
        if not self._others:
            return protein
        firsts = atoms.take(self._groups.first_atom[list(self._others)])
        links = links_among(self._links, self._others)
        others, _ = name_others(firsts, list(self._others.values()), links, protein)
        return Residues([*protein, *others])

    def _amino_acids(self, atoms: Atoms) -> Residues:
        groups = self._groups
        firsts = atoms.take(groups.first_atom[self._amino])
        codes = [
            amino_acids.code_by_name(name)
            or amino_acids.parent_code(name, groups.named_atoms(group))
            for name, group in zip(firsts.residue_name.tolist(), self._amino.tolist(), strict=True)
        ]
        alphas = self.coordinates[groups.atom_named(ALPHA)[self._amino]]
        steps = np.linalg.norm(np.diff(alphas, axis=0), axis=1)
        ends = map(groups.atom_named, amino_acids.SECOND_CARBOXYL_OXYGENS)
        is_end = np.any([oxygens[self._amino] >= 0 for oxygens in ends], axis=0)
        # A chain that is split across the periodic box goes on.
        jumps = (steps > BOX_JUMP) & (np.diff(firsts.number) == 1) & ~is_end[:-1]
        return name_residues(firsts, codes, np.r_[False, (steps <= _LONGEST_STEP) | jumps])[0]


@dataclass(frozen=True, eq=False)
class Placement:
    """`partners` has, for each residue of a result, that of the molecule, or -1."""

    partners: Indices
    notes: list[str]


def _others_by_name(stock: Inventory) -> dict[int, str]:
    """The code of each group that `include` could take. A viewer's frame may be split across a box
    that it does not send, so bonds between groups have no say."""
    nucleotides = {group: stock.strands.code(group) for group in stock.strands.atoms}
    names, sugars = stock.geometry.groups.names, set(stock.sugar_like)
    ligands = [g for g in stock.ligand_like if g not in sugars and names[g] not in amino_acids.CAPS]
    return nucleotides | dict.fromkeys(stock.sugar_like, SUGAR) | dict.fromkeys(ligands, LIGAND)


def _without_invented_chains(atoms: Atoms, viewer: str) -> Atoms:
    """Both viewers give a PSF the initials of its segments as chains. VMD calls a blank chain X."""
    is_alpha = atoms.name == ALPHA
    alphas = atoms.take(np.flatnonzero(is_alpha | ~is_alpha.any()))  # with no protein, all atoms
    are_initials = (alphas.chain == alphas.segment.astype("U1")).all()
    from_segments = are_initials and (alphas.chain != alphas.segment).any()
    if from_segments or (viewer == "vmd" and (alphas.chain == "X").all()):
        return replace(atoms, chain=np.zeros(len(atoms), "U1"))
    return atoms


def _match_notes(matching: Matching, residues: Residues, name: str) -> list[str]:
    notes = []
    if not matching.by_id:
        notes.append(f"{name} has other residue ids than the result, and was matched by sequence.")
    if missing := len(residues) - len(matching):
        notes.append(f"{name} lacks {missing:,} of the result's {len(residues):,} residues.")
    if len(mutated := residues.ids[matching.first[matching.mutated]]):
        notes.append(f"{name} has another residue than the result at {listed(mutated, 6)}.")
    return notes
