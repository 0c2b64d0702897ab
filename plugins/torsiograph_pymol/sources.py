"""The files that objects were loaded from, which are never written over. PyMOL forgets them."""

from __future__ import annotations

import os
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Iterator

from pymol import cmd

from . import molecules
from .canvas import hooks
from .canvas.stored import stored
from .errors import PluginError

# These load other files, or bring a record of their own.
_NOT_STRUCTURES = (".pse", ".psw", ".pze", ".pse.gz", ".pml", ".py", ".pym")


@contextmanager
def _loading(arguments: dict[str, Any]) -> Iterator[None]:
    """The typed command, the File menu, `fetch` and PyMOL's own arguments all go through `load`."""
    before, filename = set(molecules.names()), arguments["filename"]
    yield
    if isinstance(filename, (str, os.PathLike)):
        _note(cmd.exp_path(os.fspath(filename).strip("\"'")), set(molecules.names()) - before)


def of(molecule: str) -> list[str]:
    """An object that was renamed or copied may be from any file that was loaded."""
    files: dict[str, list[str]] = stored("sources")
    if not _is_known(molecule):
        return list(files)
    return [file for file, names in files.items() if molecule in names or "" in names]


def refuse(molecule: str, file: Path) -> None:
    """By the file's identity, so that no link or other spelling gets past."""
    for source in of(molecule):
        with suppress(OSError):
            if file.samefile(source):
                raise PluginError(
                    f"{file} is the input, which is never changed. Choose another name."
                )
    # An object that was there before the plugin has only its name to tell its file by.
    if not _is_known(molecule) and file.stem == molecule and file.is_file():
        raise PluginError(f"{molecule} may have been loaded from {file}. Choose another name.")


def _is_known(molecule: str) -> bool:
    return any(molecule in names for names in stored("sources").values())


def _note(path: str, made: set[str]) -> None:
    """For each file, its objects. `""` stands for an earlier one that it added states to."""
    if not path.lower().endswith(_NOT_STRUCTURES) and os.path.isfile(path):  # noqa: PTH113
        files = stored("sources")
        for names in files.values():
            names[:] = set(names) - made
        files.setdefault(str(Path(path).absolute()), []).extend(made or [""])


hooks.around("load", _loading)
