"""From a trajectory to a network, beside the recipe and cpptraj."""

import sys
from functools import partial

import numpy as np

import torsiograph as tg
from benchmarks import cpptraj, inputs, recipe
from benchmarks.harness import PROGRAM, heading, process, row, warm


def run(folder):
    heading("Networks, against MDTraj and NumPy")
    for work, name, make, frames, target in (
        ("solvated XTC", "solvated.xtc", _solvated, 15_000, 10),
        ("protein-only XTC", "protein.xtc", inputs.with_hydrogens, 42_000, 5),
        ("protein-only DCD", "protein.dcd", inputs.with_hydrogens, 42_000, 5),
    ):
        topology, trajectory = inputs.drawn(folder, name, make, frames)
        ours, network = warm(partial(_network, topology, trajectory), 5)
        peer, answer = warm(partial(recipe.inverse_covariance, topology, [trajectory]), 2)
        assert recipe.relative_error(network, *answer) < 1e-3
        row(f"{work}, {network.summary['frames']:,} frames, warm", ours, peer, target)

    short = [inputs.drawn(folder, "short.xtc", inputs.with_hydrogens, 2100, n) for n in range(3)]
    topology, runs = short[0][0], [path for _, path in short]
    for work, files in (
        ("3 × 2,100 frames", [topology, *runs]),
        ("2,100 frames", [topology, runs[0]]),
    ):
        options = "-o", folder / "small", "--overwrite", "--no-figures"
        ours = process(PROGRAM, "network", *files, *options, repeats=7)
        peer = process(sys.executable, "-P", recipe.__file__, *files, repeats=7)
        row(f"{work}, whole process", ours, peer, 1 / 1.5)
    row("`--help`", process(PROGRAM, "--help", repeats=5))
    _dihedrals(folder, *inputs.drawn(folder, "protein.xtc", inputs.with_hydrogens, 42_000))


def _dihedrals(folder, topology, trajectory):
    if not cpptraj.PROGRAM:
        print(cpptraj.ABSENT)
        return
    action = "multidihedral phi psi chip chi2 chi3 chi4 chi5"
    ours, angles = warm(partial(tg.read_angles, topology, [trajectory]), 5)
    # Timed without output, since writing the angles as text would take cpptraj longest.
    peer = warm(partial(cpptraj.execute, folder, topology, trajectory, action))[0]
    cpptraj.execute(folder, topology, f"{trajectory} 1 100", f"{action} out dihedrals.dat")
    header, *lines = (folder / "dihedrals.dat").read_text().replace("chip", "chi1").splitlines()
    place = {f"{kind}:{residue[2:]}": n for n, (residue, kind) in enumerate(angles.labels)}
    shared = [place[name] for name in header.split()[1:]]
    error = angles.degrees()[:100, shared] - np.loadtxt(lines)[:, 1:]
    assert np.abs((error + 180) % 360 - 180).max() < 0.01
    row(f"all dihedrals of the protein-only XTC, warm; cpptraj on {len(shared)}", ours, peer, 5)


def _network(topology, trajectory):
    return tg.network(tg.read_angles(topology, [trajectory]))


def _solvated():
    return inputs.solvated(inputs.with_hydrogens()[:1000], 4500)
