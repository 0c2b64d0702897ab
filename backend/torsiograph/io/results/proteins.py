"""The `protein` subfolder of a result."""

from dataclasses import fields
from pathlib import Path

import msgspec
import numpy as np

from torsiograph.io.arrays import read_array, write_array
from torsiograph.io.results.migrations import current_protein
from torsiograph.model.atoms import Atoms
from torsiograph.model.nodes import NodeKind, Nodes
from torsiograph.model.protein import Protein, Structure
from torsiograph.model.residues import Residue, Residues

_OWN_WORDS = ("label", "groups")
_FIELDS = [field.name for field in fields(Residue) if field.name not in _OWN_WORDS]


def write_protein(folder: Path, protein: Protein) -> None:
    folder.mkdir()
    nodes, structure = protein.nodes, protein.structure
    record = {
        "residues": {
            name: [getattr(residue, name) for residue in protein.residues] for name in _FIELDS
        },
        "nodes": {
            "kinds": nodes.kinds,
            "residue": nodes.residue.tolist(),
            "kind": nodes.kind_names.tolist(),
            "period": nodes.period.tolist(),
            "anchor": nodes.anchor.tolist(),
        },
        "peptide_bonds": protein.peptide_bonds,
        "disulfides": protein.disulfides,
    }
    if protein.residues.is_labelled:
        record["labels"] = [[each.label, each.groups] for each in protein.residues]
    if protein.links:
        record["links"] = protein.links
    if nodes.atoms is not None:
        record["node_atoms"] = nodes.atoms.tolist()
    if structure is not None:
        columns = {**structure.atoms.columns(), "residue": structure.residue}
        record["atoms"] = {name: column.tolist() for name, column in columns.items()}
        record["frame_replicates"] = structure.replicate.tolist()
        record["frame_rows"] = structure.row.tolist()
        write_array(folder / "coordinates.npy", structure.coordinates)
        write_array(folder / "frames.npy", structure.frames)
    (folder / "protein.json").write_bytes(msgspec.json.encode(record))


def read_protein(folder: Path, version: int) -> Protein:
    record = current_protein(msgspec.json.decode((folder / "protein.json").read_bytes()), version)
    columns = (record["residues"][name] for name in _FIELDS)
    residues = Residues(Residue(*row) for row in zip(*columns, strict=True))
    if "labels" in record:
        residues = residues.labelled(*zip(*record["labels"], strict=True))
    nodes = record["nodes"]
    kinds = tuple(NodeKind(*kind) for kind in nodes["kinds"])
    names = [kind.name for kind in kinds]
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
        residues,
        Nodes(
            kinds,
            np.array(nodes["residue"], np.intp),
            np.array([names.index(kind) for kind in nodes["kind"]], np.intp),
            np.array(nodes["period"], np.int64),
            np.array(nodes["anchor"], str),
            np.array(record["node_atoms"], str) if "node_atoms" in record else None,
        ),
        tuple((a, b) for a, b in record["peptide_bonds"]),
        tuple((a, b) for a, b in record["disulfides"]),
        structure,
        tuple((a, b) for a, b in record.get("links", ())),
    )
