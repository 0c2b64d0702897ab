"""Finds the protein in a system: its residues, their bonds, and the atoms of each dihedral."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import InputError, SelectionError
from torsiograph.features import bonding
from torsiograph.features.atom_groups import AtomGroups, group_atoms
from torsiograph.features.naming import name_residues
from torsiograph.features.templates import protein_dihedrals, quadruples_of
from torsiograph.io.sources import Chunk, Topology
from torsiograph.model import amino_acids
from torsiograph.model.amino_acids import ALPHA, BACKBONE_ATOMS
from torsiograph.model.atoms import Atoms
from torsiograph.model.molecules import in_peptides
from torsiograph.model.nodes import Nodes
from torsiograph.model.protein import Protein, atoms_by_name
from torsiograph.model.residues import Residues
from torsiograph.numerics.arrays import Indices, places_among

Bonds = tuple[tuple[int, int], ...]
# In atoms, and in residues.
_LARGEST_CAP, _LONGEST_LINKER = 80, 8


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a protein lies among the atoms of a topology.

    A group is the atoms of one residue of the file, of whatever kind.

    Attributes
    ----------
    topology, groups
        All atoms, and their groups.
    protein : Protein
        As yet with no structure.
    residue_groups : (residues,) int array
        Each residue's group.
    quadruples : (dihedrals, 4) int array
        Each dihedral's atoms.
    caps : dict of int to int
        For a cap's group, that of the residue it is bonded to.
    linkers : dict of (int, int) to list of int
        For two groups with a cap between them, such as GFP's chromophore, the groups that lead from
        one to the other.
    others : int array
        The groups that are neither residues nor caps.
    notes : tuple of str
        On anything that was skipped or decided.
    is_whole : bool
        False once `select` has left residues out.
    include : tuple of str
        What was taken in beside the amino acids, such as ``ligands``. Its residues follow theirs.

    Examples
    --------
    >>> tg.reduce_disulfide("oxidized.pdb", "A:14", "A:38").layout.quadruples.shape
    (225, 4)
    """

    topology: Topology
    groups: AtomGroups
    protein: Protein
    residue_groups: Indices
    quadruples: Indices
    caps: dict[int, int]
    linkers: dict[tuple[int, int], list[int]]
    others: Indices
    notes: tuple[str, ...]
    is_whole: bool = True
    include: tuple[str, ...] = ()

    @cached_property
    def anchor_atoms(self) -> Indices:
        """The atom that stands for each residue."""
        anchors, groups = self.protein.residues.anchors, self.residue_groups
        return atoms_by_name(anchors, groups, self.groups.atom_named)

    @cached_property
    def residue_of_group(self) -> Indices:
        """Each group's index among the residues, or -1."""
        return places_among(self.residue_groups, len(self.groups))

    @cached_property
    def residue_of_atom(self) -> Indices:
        """Each atom's residue; -1 for other atoms, particles and second alternate locations."""
        return self.residue_of_group[self.groups.of_atom]

    @property
    def owner_of_group(self) -> Indices:
        """As `residue_of_group`, but a cap counts to the residue that it is bonded to."""
        owners = self.residue_of_group.copy()
        owners[list(self.caps)] = owners[list(self.caps.values())]
        return owners

    @property
    def bonds(self) -> tuple[Indices, Indices]:
        """The atoms at either end of the three bonds of each dihedral."""
        return self.quadruples[:, :3].ravel(), self.quadruples[:, 1:].ravel()

    @cached_property
    def leading_atoms(self) -> int:
        """How many atoms of a frame reach to the end of the protein. Solvent often follows."""
        own = np.flatnonzero(self.residue_of_atom >= 0)
        return int(max(own[-1], self.quadruples.max())) + 1

    def describe_bond(self, bond: int, length: float) -> str:
        """A bond in words, for a refusal.

        Parameters
        ----------
        bond : int
            A place in `bonds`.
        length : float
            In Å.

        Returns
        -------
        str
        """
        dihedral, place = divmod(int(bond), 3)
        names = self.topology.atoms.name[self.quadruples[dihedral, place : place + 2]]
        residue = self.protein.labels[dihedral][0]
        return f"the bond {'-'.join(names)} at {residue} is {length:.1f} Å long"

    def select(self, text: str | None) -> "Layout":
        """The layout of some residues.

        Parameters
        ----------
        text : str or None
            A selection, such as ``A:10-50,B``. None keeps all.

        Returns
        -------
        Layout
        """
        if text is None:
            return self
        residues, dihedrals = selected(self.protein, text, self.topology.name)
        dropped = ~in_peptides(self.protein.residues)
        dropped[residues] = False
        return replace(
            self,
            others=np.sort(np.append(self.others, self.residue_groups[dropped])),
            protein=self.protein.take(residues, dihedrals),
            residue_groups=self.residue_groups[residues],
            quadruples=self.quadruples[dihedrals],
            is_whole=len(residues) == len(self.residue_groups),
        )


