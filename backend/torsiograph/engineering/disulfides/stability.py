"""What a new disulfide may do for stability, beyond fitting: its loop, its depth and its motion."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from torsiograph.engineering.disulfides.sites import Frame
from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.features.flexibility import rmsf
from torsiograph.model.amino_acids import ALPHA
from torsiograph.model.protein import Protein
from torsiograph.numerics.arrays import Indices

# In kJ/mol, at 300 K.
RT = 2.494
# That part of a loop's entropy which does not grow with it: 2.1 cal/mol/K.
_CLOSING = 2.64
# A smaller loop only pins a turn, and the chain unfolds around it all the same.
SHORTEST_LOOP = 8
# What full burial costs, and what the highest mobility gains, in kJ/mol. Neither is fitted.
BURIAL = MOBILITY = 4.0
# Heavy atoms within 10 Å of a Cβ: at the tip of a loop, and in a core.
_SPHERE, _EXPOSED, _BURIED = 10.0, 60, 220
_FEWEST_FRAMES = 5


def loop_sizes(protein: Protein, pairs: Indices) -> NDArray[np.int64]:
    """The residues in the smallest ring that each bond would close, by way of any other bonds.

    A bond that first joins two chains counts all their residues.
    """
    residues = protein.residues
    along = np.flatnonzero(residues.chains[1:] == residues.chains[:-1])
    closures = [bond for bond in protein.peptide_bonds if bond[1] != bond[0] + 1]
    others = np.array([*protein.disulfides, *closures], np.intp).reshape(-1, 2)
    # A gap is as long as its missing residues.
    lengths = np.r_[residues.separation(along, along + 1), np.ones(len(others))]
    ends = np.r_[along, others[:, 0]], np.r_[along + 1, others[:, 1]]
    graph = coo_array((lengths, ends), shape=(len(residues),) * 2).tocsr()
    starts, row = np.unique(pairs, return_inverse=True)
    steps, row = dijkstra(graph, directed=False, indices=starts), row.reshape(pairs.shape)
    sizes = steps[row[:, 0], pairs[:, 1]] + 1
    joined = np.isfinite(steps).sum(axis=1)[row].sum(axis=1)
    return np.where(np.isfinite(sizes), sizes, joined).astype(np.int64)


def loop_entropy(sizes: NDArray) -> NDArray[np.float64]:
    """TΔS that the unfolded chain loses, in kJ/mol: that of a Gaussian chain's ends meeting."""
    return _CLOSING + 1.5 * RT * np.log(sizes)


def burial(frame: Frame, residues: Indices) -> NDArray[np.float64]:
    """From 0 to 1."""
    around = frame.tree.query_ball_point(frame.stems[residues, 2], _SPHERE, return_length=True)
    return np.clip((around - _EXPOSED) / (_BURIED - _EXPOSED), 0, 1)


def mobility_in_frames(protein: Protein) -> NDArray[np.float64] | None:
    """For each residue, the share of the others that move less."""
    structure = protein.structure
    if structure is None or np.bincount(structure.replicate).max() < _FEWEST_FRAMES:
        return None
    return _ranks(rmsf(protein))


def mobility_in_crystal(molecule: Molecule) -> NDArray[np.float64] | None:
    """The same by B-factors, if they grow outwards. A predicted model's confidence does not."""
    if (extras := molecule.records.extras() if molecule.records else molecule.extras) is None:
        return None
    alphas = molecule.layout.groups.atom_named(ALPHA)[molecule.layout.residue_groups]
    factors, points = extras.b_factor[alphas], molecule.points[alphas]
    radii = np.linalg.norm(points - points.mean(axis=0), axis=1)
    return _ranks(factors) if np.ptp(factors) and np.cov(factors, radii)[0, 1] > 0 else None


def _ranks(values: NDArray) -> NDArray[np.float64]:
    ordered = np.sort(values)
    places = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right") - 1
    return places / 2 / max(1, len(values) - 1)
