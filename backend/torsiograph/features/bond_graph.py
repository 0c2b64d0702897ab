"""The bonds of molecules that have no template, from their elements and geometry."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from torsiograph.features.atom_groups import AtomGroups
from torsiograph.features.bonding import BOX_JUMP
from torsiograph.io.sources import Chunk, Topology
from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.geometry.boxes import image_distances, minimum_image, reciprocal
from torsiograph.numerics.geometry.torsions import LONGEST_BOND

# Covalent radii in Å. A metal has none, since a bond to it is no part of a molecule's skeleton.
_RADII = {
    "H": 0.31, "D": 0.31, "B": 0.84, "C": 0.76, "N": 0.71, "O": 0.66, "F": 0.57, "SI": 1.11,
    "P": 1.07, "S": 1.05, "CL": 1.02, "SE": 1.2, "BR": 1.2, "I": 1.39,
}  # fmt: skip
_VALENCES = {"C": 4, "N": 4, "O": 2, "F": 1, "CL": 1, "BR": 1}
# Any more would join the opposite corners of a four-membered ring.
_SLACK, _SHORTEST = 0.35, 0.7


class Geometry:
    """Bonds, lengths and angles in a few frames. `preview` has every atom."""

    def __init__(self, topology: Topology, groups: AtomGroups, preview: Chunk) -> None:
        self.topology, self.groups, self.preview = topology, groups, preview
        # A structure file shows which atoms should be bonded, whatever a trajectory did to them.
        chunks = [preview] if topology.frame is None else [topology.frame, preview]
        self._frames = [frame for chunk in chunks for frame in zip(*chunk, strict=True)]

    def elements(self, atoms: Indices) -> NDArray[np.str_]:
        return self.topology.atoms.take(atoms).elements

    def heavy_atoms(self, group: int) -> Indices:
        members = self.groups.members(group)
        return members[~self.topology.atoms.take(members).is_hydrogen]

    def bonds_within(self, group: int) -> Mask:
        """Members × members, in the first frame that has the most bonds' atoms together."""
        atoms = self.groups.members(group)
        radii = _radii(self.elements(atoms))
        found: list[tuple[int, int, Mask]] = []
        for points, box in self._frames:
            vectors = minimum_image(points[atoms, None] - points[atoms], box)
            bonds = _are_bonds(np.linalg.norm(vectors, axis=2), radii[:, None] + radii)
            found.append((len(pieces(bonds)), len(found), bonds))
            if found[-1][0] <= 1 + np.isnan(radii).sum():
                break
        return min(found)[2]

    def bonds_between(self, these: Indices, those: Indices, *, trust_topology: bool) -> Indices:
        """Bonds × 2, from `these` heavy atoms to `those` of other groups.

        With `trust_topology`, a bond of the topology's own frame counts even if the trajectory has
        it across the box, so that the check of bonds sees it.
        """
        trusted = trust_topology and self.topology.frame is not None
        frames = self._frames[:2] if trusted else [next(zip(*self.preview, strict=True))]
        pairs = np.unique(np.vstack([_near(*frame, these, those) for frame in frames]), axis=0)
        first, second = pairs[np.not_equal(*self.groups.of_atom[pairs.T])].T
        radii = _radii(self.elements(first)) + _radii(self.elements(second))
        lengths = image_distances(*self.preview, first, second)
        bonded = _are_bonds(lengths, radii).mean(axis=0) > 0.5
        if trusted and self.topology.frame:
            declared = _are_bonds(image_distances(*self.topology.frame, first, second)[0], radii)
            bonded |= declared & (lengths > BOX_JUMP).any(axis=0)
        order = np.argsort(np.abs(np.median(lengths, axis=0) - radii), kind="stable")
        return self._within_valence(np.column_stack([first, second])[order[bonded[order]]])

    def _within_valence(self, pairs: Indices) -> Indices:
        """The first of them, while both atoms have a bond to spare. The others are clashes."""
        spare, kept = {}, set()
        for atom in np.unique(pairs).tolist():
            group = self.groups.of_atom[atom]
            bonds = self.bonds_within(group)[self.groups.members(group) == atom].sum()
            spare[atom] = _VALENCES.get(self.elements(np.array([atom]))[0], 6) - bonds
        for pair in map(frozenset, pairs.tolist()):
            if pair not in kept and all(spare[atom] > 0 for atom in pair):
                kept.add(pair)
                spare.update({atom: spare[atom] - 1 for atom in pair})
        return np.array(sorted(map(sorted, kept)), np.intp).reshape(-1, 2)

    def length(self, first: int, second: int) -> float:
        """The median over the frames, in Å."""
        return float(np.median(np.linalg.norm(self._vectors(first, second), axis=1)))

    def angle(self, first: int, apex: int, last: int) -> float:
        """The median over the frames, in degrees."""
        u, v = self._vectors(apex, first), self._vectors(apex, last)
        sines = np.linalg.norm(np.cross(u, v), axis=1)
        return float(np.degrees(np.median(np.arctan2(sines, np.vecdot(u, v)))))

    def _vectors(self, start: int, end: int) -> NDArray:
        points, boxes = self.preview
        return minimum_image(points[:, [end]] - points[:, [start]], boxes)[:, 0]


def pieces(bonds: Mask) -> list[Indices]:
    """The connected sets of atoms."""
    waiting, found = np.ones(len(bonds), bool), []
    while waiting.any():
        inside = edge = np.arange(len(bonds)) == waiting.argmax()
        while (edge := bonds[edge].any(axis=0) & ~inside).any():
            inside = inside | edge
        found.append(np.flatnonzero(inside))
        waiting &= ~inside
    return found


def is_nonmetal(elements: NDArray[np.str_]) -> Mask:
    return ~np.isnan(_radii(elements))


def _radii(elements: Iterable[str]) -> NDArray[np.float64]:
    return np.array([_RADII.get(each, np.nan) for each in elements], float)


def _are_bonds(lengths: NDArray, radii: NDArray) -> Mask:
    return (lengths >= _SHORTEST) & (lengths <= radii + _SLACK)


def _near(points: NDArray, box: NDArray, these: Indices, those: Indices) -> Indices:
    """Pairs × 2: those that could be bonded in any periodic image."""
    from scipy.spatial import KDTree

    fractions, points = reciprocal(box), np.nan_to_num(points, posinf=0, neginf=0)
    edges = box if fractions.any() else np.zeros((3, 3))
    steps = np.array(list(product((0, 1, -1), repeat=3)))[: 27 if fractions.any() else 1]
    here, there = (
        points[each] - np.floor(points[each] @ fractions.T) @ edges for each in (these, those)
    )
    images = (here + (steps @ edges)[:, None]).reshape(-1, 3)
    near = KDTree(images).sparse_distance_matrix(KDTree(there), LONGEST_BOND, output_type="ndarray")
    return np.column_stack([these[near["i"] % len(these)], those[near["j"]]])