def under_residue_ids(layout: Layout, atoms: Atoms, groups: Indices) -> Atoms:
    """Some atoms, which lie in these `groups`, under the ids of the result and with elements."""
    residues = layout.protein.residues
    own, owner = layout.residue_of_group[groups], layout.owner_of_group[groups]
    icodes = np.array([each.icode for each in residues])
    return replace(
        atoms,
        chain=np.where(owner >= 0, residues.chains[owner], atoms.chain),
        icode=np.where(own >= 0, icodes[own], atoms.icode),
        element=atoms.elements,
    )


def selected(protein: Protein, text: str, name: str) -> tuple[Indices, Indices]:
    """The residues and dihedrals of a selection."""
    try:
        residues = protein.residues.select(text)
    except SelectionError as error:
        raise SelectionError(f"{name}: ", error.message) from None
    dihedrals = np.flatnonzero(np.isin(protein.nodes.residue, residues))
    if not len(dihedrals):
        raise SelectionError(
            f"{name}: the selection {text} has no dihedrals. Select more residues."
        )
    return residues, dihedrals


def lay_out(topology: Topology, preview: Chunk) -> Layout:
    """The protein alone. `preview` is a few frames of every atom, the first frame first."""
    layout, _ = lay_out_any_protein(topology, preview)
    if not len(layout.residue_groups):
        raise InputError(
            f"{topology.name} holds no protein: there is no chain of amino acids with the atoms "
            "N, CA and C. Give a system that has one."
        )
    return layout


def lay_out_any_protein(topology: Topology, preview: Chunk) -> tuple[Layout, Chunk]:
    """A layout that may have no residues, and the frames of `preview` that are not junk."""
    groups = group_atoms(topology.atoms)
    nitrogen, alpha, carbon = (groups.atom_named(name) for name in BACKBONE_ATOMS)
    complete = (nitrogen >= 0) & (alpha >= 0) & (carbon >= 0)
    _require_atomistic(topology, groups, complete)
    partial = groups.has_amino_name & (alpha >= 0) & ((nitrogen >= 0) | (carbon >= 0))
    candidates = np.flatnonzero(complete | partial)
    preview = bonding.soundest(preview, nitrogen[complete], alpha[complete])
    carbon_of = _peptide_bonds(topology, preview, groups, candidates, carbon, nitrogen)

    named = _residue_atoms(groups, candidates, carbon_of)
    if not named or not complete.any():
        nothing, none = Protein(Residues(), protein_dihedrals([])), np.empty((0, 4), np.intp)
        everything = np.arange(len(groups))
        return Layout(topology, groups, nothing, none[:, 0], none, {}, {}, everything, ()), preview
    members = np.array(list(named), np.intp)
    bonds, caps, linkers = _bonds_and_caps(groups, members, carbon_of)
    codes = [amino_acids.parent_code(str(groups.names[group]), named[group]) for group in named]
    continues = np.isin(np.arange(len(members)), [b for a, b in bonds if b == a + 1])
    firsts = topology.atoms.take(groups.first_atom[members])
    linked = np.isin(members, [after for _, after in linkers])
    residues, notes = name_residues(firsts, codes, continues, linked)
    dihedrals, quadruples = _dihedral_table(topology, list(named.values()), codes, carbon_of)
    links = tuple(sorted(tuple(np.searchsorted(members, ends).tolist()) for ends in linkers))
    bridges = disulfides(preview, groups, members, codes)
    protein = Protein(residues, dihedrals, bonds, bridges, links=links)
    others = np.delete(np.arange(len(groups)), [*named, *caps])
    layout = Layout(
        topology, groups, protein, members, quadruples, caps, linkers, others, tuple(notes)
    )
    return layout, preview


def disulfides(preview: Chunk, groups: AtomGroups, members: Indices, codes: Sequence[str]) -> Bonds:
    """Pairs of places in `members`, which are the groups of residues with these codes."""
    sulfurs = groups.atom_named("SG")[members].tolist()
    residue_of = {
        atom: index for index, atom in enumerate(sulfurs) if atom >= 0 and codes[index] == "C"
    }
    bridges = bonding.disulfides(preview, np.array(list(residue_of), np.intp))
    pairs = (sorted((residue_of[a], residue_of[b])) for a, b in bridges)
    return tuple(sorted((a, b) for a, b in pairs))


