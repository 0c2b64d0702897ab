"""The methods by which a viewer reports its atoms and frames, and asks which residues they are."""

import secrets
from typing import Annotated, Literal

import msgspec
import numpy as np

from torsiograph.errors import InputError, SelectionError
from torsiograph.features.complexes import included
from torsiograph.io.labels.rows import read_rows
from torsiograph.model.atoms import Atoms
from torsiograph.model.own_words import OwnWords
from torsiograph.server.molecules import ViewerMolecule
from torsiograph.server.protocol import ProtocolError
from torsiograph.server.requests import Answer, Request
from torsiograph.server.uploads import Upload
from torsiograph.server.workspace import locate

Word = Annotated[str, msgspec.Meta(max_length=32)]
Integer = Annotated[int, msgspec.Meta(ge=-(2**62), le=2**62)]


class AtomColumns(msgspec.Struct, forbid_unknown_fields=True):
    index: list[Integer]
    name: list[Word]
    residue_name: list[Word]
    number: list[Integer]
    element: list[Word] | None = None
    chain: list[Word] | None = None
    segment: list[Word] | None = None
    icode: list[Word] | None = None
    altloc: list[Word] | None = None


def atoms(
    request: Request, viewer: Literal["pymol", "vmd"], name: str, columns: AtomColumns
) -> Answer:
    given = {key: each for key, each in msgspec.structs.asdict(columns).items() if each is not None}
    if len({len(column) for column in given.values()}) > 1:
        raise ProtocolError("The columns of the atom table differ in length.")
    if not (index := given.pop("index")):
        raise InputError(f"{name} holds no protein. Choose a molecule that does.")
    coordinates = request.floats(0, (len(index), 3))[0]
    molecule = ViewerMolecule(
        viewer, name, Atoms.from_columns(**given), np.array(index), coordinates
    )
    handle = secrets.token_hex(8)
    request.workspace.molecules.put(handle, molecule, len(index))
    return {"atoms": handle, "residues": molecule.residues.ids}


def match(request: Request, result: str, atoms: str, chain: str | None = None) -> Answer:
    protein = request.workspace.result(locate(result)).protein
    placement = request.workspace.molecule(atoms).place(protein, chain)
    matched = (placement.partners >= 0).sum()
    return {"matched": matched, "total": len(protein.residues), "notes": placement.notes}


def residues(
    request: Request,
    atoms: str,
    indices: list[Integer],
    result: str | None = None,
    chain: str | None = None,
    include: str | None = None,
) -> Answer:
    molecule = request.workspace.molecule(atoms)
    held = molecule.residues_holding(indices)
    ids = molecule.residues.ids[held[molecule.analysed(included(include))[held]]]
    if result is not None:
        protein = request.workspace.result(locate(result)).protein
        ids = protein.residues.ids[np.isin(molecule.place(protein, chain).partners, held)]
    if not len(ids):
        what = "amino acid" if result is None else "residue of the result"
        raise SelectionError(f"The selection holds no {what} in {molecule.name}. Choose another.")
    return {"residues": ids, "selection": ",".join(ids.tolist())}


def terms(
    request: Request,
    text: str,
    result: str | None = None,
    labels: str | None = None,
    directory: str | None = None,
) -> Answer:
    """Lets a viewer tell the user's words from its own language of selections."""
    if labels is not None:
        rows = read_rows(locate(labels, directory))
        words = OwnWords(("", row.label, row.groups, "") for row in rows)
    elif result is not None:
        words = request.workspace.result(
            locate(result, directory)
        ).protein.residues.selector.own_words
    else:
        words = OwnWords(())
    return {"others": words.others(text)}


def upload(request: Request, atoms: str, frames: str | None = None) -> Answer:
    workspace = request.workspace
    molecule = workspace.molecule(atoms)
    coordinates = request.floats(0, (len(molecule.atoms), 3))
    cells = np.zeros((len(coordinates), 6), np.float32)
    if len(request.attachments) > 1:
        cells = request.floats(1, (6,))
    if len(cells) != len(coordinates):
        raise ProtocolError(f"{len(coordinates)} frames came with {len(cells)} cells.")
    kept = workspace.take_upload(frames) if frames else Upload(molecule)
    if len(kept.molecule.atoms) != len(molecule.atoms):
        raise ProtocolError("These frames have other atoms than the ones sent before them.")
    kept.append(coordinates, cells)
    frames = frames or secrets.token_hex(8)
    workspace.uploads[frames] = kept
    return {"frames": frames, "count": len(kept)}
