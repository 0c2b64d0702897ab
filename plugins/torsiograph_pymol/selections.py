"""Residues, named by their ids, their labels or a PyMOL selection."""

from __future__ import annotations

import re
from typing import Any

from pymol import CmdException, cmd

from . import molecules
from .backend import backend
from .errors import PluginError

_ONE = r"([A-Za-z]{3}|[A-Za-z])?-?\d+([A-Za-z]|[.x]\d+)?(\[\S*\])?"
_IDS = re.compile(rf"\w+:\S*|{_ONE}(-{_ONE})?")


def residues(
    text: str, molecule: str, result: str | None = None, labels: Any = None, include: Any = None
) -> str:
    """The backend's spelling of `Cys14`, `A:10-20+B`, `TM3`, `sele` or `chain A and resi 14`.

    Ids are those of `result`, or without one the object's own, with what `include` adds. Labels
    are those of the file `labels`, or else the result's.
    """
    text = text.strip()
    if text not in cmd.get_names("all") and (spelling := _for_backend(text, result, labels)):
        return spelling
    within = f"{molecules.solute(molecule)} and ({text})"
    try:
        cmd.count_atoms(within)  # unlike iterate, this raises on a bad selection
    except CmdException:
        raise PluginError(
            f"{text} is neither a residue, such as A:14 or Cys14, nor a label or group, nor a "
            "selection that PyMOL knows."
        ) from None
    indices: list[int] = []
    cmd.iterate(within, "add(index)", space={"add": indices.append})
    asked = {"indices": indices, "result": result, "include": include}
    return molecules.ask_about(molecule, "residues", **asked)["selection"]


def _for_backend(text: str, result: str | None, labels: Any) -> str | None:
    """None if it is in PyMOL's language. A plus joins terms, unless it is part of a label."""
    chains = {each for name in molecules.names() for each in cmd.get_chains(molecules.whole(name))}

    def is_ligand(term: str) -> bool:
        return term.isalnum() and term.isupper() and cmd.count_atoms(f"organic and resn {term}") > 0

    def are_ids(terms: list[str]) -> bool:
        return all(_IDS.fullmatch(term) or term in chains or is_ligand(term) for term in terms)

    if result or labels:
        known = {"result": result, "labels": labels and str(labels), "directory": backend.directory}
        for spelling in dict.fromkeys([text, text.replace("+", ",")]):
            others = backend.request("terms", text=spelling, **known)["others"]
            if are_ids(others) and "+" not in "".join(others):
                return spelling
    terms = re.split(r"[,+\s]+", text)
    return ",".join(terms) if are_ids(terms) else None


def picked() -> str:
    """The name of the selection that holds what the user last clicked on."""
    for name in ("pk1", *cmd.get_names("public_selections", enabled_only=1), "sele"):
        if name in cmd.get_names("selections") and cmd.count_atoms(name):
            return name
    raise PluginError("No residue is picked. Click on one in the protein first.")
