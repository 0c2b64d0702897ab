"""Every residue as a place for a cysteine: its backbone, and what its sulfur must avoid."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from torsiograph.engineering.disulfides import geometry
from torsiograph.engineering.disulfides.bridging import BENDING, REPULSION, fit_bridges
from torsiograph.model.amino_acids import ALPHA, BACKBONE_ATOMS, BETA, MAIN_CHAIN
from torsiograph.model.protein import Protein
from torsiograph.numerics.arrays import Indices, places_among
from torsiograph.numerics.geometry import vectors
from torsiograph.numerics.geometry.vectors import Points

# How close a sulfur or Cβ comes to other atoms without strain, in Å.
CLOSEST, CLOSEST_POLAR = 3.4, 3.1
_MOST_OBSTACLES = 56
# How far both Cα–Cβ–S angles may give way, in degrees.
BENDS = 0.0, -5.0, 5.0
# A buried methylene is worth some 4 kJ/mol, and touches about 8 atoms.
_CONTACT_REACH, _CONTACT_ENERGY = 4.5, 0.5


@dataclass(frozen=True, eq=False)
class Bridges:
    """For each pair: its sulfurs, and the energies of its geometry and its clashes, in kJ/mol.

    A pair that cannot close has infinite energies.
    """

    sulfurs: Points
    geometry: NDArray[np.float64]
    clash: NDArray[np.float64]


class Sites:
    """What holds for all frames of a protein. Hydrogens play no part."""

    def __init__(self, protein: Protein) -> None:
        structure = protein.require_structure()
        self.protein, self.frames = protein, structure.frames
        self.heavy = np.flatnonzero(~structure.atoms.is_hydrogen[: self.frames.shape[1]])
        names, self.residue = structure.atoms.name[self.heavy], structure.residue[self.heavy]
        self.closest = np.where(np.isin(names.astype("U1"), ("N", "O")), CLOSEST_POLAR, CLOSEST)
        self.in_side_chain = (self.residue >= 0) & ~np.isin(names, MAIN_CHAIN)
        self.beyond_beta = self.in_side_chain & (names != BETA)
        # Atoms that a mutation removes, or that lie within three bonds of a sulfur, cannot clash.
        in_stem = np.isin(names, BACKBONE_ATOMS)
        self.near_own = np.where(self.in_side_chain | in_stem, self.residue, -1)
        self.near_partner = np.where(self.in_side_chain | (names == ALPHA), self.residue, -1)
        self.atoms = np.array([protein.atoms_named(name) for name in (*BACKBONE_ATOMS, BETA)])
        codes = np.array(list(protein.residues.sequence))
        # A proline's ring pulls its Cβ out of place.
        self.needs_beta = (codes == "G") | (codes == "P")
        self.complete = (self.atoms[:3] >= 0).all(axis=0) & ((self.atoms[3] >= 0) | (codes == "G"))

    def frame(self, index: int = 0) -> "Frame":
        return Frame(self, self.frames[index].astype(np.float64))


class Frame:
    """The sites in one frame. `stems` has each residue's N, Cα and Cβ."""

    def __init__(self, sites: Sites, points: Points) -> None:
        self.sites, self.points = sites, points[sites.heavy]
        nitrogen, alpha, carbon, beta = points[sites.atoms]
        built = sites.needs_beta & sites.complete
        beta[built] = geometry.ideal_beta(nitrogen[built], alpha[built], carbon[built])
        self.stems = np.stack([nitrogen, alpha, beta], axis=1)
        self.tree = KDTree(self.points, balanced_tree=False, compact_nodes=False)

    def reaches(self, pairs: Indices) -> tuple[NDArray, NDArray]:
        """The Cα–Cα and Cβ–Cβ distances."""
        _, alphas, betas = vectors.distance(*self.stems[pairs.T]).T
        return alphas, betas

    def within_reach(self, pairs: Indices) -> NDArray[np.bool_]:
        alphas, betas = self.reaches(pairs)
        low, high = geometry.ALPHA_REACH
        return (low <= alphas) & (alphas <= high) & (betas <= geometry.BETA_REACH)

    def close_pairs(self, residues: Indices) -> Indices:
        betas = KDTree(self.stems[residues, 2])
        pairs = residues[betas.query_pairs(geometry.BETA_REACH, output_type="ndarray")]
        return pairs[self.within_reach(pairs)]

    def bridge(self, pairs: Indices) -> Bridges:
        residues, places = np.unique(pairs, return_inverse=True)
        places = places.reshape(pairs.shape)
        obstacles, leaves_with = self.obstacles(residues)
        stems = self.stems[residues]
        place_of = places_among(residues, len(self.stems))
        sulfurs, energies = np.full((len(pairs), 2, 3), np.nan), np.full((len(pairs), 2), np.inf)
        for bend in BENDS:
            circles = vectors.circle(stems, geometry.CB_S, geometry.CA_CB_S + bend)
            sites = np.concatenate([stems[:, 1:], circles], axis=1)
            handicap = 2 * BENDING * bend**2
            fit_bridges(
                places, sites, obstacles, place_of[leaves_with], handicap, sulfurs, energies
            )
        for own, other in (0, 1), (1, 0):
            rows = np.flatnonzero(self.sites.needs_beta[pairs[:, own]])
            site = places[rows, own]
            overlaps = _overlaps(stems[site, 2:], obstacles[site])
            overlaps[leaves_with[site] == pairs[rows, other, None]] = 0
            energies[rows, 1] += REPULSION * np.square(overlaps).sum(axis=1)
        return Bridges(sulfurs, energies[:, 0], energies[:, 1])

    def cavities(self) -> NDArray[np.float64]:
        """For each residue, the energy of the contacts that it would lose as a cysteine."""
        sites, count = self.sites, len(self.stems)
        pairs = self.tree.query_pairs(_CONTACT_REACH, output_type="ndarray")
        atoms = pairs[np.not_equal(*sites.residue[pairs.T])].ravel()
        contacts = np.bincount(sites.residue[atoms[sites.beyond_beta[atoms]]], minlength=count)
        sizes = np.bincount(sites.residue[sites.beyond_beta], minlength=count)
        # The sulfur makes up for one atom.
        return _CONTACT_ENERGY * contacts * (1 - 1 / np.maximum(1, sizes))

    def overlaps(self, residue: int, partner: int, sulfurs: Points) -> NDArray[np.float64]:
        """Places for a residue's sulfur × obstacles, in Å, with the partner's left out."""
        (obstacles,), (leaves_with,) = self.obstacles(np.array([residue]))
        return _overlaps(sulfurs[:, None], obstacles[leaves_with != partner])

    def obstacles(self, residues: Indices) -> tuple[NDArray[np.float64], Indices]:
        """Around each residue: atoms as x, y, z and the closest approach, padded with zeros, and
        the residue that each belongs to if it would not count for that one's partner."""
        sites = self.sites
        gaps, found = self.tree.query(
            self.stems[residues, 2], _MOST_OBSTACLES, distance_upper_bound=geometry.CB_S + CLOSEST
        )
        found %= len(self.points)
        counts = np.isfinite(gaps) & (sites.near_own[found] != residues[:, None])
        order = np.argsort(~counts, axis=1, kind="stable")[:, : counts.sum(axis=1).max(initial=0)]
        found, counts = np.take_along_axis(found, order, 1), np.take_along_axis(counts, order, 1)
        closest = sites.closest[found] * counts
        return np.dstack([self.points[found], closest]), sites.near_partner[found]


def _overlaps(points: Points, obstacles: NDArray) -> NDArray[np.float64]:
    return np.maximum(0, obstacles[..., 3] - vectors.distance(points, obstacles[..., :3]))
