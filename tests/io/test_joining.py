"""The parts of a restarted run."""

import shutil

import mdtraj
import numpy as np
import pytest

import torsiograph as tg
from tests.support.data import example
from tests.support.gromacs import run_gromacs
from tests.support.molecules import bpti, degrees_apart, wrapped, written

TOPOLOGY, RUNS = example("oxidized")


@pytest.fixture
def saved(tmp_path):
    def saved(parts, extension):
        paths = [tmp_path / f"part{number}.{extension}" for number in range(len(parts))]
        for part, path in zip(parts, paths, strict=True):
            part.save(path)
        return paths

    return saved


def assert_holds(angles, frames):
    assert angles.summary["replicates"] == [len(frames)]
    assert degrees_apart(angles.degrees(), tg.read_angles(frames).degrees()) < 0.02


def timed(frames, first):
    frames.time = first + np.arange(len(frames))
    return frames


@pytest.mark.parametrize("extension", ["xtc", "trr", "dcd", "nc", "pdb"])
@pytest.mark.parametrize("overlap", [0, 1, 15])
def test_repeated_frames_count_once(saved, extension, overlap):
    run = bpti(50)
    paths = saved([run[:20], run[20 - overlap : 40], run[40 - overlap :]], extension)
    apart = [tg.read_angles(TOPOLOGY, path) for path in paths]
    for first, rest in (TOPOLOGY, paths), (apart[0], apart[1:]):
        angles = tg.read_angles(first, rest, join=True)
        assert_holds(angles, run)
        assert [f"overlap by {2 * overlap} frames" in note for note in angles.notes] == (
            [True] if overlap else []
        )
        kept = angles.protein.structure
        np.testing.assert_allclose(kept.frames, 10 * run.xyz[kept.row], atol=1e-3)
        assert_holds(tg.read_angles(first, rest, join=True, start=1, stride=3), run[1::3])


def test_a_restart_with_a_new_clock_and_other_images(saved):
    run = bpti(30)
    run.unitcell_vectors = np.tile(np.eye(3) * 6, (30, 1, 1))
    run.center_coordinates()
    parts = [timed(run[:20], 0), timed(wrapped(run[19:], run.unitcell_vectors[19:]), 0)]
    assert_holds(tg.read_angles(TOPOLOGY, saved(parts, "trr"), join=True), run)


@pytest.mark.parametrize("extension", ["xtc", "trr", "nc"])
@pytest.mark.parametrize(("begin", "kept"), [(16, 16), (19, 19), (20, 20), (0, 20), (2, 20)])
def test_parts_that_drifted_apart_are_cut_by_the_clock(saved, extension, begin, kept):
    crashed, restarted = timed(bpti(20), 0), timed(bpti(120)[100:], begin)
    angles = tg.read_angles(TOPOLOGY, saved([crashed, restarted], extension), join=True)
    assert_holds(angles, crashed[:kept] + restarted)


@pytest.mark.parametrize("frames", [2, 20])
def test_a_file_given_again_counts_once(saved, frames):
    angles = tg.read_angles(TOPOLOGY, 3 * saved([bpti(frames)], "xtc"), join=True)
    assert angles.summary["replicates"] == [frames]
    assert angles.notes[0].startswith(f"Left out {2 * frames} frames that repeat")


def test_parts_out_of_order_are_noted(saved):
    paths = saved([bpti(40)[19:], bpti(20)], "trr")
    assert "part1.trr comes before" in tg.read_angles(TOPOLOGY, paths, join=True).notes[0]


def test_parts_given_as_replicates_are_joined_run_by_run(saved):
    run = bpti(100)
    paths = saved([run[:20], run[19:40], run[39:50], run[60:70], run[69:]], "xtc")
    angles = tg.read_angles(TOPOLOGY, paths)
    assert angles.summary["replicates"] == [50, 40]
    for replicate, parts in zip(angles.replicates, (paths[:3], paths[3:]), strict=True):
        joined = tg.read_angles(TOPOLOGY, parts, join=True)
        np.testing.assert_array_equal(replicate, joined.replicates[0])
    assert "part1.xtc begins with the last frame of" in angles.notes[0]
    masks = [np.full(count, part != 1) for part, count in enumerate((20, 21, 11, 10, 31))]
    assert tg.read_angles(TOPOLOGY, paths, weights=masks).summary["replicates"] == [30, 40]
    assert tg.network(angles, features="contacts").summary["replicates"] == [50, 40]


@pytest.mark.parametrize("extension", ["xtc", "trr"])
def test_a_crashed_gromacs_run_is_joined_as_by_trjcat(tmp_path, program, extension):
    settings = "dt = 0.002\nconstraints = h-bonds\ngen-vel = yes\ngen-seed = 1\n"
    written(tmp_path / "md.mdp", f"{settings}nstxout = 20\nnstxout-compressed = 20\n")
    shutil.copy(TOPOLOGY, tmp_path / "in.pdb")
    run_gromacs(
        program("gmx"),
        tmp_path,
        "pdb2gmx -f in.pdb -ff amber99sb-ildn -water none -ignh",
        "editconf -f conf.gro -box 6",
        "grompp -f md.mdp -c out.gro -maxwarn 5",
        "mdrun -nt 1 -nsteps 150 -cpo saved.cpt",
        "mdrun -nt 1 -nsteps 200 -o a.trr -x a.xtc",
        "mdrun -nt 1 -nsteps 150 -cpi saved.cpt -noappend -o b.trr -x b.xtc",
        f"trjcat -f a.{extension} b.part0002.{extension} -o all.{extension}",
    )
    parts = [tmp_path / f"{name}.{extension}" for name in ("a", "b.part0002")]
    angles = tg.read_angles(tmp_path / "out.gro", parts, join=True)
    assert_holds(angles, mdtraj.load(tmp_path / f"all.{extension}", top=tmp_path / "out.gro"))
    assert "overlap by 3 frames" in angles.notes[-1]
