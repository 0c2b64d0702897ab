"""The like chains of an oligomer, as replicates of the first."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from torsiograph.analyses.angles.combining import pooled_frames
from torsiograph.analyses.angles.result import Angles
from torsiograph.errors import ArgumentError, InputError
from torsiograph.messages import Message, counted, listed, option, residue
from torsiograph.model.alignment import match_residues
from torsiograph.model.nodes import OF_LIGAND
from torsiograph.model.protein import Protein, Structure
from torsiograph.model.record import made_from
from torsiograph.model.residues import Residues
from torsiograph.model.tracks import merged_tracks
from torsiograph.numerics.arrays import Indices


def copy_names(copies: str | Sequence[str] | None) -> list[str]:
    """Each is a chain, or selections with + between them."""
    text = copies if isinstance(copies, str) else ",".join(copies or ())
    names = re.findall(r"[^,\s]+", re.sub(r"\s*\+\s*", "+", text))
    if len(names) == 1:  # PyMOL writes a list with + too
        names = list(filter(None, names[0].split("+")))
    if len(names) == 1:
        raise ArgumentError(
            option("copies", text), " names one copy. Give two or more chains, such as A,B."
        )
    return names


def as_copies(angles: Angles, names: Sequence[str]) -> Angles:
    """Each run gives a replicate for each copy, one after the other, under the first's ids."""
    if angles.settings.get("copies") == ",".join(names):
        return angles
    protein = angles.protein
    residues = _matched_residues(protein.residues, names)
    dihedrals = _matched_dihedrals(protein, residues)
    if not dihedrals.size:
        raise InputError(f"The copies {', '.join(names)} share no dihedral. Name whole chains.")
    copies = [angles.take(own, residues=of) for own, of in zip(dihedrals, residues, strict=True)]
    for name, copy in zip(names, copies, strict=True):
        if set(copy.protein.disulfides) != set(copies[0].protein.disulfides):
            raise InputError(
                f"{name} and {names[0]} have different disulfides, so they are states and not "
                "copies. Make a network of each with ",
                option("select"),
                ", then compare them.",
            )
    runs = range(len(angles.replicates))
    result = Angles.assemble(
        replace(copies[0].protein, structure=_frames_of_all(copies)),
        [copy.replicates[run] for run in runs for copy in copies],
        inputs={
            **angles.meta.inputs,
            "replicates": [f"{run} ({name})" for run in angles.names for name in names],
        },
        settings={**angles.settings, "copies": ",".join(names)},
        notes=[*angles.notes, *_notes(protein, names, dihedrals)],
        frame_numbers=[numbers for numbers in angles.frame_numbers for _ in names],
        times=[clock for clock in angles.times for _ in names],
    )
    tracks = merged_tracks([copy.arrays for copy in copies], len(runs))
    return made_from(replace(result, arrays={**result.arrays, **tracks}), angles)


def _matched_residues(residues: Residues, names: Sequence[str]) -> Indices:
    """Copies × the residues that all have."""
    members = [residues.select(name.split("+")) for name in names]
    if len(np.unique(np.concatenate(members))) < sum(map(len, members)):
        raise ArgumentError(f"The copies {', '.join(names)} overlap. Name each chain once.")
    first, *others = (Residues(residues[index] for index in own) for own in members)
    rows = [members[0]]
    for name, other, own in zip(names[1:], others, members[1:], strict=True):
        matching = match_residues(first, other, (names[0], name), "Name whole copies.")
        if matching.mutated.any():
            here, there = matching.first[matching.mutated][0], matching.second[matching.mutated][0]
            raise InputError(
                f"{name} is no copy of {names[0]}: it has {other[there].spoken} in place of "
                f"{first[here].spoken}. Make a network of each with ",
                option("select"),
                ", then compare them.",
            )
        rows.append(np.append(own, -1)[matching.partners(len(first))])
    return np.array(rows)[:, np.min(rows, axis=0) >= 0]


def _matched_dihedrals(protein: Protein, residues: Indices) -> Indices:
    """Copies × the dihedrals that all have. A ligand's must be about the same atoms."""
    slots = protein.node_slots[residues].reshape(len(residues), -1)
    shared = slots[:, slots.min(axis=0) >= 0]
    if (atoms := protein.nodes.atoms) is not None:
        is_named = protein.nodes.parts[shared[0]] != OF_LIGAND
        shared = shared[:, is_named | (atoms[shared] == atoms[shared[0]]).all(axis=0)]
    return shared[:, np.argsort(shared[0])]


def _frames_of_all(copies: Sequence[Angles]) -> Structure | None:
    """What lies beside the first copy does not lie beside the others, so it keeps one frame."""

    def alone(copy: Angles) -> Angles:
        if (own := copy.protein.structure) is None:
            return copy
        own = replace(own, frames=own.frames[:, : np.count_nonzero(own.residue >= 0)])
        return replace(copy, protein=replace(copy.protein, structure=own))

    if (pooled := pooled_frames(list(map(alone, copies))).structure) is None:
        return None
    copy, run = np.divmod(pooled.replicate, len(copies[0].replicates))
    order = np.lexsort((copy, run))
    replicate = (run * len(copies) + copy)[order]
    return replace(pooled, frames=pooled.frames[order], replicate=replicate, row=pooled.row[order])


def _notes(protein: Protein, names: Sequence[str], dihedrals: Indices) -> list[str]:
    notes: list[str] = [
        f"The copies {', '.join(names)} stand as replicates of {names[0]}, and each counts in the "
        "frames and the time. Couplings between copies are not measured."
    ]
    if lost := len(protein.nodes) - dihedrals.size:
        owners = np.delete(protein.nodes.residue, dihedrals.ravel())
        named = listed(map(residue, protein.residues.ids[np.unique(owners)]), 4)
        opening = f"Left out {counted(lost, 'dihedral')} that not every copy has, of "
        notes.append(Message(opening, named, "."))
    return notes
