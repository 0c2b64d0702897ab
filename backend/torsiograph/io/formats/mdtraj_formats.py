"""MDTraj: a user's Trajectory, and every format that has no faster reader here."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import mdtraj
import numpy as np
from mdtraj.formats.registry import FormatRegistry
from numpy.typing import NDArray

from torsiograph.errors import InputError
from torsiograph.io.files import extension, is_compressed, open_bytes, open_text, silenced
from torsiograph.io.sources import ArrayFrames, FrameSource, TimedChunk, Topology, spool
from torsiograph.model.atoms import Atoms

NAME = "The MDTraj trajectory"
_ATOMS_AT_ONCE = 1 << 21
_NOT_IN_CHUNKS = (".rst7", ".inpcrd", ".restrt", ".xml", ".mol2", ".hoomdxml", ".stk")
_SAME_AS = {".rst": ".rst7", ".crd": ".rst7", ".hdf5": ".h5"}


def from_trajectory(trajectory: mdtraj.Trajectory) -> tuple[Topology, FrameSource]:
    boxes, times = trajectory.unitcell_vectors, _times(trajectory)
    source = ArrayFrames(NAME, trajectory.xyz, boxes, times, scale=10)
    return Topology(NAME, _atoms(trajectory.topology)), source


def topology(path: Path) -> Topology:
    if _suffix(path) not in (".h5", ".lh5", ".mol2", ".hoomdxml", ".arc", ".gsd"):
        raise InputError(
            f"{path} is not a topology that can be read. "
            "Give a PDB, mmCIF, GRO, PSF, prmtop or TPR file first, then the trajectories."
        )
    with _plainly_named(path) as name, silenced():
        return Topology(str(path), _atoms(mdtraj.load_topology(name)))


def reads(path: Path) -> bool:
    return _suffix(path) in FormatRegistry.loaders


def frames(path: Path, atom_count: int) -> FrameSource:
    if not reads(path):
        raise InputError(
            f"{path} has the extension of no known trajectory format. Give XTC, TRR, DCD, NetCDF "
            "or another format that MDTraj reads; in Python, an MDAnalysis.Universe also works."
        )
    blank = mdtraj.Topology()
    residue = blank.add_residue("UNK", blank.add_chain())
    for _ in range(atom_count):
        blank.add_atom("X", None, residue)
    with _plainly_named(path) as name, silenced():
        if name.endswith(_NOT_IN_CHUNKS):
            pieces = [mdtraj.load(name, top=blank)]
        else:
            # Plain chunks only: skip and stride are faulty in several of MDTraj's readers.
            pieces = mdtraj.iterload(name, top=blank, chunk=1 + _ATOMS_AT_ONCE // atom_count)
        chunks = map(_chunk, pieces)
        if name.endswith(".lammpstrj") and _holds_fractions(name):
            return spool(str(path), ((each @ box, box, times) for each, box, times in chunks))
        return spool(str(path), chunks)


def _holds_fractions(name: str) -> bool:
    """LAMMPS's `dump atom` writes fractions of the box, which MDTraj takes for lengths."""
    with open_text(Path(name)) as file:
        columns = next(line for line in file if line.startswith("ITEM: ATOMS")).split()
    return next(axis for axis in ("x", "xs", "xu", "xsu") if axis in columns) in ("xs", "xsu")


def _chunk(piece: mdtraj.Trajectory) -> TimedChunk:
    boxes = piece.unitcell_vectors
    boxes = np.zeros((len(piece), 3, 3), np.float32) if boxes is None else 10 * boxes
    return 10 * piece.xyz, boxes, _times(piece)


def _times(piece: mdtraj.Trajectory) -> NDArray:
    """Where a file has no clock, MDTraj counts its frames, in integers."""
    return piece.time if piece.time.dtype.kind == "f" else np.full(len(piece), np.nan)


def _atoms(system: mdtraj.Topology) -> Atoms:
    # `system.atoms` goes residue by residue, which need not be the order of the coordinates.
    atoms = [system.atom(index) for index in range(system.n_atoms)]
    residues = [atom.residue for atom in atoms]
    chains = [(residue.chain.chain_id or "").strip() for residue in residues]
    # Where a file numbers neither its atoms nor its residues, MDTraj counts residues from 0.
    counted = all(atom.serial is None for atom in atoms) and not any(chains)
    counted &= all(residue.resSeq == residue.index for residue in residues)
    return Atoms.from_columns(
        name=[atom.name for atom in atoms],
        residue_name=[residue.name for residue in residues],
        number=[residue.resSeq + counted for residue in residues],
        chain=chains,
        segment=[residue.segment_id or "" for residue in residues],
    )


def _suffix(path: Path) -> str:
    return _SAME_AS.get(extension(path), extension(path))


@contextmanager
def _plainly_named(path: Path) -> Iterator[str]:
    """MDTraj needs an unpacked file with a lower-case extension, and at times an ASCII path."""
    if path.suffix == _suffix(path) and str(path).isascii():
        yield str(path)
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        alias = Path(folder, "frames" + _suffix(path))
        if not is_compressed(path):
            with suppress(OSError):  # Windows lets few users make links
                alias.symlink_to(path.resolve())
        if not alias.is_symlink():
            with open_bytes(path) as original, alias.open("xb") as copy:
                shutil.copyfileobj(original, copy)
        yield str(alias)
