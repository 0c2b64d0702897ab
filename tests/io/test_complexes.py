"""Chains and ligands that lie in other periodic images, in results and in edits."""

import mdtraj
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import torsiograph as tg
from tests.support import molecules
from tests.support.molecules import bpti, wrapped, written
from torsiograph.analyses.graphs.paths.sites import site

EDGE, FRAMES = 9.0, 40
FIRST, SECOND, LIGAND = slice(454), slice(454, 908), slice(908, None)
OFFER = "To analyse more of the complex, add --include ligands."


@pytest.fixture
def system(tmp_path):
    """A dimer with a ligand that is longer than half of the box: its file, and its frames."""
    rows = molecules.atoms() + molecules.atoms(shift=(22, 0, 0), chain="B")
    top = max((row["point"] for row in rows[:454]), key=lambda point: point[2])
    rows += molecules.group(
        "LIG", 1, {f"C{n}": np.add(top, (0, 0, 3 + 1.5 * n)) for n in range(40)}, "L"
    )
    path = written(tmp_path / "dimer.pdb", molecules.pdb_text(rows))
    frames = mdtraj.join([mdtraj.load(path)] * FRAMES)
    motion = bpti(FRAMES).superpose(bpti(1)).xyz - bpti(1).xyz
    frames.xyz[:, FIRST] += motion
    frames.xyz[:, SECOND] += motion
    frames.unitcell_vectors = np.tile(EDGE * np.eye(3), (FRAMES, 1, 1))
    return path, frames


def saved(path, frames):
    frames.save(path.with_suffix(".trr"))
    return path, path.with_suffix(".trr")


def assert_same_shape(found, nanometres):
    expected = 10 * (nanometres - nanometres[..., :1, :])
    np.testing.assert_allclose(found - found[..., :1, :], expected, atol=0.01)


def turned(points, seed):
    return points @ Rotation.random(len(points), seed).as_matrix().astype(np.float32)


@pytest.mark.parametrize("how", ["by atom", "by molecule"])
def test_results_and_edits_put_a_complex_together(system, how):
    path, whole = system
    split = wrapped(whole, whole.unitcell_vectors) if how == "by atom" else whole[:]
    split.xyz[::2, SECOND] += (EDGE, 0, 0)
    split.xyz[::3, LIGAND] -= (0, EDGE, 0)
    files = saved(path, split)
    angles = tg.read_angles(*files)
    assert_same_shape(angles.protein.structure.frames, whole.xyz)
    assert angles.notes == [f"Left out what is not protein: 1 LIG. {OFFER}"]
    for frame in 0, 2, 3:
        edited = tg.reduce_disulfide(path, "A:14", "A:38", trajectory=files[1], frame=frame)
        still = edited.atoms.name != "SG"
        assert_same_shape(edited.points[still], whole.xyz[frame, still])
        assert "periodic box" in edited.notes[1]


def test_a_crystal_stays_as_it_is(system, tmp_path):
    rows = molecules.atoms() + molecules.atoms(shift=(75, 0, 0), chain="B")
    cell = "CRYST1   50.000   50.000   50.000  90.00  90.00  90.00 P 21 21 21    8\n"
    edited = tg.reduce_disulfide(
        written(system[0], cell + molecules.pdb_text(rows)), "A:14", "A:38"
    )
    np.testing.assert_allclose(edited.points[-1], rows[-1]["point"], atol=0.001)


@pytest.mark.parametrize("has_box", [True, False])
@pytest.mark.parametrize("first", [0, 1])
def test_frames_that_were_wrapped_and_then_fitted_are_not_kept(system, first, has_box):
    path, whole = system
    fitted, away = whole[:], np.arange(first, FRAMES, 3)
    fitted.xyz[away, SECOND] += turned(np.tile([EDGE, 0, 0], (len(away), 1, 1)), 0)
    if not has_box:
        fitted.unitcell_vectors = None
    angles = tg.read_angles(*saved(path, fitted))
    structure = angles.protein.structure
    assert angles.summary["frames"] == FRAMES
    assert structure.row.tolist() == np.delete(np.arange(FRAMES), away).tolist()
    assert_same_shape(structure.frames, whole.xyz[structure.row])
    np.testing.assert_array_equal(structure.coordinates, structure.frames[0])
    assert "B:1–B:58 jumps to another periodic image" in angles.notes[-1]


@pytest.mark.parametrize("how", ["tumbling", "pulled"])
def test_chains_that_really_part_are_kept(system, how):
    path, frames = system
    if how == "pulled":
        frames.xyz[:, SECOND, 0] += np.linspace(0, 3, FRAMES)[:, None]
    else:
        centres = frames.xyz[10:, SECOND].mean(axis=1, keepdims=True)
        frames.xyz[10:, SECOND] = turned(frames.xyz[10:, SECOND] - centres, 1) + centres + (2, 3, 3)
    angles = tg.read_angles(*saved(path, frames))
    assert len(angles.protein.structure.row) == FRAMES
    assert len(angles.notes) == 1


@pytest.mark.parametrize("select", [None, "A"])
def test_the_site_of_a_ligand_that_binds_late(system, tmp_path, select):
    path, bound = system
    free = bound[:]
    free.xyz[:25, LIGAND] += (0, 3.5, 0)
    free.xyz[25:, LIGAND] += (0, 0, EDGE)
    tg.read_angles(*saved(path, free), select=select).save(tmp_path / "run", figures=False)
    xyz = bound.xyz[25:]
    gaps = np.linalg.norm(xyz[:, FIRST, None] - xyz[:, None, LIGAND], axis=3).min(axis=2)
    owners = np.array([atom.residue.index for atom in bpti(1).topology.atoms])
    expected = [n for n in range(58) if (gaps[:, owners == n] <= 0.6).any(axis=1).mean() >= 0.5]
    once = tg.load(tmp_path / "run")
    assert site([once.protein], "near:LIG", 6).residues.tolist() == expected
    assert (
        f"{(gaps <= 0.6).any(axis=1).sum()} of 40 frames"
        in site([once.protein], "near:LIG", 6).notes[0]
    )
    assert site([tg.read_angles(once, once).protein], "near:LIG", 6).notes


def test_a_ligand_that_never_binds_gets_no_advice_on_the_radius(system):
    path, frames = system
    frames.xyz[:, LIGAND] += (0, 3.5, 0)
    with pytest.raises(tg.TorsiographError, match=r"any of the 40 kept.*Name the residues"):
        site([tg.read_angles(*saved(path, frames)).protein], "near:LIG", 4.5)
