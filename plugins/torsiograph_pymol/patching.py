"""Applies the backend's edit to an object in place, so that its look and selections stay."""

from __future__ import annotations

import struct
from typing import Any

from pymol import cmd

from . import molecules
from .backend import backend
from .errors import PluginError
from .link.connection import Answer

# What a new atom takes over from the atom of its residue that the backend names.
_INHERITED = "resn", "resi", "chain", "segi", "b", "q", "ss", "flags", "reps", "color", "cartoon"
_NEW = "TG_N"


def ask(molecule: str, method: str, **parameters: Any) -> Answer:
    """A request about the object as it is now: with its solvent, and before its own matrix."""
    rows = _atoms(molecule)
    points = b"".join(struct.pack("<3f", *row[-6:-3]) for row in rows)
    extras = b"".join(struct.pack("<3f", *row[-3:]) for row in rows)
    cell = molecules.cell(molecule, molecules.shown_state(molecule))
    atoms = molecules.send_atoms(molecule, rows, points)
    answer = backend.request(method, cell, extras, atoms=atoms, **parameters)
    answer["asked_of"] = rows
    return answer


def require_unchanged(molecule: str, patch: Answer) -> None:
    """An edit knows atoms by their indices, so on any others it would wreck the object."""
    if _atoms(molecule) != patch["asked_of"]:
        raise PluginError(
            f"{molecule} changed while this edit was computed, so it was not applied. "
            "If you still want it, ask again."
        )


def _atoms(molecule: str) -> list[Any]:
    whole = molecules.whole(molecules.require(molecule))
    return molecules.atom_rows(molecule, whole, "x, y, z, q, b, formal_charge")[0]


def apply(molecule: str, patch: Answer) -> None:
    """Atoms are first ranked by their place after the edit, as every step shifts their indices."""
    whole = molecules.whole(molecule)
    changes = {place: rest for place, *rest in patch["changed"]}
    added = [place for place, (is_added, *_) in changes.items() if is_added]
    ranks = {index: place for place, index in enumerate(patch["origin"]) if place not in added}
    models = {place: _inherited(molecule, patch["origin"][place]) for place in added}
    cmd.alter(whole, "rank = ranks.get(index, -1)", space={"ranks": ranks})
    if patch["removed"]:
        cmd.remove(molecules.by_index(molecule, patch["removed"]))
    for place, model in models.items():
        element = changes[place][3] or changes[place][1].lstrip("123")[0]
        cmd.pseudoatom(molecule, name=_NEW, elem=element, hetatm=0, pos=[0, 0, 0], state=1)
        values = {"place": place, "model_values": model, "next_id": max(cmd.identify(whole)) + 1}
        assignment = f"rank, ID = place, next_id; {', '.join(_INHERITED)} = model_values"
        cmd.alter(f"{whole} and name {_NEW}", f"{assignment}; name = 'X'", space=values)

    def ranked(*places: int) -> str:
        return f"({whole} and rank {'+'.join(map(str, places))})"

    edited, space = ranked(*patch["edited"]), {"changes": changes}
    cmd.alter(edited, "name, resn = changes[rank][1:3]; type = 'ATOM'", space=space)
    cmd.alter(f'{edited} and not alt ""', "alt, q = '', 1")
    sulfurs = f"{edited} and name SG"
    cmd.alter(sulfurs, "elem, vdw, formal_charge = 'S', 1.8, 0")
    cmd.alter_state(1, ranked(*changes), "x, y, z = changes[rank][4:]", space=space)
    cmd.unbond(sulfurs, sulfurs)
    for holder, atom in [*patch["bonds"], *[patch["sulfurs"]] * patch["bonded"]]:
        cmd.bond(ranked(holder), ranked(atom))
    cmd.valence("guess", f"{edited} and sidechain")
    cmd.sort(molecule)
    cmd.show("sticks", f"{edited} and (sidechain or name CA)")
    cmd.color("atomic", f"{edited} and sidechain and not elem C")
    cmd.rebuild(molecule)


def _inherited(molecule: str, index: int) -> tuple[Any, ...]:
    found: list[tuple[Any, ...]] = []
    expression = f"add(({', '.join(_INHERITED)}))"
    cmd.iterate(molecules.by_index(molecule, [index]), expression, space={"add": found.append})
    return found[0]
