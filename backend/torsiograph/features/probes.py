"""What is measured in a frame that has been made whole: positions of residues, or contacts."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from torsiograph.features.assembly import Assembly
from torsiograph.features.layout import Layout
from torsiograph.io.sources import Chunk
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.geometry import contacts
from torsiograph.numerics.geometry.torsions import torsions

# In Å, between heavy atoms.
CONTACT_REACH = 4.5
# Some frames in a row, the keys of the pairs that touch in them, and a bit for each frame.
Touching = tuple[int, NDArray[np.int64], NDArray[np.uint64]]


@dataclass(frozen=True, eq=False)
class Probe:
    """Measures the positions of its `atoms`. It is sent to other processes as it is."""

    # It does best on a multiple of so many frames.
    batch: ClassVar[int] = 1

    atoms: Indices
    assembly: Assembly

    @classmethod
    def of(cls, layout: Layout, preview: Chunk) -> "Probe":
        anchors = layout.anchor_atoms
        return cls(anchors, _assembly(layout, preview).of_atoms(anchors))

    def __call__(self, coordinates: NDArray, boxes: NDArray) -> Any:
        """Frames × 3 × atoms."""
        return self._whole(coordinates, boxes).take(self.atoms, axis=1).mT.copy()

    def _whole(self, coordinates: NDArray, boxes: NDArray) -> NDArray[np.float32]:
        frames = np.require(coordinates, np.float32, ["C", "W", "O"])
        self.assembly.assemble(frames, boxes)
        return frames


@dataclass(frozen=True, eq=False)
class ContactProbe(Probe):
    """The heavy atoms of a residue run from one of the `starts` to the next."""

    batch = contacts.FRAMES_AT_ONCE

    starts: Indices

    @classmethod
    def of(cls, layout: Layout, preview: Chunk) -> "ContactProbe":
        owners, size = layout.residue_of_atom, len(layout.residue_groups)
        atoms = np.flatnonzero(owners >= 0)
        members = layout.groups.atoms.take(atoms)
        atoms = atoms[~(members.is_hydrogen | members.is_particle)]
        atoms = atoms[np.argsort(owners[atoms], kind="stable")]
        starts = np.searchsorted(owners[atoms], np.arange(size + 1))
        return cls(atoms, _assembly(layout, preview).of_atoms(atoms), starts)

    def __call__(self, coordinates: NDArray, boxes: NDArray) -> list[Touching]:
        frames = self._whole(coordinates, boxes)
        batches = np.split(frames, range(self.batch, len(frames), self.batch))
        return [
            (len(some), *contacts.touching(some, self.atoms, self.starts, CONTACT_REACH))
            for some in batches
        ]


def _assembly(layout: Layout, preview: Chunk) -> Assembly:
    """As the sound frame shows it in which the chains lie closest together."""
    points, boxes = preview
    spread = points[:, layout.anchor_atoms].var(axis=1).sum(axis=1)
    best = np.lexsort((spread, torsions(points, boxes, layout.quadruples)[1]))[0]
    return Assembly(layout, points[best], boxes[best])
