"""Residues, named by their ids or by a PyMOL selection."""

from __future__ import annotations

import re

from pymol import CmdException, cmd

from . import molecules
from .errors import PluginError

_NUMBER = r"-?\d+[A-Za-z]?"
_IDS = re.compile(rf"\w+:\S*|([A-Za-z]{{3}})?{_NUMBER}(-{_NUMBER})?")


def residues(text: str, molecule: str, result: str | None = None) -> str:
    """The backend's spelling of `A:14`, `A:10-20+B`, `sele` or `chain A and resi 14`.

    Ids are those of `result`, or without one the object's own.
    """
    text = text.strip()
    terms = re.split(r"[,+\s]+", text)
    chains = set()
    for name in molecules.names():
        chains.update(cmd.get_chains(molecules.whole(name)))
    if text not in cmd.get_names("all") and all(_IDS.fullmatch(t) or t in chains for t in terms):
        return ",".join(terms)
    within = f"{molecules.solute(molecule)} and ({text})"
    try:
        cmd.count_atoms(within)  # unlike iterate, this raises on a bad selection
    except CmdException:
        raise PluginError(
            f"{text} is neither a residue, such as A:14, nor a selection that PyMOL knows."
        ) from None
    indices: list[int] = []
    cmd.iterate(within, "add(index)", space={"add": indices.append})
    return molecules.ask_about(molecule, "residues", indices=indices, result=result)["selection"]


def picked() -> str:
    """The name of the selection that holds what the user last clicked on."""
    for name in ("pk1", *cmd.get_names("public_selections", enabled_only=1), "sele"):
        if name in cmd.get_names("selections") and cmd.count_atoms(name):
            return name
    raise PluginError("No residue is picked. Click on one in the protein first.")
