"""Records for a molecule that came in another format, under the same residue ids."""

import gemmi
import numpy as np
from numpy.typing import NDArray

from torsiograph.engineering.structures.cif_records import CifRecords
from torsiograph.engineering.structures.pdb_records import PdbRecords
from torsiograph.engineering.structures.revision import Extras
from torsiograph.engineering.structures.snapshot import Snapshot
from torsiograph.errors import ArgumentError
from torsiograph.features.layout import under_residue_ids
from torsiograph.io.formats.mmcif import CELL_TAGS
from torsiograph.io.pdb_text import atom_lines
from torsiograph.model.atoms import Atoms
from torsiograph.numerics.geometry.boxes import reciprocal


class Parts:
    """The `atoms` under their residue ids. For each: its `group`, the residue that is its `owner`
    (as a cap has one too), and whether it is in the `polymer`."""

    def __init__(self, molecule: Snapshot) -> None:
        self.group = molecule.layout.groups.home
        self.owner = molecule.layout.owner_of_group[self.group]
        self.polymer = self.owner >= 0
        self.atoms = under_residue_ids(molecule.layout, molecule.atoms, self.group)


def as_pdb(molecule: Snapshot) -> PdbRecords:
    if isinstance(molecule.records, PdbRecords):
        return molecule.records
    parts = Parts(molecule)
    atoms = parts.atoms
    for what, column in ("chain", atoms.chain), ("residue name", atoms.residue_name):
        if len(long := column[np.strings.str_len(column) > 4]):
            raise ArgumentError(
                f"{molecule.name}: the {what} {long[0]} is too long for PDB. Write a .cif file."
            )
    polymer = parts.polymer
    ends = polymer & np.r_[(atoms.chain[1:] != atoms.chain[:-1]) | ~polymer[1:], True]
    return pdb_records(atoms, molecule.points, molecule.box, _extras(molecule), polymer, ends)


def pdb_records(
    atoms: Atoms, points: NDArray, box: NDArray, extras: Extras, polymer: NDArray, ends: NDArray
) -> PdbRecords:
    """A TER follows each atom that `ends` marks."""
    head = []
    if cell := _cell(box):
        head = [f"CRYST1{'%9.3f' * 3 % cell[:3]}{'%7.2f' * 3 % cell[3:]} P 1           1"]
    followers = {end: ["TER"] for end in np.flatnonzero(ends).tolist()}
    return PdbRecords(head, atom_lines(atoms, points, polymer, **vars(extras)), followers, [])


def as_cif(molecule: Snapshot) -> CifRecords:
    if isinstance(molecule.records, CifRecords):
        return molecule.records
    parts, extras = Parts(molecule), _extras(molecule)
    atoms, polymer = parts.atoms, parts.polymer
    chain = np.where(atoms.chain_or_segment == "", "X", atoms.chain_or_segment)
    # Each chain, and each run of one kind of ligand, is an entity of its own.
    kind = np.where(polymer, "", atoms.residue_name)
    part = np.cumsum(np.r_[True, (chain[1:] != chain[:-1]) | (kind[1:] != kind[:-1])])
    place = parts.group - parts.group[np.searchsorted(part, part)] + 1
    labels = np.where(polymer, chain, np.strings.add(chain, part.astype(str)))
    sites = {
        "group_PDB": np.where(polymer, "ATOM", "HETATM"),
        "id": np.arange(1, len(atoms) + 1),
        "type_symbol": atoms.element,
        "label_atom_id": atoms.name,
        "label_alt_id": atoms.altloc,
        "label_comp_id": atoms.residue_name,
        "label_asym_id": labels,
        "label_entity_id": part,
        "label_seq_id": np.where(polymer, place.astype(str), ""),
        "pdbx_PDB_ins_code": atoms.icode,
        **{f"Cartn_{x}": np.char.mod("%.3f", molecule.points[:, n]) for n, x in enumerate("xyz")},
        "occupancy": np.char.mod("%.2f", extras.occupancy),
        "B_iso_or_equiv": np.char.mod("%.2f", extras.b_factor),
        "pdbx_formal_charge": extras.charge,
        "auth_seq_id": atoms.number,
        "auth_comp_id": atoms.residue_name,
        "auth_asym_id": chain,
        "auth_atom_id": atoms.name,
        "pdbx_PDB_model_num": np.ones(len(atoms), int),
    }
    categories = {"_entry.": {"id": ["edited"]}}
    if cell := _cell(molecule.box):
        categories["_cell."] = {tag: [f"{x:.3f}"] for tag, x in zip(CELL_TAGS, cell, strict=True)}
    categories["_atom_site."] = {
        tag: [gemmi.cif.quote(text) if text else "." for text in column.astype(str).tolist()]
        for tag, column in sites.items()
    }
    return CifRecords("edited", categories)


def _extras(molecule: Snapshot) -> Extras:
    if molecule.records:
        return molecule.records.extras()
    return molecule.extras or Extras.plain(len(molecule.atoms))


def _cell(box: NDArray) -> tuple[float, ...]:
    if not reciprocal(box).any():
        return ()
    lengths = np.linalg.norm(box, axis=1)
    edges = box / lengths[:, None]
    angles = np.degrees(np.arccos(np.vecdot(edges[[1, 0, 0]], edges[[2, 2, 1]])))
    return (*lengths.tolist(), *angles.tolist())
