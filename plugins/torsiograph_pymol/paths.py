"""Paths on PyMOL's own machine."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from .errors import PluginError


def typed(text: str) -> Path:
    """With `~` expanded. That of an unknown user is left as it is, and then not found."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's raises for an unknown user


def record(name: str) -> Path:
    """A file that `torsiograph install` leaves for the viewers."""
    return Path.home() / ".torsiograph" / name


def require_free(path: Path, overwrite: bool) -> None:
    if path.is_dir() or (path.exists() and not overwrite):
        raise PluginError(f"{path} already exists. Choose another name, or add overwrite=1.")


def write_all(contents: dict[Path, bytes]) -> None:
    """Files of one folder. None takes its place until all are written."""
    first = next(iter(contents))
    try:
        with tempfile.TemporaryDirectory(dir=first.parent) as drafts:
            for path, data in contents.items():
                Path(drafts, path.name).write_bytes(data)
            for path in contents:
                Path(drafts, path.name).replace(path)
    except OSError as error:
        raise PluginError(
            f"Could not write {first}: {error.strerror}. Choose another place."
        ) from None
