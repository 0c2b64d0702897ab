"""What a result is about: residues, their dihedrals and bonds, and some whole frames."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import InputError
from torsiograph.messages import counted
from torsiograph.model.atoms import Atoms
from torsiograph.model.molecules import in_peptides, in_polymers
from torsiograph.model.nodes import Nodes
from torsiograph.model.residues import Residues
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices, places_among

ResiduePairs = tuple[tuple[int, int], ...]


@dataclass(frozen=True, eq=False)
class Structure:
    """Coordinates in Å: whole, with the chains imaged together, but not superposed.

    Attributes
    ----------
    atoms : Atoms
        Arrays of each atom's `name`, `element`, `chain` and so on. The residues' come first, then
        those of caps and of molecules that were not included.
    residue : (atoms,) int array
        An index in the protein's residues, or -1 for those others.
    coordinates : (atoms, 3) array
        The first frame.
    frames : (frames, atoms, 3) array
        Frames spread evenly over the runs. They may lack the last atoms that are not protein.
    replicate, row : (frames,) int arrays
        Where in the angles each of those lies, counting from 0.

    Examples
    --------
    >>> tg.load("oxidized").protein.structure.atoms.name[:2].tolist()
    ['N', 'CA']
    """

    atoms: Atoms
    residue: NDArray[np.intp]
    coordinates: NDArray[np.float32]
    frames: NDArray[np.float32]
    replicate: NDArray[np.intp]
    row: NDArray[np.intp]

    def within(self, rows: Sequence[Indices]) -> "Structure":
        """The frames at or just after some rows of the angles, or else the first frame alone.

        Parameters
        ----------
        rows : sequence of int arrays
            For each replicate. One with no rows drops out, and the later ones move up.

        Returns
        -------
        Structure
        """
        inside, row = np.zeros(len(self.row), bool), np.zeros_like(self.row)
        for number, own in enumerate(rows):
            if len(own) and (mine := self.replicate == number).any():
                step = own[1] - own[0] if len(own) > 1 else 1
                row[mine] = np.maximum(0, np.searchsorted(own, self.row[mine], "right") - 1)
                inside[mine] = np.isin(self.row[mine] - own[row[mine]], range(step))
        kept = np.flatnonzero(inside) if inside.any() else np.zeros(1, np.intp)
        renumbered = np.maximum(0, np.cumsum([len(own) > 0 for own in rows]) - 1)
        return replace(
            self,
            frames=self.frames[kept],
            replicate=renumbered[self.replicate[kept]],
            row=row[kept],
        )


@dataclass(frozen=True, eq=False)
class Protein:
    """What a result is about.

    Attributes
    ----------
    residues : Residues
        A tuple in file order, with arrays of their `ids` and `names`, and their `sequence`. Any
        nucleotides, sugars and ligands that were included follow the amino acids.
        ``find("CYS14")`` gives one index, and ``select("A:10-50,B")`` several.
    nodes : Nodes
        Its dihedrals.
    peptide_bonds, disulfides : tuple of (int, int)
        Pairs of residue indices. A peptide bond runs from the C to the N.
    structure : Structure or None
        None if the angles came as bare arrays, or the result was pooled.
    links : tuple of (int, int)
        Residues that are joined otherwise: along a nucleic acid, by a sugar's or a ligand's
        covalent bond, or across what lies within a chain and is no residue.

    Examples
    --------
    >>> protein = tg.load("oxidized").protein
    >>> protein.size_in_words, protein.residues.find("CYS14")
    ('225 dihedrals of 58 residues', 13)
    """

    residues: Residues
    nodes: Nodes
    peptide_bonds: ResiduePairs = ()
    disulfides: ResiduePairs = ()
    structure: Structure | None = None
    links: ResiduePairs = ()

    @property
    def dihedrals(self) -> Nodes:
        """Its nodes, each of which is a dihedral."""
        return self.nodes

    @cached_property
    def node_slots(self) -> Indices:
        """Residues × kinds: the index of each node, or -1."""
        slots = np.full((len(self.residues), len(self.nodes.kinds)), -1)
        slots[self.nodes.residue, self.nodes.kind] = np.arange(len(self.nodes))
        return slots

    def nodes_of_kind(self, name: str) -> Indices:
        """Each residue's node of one kind.

        Parameters
        ----------
        name : str
            Such as ``chi1``.

        Returns
        -------
        (residues,) int array
            Indices in `nodes`, or -1.
        """
        return self.node_slots[:, list(self.nodes.symbols).index(name)]

    def nodes_at(self, edges: Table, end: str) -> Indices:
        """The nodes at one end of a table's edges.

        Parameters
        ----------
        edges : mapping of str to array
            With `residue_a` and `residue_b`, and for dihedrals `kind_a` and `kind_b`.
        end : {"a", "b"}

        Returns
        -------
        (edges,) int array
            Indices in `nodes`, or -1 where that end is a whole residue.
        """
        owners = self.residues.indices(edges[f"residue_{end}"])
        kinds = self.nodes.kind_indices(edges.get(f"kind_{end}", np.full(len(owners), "")))
        return np.where(kinds >= 0, self.node_slots[owners, kinds], -1)

    @property
    def labels(self) -> list[tuple[str, str]]:
        """The residue id and kind of each dihedral."""
        ids = self.residues.ids[self.nodes.residue]
        return list(zip(ids.tolist(), self.nodes.kind_names.tolist(), strict=True))

    @property
    def size_in_words(self) -> str:
        """Such as ``225 dihedrals of 58 residues``."""
        dihedrals, residues = len(self.nodes), len(self.residues)
        return f"{counted(dihedrals, 'dihedral')} of {counted(residues, 'residue')}"

    def require_structure(self) -> Structure:
        """Its `structure`, or a `TorsiographError` if it has none."""
        if self.structure is None:
            raise InputError(
                "This result has no coordinates: it was pooled, or made from bare arrays. "
                "Give one that was read from a topology and trajectories."
            )
        return self.structure

    def atoms_named(self, name: str) -> NDArray[np.intp]:
        """Each residue's atom of one name.

        Parameters
        ----------
        name : str
            Such as ``CB``.

        Returns
        -------
        (residues,) int array
            Indices in the structure's atoms, or -1.
        """
        structure = self.require_structure()
        return structure.atoms.first_named(name, structure.residue, len(self.residues))

    @cached_property
    def anchor_atoms(self) -> Indices:
        """For each residue, the index in the structure of its anchor."""
        return atoms_by_name(self.residues.anchors, np.arange(len(self.residues)), self.atoms_named)

    def residue_distances(self) -> NDArray[np.float64]:
        """Residues × residues: the distance between their anchors in the first frame, in Å."""
        points = self.require_structure().coordinates[self.anchor_atoms].astype(np.float64)
        squares = np.square(points).sum(axis=1)
        distances = np.sqrt(np.maximum(0, squares + squares[:, None] - 2 * points @ points.T))
        np.fill_diagonal(distances, 0)
        return distances

    def take(self, residues: NDArray[np.intp], dihedrals: NDArray[np.intp]) -> "Protein":
        """A part of the protein, in the order given.

        Parameters
        ----------
        residues, dihedrals : int arrays
            The indices to keep. Each dihedral's residue must stay.

        Returns
        -------
        Protein
        """
        renumbered = places_among(residues, len(self.residues))

        def surviving(bonds: ResiduePairs) -> ResiduePairs:
            moved = ((int(renumbered[a]), int(renumbered[b])) for a, b in bonds)
            return tuple(bond for bond in moved if min(bond) >= 0)

        kept = self.nodes.take(dihedrals)
        structure = self.structure
        if structure is not None:
            # A ligand that is dropped stays in the structure, as if it had never been included.
            stays = np.append(~in_peptides(self.residues), True)[structure.residue]
            is_own = renumbered[structure.residue] >= 0
            atoms = np.r_[np.flatnonzero(is_own), np.flatnonzero(stays & ~is_own)]
            structure = replace(
                structure,
                atoms=structure.atoms.take(atoms),
                residue=renumbered[structure.residue[atoms]],
                coordinates=structure.coordinates[atoms],
                frames=structure.frames[:, atoms[atoms < structure.frames.shape[1]]],
            )
        return Protein(
            Residues(self.residues[index] for index in residues),
            replace(kept, residue=renumbered[kept.residue]),
            surviving(self.peptide_bonds),
            surviving(self.disulfides),
            structure,
            surviving(self.links),
        )


def loose_atoms(protein: Protein) -> NDArray[np.bool_]:
    """The structure's atoms that are in no chain's residue, such as a ligand's, included or not."""
    return np.append(~in_polymers(protein.residues), True)[protein.require_structure().residue]


def atoms_by_name(
    names: NDArray[np.str_], owners: Indices, atoms_named: Callable[[str], Indices]
) -> Indices:
    """The atom of each name in its owner, or -1. `atoms_named` gives one for every residue."""
    found = np.full(owners.shape, -1)
    for name in set(names.ravel().tolist()) - {""}:
        found = np.where(names == name, atoms_named(name)[owners], found)
    return found
