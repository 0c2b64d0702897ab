"""The side chains that moved, as each state typically has them."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.compare.dihedral_changes import DihedralChanges
from torsiograph.features.templates import quadruples_of
from torsiograph.features.wells import BINS, smoothed
from torsiograph.model.protein import Protein
from torsiograph.numerics.geometry.vectors import dihedral
from torsiograph.presenting.sticks import leading_side_chains, side_chain_sticks


def moved_side_chains(changes: DihedralChanges, a: Protein, b: Protein) -> NDArray[np.float32]:
    """A row for each bond: the residue, the state (0 or 1), and its two ends on the backbone."""
    changed = changes.changed
    in_a, in_b = smoothed(changes.a.shares), smoothed(changes.b.shares)
    rows = []
    for state, (protein, own, other) in enumerate([(a, in_a, in_b), (b, in_b, in_a)]):
        # Where a dihedral changed, its typical place is one that the other state has less.
        own = own.copy()
        own[changed] -= other[changed]
        for residue in leading_side_chains(a.nodes, changed):
            frame = _typical_frame(protein, residue, own, changes.a.periods)
            sticks = side_chain_sticks(protein, residue, frame)
            rows += [[residue, state, *ends.ravel()] for ends in sticks]
    return np.array(rows, np.float32).reshape(-1, 8)


def _typical_frame(protein: Protein, residue: int, density: NDArray, periods: NDArray) -> int:
    """The kept frame in which the residue's χ angles together have the highest density."""
    structure = protein.require_structure()
    members = np.flatnonzero(structure.residue == residue)
    atoms = dict(zip(structure.atoms.name[members].tolist(), members.tolist(), strict=True))
    score = np.zeros(len(structure.frames))
    for kind, quadruple in quadruples_of(atoms, protein.residues[residue].code, {}, {}):
        if (node := protein.nodes_of_kind(kind.name)[residue]) >= 0:
            angles = dihedral(*structure.frames[:, quadruple].swapaxes(0, 1))
            bins = np.floor(angles / periods[node] * BINS).astype(int) % BINS
            score += np.log(np.maximum(density[node, bins], 1e-6))
    return int(score.argmax())
