"""One frame of a system with every atom of its file, and the protein among them."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from torsiograph.engineering.structures.cif_records import CifRecords
from torsiograph.engineering.structures.pdb_records import PdbRecords
from torsiograph.engineering.structures.revision import Extras, Revision
from torsiograph.errors import InputError, SelectionError
from torsiograph.features.layout import Layout, lay_out
from torsiograph.io.sources import Topology
from torsiograph.model.amino_acids import BACKBONE_ATOMS, WATER
from torsiograph.model.atoms import Atoms
from torsiograph.model.protein import Protein, Structure
from torsiograph.model.residues import Residues

RECORDS: dict[str, type[PdbRecords] | type[CifRecords]] = {
    **dict.fromkeys((".pdb", ".ent", ".pdb1"), PdbRecords),
    **dict.fromkeys((".cif", ".mmcif", ".pdbx"), CifRecords),
}


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """`records` is the text of a PDB or mmCIF file; a viewer gives `extras` instead. `revision`
    is the last step taken. `labelled` are the residues of the result that it came from."""

    name: str
    atoms: Atoms
    points: NDArray[np.float32]
    box: NDArray[np.float32]
    records: PdbRecords | CifRecords | None = None
    extras: Extras | None = None
    sources: tuple[Path, ...] = ()
    findings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    revision: Revision | None = None
    labelled: Residues | None = None

    @cached_property
    def layout(self) -> Layout:
        """Where the protein lies among the atoms."""
        frame = self.points[None], self.box[None]
        return lay_out(Topology(self.name, self.atoms, frame), frame)

    @property
    def residue_of_atom(self) -> NDArray[np.intp]:
        """Indices in the protein's residues; -1 for other atoms and second alternate locations."""
        return self.layout.residue_of_atom

    @cached_property
    def protein(self) -> Protein:
        """With all that is not water as its one frame."""
        is_water = np.isin(self.atoms.residue_name, list(WATER))
        kept = np.flatnonzero((self.layout.groups.of_atom >= 0) & ~is_water)
        points, first = self.points[kept], np.zeros(1, np.intp)
        structure = Structure(
            self.atoms.take(kept), self.residue_of_atom[kept], points, points[None], first, first
        )
        return replace(self.layout.protein, structure=structure)

    @property
    def disulfides(self) -> list[tuple[str, str]]:
        """The residue ids of each bond."""
        residues = self.layout.protein.residues
        return [(residues[a].id, residues[b].id) for a, b in self.layout.protein.disulfides]

    @property
    def bonded_sulfurs(self) -> NDArray[np.intp]:
        """Disulfides × 2 atoms."""
        sulfurs = self.layout.groups.atom_named("SG")[self.layout.residue_groups]
        return sulfurs[np.array(self.layout.protein.disulfides, np.intp).reshape(-1, 2)]

    def named_atoms(self, residue: int) -> dict[str, int]:
        """The atoms of one residue.

        Parameters
        ----------
        residue : int
            An index in the protein's residues.

        Returns
        -------
        dict of str to int
            For each name, an index in `atoms`.
        """
        return self.layout.groups.named_atoms(self.layout.residue_groups[residue])

    def describe(self, atom: int) -> str:
        """An atom in words.

        Parameters
        ----------
        atom : int
            An index in `atoms`.

        Returns
        -------
        str
            Such as ``SG of A:14``.
        """
        return describe_atom(self.layout.protein, self.atoms, self.residue_of_atom, atom)

    def find(self, text: str) -> int:
        """One residue of the protein.

        Parameters
        ----------
        text : str
            Such as ``A:14``; or ``14``, ``Cys14`` or a result's label, where only one fits.

        Returns
        -------
        int
            Its index.
        """
        try:
            if (own := self.labelled) and not own.selector.own_words.others(str(text)):
                text = own[own.find(text)].id
            return self.layout.protein.residues.find(str(text))
        except SelectionError as error:
            self._refuse_fragment(str(text).strip())
            raise SelectionError(f"{self.name}: {error}") from None

    def revised(self, revision: Revision) -> Self:
        """The molecule after one step of an edit.

        Parameters
        ----------
        revision : Revision
            The new atoms and coordinates, and where each came from.

        Returns
        -------
        Molecule
        """
        return replace(
            self,
            atoms=revision.atoms,
            points=revision.points,
            records=self.records and self.records.revised(revision),
            extras=self.extras and self.extras.revised(revision),
            revision=revision,
        )

    def noting(self, *notes: str) -> Self:
        """The molecule with more `notes`.

        Parameters
        ----------
        *notes : str

        Returns
        -------
        Molecule
        """
        return replace(self, notes=(*self.notes, *notes)) if notes else self

    def _refuse_fragment(self, text: str) -> None:
        """The file may well have the residue, but not as a part of the protein."""
        groups = self.layout.groups
        firsts = self.atoms.take(groups.first_atom)
        ids = (
            firsts.chain_or_segment.astype(object) + ":" + firsts.number.astype(str) + firsts.icode
        )
        for group in np.flatnonzero(ids == text).tolist():
            if missing := sorted({*BACKBONE_ATOMS} - groups.named_atoms(group).keys()):
                raise InputError(
                    f"{self.name}: {text} ({groups.names[group]}) is missing the backbone atoms "
                    f"{', '.join(missing)}. Complete it first, or choose another residue."
                )


def describe_atom(protein: Protein, atoms: Atoms, residue: NDArray[np.intp], atom: int) -> str:
    if residue[atom] >= 0:
        return f"{atoms.name[atom]} of {protein.residues[residue[atom]].id}"
    return f"{atoms.name[atom]} of {atoms.residue_name[atom]} {atoms.number[atom]}"
