"""How a module of `features` adds commands and menu actions."""

from __future__ import annotations

import functools
import os
from typing import Any, Callable, Iterable, TypeVar

from pymol import cmd

from . import jobs

Function = TypeVar("Function", bound=Callable[..., Any])

# The menu's groups from top to bottom, with a line between them.
GROUPS = ("compute", "open", "explore", "edit", "share", "plugin")
actions: dict[str, tuple[str, Callable[[Any], None]]] = {}


def command(
    *completers: Callable[[], Iterable[str]] | None,
) -> Callable[[Function], Function]:
    """Make a function a PyMOL command, with its docstring for `help`.

    Each completer gives the words that Tab offers for one argument; None offers file names.
    The function itself is returned, for use within a job that is already running.
    """

    def enter(function: Function) -> Function:
        name = function.__name__

        @functools.wraps(function)
        def typed(*values: Any, _self: Any = None, **named: Any) -> Any:
            given = {key: _plain(value) for key, value in named.items() if value is not None}
            with jobs.job(name):
                return function(*(_plain(value) for value in values), **given)

        cmd.extend(name, typed)
        setattr(cmd, name, typed)
        for place, words in enumerate(completers):
            if words is not None:
                while len(cmd.auto_arg) <= place:
                    cmd.auto_arg.append({})
                cmd.auto_arg[place][name] = [functools.partial(_shortcut, words), "choice", ""]
        return function

    return enter


def action(label: str, group: str = "edit") -> Callable[[Function], Function]:
    """Add a menu item; `Submenu|Item` nests it. The function takes the panel, on Qt's thread."""

    def enter(function: Function) -> Function:
        actions[label] = group, function
        return function

    return enter


def is_set(flag: Any) -> bool:
    """A typed flag comes as text."""
    return str(flag).lower() in ("1", "true")


def _shortcut(words: Callable[[], Iterable[str]]) -> Any:
    return cmd.Shortcut(list(words()))


def _plain(value: Any) -> Any:
    """PyMOL's parser leaves on the quotes that protect a comma."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, str) and len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        return value[1:-1]
    return value
