"""Samples from generative models: rigid residues, loosely joined."""

import mdtraj
import numpy as np
import pytest

import torsiograph as tg
from benchmarks import recipe
from tests.support.data import example
from tests.support.molecules import bpti, degrees_apart
from torsiograph.analyses.angles.from_frames import read_system
from torsiograph.io.opening import open_system

TOPOLOGY, RUNS = example("oxidized")


def generated(count=30):
    frames = mdtraj.Trajectory(np.repeat(bpti(1).xyz, count, axis=0), bpti(1).topology)
    alphas, carbons = (frames.topology.select(f"name {name}") for name in ("CA", "C"))
    bonds = frames.xyz[:, carbons] - frames.xyz[:, alphas]
    bonds *= 0.1525 / np.linalg.norm(bonds, axis=2, keepdims=True)
    frames.xyz[:, carbons] = frames.xyz[:, alphas] + bonds
    owners = [atom.residue.index for atom in frames.topology.atoms]
    frames.xyz += np.random.default_rng(0).normal(0, 0.007, (count, 58, 3))[:, owners]
    return frames


def set_last_peptide_bond(frames, rows, length):
    carbon, nitrogen = frames.topology.select("resid 56 and name C or resid 57 and name N")
    bonds = frames.xyz[rows, nitrogen] - frames.xyz[rows, carbon]
    shifts = bonds * (length / 10 / np.linalg.norm(bonds, axis=1, keepdims=True) - 1)
    frames.xyz[rows, nitrogen:] += shifts[:, None]


def read(tmp_path, frames):
    frames.save(tmp_path / "samples.xtc")
    topology, sources = open_system(TOPOLOGY, [tmp_path / "samples.xtc"])
    return read_system(topology, sources), sources[0]


def test_short_bonds_stay_and_broken_chains_go(tmp_path):
    frames, broken = generated(), [0, 3, 4, 8, 11, 12, 20, 29]
    set_last_peptide_bond(frames, [1, 2, 9, 13, 19], 0.8)
    set_last_peptide_bond(frames, broken[:2], 75)
    set_last_peptide_bond(frames, broken[2:], 3)
    angles, source = read(tmp_path, frames)
    sound = np.delete(np.arange(30), broken)
    assert angles.frame_numbers[0].tolist() == sound.tolist()
    radians, labels, _ = recipe.dihedrals(
        mdtraj.load(tmp_path / "samples.xtc", top=TOPOLOGY)[sound]
    )
    order = [labels.index(label) for label in angles.labels]
    assert len(order) == 225
    assert degrees_apart(angles.degrees(), np.degrees(radians[:, order])) < 0.01
    assert not source.ordered
    assert "dropped 8 samples of 30 with a broken chain" in " ".join(angles.notes)


def test_an_ensemble_with_no_whole_sample_is_refused_for_that(tmp_path):
    frames = generated()
    set_last_peptide_bond(frames, list(range(30)), 0.3)
    with pytest.raises(tg.TorsiographError, match=r"generative model.*broken chain"):
        read(tmp_path, frames)


@pytest.mark.parametrize("precision", [0.001, 0.01])
def test_a_simulation_keeps_its_order(tmp_path, precision):
    frames = bpti()
    frames.xyz = np.round(frames.xyz / precision) * precision
    assert read(tmp_path, frames)[1].ordered
