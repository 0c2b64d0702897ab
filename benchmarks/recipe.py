"""What most people run today, at its fastest: MDTraj and NumPy.

It is both the benchmark's peer and the tests' independent answer.
As a program: recipe.py TOPOLOGY TRAJECTORY [TRAJECTORY ...]
"""

import sys

import mdtraj
import numpy as np

KINDS = ("phi", "psi", "chi1", "chi2", "chi3", "chi4", "chi5")
SYMMETRIC = {("ASP", "chi2"), ("GLU", "chi3"), ("PHE", "chi2"), ("TYR", "chi2"), ("ARG", "chi5")}


def dihedrals(trajectory, periodic=False):
    """Radians (frames × dihedrals), each column's (residue id, kind), and its period."""
    columns, labels, periods = [], [], []
    for kind in KINDS:
        quadruples, radians = getattr(mdtraj, f"compute_{kind}")(trajectory, periodic=periodic)
        columns.append(radians)
        for atoms in quadruples:
            residue = trajectory.topology.atom(atoms[1]).residue
            labels.append((f"{residue.chain.chain_id}:{residue.resSeq}", kind))
            periods.append(np.pi if (residue.name, kind) in SYMMETRIC else 2 * np.pi)
    return np.hstack(columns), labels, np.array(periods, np.float32)


def covariance(radians, periods):
    turns = radians * (2 * np.pi / periods)
    mean = np.arctan2(np.sin(turns).mean(axis=0), np.cos(turns).mean(axis=0))
    turns -= mean
    turns -= 2 * np.pi * np.rint(turns / (2 * np.pi))
    return np.cov(turns * (periods / (2 * np.pi)), rowvar=False)


def inverse_covariance(topology, trajectories, fold=True):
    """The mean over replicates, and its labels."""
    system = mdtraj.load_topology(topology)
    protein = [atom.index for atom in system.atoms if atom.residue.is_protein]
    wanted = protein if len(protein) < system.n_atoms else None
    total = 0
    for path in trajectories:
        radians, labels, periods = dihedrals(mdtraj.load(path, top=system, atom_indices=wanted))
        total += np.linalg.pinv(covariance(radians, periods if fold else np.float32(2 * np.pi)))
    return total / len(trajectories), labels


def relative_error(network, matrix, labels):
    """How far a network is from the recipe's matrix, by the Frobenius norm."""
    place = {label: index for index, label in enumerate(labels)}
    order = [place[label] for label in network.labels]
    assert len(order) == len(labels)
    return np.linalg.norm(network.matrix - matrix[np.ix_(order, order)]) / np.linalg.norm(matrix)


if __name__ == "__main__":
    inverse_covariance(sys.argv[1], sys.argv[2:])
