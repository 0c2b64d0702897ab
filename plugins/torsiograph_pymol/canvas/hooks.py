"""PyMOL tells of nothing that happens, so we wrap the commands that we must know of."""

from __future__ import annotations

import functools
import inspect
from typing import Any, Callable, ContextManager

from pymol import cmd


def around(name: str, context: Callable[[dict[str, Any]], ContextManager[Any]]) -> None:
    """Run a command, typed or called, in a context that is given its arguments by name."""
    unwatched = getattr(cmd, name)
    signature = inspect.signature(unwatched)

    @functools.wraps(unwatched)
    def watched(*values: Any, **named: Any) -> Any:
        with context(signature.bind(*values, **named).arguments):
            return unwatched(*values, **named)

    setattr(cmd, name, watched)
    cmd.keyword[name][0] = watched
