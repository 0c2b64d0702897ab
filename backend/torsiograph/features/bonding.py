"""Peptide and disulfide bonds, from geometry. Numbers and chain ids have no say."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from torsiograph.io.sources import Chunk, Topology
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.geometry.boxes import image_distances, minimum_image
from torsiograph.numerics.geometry.torsions import LONGEST_BOND, SHORTEST_BOND

LONGEST_PEPTIDE_BOND = 2.0
LONGEST_DISULFIDE = 2.5
# Atoms that the topology bonds and a frame holds this far apart lie in different periodic images.
BOX_JUMP = 12.0


def soundest(preview: Chunk, nitrogens: Indices, alphas: Indices) -> Chunk:
    """Those of the frames in which the most N–Cα bonds have a possible length."""
    lengths = image_distances(*preview, nitrogens, alphas)
    sound = ((lengths >= SHORTEST_BOND) & (lengths <= LONGEST_BOND)).sum(axis=1)
    best = sound == sound.max()
    return preview[0][best], preview[1][best]


def chain_partners(
    preview: Chunk,
    topology: Topology,
    owners: Indices,
    carbons: Indices,
    nitrogens: Indices,
    neighbours: Indices,
) -> dict[int, int]:
    """For each of the `nitrogens` that has one, the atom among `carbons` that it is bonded to.

    `neighbours` are the (carbon, nitrogen) pairs that follow one another in the file. Two atoms
    with the same entry in `owners` are never partners. In a nucleic acid, they are O3' and P.
    """
    distances = image_distances(*preview, *neighbours.T)
    bonded = (distances <= LONGEST_PEPTIDE_BOND).any(axis=0)
    # Frames wrapped residue by residue must fail the bond check, and not pass for a broken chain.
    bonded |= (distances[0] > BOX_JUMP) & _declared(topology, neighbours)
    partners = dict(neighbours[bonded, ::-1].tolist())
    free_carbons = np.setdiff1d(carbons, neighbours[bonded, 0])
    free_nitrogens = np.setdiff1d(nitrogens, neighbours[bonded, 1])
    close = _close_pairs(preview, free_nitrogens, free_carbons, LONGEST_PEPTIDE_BOND)
    return partners | dict(_pair_up((n, c) for n, c in close if owners[n] != owners[c]))


def disulfides(preview: Chunk, sulfurs: Indices) -> list[tuple[int, int]]:
    """The pairs of sulfur atoms that are bonded in the first frame."""
    pairs = _pair_up(_close_pairs(preview, sulfurs, sulfurs, LONGEST_DISULFIDE))
    return sorted((min(pair), max(pair)) for pair in pairs)


def _declared(topology: Topology, pairs: Indices) -> NDArray[np.bool_]:
    if topology.frame is not None:
        return image_distances(*topology.frame, *pairs.T)[0] <= LONGEST_PEPTIDE_BOND
    if topology.bonds is None:
        return np.zeros(len(pairs), bool)
    keys = np.array([len(topology.atoms), 1])
    return np.isin(np.sort(pairs) @ keys, np.sort(topology.bonds) @ keys)


def _close_pairs(
    preview: Chunk, these: Indices, those: Indices, reach: float
) -> list[tuple[int, int]]:
    """Pairs within `reach` in the first frame, the closest first."""
    points, box = preview[0][0], preview[1][0]
    close: list[tuple[float, int, int]] = []
    for start in range(0, len(these), 256):
        some = these[start : start + 256]
        with np.errstate(all="ignore"):
            vectors = minimum_image(points[some, None] - points[those], box)
            distances = np.linalg.norm(vectors, axis=-1)
        rows, columns = np.nonzero((distances >= SHORTEST_BOND) & (distances <= reach))
        found = distances[rows, columns].tolist(), some[rows].tolist(), those[columns].tolist()
        close += zip(*found, strict=True)
    return [(this, that) for _, this, that in sorted(close)]


def _pair_up(close: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """The first of these pairs, with no atom in two."""
    pairs, used = [], set()
    for this, that in close:
        if this not in used and that not in used:
            pairs.append((this, that))
            used |= {this, that}
    return pairs
