"""Chooses the reader for a file or a library's object."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from torsiograph.errors import ArgumentError, InputError
from torsiograph.io.files import begins_with, extension, is_compressed, parsing, require_file
from torsiograph.io.formats import charmm_crd, dcd, gro, mdcrd, pdb, prmtop, psf, trr
from torsiograph.io.sources import FrameSource, Topology
from torsiograph.messages import option


class _Reader(NamedTuple):
    """`frames` also takes the topology's number of atoms."""

    topology: Callable[[Path], Topology] | None = None
    frames: Callable[[Path, int], FrameSource] | None = None


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def open_system(system: Any, trajectories: list[Any]) -> tuple[Topology, list[FrameSource]]:
    """A topology and its frames: those of `trajectories`, or else its own."""
    own: FrameSource | None = None
    if is_path(system):
        topology = open_topology(Path(system))
        if not trajectories and _reader(Path(system)).frames:
            trajectories = [system]
    else:
        topology, own = _from_object(system)
    sources = [_frames(each, topology) for each in trajectories] or [_own(own, topology)]
    for source in sources:
        _require_fit(source, topology)
    return topology, sources


def holds_topology(path: Path) -> bool:
    return _reader(path).topology is not None


def holds_frames(path: Path) -> bool:
    """False also for a file that is missing, or of no format that can be read."""
    from torsiograph.io.formats import mdtraj_formats

    frames = _reader(path).frames if path.is_file() else None
    return mdtraj_formats.reads(path) if frames is mdtraj_formats.frames else frames is not None


def open_topology(path: Path) -> Topology:
    reader = _reader(path)
    if not reader.topology:
        raise InputError(
            f"{path} is a trajectory, with no atom names. "
            "Give a topology first: PDB, mmCIF, GRO, PSF, prmtop or TPR."
        )
    with parsing(path, "a topology"):
        return reader.topology(path)


def _frames(trajectory: Any, topology: Topology) -> FrameSource:
    if isinstance(trajectory, FrameSource):
        return trajectory
    if not is_path(trajectory):
        return _own(_from_object(trajectory)[1], topology)
    path = Path(trajectory)
    reader = _reader(path)
    if not reader.frames:
        raise InputError(f"{path} is a topology, with no frames. Give it first, then trajectories.")
    with parsing(path, f"a trajectory of {len(topology.atoms):,} atoms"):
        return reader.frames(path, len(topology.atoms))


def _own(source: FrameSource | None, topology: Topology) -> FrameSource:
    if source is None:
        raise InputError(
            f"{topology.name} holds no coordinates. Give a trajectory after it, or to edit or "
            "simulate it, as ",
            option("trajectory"),
            ".",
        )
    return source


def _reader(path: Path) -> _Reader:
    with parsing(path, "a file"):
        return _by_name_and_content(path)


def _by_name_and_content(path: Path) -> _Reader:
    """The readers that need a large library are imported only for their files."""
    suffix = extension(path)
    # A Desmond trajectory is a folder, or the empty clickme.dtr in one.
    if not (suffix == ".dtr" and path.exists()):
        require_file(path)
        # Amber writes NetCDF by default, whatever a trajectory or restart file is called.
        suffix = ".nc" if begins_with(path, b"CDF") else suffix
        # MDTraj's own format is HDF5 too.
        if suffix not in (".h5", ".hdf5", ".lh5", ".h5md") and begins_with(path, b"\x89HDF"):
            from torsiograph.io.formats import netcdf4

            return _Reader(frames=netcdf4.frames)
    match suffix:
        case ".pdb" | ".ent" | ".pdb1":
            return _Reader(pdb.topology, pdb.frames)
        case ".gro":
            return _Reader(gro.topology, gro.frames)
        case ".psf":
            return _Reader(psf.topology)
        case ".prmtop" | ".parm7" | ".prm7" | ".parm" | ".top":
            return _Reader(prmtop.topology)
        case ".crd" | ".cor" | ".card" if charmm_crd.is_one(path):
            return _Reader(charmm_crd.topology, charmm_crd.frames)
        case ".crd" if not mdcrd.is_restart(path):
            return _Reader(frames=mdcrd.frames)
        case ".mdcrd" | ".crdbox" | ".trj" | ".x":
            return _Reader(frames=mdcrd.frames)
        case "" if mdcrd.is_one(path):
            return _Reader(frames=mdcrd.frames)
        case ".dcd":
            return _in_place(path, _Reader(frames=dcd.frames))
        case ".trr":
            return _in_place(path, _Reader(frames=trr.frames))
        case ".xtc":
            from torsiograph.io.formats import xtc

            return _in_place(path, _Reader(frames=xtc.frames))
        case ".nc" | ".ncdf" | ".netcdf" | ".ncrst":
            from torsiograph.io.formats import netcdf

            return _in_place(path, _Reader(frames=netcdf.frames))
        case ".tpr":
            from torsiograph.io.formats import tpr

            return _in_place(path, _Reader(tpr.topology))
        case ".cif" | ".mmcif" | ".pdbx":
            from torsiograph.io.formats import mmcif

            return _Reader(mmcif.topology, mmcif.frames)
    from torsiograph.io.formats import mdtraj_formats

    return _Reader(mdtraj_formats.topology, mdtraj_formats.frames)


def _in_place(path: Path, reader: _Reader) -> _Reader:
    if is_compressed(path):
        raise InputError(f"{path} is compressed, and its format is read in place. Unpack it first.")
    return reader


def _from_object(system: Any) -> tuple[Topology, FrameSource | None]:
    if isinstance(system, Topology):
        return system, None
    # An object of a library's can exist only once that library is loaded.
    if (mdtraj := sys.modules.get("mdtraj")) and isinstance(system, mdtraj.Trajectory):
        from torsiograph.io.formats.mdtraj_formats import from_trajectory

        return from_trajectory(system)
    if mda := sys.modules.get("MDAnalysis"):
        groups = mda.core.groups
        if isinstance(system, mda.Universe | groups.GroupBase | groups.Segment):
            from torsiograph.io.formats.universe import from_universe

            return from_universe(system)
    raise ArgumentError(
        f"Cannot read a {type(system).__name__}. "
        "Give a path, an mdtraj.Trajectory or an MDAnalysis.Universe."
    )


def _require_fit(source: FrameSource, topology: Topology) -> None:
    if not source.frame_count:
        raise InputError(
            f"{source.name} holds no whole frame with positions. Check that it was written in full."
        )
    if source.atom_count != len(topology.atoms):
        cure = "Give the topology that this trajectory was written with."
        if source.atom_count < len(topology.atoms):
            cure = (
                "If the solvent was stripped from the trajectory, strip the topology too "
                "(gmx trjconv or convert-tpr; parmstrip in cpptraj) and give that."
            )
        raise InputError(
            f"{source.name} has {source.atom_count:,} atoms, but {topology.name} has "
            f"{len(topology.atoms):,} atoms. {cure}"
        )
