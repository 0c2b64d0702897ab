"""Positions or contacts, gathered while angles are measured and then given to the angles' rows.

Rows are dropped, drawn, joined and pooled in many ways. Whatever became of a frame, its angles say
which one it is.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.repeats import frame_hashes
from torsiograph.analyses.angles.result import Angles
from torsiograph.features.layout import Layout
from torsiograph.features.measuring import Run
from torsiograph.features.probes import ContactProbe, Probe, Touching
from torsiograph.model.tracks import CONTACT_PAIRS
from torsiograph.numerics.turns import Turns
from torsiograph.runtime import paging
from torsiograph.runtime.paging import Paged

Hashes = NDArray[np.int64]


class Tracker:
    """Gathers positions: see `measuring.Follower`."""

    features = "positions"
    probe_type: type[Probe] = Probe

    def __init__(self) -> None:
        self._probes: dict[Layout, Probe] = {}
        self._hashes: list[list[Hashes]] = []
        self._runs: list[Any] = []
        self._filled = 0

    def begin(self, run: Run, layout: Layout) -> Probe:
        if layout not in self._probes:
            preview = run.preview(len(layout.topology.atoms))
            self._probes[layout] = self.probe_type.of(layout, preview)
        self._hashes.append([])
        self._runs.append(self._space_for(len(run), len(layout.residue_groups)))
        self._filled = 0
        return self._probes[layout]

    def add(self, turns: Turns, found: Sequence[Any]) -> None:
        self._hashes[-1].append(frame_hashes(turns))
        for piece in found:
            self._keep(piece)

    def given_to(self, angles: Angles) -> Angles:
        runs, shared = self._arrays()
        hashes = [np.concatenate(run) for run in self._hashes]
        return with_track(angles, self.features, at_rows_of(angles, runs, hashes), shared)

    def _space_for(self, frames: int, residues: int) -> Any:
        return paging.zeros((frames, 3, residues), np.float32)

    def _keep(self, piece: Any) -> None:
        Paged(self._runs[-1])[self._filled : self._filled + len(piece)] = piece
        self._filled += len(piece)

    def _arrays(self) -> tuple[list[NDArray], dict[str, NDArray]]:
        return self._runs, {}


class ContactTracker(Tracker):
    features, probe_type = "contacts", ContactProbe

    def _space_for(self, frames: int, residues: int) -> list[Touching]:
        return []

    def _keep(self, piece: list[Touching]) -> None:
        self._runs[-1] += piece

    def _arrays(self) -> tuple[list[NDArray], dict[str, NDArray]]:
        batches, keys = [own for run in self._runs for _, own, _ in run], np.empty(0, np.int64)
        for start in range(0, len(batches), 64):
            keys = np.union1d(keys, np.concatenate(batches[start : start + 64]))
        pairs = np.column_stack(np.divmod(keys, 1 << 32))
        return [_bits_by_frame(run, keys) for run in self._runs], {CONTACT_PAIRS: pairs}


TRACKERS = {each.features: each for each in (Tracker, ContactTracker)}


class UnknownFramesError(LookupError):
    """Some rows of the angles are not among the frames that were measured."""


def with_track(
    angles: Angles, features: str, runs: Sequence[NDArray], shared: dict[str, NDArray]
) -> Angles:
    own = {f"{features}-{number}": run for number, run in enumerate(runs, 1)}
    return replace(angles, arrays={**angles.arrays, **own, **shared})


def at_rows_of(angles: Angles, runs: Sequence[NDArray], hashes: Sequence[Hashes]) -> list[NDArray]:
    """For each replicate, the rows of those `runs` whose `hashes` are those of its frames."""
    whole = {own.tobytes(): run for own, run in zip(hashes, runs, strict=True)}
    wanted = [frame_hashes(replicate) for replicate in angles.replicates]
    if all(own.tobytes() in whole for own in wanted):
        return [whole[own.tobytes()] for own in wanted]
    known, places = np.unique(np.concatenate(hashes), return_index=True)
    starts, gathered = np.cumsum([0, *map(len, runs)]), []
    for own in wanted:
        found = np.minimum(np.searchsorted(known, own), len(known) - 1)
        if (known[found] != own).any():
            raise UnknownFramesError
        rows = paging.zeros((len(own), *runs[0].shape[1:]), runs[0].dtype)
        for block in paging.row_blocks(rows):
            place = places[found[block]]
            run_of = np.searchsorted(starts, place, "right") - 1
            for run in np.unique(run_of):
                rows[block][run_of == run] = Paged(runs[run])[place[run_of == run] - starts[run]]
        gathered.append(rows)
    return gathered


def _bits_by_frame(batches: Sequence[Touching], keys: NDArray[np.int64]) -> NDArray[np.uint8]:
    bits = paging.zeros((sum(frames for frames, _, _ in batches), -(-len(keys) // 8)), np.uint8)
    start = 0
    for frames, own, words in batches:
        every = np.zeros(len(keys), "<u8")
        every[np.searchsorted(keys, own)] = words
        by_pair = np.unpackbits(every.view(np.uint8), bitorder="little").reshape(-1, 64)
        Paged(bits)[start : start + frames] = np.packbits(by_pair.T[:frames].copy(), axis=1)
        start += frames
    return bits
