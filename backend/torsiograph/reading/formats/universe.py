"""MDAnalysis: its parsed topologies, and a user's Universe or AtomGroup."""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.atoms import Atoms
from torsiograph.reading.sources import Chunk, FrameSource, Topology

NAME = "The MDAnalysis universe"


def parsed_topology(
    name: str, parsed: Any, numbers: NDArray, icodes: NDArray | None = None
) -> Topology:
    """For formats without chains. `numbers` and `icodes` have one entry for each residue."""
    residue = parsed.tt.atoms2residues(np.arange(parsed.n_atoms))
    atoms = Atoms.from_columns(
        name=parsed.names.values,
        residue_name=parsed.resnames.values[residue],
        number=numbers[residue],
        **({} if icodes is None else {"icode": icodes[residue]}),
    )
    return Topology(name, atoms, bonds=np.array(parsed.bonds.values, np.intp).reshape(-1, 2))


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
    if "segment" in columns:
        # MDAnalysis makes up these segments, and chains from them, where the file has none.
        segments = columns["segment"].astype(str)
        invented = (segments == "SYSTEM") | np.strings.startswith(segments, "seg_")
        columns["segment"] = np.where(invented, "", segments)
        if np.strings.startswith(segments, "seg_").any():
            columns.pop("chain", None)
    frames = _UniverseFrames(group) if hasattr(system.universe, "trajectory") else None
    return Topology(NAME, Atoms.from_columns(**columns)), frames


class _UniverseFrames(FrameSource):
    def __init__(self, group: Any) -> None:
        super().__init__(NAME, len(group.universe.trajectory), len(group), portable=False)
        self.experimental = str(group.universe.trajectory.format).upper().find("PDB") >= 0
        self._group, self._lock = group, threading.Lock()

    def read(self, frames: NDArray[np.int64], atoms: int) -> Chunk:
        coordinates = np.zeros((len(frames), atoms, 3), np.float32)
        boxes = np.zeros((len(frames), 3, 3), np.float32)
        trajectory, leading = self._group.universe.trajectory, self._group[:atoms]
        with self._lock:
            shown = trajectory.frame
            try:
                for row, frame in enumerate(frames.tolist()):
                    step = trajectory[frame]
                    if step.has_positions:
                        coordinates[row] = leading.positions
                    if step.dimensions is not None:
                        boxes[row] = step.triclinic_dimensions
            finally:
                trajectory[shown]
        return coordinates, boxes
