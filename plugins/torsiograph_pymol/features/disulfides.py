"""tg_disulfide and tg_undo, and their menu items."""

from __future__ import annotations

import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pymol import cmd

from .. import coloring, drawing, legend, molecules, patching
from ..backend import backend
from ..errors import PluginError
from ..link.connection import Answer
from ..registry import action, command, on_clear
from ..stored import stored

CANDIDATES = "tg_candidates"
_OPTIONS = {
    "list": {"network"},
    "scan": {"network", "select", "separation", "top"},
    "reduce": set(),
    "form": set(),
    "save": {"overwrite"},
}
_RESIDUE = re.compile(r"(\S+:)?[A-Za-z]{0,4}-?\d+[A-Za-z]?")


@dataclass(frozen=True)
class _Edit:
    """`before` is the object as a partial session; it has none if it was copied from `source`."""

    molecule: str
    before: dict[str, Any] | None
    source: str | None


_edits: list[_Edit] = []


@command(_OPTIONS.keys, molecules.names)
def tg_disulfide(
    action: str = "list", object: str = "", first: str = "", second: str = "", **options: Any
) -> Any:
    """
    DESCRIPTION

        List the disulfides of an object, draw where a new one would fit, break or make one, and
        save the outcome with what GROMACS, psfgen and tleap need. tg_undo takes an edit back.

    USAGE

        tg_disulfide list [, object [, network=DIR]]
        tg_disulfide scan [, object [, top=10 [, select=IDS [, separation=3 [, network=DIR]]]]]
        tg_disulfide reduce [, object [, residue, residue]]
        tg_disulfide form [, object [, residue, residue]]
        tg_disulfide save, object, file [, overwrite=1]

    ARGUMENTS

        residue = an id such as A:14, or a selection. Left out, the two are the picked atoms pk1
        and pk2, or else the residues of (sele).

        An object with several states is scanned over all of them, and edited in a copy of the
        state that is shown.
    """
    if action not in _OPTIONS:
        raise PluginError(f"tg_disulfide cannot {action}. Choose from {', '.join(_OPTIONS)}.")
    for option in options.keys() - _OPTIONS[action]:
        raise PluginError(f"tg_disulfide {action} has no use for {option}.")
    molecule = molecules.require(object or chosen_object())
    if action == "save":
        return _save(molecule, first, str(options.get("overwrite", 0)).lower() in ("1", "true"))
    if action in ("reduce", "form"):
        return _edit(molecule, action, *_pair(molecule, first, second))
    if first:
        raise PluginError(f"tg_disulfide {action} has no use for {first}.")
    options["directory"] = backend.directory
    if action == "list":
        return _said(patching.ask(molecule, "disulfide_list", **options))["disulfides"]
    return _scan(molecule, options)


@command()
def tg_undo() -> str:
    """
    DESCRIPTION

        Take back the last edit of tg_disulfide. The object is then as it was before that edit.

    USAGE

        tg_undo
    """
    if not _edits:
        raise PluginError("There is no edit to undo.")
    edit = _edits.pop()
    if edit.molecule not in molecules.names():
        raise PluginError(f"{edit.molecule} was deleted or renamed, so its edit cannot be undone.")
    order, view = cmd.get_names("public_objects"), cmd.get_view()
    _remove_drawings(edit.molecule)
    cmd.delete(edit.molecule)
    if edit.source:
        cmd.enable(edit.source)
    else:
        cmd.set_session(edit.before, partial=1)
        cmd.order(" ".join(order))
        cmd.set_view(view)
    print(f" torsiograph: Undid the last edit of {edit.molecule}.")
    return edit.source or edit.molecule


def chosen_object() -> str:
    """The object that holds the pick or the selection, or else the only protein that is shown."""
    selections = cmd.get_names("selections")
    for selection in ("pk1", "sele"):
        if selection in selections and len(names := cmd.get_object_list(selection)) == 1:
            return names[0]
    shown = [name for name in molecules.names() if name in cmd.get_names(enabled_only=1)]
    if len(names := shown or molecules.names()) != 1:
        offer = f"Choose from {', '.join(names)}." if names else "Load a structure first."
        raise PluginError(f"Name the object, or pick an atom of it. {offer}")
    return names[0]


