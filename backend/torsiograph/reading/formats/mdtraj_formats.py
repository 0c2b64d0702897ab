"""MDTraj: a user's Trajectory, and every format that has no faster reader here."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import mdtraj
import numpy as np

from torsiograph.model.atoms import Atoms
from torsiograph.reading.files import silenced
from torsiograph.reading.sources import ArrayFrames, Chunk, FrameSource, Topology, spool

NAME = "The MDTraj trajectory"
_ATOMS_AT_ONCE = 1 << 21
_ONE_FRAME = (".rst7", ".inpcrd", ".restrt", ".ncrst", ".xml", ".mol2", ".hoomdxml")


def from_trajectory(trajectory: mdtraj.Trajectory) -> tuple[Topology, FrameSource]:
    source = ArrayFrames(NAME, trajectory.xyz, trajectory.unitcell_vectors, scale=10)
    return Topology(NAME, _atoms(trajectory.topology)), source


def topology(path: Path) -> Topology:
    with _plainly_named(path) as name, silenced():
        return Topology(str(path), _atoms(mdtraj.load_topology(name)))


def frames(path: Path, atom_count: int) -> FrameSource:
    blank = mdtraj.Topology()
    residue = blank.add_residue("UNK", blank.add_chain())
    for _ in range(atom_count):
        blank.add_atom("X", None, residue)
    with _plainly_named(path) as name, silenced():
        if name.endswith(_ONE_FRAME):
            pieces = [mdtraj.load(name, top=blank)]
        else:
            # Plain chunks only: skip and stride are faulty in several of MDTraj's readers.
            pieces = mdtraj.iterload(name, top=blank, chunk=1 + _ATOMS_AT_ONCE // atom_count)
        return spool(str(path), map(_chunk, pieces))


def _chunk(piece: mdtraj.Trajectory) -> Chunk:
    boxes = piece.unitcell_vectors
    return 10 * piece.xyz, np.zeros((len(piece), 3, 3), np.float32) if boxes is None else 10 * boxes


def _atoms(system: mdtraj.Topology) -> Atoms:
    atoms = list(system.atoms)
    residues = [atom.residue for atom in atoms]
    chains = [(residue.chain.chain_id or "").strip() for residue in residues]
    # Where a file has no residue numbers, MDTraj counts from 0.
    counted = not any(chains) and all(residue.resSeq == residue.index for residue in residues)
    return Atoms.from_columns(
        name=[atom.name for atom in atoms],
        residue_name=[residue.name for residue in residues],
        number=[residue.resSeq + counted for residue in residues],
        chain=chains,
        segment=[residue.segment_id or "" for residue in residues],
    )


@contextmanager
def _plainly_named(path: Path) -> Iterator[str]:
    """MDTraj knows extensions in lower case only, and some of its readers only ASCII paths."""
    if path.suffix.islower() and str(path).isascii():
        yield str(path)
        return
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder, "frames" + "".join(path.suffixes[-2:]).lower())
        link.symlink_to(path.resolve())
        yield str(link)
