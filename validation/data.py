"""What the controls run on: a synthetic protein with hopping rotamers, and real simulations."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

import torsiograph as tg

SHARED = Path(__file__).parents[2] / "shared"
EXAMPLE = Path(tg.__file__).parent / "example"
RESIDUES, KINDS = 40, ("phi", "psi", "chi1")


class AbsentError(Exception):
    """The real data is not beside the checkout."""


def springs(extra=()):
    """Partial correlations: along the backbone, and from every other ψ to the one 7 residues on."""
    backbone = [3 * residue + kind for residue in range(RESIDUES) for kind in (0, 1)]
    coupled = dict.fromkeys(pairwise(backbone), 0.3)
    return coupled | {(psi, psi + 21): 0.15 for psi in range(1, 3 * RESIDUES - 21, 6)} | dict(extra)


def drifting(noise, autocorrelation, before=0):
    """Each row keeps that share of the one `before`, and the variance stays that of the `noise`."""
    gain, start = np.sqrt(1 - autocorrelation**2), np.full_like(noise[:1], autocorrelation * before)
    return lfilter([gain], [1, -autocorrelation], noise, 0, start)[0]


def synthetic(seed, runs=3, frames=2000, autocorrelation=0.5, extra=(), stiffened=()):
    """Gaussian angles on `springs`. Each χ1 also hops by itself, once in 30 to 5,000 frames."""
    size, random = RESIDUES * len(KINDS), np.random.default_rng(seed)
    precision = np.eye(size)
    for (a, b), value in springs(extra).items():
        precision[a, b] = precision[b, a] = -value
    root = 0.2 * np.linalg.cholesky(np.linalg.inv(precision))
    rates = np.geomspace(1 / 30, 1 / 5000, RESIDUES)[np.random.default_rng(0).permutation(RESIDUES)]
    made = []
    for _ in range(runs):
        noise = random.standard_normal((frames + 1, size)) @ root.T
        run = drifting(noise[1:], autocorrelation, noise[0])
        run[:, [3 * residue + kind for residue in stiffened for kind in (0, 1)]] /= 2
        hops = (random.random((frames, RESIDUES)) < rates) * random.choice(
            [-1, 1], (frames, RESIDUES)
        )
        run[:, 2::3] += (
            (random.integers(3, size=RESIDUES) + hops.cumsum(axis=0)) % 3 * 2 * np.pi / 3
        )
        made.append(run)
    labels = [(f"A:{number + 1}", kind) for number in range(RESIDUES) for kind in KINDS]
    return tg.Angles.from_arrays(made, labels)


@cache
def example(state="oxidized"):
    return tg.read_angles(EXAMPLE / f"{state}.pdb", EXAMPLE / f"{state}-?.xtc")


@cache
def bpti(state="oxidized"):
    return _shared("bpti", f"{state}.pdb", f"{state}-?.xtc")


@cache
def trypsin(runs="a*"):
    return _shared("public/trypsin", "trypsin.pdb", f"{runs}.xtc")


@cache
def receptor():
    return _shared("public/mu-opioid-receptor-apo", "receptor.gro", "receptor.xtc")


@cache
def trp_cage():
    return _shared("public/trp-cage", "trp-cage.pdb", "trp-cage.xtc")


@cache
def pentapeptide():
    return _shared("public/pentapeptide", "peptide.pdb", "run*.xtc")


def _shared(folder, topology, trajectories):
    if not (SHARED / folder).is_dir():
        raise AbsentError(f"the real data in {SHARED / folder} is absent")
    return tg.read_angles(SHARED / folder / topology, SHARED / folder / trajectories)
