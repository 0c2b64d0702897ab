"""Nucleic acids, glycans and ligands built for the tests, as rows like those of `molecules`."""

import subprocess

import mdtraj
import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from tests.support import molecules

FORCE_FIELDS = "protein.ff14SB", "DNA.OL15", "RNA.OL3", "GLYCAM_06j-1"
RNA, DNA = "m = sequence { G5 A C U G3 }", "m = sequence { DC5 DA DT DG3 }"
# Manα1-3(Neu5Acα2-6Galβ1-6)Manβ1-4GlcNAcβ-OH
GLYCAN = """
m = sequence { ROH 4YB VMB }
set m tail m.3.O6
m = sequence { m 6LB 0SA }
set m tail m.3.O3
m = sequence { m 0MA }
"""


def build(tleap, folder, script):
    """The rows of tleap's unit `m`, which is also saved as m.pdb, m.prmtop and m.rst7."""
    lines = [*(f"source leaprc.{each}" for each in FORCE_FIELDS), script, "savepdb m m.pdb"]
    (folder / "m.in").write_text("\n".join([*lines, "saveamberparm m m.prmtop m.rst7", "quit\n"]))
    subprocess.run([tleap, "-f", "m.in"], cwd=folder, check=True, capture_output=True)
    return [
        molecules.group(
            line[17:21].strip(),
            int(line[22:26]),
            {line[12:16].strip(): [float(line[at : at + 8]) for at in (30, 38, 46)]},
            "N",
        )[0]
        for line in (folder / "m.pdb").read_text().splitlines()
        if line.startswith(("ATOM", "HETATM"))
    ]


def changed(rows, **changes):
    """A change may be a function of the row."""
    return [row | {k: v(row) if callable(v) else v for k, v in changes.items()} for row in rows]


def moved(rows, shift):
    return changed(rows, point=lambda row: row["point"] + shift)


def from_internals(text):
    """Places of atoms. Each line is `name a length b angle c torsion`, after the first three."""
    first, second, third, *lines = (line.split() for line in text.strip().split(";"))
    points = {first[0]: np.zeros(3), second[0]: np.array([float(second[2]), 0, 0]), "": [0, 1, 0]}
    for name, a, length, b, angle, c, torsion in [[*third, "", "0"], *lines]:
        axis = points[b] - points[a]
        axis /= np.linalg.norm(axis)
        normal = np.cross(axis, points[c] - points[b])
        bend = Rotation.from_rotvec(normal / np.linalg.norm(normal) * float(angle), degrees=True)
        twist = Rotation.from_rotvec(-axis * float(torsion), degrees=True)
        points[name] = points[a] + float(length) * (twist * bend).apply(axis)
    return {name: point for name, point in points.items() if name}


BENZENE = (
    "C1; C2 C1 1.39; C3 C2 1.39 C1 120; C4 C3 1.39 C2 120 C1 0; C5 C4 1.39 C3 120 C2 0;"
    "C6 C5 1.39 C4 120 C3 0"
)
# Ph–CH2–CH(CH3)–CH2–COO−
PHENYL_ACID = (
    f"{BENZENE}; C7 C1 1.51 C2 120 C3 180; C8 C7 1.53 C1 112 C2 90; C9 C8 1.53 C7 111 C1 180;"
    "C11 C8 1.53 C7 111 C1 60; C10 C9 1.52 C8 112 C7 180; O1 C10 1.25 C9 118 C8 70;"
    "O2 C10 1.25 C9 118 C8 -110"
)


def ligand(internals=PHENYL_ACID, name="LIG", number=1, chain="L", shift=(0, 0, 0)):
    return moved(molecules.group(name, number, from_internals(internals), chain), shift)


def beside_bpti(rows, number=22):
    """Moved outwards from one of BPTI's residues, until it is just clear of the protein."""
    protein = molecules.atoms()
    points = np.array([row["point"] for row in protein])
    start = np.mean([row["point"] for row in protein if row["number"] == number], axis=0)
    way = (start - points.mean(axis=0)) / np.linalg.norm(start - points.mean(axis=0))
    own = np.array([row["point"] for row in rows])
    shifts = (start + step * way - own.mean(axis=0) for step in np.arange(0, 60, 0.2))
    return moved(rows, next(each for each in shifts if cdist(own + each, points).min() > 3.3))


def shaken(rows, frames, seed=0):
    """Frames × atoms × 3, in Å, with a few degrees of noise in every dihedral."""
    points = np.array([row["point"] for row in rows])
    return points + np.random.default_rng(seed).normal(0, 0.025, (frames, *points.shape))


def with_bpti(rows, frames, seed=0):
    """BPTI's rows before these, and frames in which it moves as in the example."""
    protein = 10 * molecules.bpti(frames).superpose(molecules.bpti(1)).xyz
    return molecules.atoms() + rows, np.hstack([protein, shaken(rows, frames, seed)])


def turn(points, b, c, atoms, degrees):
    """In place: some atoms about the bond from b to c, by an angle for each frame."""
    axes = points[:, c] - points[:, b]
    axes *= (np.radians(degrees) / np.linalg.norm(axes, axis=1))[:, None]
    arms = points[:, atoms] - points[:, [c]]
    points[:, atoms] = arms @ Rotation.from_rotvec(axes).as_matrix().mT + points[:, [c]]


def saved(path, rows, points=None, box=None):
    """A PDB file, and a TRR file if there are frames."""
    files = [molecules.written(path.with_suffix(".pdb"), molecules.pdb_text(rows))]
    if points is not None:
        files.append(path.with_suffix(".trr"))
        boxes = np.zeros((3, 3)) if box is None else box / 10
        with mdtraj.formats.TRRTrajectoryFile(str(files[1]), "w") as file:
            boxes = np.tile(boxes, (len(points), 1, 1)).astype(np.float32)
            file.write((points / 10).astype(np.float32), np.arange(len(points)), box=boxes)
    return files


def plain_dihedral(points):
    """In degrees, of (..., 4, 3) points."""
    u, v, w = np.moveaxis(np.diff(points, axis=-2), -2, 0)
    first, second = np.cross(u, v), np.cross(v, w)
    sine = np.linalg.norm(v, axis=-1) * np.vecdot(u, second)
    return np.degrees(np.arctan2(sine, np.vecdot(first, second)))


def index_of(rows, number, name, chain=None):
    return next(
        index
        for index, row in enumerate(rows)
        if (row["number"], row["name"]) == (number, name) and chain in (None, row["chain"])
    )


def ends_of(rows, edges):
    """Of edges as their residues and kinds, in old names and with the usual ligand."""
    atoms = {"alpha": "P", "beta": "O5*", "gamma": "C5*", "delta": "C4*", "epsilon": "C3*"}
    atoms |= {"zeta": "O3*", "chi": "C1*", "tau1": "C1", "tau2": "C7", "tau3": "C8", "tau4": "C9"}

    def end(residue, kind):
        name = atoms.get(kind, "CB" if kind.startswith("chi") else "CA")
        return rows[index_of(rows, int(residue[2:]), name)]["point"]

    return [[*end(a, kind_a), *end(b, kind_b)] for a, kind_a, b, kind_b in edges]
