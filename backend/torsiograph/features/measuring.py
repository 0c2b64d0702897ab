"""Streams the frames of one run into angles."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import ArgumentError, InputError
from torsiograph.features.ensembles import are_generated, broken_conformations
from torsiograph.features.faults import check_lasting_bonds, frames_to_drop
from torsiograph.features.layout import Layout
from torsiograph.io.sources import Chunk, FrameSource
from torsiograph.numerics.arrays import even_places
from torsiograph.numerics.geometry.torsions import torsions
from torsiograph.numerics.turns import Turns
from torsiograph.runtime import paging, parallel, progress
from torsiograph.runtime.paging import Paged

if TYPE_CHECKING:
    from torsiograph.features.probes import Probe

# Coordinates are decoded and measured in pieces that stay in the processor's cache.
_ATOMS_PER_READ = 1 << 18
_READS_PER_TASK = 8
_SAMPLED_FRAMES = 4
# Some formats give whole frames however few atoms are wanted, so those bound a read too.
_SYSTEM_ATOMS_PER_READ = 1 << 23


@dataclass(frozen=True, eq=False)
class Part:
    """Frames of one file. `offset` is how many frames the run's earlier files hold."""

    source: FrameSource
    frames: NDArray[np.int64]
    offset: int


@dataclass(frozen=True, eq=False)
class Run:
    """One replicate: a file, or several joined."""

    parts: tuple[Part, ...]

    @classmethod
    def of(cls, sources: Sequence[FrameSource], wanted: slice) -> "Run":
        edges = np.cumsum([0, *(source.frame_count for source in sources)])
        chosen = np.arange(edges[-1])[wanted]
        if not len(chosen):
            raise no_frames(sources[0].name, int(edges[-1]))
        pieces = np.split(chosen, np.searchsorted(chosen, edges[1:-1]))
        spans = zip(sources, pieces, edges.tolist(), strict=False)
        parts = (Part(source, frames - start, start) for source, frames, start in spans)
        return cls(tuple(part for part in parts if len(part.frames)))

    def __len__(self) -> int:
        return sum(len(part.frames) for part in self.parts)

    @property
    def name(self) -> str:
        return " + ".join(part.source.name for part in self.parts)

    @property
    def frame_numbers(self) -> NDArray[np.int64]:
        return np.concatenate([part.frames + part.offset for part in self.parts])

    @property
    def times(self) -> NDArray[np.float64]:
        """In ps. Samples that have no order have no time either."""
        times = [
            np.where(part.source.ordered, part.source.times()[part.frames], np.nan)
            for part in self.parts
        ]
        return np.concatenate(times)

    @property
    def breaks(self) -> list[int]:
        """The rows at which its later files begin."""
        return np.cumsum([len(part.frames) for part in self.parts])[:-1].tolist()

    def take(self, rows: NDArray[np.intp]) -> "Run":
        """These rows, which never descend. A file with none of them drops out."""
        parts, start = [], 0
        for part in self.parts:
            own = rows[(rows >= start) & (rows < start + len(part.frames))] - start
            if len(own):
                parts.append(Part(part.source, part.frames[own], part.offset))
            start += len(part.frames)
        return Run(tuple(parts))

    def preview(self, atoms: int, frames: int | None = None) -> Chunk:
        """A few frames from first to last, since any one may be junk."""
        return self.read(even_places(len(self), frames or _SAMPLED_FRAMES), atoms)

    def read(self, rows: NDArray[np.intp], atoms: int) -> tuple[NDArray, NDArray]:
        """Copies of the coordinates and boxes of these rows, which ascend."""
        chunks: list[Sequence[NDArray]] = []
        for part in self.take(rows).parts:
            # Resampled frames repeat, and a source reads each once.
            frames, places = np.unique(part.frames, return_inverse=True)
            chunk = _read(part.source, frames, atoms)
            chunks.append(chunk if len(frames) == len(places) else [each[places] for each in chunk])
        coordinates, boxes = zip(*chunks, strict=True)
        return np.concatenate(coordinates), np.concatenate(boxes)


class Follower(Protocol):
    """Gathers more of each frame than its angles, so that no file is decoded twice."""

    def begin(self, run: Run, layout: Layout) -> "Probe":
        """What to measure in this run, whose frames come next."""

    def add(self, turns: Turns, found: Sequence[Any]) -> None:
        """The next frames, junk and all: their angles, and the probe's answers for them."""


