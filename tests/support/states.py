"""States to compare: cuts of real runs, and synthetic networks with planted changes."""

from dataclasses import replace

import mdtraj
import numpy as np
from scipy.spatial.transform import Rotation

import torsiograph as tg
from tests.support.data import example
from torsiograph.model.residues import Residues
from validation.data import drifting


def runs_of(result, *cuts):
    """Angles of some replicates, each given as its number and its count of frames."""
    angles = result.angles
    runs = [angles.replicates[number][:frames] for number, frames in cuts]
    return tg.Angles.assemble(angles.protein, runs, inputs={}, settings=angles.settings)


def with_residues(result, change):
    """The angles of a result, with `change` applied to each residue."""
    angles = result.angles
    protein = replace(angles.protein, residues=Residues(map(change, angles.protein.residues)))
    return tg.Angles.assemble(protein, angles.replicates, inputs={}, settings=angles.settings)


def with_chi1_turned(number, degrees):
    """The example's oxidized runs, with one side chain turned about Cα–Cβ in every frame."""
    topology, paths = example("oxidized")
    runs = [mdtraj.load(path, top=topology) for path in paths]
    for run in runs:
        alpha, beta = run.topology.select(f"resSeq {number} and name CA CB")
        moved = run.topology.select(f"resSeq {number} and sidechain")
        axes = run.xyz[:, beta] - run.xyz[:, alpha]
        axes *= np.radians(degrees) / np.linalg.norm(axes, axis=1, keepdims=True)
        origin = run.xyz[:, [beta]]
        run.xyz[:, moved] = (run.xyz[:, moved] - origin) @ Rotation.from_rotvec(axes).as_matrix().mT
        run.xyz[:, moved] += origin
    return tg.read_angles(topology, runs)


def assert_side_chains(sticks, atoms, folder):
    """`sticks` (sticks × 6) are Phe22 in both states of `turned`, on `atoms`: its N, Cα and Cβ."""
    row = tg.load(folder).dihedral_changes.iloc[0]
    assert len(sticks) == 16
    for own, mean in zip(np.split(sticks, 2), (row.mean_a, row.mean_b), strict=True):
        ends = own.reshape(-1, 3)
        np.testing.assert_allclose(ends[:2], atoms[1:], atol=0.5)
        points = np.array([[atoms[0], *ends[[0, 1, 3]]]], np.float32)
        chi1 = mdtraj.compute_dihedrals(mdtraj.Trajectory(points, None), [[0, 1, 2, 3]])
        assert np.cos(chi1.item() - np.radians(mean)) > np.cos(np.radians(15))


def planted(random, size=60, changes=20, spring=40):
    """Two Hessians of a chain that differ by some springs, and the pairs of labels so changed."""
    before = 300 * np.eye(size) - 60 * (np.eye(size, k=1) + np.eye(size, k=-1))
    after = before.copy()
    first, second = np.sort(random.permutation(size)[: 2 * changes].reshape(2, -1), axis=0)
    after[first, second] += spring
    after[second, first] += spring
    names = labels(size)
    return before, after, {(*names[i], *names[j]) for i, j in zip(first, second, strict=True)}


def simulated(random, hessian, lengths, autocorrelation=0.6):
    """Gaussian angles, with this `autocorrelation` between successive frames."""
    root, runs = np.linalg.cholesky(np.linalg.inv(hessian)), []
    for frames in lengths:
        noise = random.standard_normal((frames + 50, len(hessian))) @ root.T
        runs.append(drifting(noise, autocorrelation)[50:])
    return tg.Angles.from_arrays(runs, labels(len(hessian)))


def labels(count):
    return [(f"A:{n // 2 + 1}", ("phi", "psi")[n % 2]) for n in range(count)]


def discovery_rates(lengths_a, lengths_b, trials, spring=40):
    """The false discovery rate and the power of `changed`, averaged over seeded trials."""
    rates = []
    for seed in range(trials):
        random = np.random.default_rng(seed)
        before, after, truth = planted(random, spring=spring)
        states = simulated(random, before, lengths_a), simulated(random, after, lengths_b)
        edges = tg.compare(*states).edges.query("changed")
        called = set(edges.iloc[:, :4].itertuples(index=False, name=None))
        rates.append((len(called - truth) / max(1, len(called)), len(called & truth) / len(truth)))
    return np.mean(rates, axis=0)
