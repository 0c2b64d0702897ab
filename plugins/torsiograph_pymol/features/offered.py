"""A command, its help and a menu item for each operation of the catalogue."""

from __future__ import annotations

import textwrap
from functools import partial
from typing import Any, Callable

from pymol import cmd

from .. import catalogue, molecules, session, structures
from ..catalogue import Operation, spoken
from ..errors import PluginError
from ..operations import perform
from ..registry import action, command

_TAKES = {
    "frames": "Give files, or loaded objects whose states are the frames. Each trajectory or "
    "object is one replicate. Quote a path that holds a comma.",
    "result": "The result is by default the open one. Residues may be a PyMOL selection.",
    "structure": "A residue is an id such as A:14, or a selection. Left out, they are the picked "
    "atoms pk1 and pk2, or else the residues of (sele).",
}
_GIVES = {
    "job": "The job goes on when PyMOL closes. When it ends, its result is opened and coloured. "
    "Write a pair as reduce=A:14+A:38, or as a selection. With no edit, a picked disulfide is cut.",
    "result": "The result is saved, opened and drawn, on object=NAME or else one that matches.",
    "file": "Filters and column are by default those of the last tg_draw and tg_color.",
    "structure": "An object with several states is edited in a copy of the state that is shown. "
    "tg_undo takes the edit back.",
}
_SAVE = """
DESCRIPTION

    Save an object, and beside it what GROMACS, psfgen and tleap need.

USAGE

    tg_{} save, object, file [, overwrite=1]
"""


def _offer_all() -> None:
    families: dict[str, dict[str, Operation]] = {}
    for operation in catalogue.operations.values():
        head, _, word = operation.name.partition(" ")
        families.setdefault(head, {})[word] = operation
        _add_to_menu(operation)
    for head, members in families.items():
        # The plugin's own commands keep their names.
        if getattr(cmd, f"tg_{head}", _run).__module__ != __name__:
            continue
        function, completers = _single(members[""]) if "" in members else _family(head, members)
        function.__name__ = f"tg_{head}"
        command(*completers)(function)


def _single(operation: Operation) -> tuple[Callable[..., Any], list[Any]]:
    def function(*values: Any, **named: Any) -> Any:
        return _run(operation, *values, **named)

    function.__doc__ = _help(operation)
    return function, _completers(operation)


def _family(head: str, members: dict[str, Operation]) -> tuple[Callable[..., Any], list[Any]]:
    """The first argument chooses the member. A family that edits can also save."""
    first = next(iter(members))
    actions: dict[str, Callable[..., Any]] = {
        word: partial(_run, operation) for word, operation in members.items()
    }
    helps = [_help(operation) for operation in members.values()]
    if any(operation.gives == "structure" for operation in members.values()):
        actions["save"] = structures.save
        helps.append(_SAVE.format(head))

    def function(action: str = first, *values: Any, **named: Any) -> Any:
        if action not in actions:
            raise PluginError(f"tg_{head} cannot {action}. Choose from {', '.join(actions)}.")
        return actions[action](*values, **named)

    function.__doc__ = "".join(helps)
    return function, [actions.keys, *_completers(members[first])]


def _run(operation: Operation, /, *values: Any, **named: Any) -> Any:
    outcome = perform(operation.name, *values, **named)
    if (operation.takes, operation.gives) == ("nothing", "result"):
        session.color_any_change()
    return outcome


def _completers(operation: Operation) -> list[Any]:
    by_role = {"structure": molecules.names, "residues": molecules.selection_names}
    return [by_role.get(each["role"]) for each in operation.positional]


def _help(operation: Operation) -> str:
    head, _, word = operation.name.partition(" ")
    words = [word] * bool(word)
    for each in operation.positional:
        name = spoken(each) + " ..." * each["many"]
        is_needed = each in operation.needed or (each["required"] and each["role"] == "file")
        words.append(name if is_needed else f"[{name}]")
    usage = f"tg_{head} {', '.join([*words, '[option=value ...]'])}"
    notes = (_TAKES.get(operation.takes), _GIVES.get(operation.gives))
    sections = {
        "DESCRIPTION": [operation.help],
        "USAGE": [usage, *(textwrap.fill(note, 90) for note in notes if note)],
    }
    text = "".join(
        f"\n{heading}\n\n" + textwrap.indent("\n\n".join(paragraphs), "    ") + "\n"
        for heading, paragraphs in sections.items()
    )
    return f"{text}\nARGUMENTS\n\n{catalogue.explained(operation.parameters)}\n"


def _add_to_menu(operation: Operation) -> None:
    head, _, word = operation.name.partition(" ")
    label = f"{head.title()}s|" * bool(word) + operation.title
    groups = {"result": "explore", "structure": "edit", "nothing": "open"}
    group = "share" if operation.gives == "file" else groups.get(operation.takes, "compute")
    files = [each for each in operation.parameters if each["role"] == "file" and each["required"]]
    if operation.name == "simulate":
        action(f"{label}…", "compute")(lambda panel: panel.show_simulation())
    elif operation.needed:
        action(f"{label}…", group)(lambda panel: panel.show_form(operation.name))
    elif files:
        action(f"{label}…", group)(partial(_write_as, operation, files[0]["name"]))
    else:
        action(label, group)(partial(_run_from_menu, operation))


def _write_as(operation: Operation, file: str, panel: Any) -> None:
    path, is_confirmed = panel.name_new_file(operation.title, operation.formats)
    if path:
        named = {file: path, "overwrite": is_confirmed or None}
        panel.run(operation.title, lambda: _run(operation, **named))


def _run_from_menu(operation: Operation, panel: Any) -> None:
    if operation.name.startswith("disulfide "):
        panel.show_disulfides().run(operation)
    else:
        then = panel.browse if operation.gives == "file" else None
        panel.run(operation.title, lambda: _run(operation), then=then)


catalogue.listeners.append(_offer_all)
catalogue.read_copies()