def no_frames(name: str, available: int) -> ArgumentError:
    return ArgumentError(
        f"start and stop leave none of the {available:,} frames of {name}. Frames count from 0."
    )


def measure(
    run: Run, layout: Layout, follower: Follower | None = None
) -> tuple[Turns, Run, list[str]]:
    """The run's angles, the run without its junk frames, and notes.

    A source that turns out to hold a generative model's samples is marked as not `ordered`.
    """
    turns = paging.zeros((len(run), len(layout.quadruples)), np.int16)
    parts, notes, filled = [], [], 0
    probe = follower.begin(run, layout) if follower else None
    for part in run.parts:
        own = turns[filled : filled + len(part.frames)]
        faults = _fill(own, part, layout.quadruples, probe, follower)
        preview = Run((part,)).preview(layout.leading_atoms)
        if are_generated(preview, layout):
            part.source.ordered = False
        judge = frames_to_drop if part.source.ordered else broken_conformations
        junk, part_notes = judge(part.source, part.frames, faults, layout)
        parts.append(Part(part.source, part.frames[~junk], part.offset))
        if junk.any():
            sound = np.flatnonzero(~junk)
            for rows in paging.row_blocks(own[: len(sound)]):
                own[rows] = own[sound[rows]]
            preview = Run((parts[-1],)).preview(layout.leading_atoms)
        lasting = check_lasting_bonds(part.source, preview, layout)
        notes += part_notes or lasting
        filled += len(parts[-1].frames)
    return turns[:filled], Run(tuple(parts)), notes


def _fill(
    turns: Turns,
    part: Part,
    quadruples: NDArray[np.intp],
    probe: "Probe | None",
    follower: Follower | None,
) -> NDArray[np.int32]:
    """Measure a part into `turns`, and return each frame's count of faulty dihedrals."""
    source, frames = part.source, part.frames
    in_cache = _ATOMS_PER_READ // int(quadruples.max() + 1)
    if probe:
        in_cache = max(probe.batch, in_cache - in_cache % probe.batch)
    per_read = max(1, min(in_cache, _SYSTEM_ATOMS_PER_READ // source.atom_count))
    remote = source.portable and parallel.on_cluster()
    fair_share = -(-len(frames) // (4 * parallel.thread_count()))
    step = min(per_read * _READS_PER_TASK * (32 if remote else 1), max(per_read, fair_share))
    starts = range(0, len(frames), step)
    tasks = (frames[start : start + step] for start in starts)
    shared = source, quadruples, probe, per_read
    answers = (
        parallel.anywhere(_measure, tasks, *shared)
        if remote
        else parallel.on_threads(partial(_measure, *shared), tasks)
    )
    faults = np.empty(len(frames), np.int32)
    stage = f"Reading {Path(source.name).name}"
    with closing(answers):
        for start, answer in zip(starts, progress.track(answers, stage, len(starts)), strict=True):
            Paged(turns)[start : start + step], faults[start : start + step], found = answer
            if follower:
                follower.add(answer[0], found)
    return faults


def _read(source: FrameSource, frames: NDArray[np.int64], atoms: int) -> Chunk:
    try:
        return source.read(frames, atoms)
    except InputError:
        raise
    except (OSError, ValueError, EOFError, KeyError) as error:
        raise InputError(
            f"{source.name} was opened, but frame {frames[0]} or a later one cannot be read "
            f"({error}). Check that the file was not moved or rewritten meanwhile, and that the "
            "workers of a cluster see it at the same path."
        ) from error


def _measure(
    source: FrameSource,
    quadruples: NDArray[np.intp],
    probe: "Probe | None",
    per_read: int,
    frames: NDArray[np.int64],
) -> tuple[Turns, NDArray[np.int32], list[Any]]:
    atoms = max(int(quadruples.max()) + 1, probe.assembly.reach if probe else 0)
    pieces, found = [], []
    for start in range(0, len(frames), per_read):
        chunk = _read(source, frames[start : start + per_read], atoms)
        pieces.append(torsions(*chunk, quadruples))
        if probe:
            found.append(probe(*chunk))
    turns, faults = zip(*pieces, strict=True)
    return np.concatenate(turns), np.concatenate(faults), found
