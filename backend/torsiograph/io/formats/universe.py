"""A user's MDAnalysis Universe or AtomGroup."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import InputError
from torsiograph.io.formats.dcd import PLACEHOLDER_STEPS
from torsiograph.io.formats.tpr import residue_chains
from torsiograph.io.sources import Chunk, FrameSource, Topology
from torsiograph.model.amino_acids import ALPHA
from torsiograph.model.atoms import Atoms
from torsiograph.numerics.arrays import even_places

NAME = "The MDAnalysis universe"
_PROBED_TIMES = 50
_STAMPING_FORMATS = ("XTC", "TRR", "NCDF", "NC", "TNG", "H5MD")


def from_universe(system: Any) -> tuple[Topology, FrameSource | None]:
    group = system.atoms
    columns = {
        ours: getattr(group, theirs)
        for ours, theirs in (
            ("name", "names"), ("residue_name", "resnames"), ("number", "resids"),
            ("icode", "icodes"), ("altloc", "altLocs"), ("chain", "chainIDs"),
            ("segment", "segids"),
        )
        if hasattr(group, theirs)
    }  # fmt: skip
    if not {"name", "residue_name", "number"} <= columns.keys():
        raise InputError(f"{NAME} has no atom or residue names. Make it with a topology file.")
    # MDAnalysis makes up segments and chains where the file has none.
    if hasattr(group, "moltypes"):
        columns.pop("segment", None)
        columns["chain"] = _gromacs_chains(group.universe)[group.resindices]
    elif "segment" in columns:
        columns["segment"] = np.where(columns["segment"] == "SYSTEM", "", columns["segment"])
    frames = _UniverseFrames(group) if hasattr(system.universe, "trajectory") else None
    return Topology(NAME, Atoms.from_columns(**columns)), frames


def _gromacs_chains(universe: Any) -> NDArray[np.str_]:
    residues, residue = universe.residues, universe.atoms.resindices
    if not hasattr(universe, "bonds"):
        return np.zeros(len(residues), "U1")
    with_alpha = residue[universe.atoms.names == ALPHA]
    bonded = residue[universe.bonds.indices]
    return residue_chains(residues.moltypes, residues.molnums, with_alpha, bonded)


def _has_clock(reader: Any) -> bool:
    """Where a file has none, MDAnalysis puts frames 1 ps apart, or trusts a DCD's placeholder."""
    is_stamped = "time" in reader.ts.data and np.isin(reader.format, _STAMPING_FORMATS).any()
    return bool(is_stamped or not np.isclose(reader.dt, PLACEHOLDER_STEPS).any())


class _UniverseFrames(FrameSource):
    def __init__(self, group: Any) -> None:
        trajectory = group.universe.trajectory
        super().__init__(NAME, len(trajectory), len(group), portable=False)
        self._group, self._lock = group, threading.Lock()
        # Several files are chained under one reader.
        readers = getattr(trajectory, "readers", [trajectory])
        kind = str([reader.format for reader in readers]).upper()
        self.experimental = "PDB" in kind or "CIF" in kind
        self._places = np.arange(len(trajectory))
        if "TRR" in kind:
            with self._borrowed():
                self._places = np.flatnonzero([step.has_positions for step in trajectory])
            self.frame_count = len(self._places)
            self.note_skipped(len(trajectory) - self.frame_count)

    def times(self) -> NDArray[np.float64]:
        places = self._places[: self.frame_count]
        with self._borrowed() as trajectory, warnings.catch_warnings(action="ignore"):
            if not all(map(_has_clock, getattr(trajectory, "readers", [trajectory]))):
                return super().times()

            def read(rows: NDArray) -> NDArray[np.float64]:
                return np.array([trajectory[place].time for place in places[rows].tolist()], float)

            # A time costs a whole frame, so frames that prove evenly spaced are not all read.
            rows = even_places(len(places), _PROBED_TIMES)
            probed = read(rows)
            even = np.linspace(probed[0], probed[-1], len(places))
            is_even = np.allclose(even[rows], probed, rtol=2e-7, atol=0)
            return even if is_even else read(np.arange(len(places)))

    def read(self, frames: NDArray[np.int64], atoms: int) -> Chunk:
        coordinates = np.zeros((len(frames), atoms, 3), np.float32)
        boxes = np.zeros((len(frames), 3, 3), np.float32)
        leading = self._group[:atoms]
        with self._borrowed() as trajectory:
            for row, frame in enumerate(self._places[frames].tolist()):
                step = trajectory[frame]
                if step.has_positions:
                    coordinates[row] = leading.positions
                if step.dimensions is not None:
                    boxes[row] = step.triclinic_dimensions
        return coordinates, boxes

    @contextmanager
    def _borrowed(self) -> Iterator[Any]:
        """The trajectory, for one thread at a time, and then put back on the user's frame."""
        trajectory = self._group.universe.trajectory
        with self._lock:
            shown = trajectory.frame
            try:
                yield trajectory
            finally:
                trajectory[shown]
