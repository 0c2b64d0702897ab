"""The `protein` subfolder of a result."""

from dataclasses import fields
from pathlib import Path

import msgspec
import numpy as np

from torsiograph.model.atoms import Atoms
from torsiograph.model.dihedrals import KINDS, Dihedrals
from torsiograph.model.protein import Protein, Structure
from torsiograph.model.residues import Residue, Residues
from torsiograph.storage.arrays import read_array, write_array


def write_protein(folder: Path, protein: Protein) -> None:
    folder.mkdir()
    dihedrals, structure = protein.dihedrals, protein.structure
    record = {
        "residues": {
            field.name: [getattr(residue, field.name) for residue in protein.residues]
            for field in fields(Residue)
        },
        "dihedrals": {
            "residue": dihedrals.residue.tolist(),
            "kind": dihedrals.kind_names.tolist(),
            "symmetric": dihedrals.symmetric.tolist(),
        },
        "peptide_bonds": protein.peptide_bonds,
        "disulfides": protein.disulfides,
    }
    if structure is not None:
        columns = {**structure.atoms.columns(), "residue": structure.residue}
        record["atoms"] = {name: column.tolist() for name, column in columns.items()}
        record["frame_replicates"] = structure.replicate.tolist()
        record["frame_rows"] = structure.row.tolist()
        write_array(folder / "coordinates.npy", structure.coordinates)
        write_array(folder / "frames.npy", structure.frames)
    (folder / "protein.json").write_bytes(msgspec.json.encode(record))


def read_protein(folder: Path) -> Protein:
    record = msgspec.json.decode((folder / "protein.json").read_bytes())
    columns = (record["residues"][field.name] for field in fields(Residue))
    dihedrals = record["dihedrals"]
    structure = None
    if atoms := record.get("atoms"):
        residue = np.array(atoms.pop("residue"), np.intp)
        structure = Structure(
            Atoms.from_columns(**atoms),
            residue,
            read_array(folder / "coordinates.npy"),
            read_array(folder / "frames.npy"),
            np.array(record["frame_replicates"], np.intp),
            np.array(record["frame_rows"], np.intp),
        )
    return Protein(
        Residues(Residue(*row) for row in zip(*columns, strict=True)),
        Dihedrals(
            np.array(dihedrals["residue"], np.intp),
            np.array([KINDS.index(kind) for kind in dihedrals["kind"]], np.intp),
            np.array(dihedrals["symmetric"], bool),
        ),
        tuple((a, b) for a, b in record["peptide_bonds"]),
        tuple((a, b) for a, b in record["disulfides"]),
        structure,
    )