def _said(answer: Answer) -> Answer:
    for line in answer["lines"]:
        print(f" torsiograph: {line}")
    return answer


def _pair(molecule: str, first: str, second: str) -> list[str]:
    selections = cmd.get_names("selections")
    given = [text for text in (str(first), str(second)) if text]
    if not given:
        given = ["pk1", "pk2"] if "pk2" in selections else ["sele"] * ("sele" in selections)
    pair = []
    for text in given:
        is_id = text not in selections and _RESIDUE.fullmatch(text)
        pair += [text] if is_id else _residues_in(molecule, text)
    if len(pair) != 2:
        raise PluginError(f"This takes two residues, not {len(pair)}. Name, pick or select two.")
    return pair


def _residues_in(molecule: str, selection: str) -> list[str]:
    indices = [index for _, index in cmd.index(f"{molecules.whole(molecule)} and ({selection})")]
    return molecules.ask_about(molecule, "residues", indices=indices)["residues"]


def _scan(molecule: str, options: dict[str, Any]) -> list[dict[str, Any]]:
    if cmd.count_states(molecules.whole(molecule)) > 1:
        options["frames"] = molecules.upload(molecule)
    answer = _said(patching.ask(molecule, "disulfide_scan", **options))
    drawing.draw_cylinders(CANDIDATES, molecule, answer["cylinders"])
    legend.show(CANDIDATES, answer["legend"]["title"], answer["legend"]["entries"])
    return answer["candidates"]


def _edit(molecule: str, action: str, first: str, second: str) -> str:
    patch = patching.ask(molecule, "disulfide_edit", action=action, first=first, second=second)
    _remove_drawings(molecule)
    if cmd.count_states(molecules.whole(molecule)) == 1:
        edit = _Edit(molecule, cmd.get_session(molecule, partial=1), None)
    else:
        edit = _Edit(cmd.get_unused_name(f"{molecule}_edited", 0), None, molecule)
        cmd.create(
            edit.molecule, molecules.whole(molecule), molecules.shown_state(molecule), 1, zoom=0
        )
        cmd.disable(molecule)
        patch = patching.ask(
            edit.molecule, "disulfide_edit", action=action, first=first, second=second
        )
        patch["lines"].append(f"The other states stay in {molecule}; the edit is {edit.molecule}.")
    _edits.append(edit)
    cmd.unpick()
    with cmd.lockcm:
        patching.apply(edit.molecule, patch, bonded=action == "form")
    _said(patch)
    return edit.molecule


def _remove_drawings(molecule: str) -> None:
    """They know atoms by numbers that an edit changes."""
    if stored("colors").get("object") == molecule:
        coloring.restore()
    for name, drawn in list(stored("drawings").items()):
        if drawn["object"] == molecule:
            drawing.erase(name)
            legend.hide(name if name == CANDIDATES else "edges")


def _save(molecule: str, file: str, overwrite: bool) -> str:
    if not file:
        raise PluginError(f"Name the file, as in: tg_disulfide save, {molecule}, edited.pdb")
    target = Path(file).expanduser()
    answer = patching.ask(molecule, "disulfide_files", output=str(target))
    paths = [target.with_name(target.stem + ending) for ending in answer["endings"]]
    for path in paths:
        if path.is_dir() or (path.exists() and not overwrite):
            raise PluginError(f"{path} already exists. Choose another name, or add overwrite=1.")
    try:
        # No file takes its place until all are written.
        with tempfile.TemporaryDirectory(dir=target.parent) as drafts:
            for path, data in zip(paths, answer.attachments):
                Path(drafts, path.name).write_bytes(data)
            for path in paths:
                Path(drafts, path.name).replace(path)
    except OSError as error:
        raise PluginError(
            f"Could not write {target}: {error.strerror}. Choose another place."
        ) from None
    _said(answer)
    return os.fspath(target)


@on_clear
def _remove_candidates() -> None:
    drawing.erase(CANDIDATES)
    legend.hide(CANDIDATES)
