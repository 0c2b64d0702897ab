"""One run on disk: its frames, its log, and the checkpoint that says how much of both counts."""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import StorageError
from torsiograph.io import atomic

RESTART = "restart"
_HEADING = b"time,temperature,density,potential_energy\n"


@dataclass(frozen=True, eq=False)
class SavedFrame:
    """The solute and its box in Å, at a time in ps; the whole system in K, g/mL and kJ/mol."""

    time: float
    points: NDArray[np.float32]
    box: NDArray[np.float64]
    temperature: float
    density: float
    energy: float


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """Every atom, in Å and Å/ps. Unlike OpenMM's own, it suits any platform and version."""

    step: int
    points: NDArray[np.float64]
    velocities: NDArray[np.float64]
    box: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Stretch:
    """The frames since the last checkpoint, the next one, and the steps taken in a second."""

    frames: list[SavedFrame]
    end: Checkpoint
    speed: float


@dataclass(frozen=True)
class RunFiles:
    folder: Path
    number: int

    @property
    def trajectory(self) -> Path:
        return self.folder / f"run-{self.number}.xtc"

    @property
    def log(self) -> Path:
        return self.trajectory.with_suffix(".csv")

    @property
    def step(self) -> int:
        with self._stored() as stored:
            return int(stored.get("step", 0))

    def checkpoint(self) -> Checkpoint | None:
        with self._stored() as stored:
            if not (step := int(stored.get("step", 0))):
                return None
            return Checkpoint(step, stored["points"], stored["velocities"], stored["box"])

    def rewind(self) -> None:
        """Drop what a kill left beyond the checkpoint, which will be simulated again."""
        with self._stored() as stored:
            sizes, has_begun = (stored["sizes"].tolist(), True) if stored else ([0, 0], False)
        for file, size in zip((self.trajectory, self.log), sizes, strict=True):
            found = _size(file)
            # The first checkpoint comes before any frame, so frames without one are not a kill's.
            if found < size or (found and not has_begun):
                raise StorageError(
                    f"{file} does not fit {self._file}: one of them was changed or deleted. "
                    f"Restore it, or delete all three run-{self.number} files to begin it again."
                )
            if found > size:
                os.truncate(file, size)
        if not has_begun:
            write_arrays(self._file, step=0, sizes=sizes)

    def keep(self, stretch: Stretch) -> None:
        """The checkpoint is replaced last, and at once."""
        if stretch.frames:
            rows = "".join(
                f"{each.time:.10g},{each.temperature:.2f},{each.density:.4f},{each.energy:.0f}\n"
                for each in stretch.frames
            )
            _append(self.trajectory, _as_xtc(stretch.frames))
            _append(self.log, _HEADING * (not _size(self.log)) + rows.encode())
        sizes = [_size(self.trajectory), _size(self.log)]
        write_arrays(self._file, **vars(stretch.end), sizes=sizes)

    @property
    def _file(self) -> Path:
        return self.folder / RESTART / f"run-{self.number}.npz"

    @contextmanager
    def _stored(self) -> Iterator[Any]:
        if not self._file.exists():
            yield {}
            return
        with read_arrays(self._file) as stored:
            yield stored


def write_arrays(file: Path, **arrays: Any) -> None:
    with atomic.replacing(file) as draft, draft.open("wb") as stream:
        np.savez(stream, **arrays)
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def read_arrays(file: Path) -> Iterator[Any]:
    try:
        with file.open("rb") as stream, np.load(stream) as stored:
            yield stored
    except (zipfile.BadZipFile, ValueError, KeyError, EOFError) as error:
        raise StorageError(
            f"{file} is damaged ({error}). Restore it, or simulate into a new folder."
        ) from error


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0


def _append(file: Path, data: bytes) -> None:
    with file.open("ab") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _as_xtc(frames: list[SavedFrame]) -> bytes:
    """An XTC file is its frames and nothing else, so that files can be joined as they are."""
    from mdtraj.formats import XTCTrajectoryFile

    points, boxes, times = (
        np.array([getattr(each, name) for each in frames], np.float32)
        for name in ("points", "box", "time")
    )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "frames.xtc")
        with XTCTrajectoryFile(str(file), "w") as writer:
            writer.write(points / 10, times, box=boxes / 10)
        return file.read_bytes()
