"""Work in progress: how far it is, how to cancel it, and how to wait with a live window."""

from __future__ import annotations

import threading
import time
from contextlib import contextmanager
from typing import Callable, Iterator

from .errors import CancelledError


class Job:
    def __init__(self, title: str) -> None:
        self.title = title
        self.started = time.monotonic()
        self.progress = ("", 0, 0)  # stage, done, total
        self.cancelled = False

    def check(self) -> None:
        if self.cancelled:
            raise CancelledError("Cancelled.")


running: list[Job] = []
# By their folders: those that run by themselves, and that no thread here waits for.
followed: dict[str, Job] = {}
# Called often by whichever thread waits. The window uses this to stay alive.
while_waiting: list[Callable[[], None]] = []
_here = threading.local()


@contextmanager
def job(title: str) -> Iterator[Job]:
    """Everything that this thread asks of the backend meanwhile belongs to one job."""
    outer, _here.job = getattr(_here, "job", None), Job(title)
    running.append(started := _here.job)
    try:
        yield started
    finally:
        running.remove(started)
        _here.job = outer


def current() -> Job:
    return getattr(_here, "job", None) or Job("")


def cancel_all() -> None:
    for each in list(running):
        each.cancelled = True


def wait(event: threading.Event) -> Iterator[None]:
    """Yields some fifty times a second until the event is set. A short wait never yields."""
    pause = 0.2
    while not event.wait(pause):
        pause = 0.02
        breathe()
        yield


def breathe() -> None:
    for hook in while_waiting:
        hook()
