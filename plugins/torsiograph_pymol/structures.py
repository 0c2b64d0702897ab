"""An object as the structure that operations list things of and edit; undoing, and saving."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from pymol import cmd

from . import molecules, patching, paths, selections, session, sources
from .backend import backend
from .canvas import pictures
from .canvas.stored import stored
from .errors import PluginError
from .link.connection import Answer
from .registry import is_set


@dataclass(frozen=True, eq=False)
class _Edit:
    """`before` is the object as a partial session; it has none if it was copied from `source`."""

    molecule: str
    before: dict[str, Any] | None
    source: str | None
    shape: list[float]


edits: list[_Edit] = []


def undo() -> str:
    if not edits:
        raise PluginError("There is no edit to undo.")
    edit = edits.pop()
    if edit.molecule not in molecules.names():
        raise PluginError(f"{edit.molecule} was deleted or renamed, so its edit cannot be undone.")
    shape = _shape(edit.molecule)
    if len(shape) != len(edit.shape) or any(abs(a - b) > 0.01 for a, b in zip(shape, edit.shape)):
        raise PluginError(f"{edit.molecule} was replaced or reshaped, which an undo would lose.")
    order, view = cmd.get_names("public_objects"), cmd.get_view()
    pictures.remove(edit.molecule)
    cmd.delete(edit.molecule)
    if edit.source:
        cmd.enable(edit.source)
    else:
        cmd.set_session(edit.before, partial=1)
        cmd.order(" ".join(order))
        cmd.set_view(view)
    session.say([f"Undid the last edit of {edit.molecule}."])
    return edit.source or edit.molecule


def chosen_object() -> str:
    """The object that holds the pick or the selection, or else the only one that is shown."""
    shown = [name for name in molecules.names() if name in cmd.get_names(enabled_only=1)]
    for selection in filter(cmd.get_names("selections").__contains__, ("pk1", "sele")):
        if len(names := [name for name in cmd.get_object_list(selection) if name in shown]) == 1:
            return names[0]
    if len(names := shown or molecules.names()) != 1:
        offer = f"Choose from {', '.join(names)}." if names else "Load a structure first."
        raise PluginError(f"Name the object, or pick an atom of it. {offer}")
    return names[0]


def named_or_picked(molecule: str, given: list[str], count: int) -> list[str]:
    """The ids of so many residues."""
    if not given:
        given = ["pk1", "pk2"] if "pk2" in cmd.get_names("selections") else [selections.picked()]
    ids = [each for text in given for each in selections.residues(text, molecule).split(",")]
    if len(ids) != count:
        wanted = {1: "one residue", 2: "two residues"}.get(count, f"{count} residues")
        raise PluginError(f"This takes {wanted}, not {len(ids)}. Name, pick or select {wanted}.")
    return ids


def draw_candidates(molecule: str, scene: Answer) -> None:
    pictures.show(molecule, scene, pictures.CANDIDATES)


def edit(molecule: str, patch: Answer) -> str:
    """Returns the object that was edited."""
    with cmd.lockcm:
        patching.require_unchanged(molecule, patch)
        pictures.remove(molecule)  # it knows atoms by numbers that an edit changes
        cmd.unpick()
        cmd.deselect()
        whole = molecules.whole(molecule)
        if cmd.count_states(whole) == 1:
            # Restoring a partial session's colour table makes PyMOL 2.5 crash at the next save.
            before = {**cmd.get_session(molecule, partial=1), "colors": []}
            done = _Edit(molecule, before, None, _shape(molecule))
        else:
            copy = cmd.get_unused_name(f"{molecule}_edited", 0)
            cmd.create(copy, whole, molecules.shown_state(molecule), 1, zoom=0)
            done = _Edit(copy, None, molecule, _shape(copy))
            cmd.disable(molecule)
            patch["lines"].append(f"The edit is {done.molecule}; {molecule} keeps its states.")
        edits.append(done)
        patching.apply(done.molecule, patch)
    session.say(patch["lines"])
    return done.molecule


def _shape(molecule: str) -> list[float]:
    """Tells an object from another of the same name. Edits, sorting and moves leave it alone."""
    alphas = cmd.get_coords(f"({molecules.whole(molecule)}) and name CA and elem C", 1)
    if alphas is None:
        return []
    offsets = alphas - alphas.mean(axis=0, dtype=float)
    return sorted(((offsets**2).sum(axis=1) ** 0.5).tolist())


def save(object: str = "", file: str = "", *more: Any, overwrite: Any = 0, **others: Any) -> str:
    for extra in (*more, *others):
        raise PluginError(f"save has no use for {extra}.")
    molecule = molecules.require(object or chosen_object())
    overwrite = is_set(overwrite)
    if not file:
        raise PluginError(f"Name the file, as in: tg_disulfide save, {molecule}, edited.pdb")
    target = paths.typed(file)
    inputs = [*sources.of(molecule), *filter(None, [stored("open").get("result")])]
    local = {"directory": backend.directory, "inputs": inputs}
    answer = patching.ask(molecule, "disulfide_files", output=str(target), **local)
    files = [target.with_name(target.stem + ending) for ending in answer["endings"]]
    for path in files:
        sources.refuse(molecule, path)
    for path in files:
        paths.require_free(path, overwrite)
    paths.write_all(dict(zip(files, answer.attachments)))
    session.say(answer["lines"])
    return os.fspath(target)