def _residue_atoms(
    groups: AtomGroups, candidates: Indices, carbon_of: dict[int, int]
) -> dict[int, dict[str, int]]:
    """Each residue's atoms by name. A free amino acid, or a cofactor with one, is a ligand."""
    bonded = {*carbon_of, *carbon_of.values()}
    named = {group: groups.named_atoms(group) for group in candidates.tolist()}
    return {
        group: atoms
        for group, atoms in named.items()
        if {atoms.get("N"), atoms.get("C")} & bonded
        or (groups.has_amino_name[group] and not amino_acids.SECOND_CARBOXYL_OXYGENS & atoms.keys())
    }


def _bonds_and_caps(
    groups: AtomGroups, members: Indices, carbon_of: dict[int, int]
) -> tuple[Bonds, dict[int, int], dict[tuple[int, int], list[int]]]:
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
    following, linkers = {a: b for a, b in links if a != b}, {}
    for before in following.keys() & index_of.keys():
        between, group = [], following[before]
        while group not in index_of and group in following and group not in between:
            between.append(group)
            group = following[group]
        if between and group in index_of:
            linkers[before, group] = between
            caps |= dict.fromkeys(between, before)
    return tuple(bonds), caps, linkers


def _dihedral_table(
    topology: Topology, named: list[dict[str, int]], codes: list[str], carbon_of: dict[int, int]
) -> tuple[Nodes, Indices]:
    nitrogen_of = {c: n for n, c in carbon_of.items()}
    rows, quadruples = [], []
    for index, (atoms, code) in enumerate(zip(named, codes, strict=True)):
        for kind, quadruple in quadruples_of(atoms, code, carbon_of, nitrogen_of):
            rows.append((index, kind, (code, kind.name) in amino_acids.SYMMETRIC))
            quadruples.append(quadruple)
    if not rows:
        raise InputError(
            f"{topology.name} has amino acids but no dihedrals: none is bonded to another. "
            "Check that its atoms are in the order of the trajectory's."
        )
    return protein_dihedrals(rows), np.array(quadruples, np.intp)


def _peptide_bonds(
    topology: Topology,
    preview: Chunk,
    groups: AtomGroups,
    candidates: Indices,
    carbon: Indices,
    nitrogen: Indices,
) -> dict[int, int]:
    """Caps take part, whether they are groups of their own or, as in CHARMM, atoms CY and NT."""
    beside = np.isin(np.arange(len(groups)), np.r_[candidates - 1, candidates + 1])
    for short in np.flatnonzero(np.isin(np.diff(candidates), range(4, _LONGEST_LINKER + 2))):
        beside[candidates[short] : candidates[short + 1]] = True
    may_cap = beside & (groups.sizes <= _LARGEST_CAP)
    may_cap |= np.isin(groups.names, list(amino_acids.CAPS))
    may_cap[candidates] = False
    loose = np.flatnonzero(may_cap[groups.of_atom] & (groups.of_atom >= 0))
    initials = topology.atoms.name[loose].astype("U1")
    carbons = np.r_[carbon[candidates], groups.atom_named("CY")[candidates], loose[initials == "C"]]
    nitrogens = np.r_[
        nitrogen[candidates], groups.atom_named("NT")[candidates], loose[initials == "N"]
    ]
    neighbours = np.column_stack([carbon[candidates[:-1]], nitrogen[candidates[1:]]])
    # A bond within a cap is no peptide bond, and may well be the shorter.
    owners = -1 - np.arange(len(topology.atoms))
    owners[loose] = groups.of_atom[loose]
    return bonding.chain_partners(
        preview,
        topology,
        owners,
        carbons[carbons >= 0],
        nitrogens[nitrogens >= 0],
        neighbours[(neighbours >= 0).all(axis=1)],
    )


def _require_atomistic(topology: Topology, groups: AtomGroups, complete: NDArray[np.bool_]) -> None:
    # Solvents such as methanol (METH) and glycerol (GLYC) are named like amino acids too.
    has_bead = (groups.atom_named(ALPHA) >= 0) | (groups.atom_named("BB") >= 0)
    named_so = groups.has_amino_name & (has_bead | ~complete.any())
    if named_so.sum() > 2 * complete.sum():
        raise InputError(
            f"{topology.name} is coarse-grained or has only C-alpha atoms: its amino acids lack "
            "the backbone atoms N, CA and C. Give an all-atom or heavy-atom simulation."
        )
