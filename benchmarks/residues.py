"""Networks of rotamers, positions and contacts, beside cpptraj, dynetan and MDTraj."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import mdtraj
import numpy as np
from scipy.special import digamma

import torsiograph as tg
from benchmarks import cpptraj, inputs
from benchmarks.harness import PROGRAM, Cost, heading, process, row, warm
from torsiograph.analyses.network.residues.estimator import estimator_of
from torsiograph.runtime import resources
from validation.data import SHARED

_PAIRS_TIMED = 24


def run(folder):
    heading("Networks of residues")
    files = inputs.drawn(folder, "protein.xtc", inputs.with_hydrogens, 42_000)
    _dccm(folder, *files)
    _contacts(*files)
    _generalized_correlation()
    _rotamers(folder)


def _network(topology, trajectories, features, matrix="inverse", **reading):
    angles = tg.read_angles(topology, trajectories, features=features, **reading)
    return tg.network(angles, features=features, matrix=matrix)


def _dccm(folder, topology, trajectory):
    if not cpptraj.PROGRAM:
        print(cpptraj.ABSENT)
        return

    def peer(*fitting):
        cpptraj.execute(folder, topology, trajectory, *fitting, "matrix correl @CA out dccm.dat")
        return np.loadtxt(folder / "dccm.dat")

    ours, network = warm(partial(_network, topology, trajectory, "positions", "correlation"), 5)
    to_the_mean = partial(
        peer, "rms first @CA", "average crdset mean @CA", "run", "rms ref mean @CA"
    )
    same, answer = warm(to_the_mean)
    assert np.abs(network.matrix - answer).max() < 0.003
    row("DCCM, 42,000 frames, warm; cpptraj fits to the mean too", ours, same, 3)
    quick = warm(partial(peer, "rms first @CA"))[0]
    row("the same; cpptraj fits to the first frame, in one pass", ours, quick, 3)
    options = "--features", "positions", "--matrix", "correlation", "--overwrite", "--no-figures"
    whole = process(PROGRAM, "network", topology, trajectory, *options, "-o", folder / "dccm")
    row("the same, whole process", whole, quick)


def _contacts(topology, trajectory):
    ours, network = warm(partial(_network, topology, trajectory, "contacts"), 5)
    pairs = np.argwhere(np.triu(network.matrix) > 0)

    def peer():
        pieces = mdtraj.iterload(str(trajectory), top=str(topology), chunk=2000)
        found = (
            mdtraj.compute_contacts(each, pairs, "closest-heavy", periodic=False) for each in pieces
        )
        return np.concatenate([distances < 0.45 for distances, _ in found]).mean(axis=0)

    theirs, answer = warm(peer, 2)
    assert np.abs(network.matrix[tuple(pairs.T)] - answer).max() < 1e-3
    row(
        f"contacts, 42,000 frames, warm; MDTraj on the {len(pairs)} pairs that touch",
        ours,
        theirs,
        10,
    )


def _generalized_correlation():
    """dynetan would take minutes, so it does some pairs on every core, and is scaled to all."""
    topology, runs = inputs.example()
    work = partial(_network, topology, runs, "positions", "mi", join=True, stop=2000)
    ours, network = warm(work)
    (fitted,) = estimator_of(network.angles, network.settings).runs
    every = np.transpose(np.triu_indices(fitted.shape[2], 1))
    pairs = np.random.default_rng(0).permutation(every)[:_PAIRS_TIMED]
    series = [np.ascontiguousarray(fitted[:, :, pair].T, np.float64) for pair in pairs]
    with ProcessPoolExecutor(resources.cores(), mp_context=get_context("spawn")) as pool:
        theirs, answer = warm(lambda: list(pool.map(_by_dynetan, series)), 2)
    assert np.abs(network.matrix[tuple(pairs.T)] - answer).max() < 1e-4
    scaled = Cost(theirs.seconds * len(every) / len(pairs))
    row("generalized correlation, 2,000 frames, warm; dynetan", ours, scaled, 40)


def _by_dynetan(series):
    from dynetan import gencor

    frames = series.shape[2]
    gencor.stand_vars(series, 2, 3)
    psi = digamma(np.arange(frames + 1))
    phi = psi - 1 / np.maximum(1, np.arange(frames + 1))
    return gencor.mir_to_corr(gencor.calc_mir_numba_2var(series, frames, 3, 7, psi, phi))


def _rotamers(folder):
    trypsin = SHARED / "public/trypsin"
    if not trypsin.is_dir():
        print(f"| rotamers: the real data in {trypsin} is absent | | | | | |")
        return
    files = trypsin / "trypsin.pdb", sorted(trypsin.glob("*.xtc"))
    ours = warm(partial(_network, *files, "rotamers"))[0]
    joined = warm(partial(_network, *files, "dihedrals", join=True))[0]
    row("rotamers, 25 runs of trypsin, warm; our `network --join`", ours, joined, 1 / 5)
    command = (
        PROGRAM,
        "network",
        files[0],
        *files[1],
        "-o",
        folder / "trypsin",
        "--overwrite",
        "--no-figures",
    )
    row(
        "the same, whole process",
        process(*command, "--features", "rotamers"),
        process(*command, "--join"),
        1 / 5,
    )
