"""Small inputs of every kind, made from the bundled example."""

from functools import cache

import mdtraj
import numpy as np

from tests.support.data import example


@cache
def _bpti():
    topology, runs = example("oxidized")
    return mdtraj.load(runs[0], top=topology)


def bpti(frames=20):
    return _bpti()[:frames]


def atoms(residues=range(1, 59), shift=(0, 0, 0), **changes):
    """BPTI's first frame as one dictionary for each atom. A change may be a function of one."""
    frame, rows = bpti(1), []
    for atom, point in zip(frame.topology.atoms, 10 * frame.xyz[0] + shift, strict=True):
        residue = atom.residue
        if residue.resSeq in residues:
            row = {"name": atom.name, "residue": residue.name, "number": residue.resSeq}
            row |= {"point": point, "chain": "A", "icode": "", "segment": "", "altloc": ""}
            rows.append(row | {k: v(row) if callable(v) else v for k, v in changes.items()})
    return rows


def group(residue, number, points, chain="A"):
    """A ligand, ion or water from a dictionary of atom names and places."""
    shared = {"residue": residue, "number": number, "chain": chain}
    shared |= {"icode": "", "segment": "", "altloc": ""}
    return [{"name": name, "point": np.array(point), **shared} for name, point in points.items()]


def pdb_text(rows):
    return "".join(
        "ATOM  {serial:5d} {name:4}{altloc:1}{residue:4}{chain:1}{number:>4}{icode:1}   "
        "{point[0]:8.3f}{point[1]:8.3f}{point[2]:8.3f}  1.00  0.00      {segment:4}\n".format(
            serial=serial % 100_000, **row | {"name": f" {row['name']}"[-4:]}
        )
        for serial, row in enumerate(rows, 1)
    )


def gro_text(rows):
    lines = [
        f"{row['number']:5d}{row['residue']:5}{row['name']:>5}{serial % 100_000:5d}"
        + "".join(f"{value / 10:8.3f}" for value in row["point"])
        for serial, row in enumerate(rows, 1)
    ]
    return "\n".join(["A title", str(len(rows)), *lines, "   0.0   0.0   0.0", ""])


def psf_text(rows):
    lines = [
        f"{serial:8d} {row['segment']:4} {str(row['number']) + row['icode']:4} "
        f"{row['residue']:4} {row['name']:4} CT1    0.070000       12.0110           0"
        for serial, row in enumerate(rows, 1)
    ]
    return "\n".join(["PSF", "", f"{len(rows):8d} !NATOM", *lines, ""])


def written(path, text):
    path.write_text(text)
    return path


def wrapped(trajectory, boxes):
    """Every atom moved into its frame's box, which cuts through the protein."""
    centered = trajectory.xyz - trajectory.xyz.mean(axis=1, keepdims=True)
    split = mdtraj.Trajectory((centered @ np.linalg.inv(boxes)) % 1 @ boxes, trajectory.topology)
    split.unitcell_vectors = boxes
    return split


def degrees_apart(first, second):
    return np.abs((first - second + 180) % 360 - 180).max()
