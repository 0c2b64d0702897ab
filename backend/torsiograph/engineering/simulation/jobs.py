"""The process that works on a simulation. Others see it, and stop it, through the folder alone."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from torsiograph.engineering.simulation.folder import read_json, write_json
from torsiograph.engineering.simulation.runs import RESTART
from torsiograph.errors import CancelledError, StorageError, TorsiographError

LOG = "job.log"
# Whoever asks whether a job runs holds its lock for an instant.
_SECONDS_TO_WAIT = 2.0


class Report(msgspec.Struct, frozen=True):
    """The job's last word. `speed` is in steps a second, of all runs together."""

    host: str
    pid: int
    stage: str
    speed: float = 0.0
    error: str | None = None
    remark: str | None = None
    has_ended: bool = False


class Job:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.remark: str | None = None
        self._lock, self._report, self._stop = (
            folder / RESTART / f"job.{ending}" for ending in ("lock", "json", "stop")
        )

    @property
    def is_running(self) -> bool:
        """The system frees the lock of a process that dies."""
        if not self.report or self.report.has_ended:
            return False
        try:
            with FileLock(self._lock, timeout=0.2):
                return False
        except Timeout:
            return True

    @property
    def report(self) -> Report | None:
        return read_json(self._report, Report) if self._report.exists() else None

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Be the only one who writes to the folder."""
        lock = FileLock(self._lock)
        try:
            lock.acquire(_SECONDS_TO_WAIT)
        except Timeout:
            raise self.busy() from None
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def working(self) -> Iterator[None]:
        """For one who has `claimed` it: leave word of how the work ended."""
        self._stop.unlink(missing_ok=True)
        self.tell("Starting")
        try:
            yield
        except (KeyboardInterrupt, CancelledError):
            self._write("Stopped", has_ended=True)
            raise
        except Exception as error:
            self._write("Failed", error=str(error), has_ended=True)
            raise
        self._write("Finished", remark=self.remark, has_ended=True)

    def tell(self, stage: str, speed: float = 0.0) -> None:
        """A job that was asked to stop does so here."""
        if self._stop.exists():
            raise CancelledError(f"{self._folder} was stopped. The same command resumes it.")
        self._write(stage, speed)

    def stop(self) -> None:
        self._stop.touch()

    def detach(self, options: Sequence[str]) -> None:
        """Start a process that outlives this one, and wait until it has claimed the folder."""
        before, folder = self.report, self._folder.resolve()
        command = [sys.executable, "-P", "-m", "torsiograph", "simulation", "resume", str(folder)]
        with (folder / LOG).open("ab") as log:
            process = subprocess.Popen(
                [*command, *options],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                # On Windows: with no console, and out of reach of ours.
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
        while self.report == before:
            if process.poll():
                last = (folder / LOG).read_text("utf-8", "replace").strip().splitlines()[-1:]
                raise TorsiographError(f"The job did not start. {LOG} ends: {''.join(last)}")
            time.sleep(0.05)

    def busy(self) -> StorageError:
        where = f" (process {last.pid} on {last.host})" if (last := self.report) else ""
        return StorageError(
            f"{self._folder} is being simulated already{where}. Follow it with simulation status, "
            "or end it with simulation stop."
        )

    def _write(self, stage: str, speed: float = 0.0, **rest: object) -> None:
        report = Report(socket.gethostname(), os.getpid(), stage, speed)
        write_json(self._report, msgspec.structs.replace(report, **rest))
