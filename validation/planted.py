"""Gaussian angles whose direct couplings are known."""

from itertools import pairwise

import numpy as np
from scipy.linalg import solve_triangular

import torsiograph as tg
from validation.data import drifting

PATHWAY = [3, 21, 9, 33, 15, 39]


def name(node):
    return f"A:{node + 1}"


def along(nodes, strength):
    return dict.fromkeys(pairwise(nodes), strength)


def angles(size, couplings, frames=2000, seed=0, autocorrelation=0.0):
    """One psi for each residue, and a replicate for each mapping from a pair of residues to its
    partial correlation. `autocorrelation` is the correlation between successive frames."""
    random, runs = np.random.default_rng(seed), []
    for coupled in couplings:
        precision = np.eye(size)
        for (a, b), strength in coupled.items():
            precision[a, b] = precision[b, a] = -strength
        noise = random.standard_normal((frames, size))
        noise[1:] = drifting(noise[1:], autocorrelation, noise[0])
        runs.append(0.15 * solve_triangular(np.linalg.cholesky(precision).T, noise.T).T)
    return tg.Angles.from_arrays(runs, [(name(node), "psi") for node in range(size)])


def pathway(size=44):
    """A pathway that jumps about the sequence, under a chain that is coupled more strongly."""
    return along(range(size), 0.3) | along(PATHWAY, 0.17)


def modules(size=48, count=4, seed=0):
    """Modules that are scattered along the sequence, and each residue's module."""
    labels = np.random.default_rng(seed).permutation(size) % count
    pairs = zip(*np.nonzero(np.triu(labels == labels[:, None], 1)), strict=True)
    return dict.fromkeys(pairs, -0.2), labels
