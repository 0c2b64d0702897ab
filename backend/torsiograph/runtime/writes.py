"""What a command has saved so far, so that an interruption is told truly."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_saved: ContextVar[list[str] | None] = ContextVar("saved", default=None)


@contextmanager
def recorded(saved: list[str]) -> Iterator[None]:
    """Add to `saved` each file or folder that the block puts in its place."""
    token = _saved.set(saved)
    try:
        yield
    finally:
        _saved.reset(token)


@contextmanager
def growing(folder: Path) -> Iterator[None]:
    """The block keeps adding to a folder, which stands for all that is saved in it."""
    if (saved := _saved.get()) is not None and str(folder.resolve()) not in saved:
        saved.append(str(folder.resolve()))
    with recorded([]):
        yield


@contextmanager
def moving(draft: Path, target: Path) -> Iterator[None]:
    """The block renames a draft. A signal may follow the rename at once, so it is entered first."""
    if (saved := _saved.get()) is None:
        saved = []
    before = len(saved)
    try:
        saved.append(str(target))
        yield
    except BaseException:
        if draft.exists():
            del saved[before:]
        raise
