"""The user's objects: their atoms, coordinates and states, and how the backend comes to know them.

Atoms are addressed by PyMOL's `index`, never by residue number, which selections misread.
"""

from __future__ import annotations

import struct
from typing import Any

from pymol import cmd

from . import jobs
from .backend import backend
from .canvas.objects import by_index, names, shown_state, solute, whole
from .canvas.stored import stored
from .errors import ExpiredError, PluginError
from .link.connection import Answer

__all__ = ["by_index", "names", "shown_state", "solute", "whole"]

_COLUMNS = "index", "name", "residue_name", "number", "element", "chain", "segment", "altloc"
_PROPERTIES = "index, name, resn, resv, elem, chain, segi, alt"
_CHUNK_BYTES = 8 << 20

# For each object: what its residues were when it was reported, and the backend's handle.
_reported: dict[str, tuple[Any, str]] = {}


def selection_names() -> list[str]:
    return cmd.get_names("public_selections")


def require(molecule: str) -> str:
    if molecule not in names():
        offer = f"Choose from {', '.join(names())}." if names() else "Load a structure first."
        raise PluginError(f"There is no object {molecule}. {offer}")
    return molecule


def ask_about(molecule: str, method: str, **parameters: Any) -> Answer:
    """A request with `atoms`. The object is reported if it is new to the backend or has changed.

    One about a result keeps to the chain that the open result is shown on.
    """
    if parameters.get("result") and molecule == stored("open").get("object"):
        parameters.setdefault("chain", stored("open").get("chain"))
    residues: list[Any] = [cmd.count_atoms(whole(require(molecule)))]
    cmd.iterate(
        f"{whole(molecule)} and name CA+CB",
        "add((index, name, resn, resi, chain, segi))",
        space={"add": residues.append},
    )
    known, handle = _reported.get(molecule, (None, ""))
    if known == residues:
        try:
            return backend.request(method, atoms=handle, **parameters)
        except ExpiredError:
            pass
    handle, _ = report(molecule)
    _reported[molecule] = residues, handle
    return backend.request(method, atoms=handle, **parameters)


def report(molecule: str) -> tuple[str, list[int]]:
    """Send the atom table. Returns its handle, and its rows' places in PyMOL's order."""
    rows, order = atom_rows(require(molecule), solute(molecule))
    points = cmd.get_coords(solute(molecule), shown_state(molecule))[order]
    return send_atoms(molecule, rows, points.astype("<f4").tobytes()), order


def atom_rows(molecule: str, selection: str, more: str = "") -> tuple[list[Any], list[int]]:
    """A row for each atom in chain order, ending in the properties `more`, and their places."""
    rows: list[Any] = []
    expression = f"add((rank, resi, {_PROPERTIES}, {more}))"
    cmd.iterate_state(shown_state(molecule), selection, expression, space={"add": rows.append})
    if not rows:
        raise PluginError(f"The object {molecule} holds no protein. Choose another.")
    order = chain_order([row[0] for row in rows])
    return [rows[place] for place in order], order


def send_atoms(molecule: str, rows: list[Any], points: bytes) -> str:
    """Returns the backend's handle for these `atom_rows`."""
    _, numbered, *values = zip(*rows)
    columns = dict(zip(_COLUMNS, values))
    columns["icode"] = tuple(text.lstrip("-0123456789") for text in numbered)
    return backend.request("atoms", points, viewer="pymol", name=molecule, columns=columns)["atoms"]


def upload(molecule: str) -> str:
    """Send every state as one replicate, a chunk at a time, and return the handle."""
    atoms, order = report(molecule)
    count, handle = cmd.count_states(whole(molecule)), None
    step = max(1, min(200, _CHUNK_BYTES // (12 * len(order))))
    for first in range(1, count + 1, step):
        jobs.current().progress = f"Sending the states of {molecule}", first - 1, count
        jobs.breathe()
        states = range(first, min(first + step, count + 1))
        points = b"".join(_frame(molecule, state, order) for state in states)
        cells = b"".join(cell(molecule, state) for state in states)
        handle = backend.request("upload", points, cells, atoms=atoms, frames=handle)["frames"]
    assert handle is not None
    return handle


def cell(molecule: str, state: int) -> bytes:
    return struct.pack("<6f", *(cmd.get_symmetry(molecule, state) or [0] * 6)[:6])


def _frame(molecule: str, state: int, order: list[int]) -> bytes:
    points = cmd.get_coords(solute(molecule), state)
    if points is None or len(points) != len(order):
        raise PluginError(
            f"State {state} of {molecule} has other atoms than the state that is shown. "
            "Every state must hold the same atoms; load the trajectory again."
        )
    return points[order].astype("<f4").tobytes()


def chain_order(ranks: list[int]) -> list[int]:
    """PyMOL sorts by residue number, which shuffles chains whose numbers repeat or wrap around.

    The file's order is in `rank`, unless atoms have been added or objects merged since.
    """
    places = range(len(ranks))
    if min(ranks) < 0 or len(set(ranks)) < len(ranks):
        return list(places)
    return sorted(places, key=ranks.__getitem__)
