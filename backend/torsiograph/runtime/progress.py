"""Progress of long jobs. The work reports here; the interface decides what to show."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

from torsiograph.errors import CancelledError

Item = TypeVar("Item")

# Takes the stage, the work done and the total. It cancels the job by raising CancelledError.
Listener = Callable[[str, int, int], None]

_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of the work inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def cancelled_by(event: Event) -> AbstractContextManager[None]:
    """The work inside the block also stops once the `event` is set."""
    outer = _listener.get()

    def listener(stage: str, done: int, total: int) -> None:
        if event.is_set():
            raise CancelledError("The work is no longer wanted.")
        if outer:
            outer(stage, done, total)

    return listening(listener)


def report(stage: str, done: int = 0, total: int = 1) -> None:
    """Say how far a stage has come. A cancelled job stops here."""
    if listener := _listener.get():
        listener(stage, done, total)


def track(items: Iterable[Item], stage: str, total: int) -> Iterator[Item]:
    """Yield `items`, reporting after each."""
    report(stage, 0, total)
    for done, item in enumerate(items, start=1):
        yield item
        report(stage, done, total)
