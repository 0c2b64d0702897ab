"""Sorts what is no protein into nucleotides, sugars, ligands and the rest."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from torsiograph.errors import InputError
from torsiograph.features.bond_graph import Geometry, pieces
from torsiograph.features.bonding import BOX_JUMP
from torsiograph.features.glycans import LARGEST_SUGAR, SMALLEST_SUGAR, sugar_ring
from torsiograph.features.nucleotides import Strands
from torsiograph.model.amino_acids import WATER
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.geometry.boxes import minimum_image

if TYPE_CHECKING:
    from torsiograph.features.skeleton import Skeleton

# More copies of a molecule than this are solvent or a membrane.
MOST_COPIES = 24
# In heavy atoms. GLYCAM makes residues of a sugar's hydroxyl, methyl, acetyl and sulfate groups.
_LARGEST_SUBSTITUENT = 4
# In atoms. A larger group is solvent whose molecules share a number.
_LARGEST_LIGAND = 1000


class Inventory:
    """`loose` are the groups to sort. `strands`, `sugar_like` and `ligand_like` are quick to find.

    The rest needs the bonds between groups, and is found when it is first asked for.
    """

    def __init__(self, geometry: Geometry, loose: Indices) -> None:
        self.geometry, groups = geometry, geometry.groups
        is_dry = ~np.isin(groups.names, list(WATER))
        self._dry, loose = np.flatnonzero(is_dry), np.sort(loose[is_dry[loose]])
        self.strands = Strands(geometry, loose)
        self._loose = loose = np.setdiff1d(loose, list(self.strands.atoms))
        names, sizes = groups.names[loose], groups.sizes[loose]
        sized = loose[(sizes >= SMALLEST_SUGAR) & (sizes <= LARGEST_SUGAR)]
        examples = sized[np.unique(groups.names[sized], return_index=True)[1]].tolist()
        sweet = [groups.names[group] for group in examples if sugar_ring(geometry, group)]
        self.sugar_like: list[int] = loose[np.isin(names, sweet)].tolist()
        rare = [name for name, count in Counter(names.tolist()).items() if count <= MOST_COPIES]
        self.ligand_like = [
            group
            for group in loose[
                np.isin(names, rare) & (sizes > 1) & (sizes <= _LARGEST_LIGAND)
            ].tolist()
            if len(geometry.heavy_atoms(group)) > 1
        ]

    @cached_property
    def bonds(self) -> Indices:
        """Bonds × 2: the atoms by which sugars and ligands are joined to any other group."""
        geometry, found = self.geometry, [np.empty((0, 2), np.intp)]
        dry = np.flatnonzero(np.isin(geometry.groups.of_atom, self._dry))
        heavy = dry[~geometry.topology.atoms.take(dry).is_hydrogen]
        # A ligand may clash with its site in a structure file, and then leave it.
        for some, trusted in (self.sugar_like, True), (self.ligand_like, False):
            if some:
                own = heavy[np.isin(geometry.groups.of_atom[heavy], some)]
                found.append(geometry.bonds_between(own, heavy, trust_topology=trusted))
        return np.unique(np.sort(np.vstack(found), axis=1), axis=0)

    @cached_property
    def links(self) -> list[tuple[int, int]]:
        """The pairs of groups that those join."""
        return sorted({(a, b) for a, b in self.geometry.groups.of_atom[self.bonds].tolist()})

    @cached_property
    def rings(self) -> dict[int, list[int]]:
        """Of each sugar. One that is bonded to nothing is a ligand or solvent."""
        linked = {group for link in self.links for group in link}
        rings = {g: sugar_ring(self.geometry, g) for g in self.sugar_like if g in linked}
        return {group: ring for group, ring in rings.items() if ring}

    @cached_property
    def substituents(self) -> dict[int, int]:
        """For a small group on a sugar, that sugar."""
        return {
            small: sugar
            for link in self.links
            for small, sugar in (link, link[::-1])
            if sugar in self.rings
            and small in self._loose
            and len(self.geometry.heavy_atoms(small)) <= _LARGEST_SUBSTITUENT
        }

    @cached_property
    def ligands(self) -> list[int]:
        """Ions that share a number are one group, but have no bond."""
        loose = set(self.ligand_like) - self.rings.keys() - self.substituents.keys()
        return [group for group in sorted(loose) if self.geometry.bonds_within(group).any()]

    @cached_property
    def skeleton(self) -> "Skeleton":
        from torsiograph.features.skeleton import Skeleton

        return Skeleton(self.geometry, [*self.rings, *self.ligands], self.bonds)

    def require_whole(self, group: int) -> None:
        """Its bonds come from its geometry, so no check of bonds would see that it is split."""
        geometry = self.geometry
        atoms, (points, boxes) = geometry.groups.members(group), geometry.preview
        for piece in pieces(geometry.bonds_within(group))[1:]:
            vectors = points[0, atoms[piece], None] - points[0, np.delete(atoms, piece)]
            gap = np.linalg.norm(minimum_image(vectors, boxes[0]), axis=2).min()
            if gap > BOX_JUMP:
                first = geometry.topology.atoms.take(atoms[:1])
                raise InputError(
                    f"{first.residue_name[0]} {first.number[0]} of {geometry.topology.name} is in "
                    f"pieces {gap:.0f} Å apart: it is split across the periodic box, and no box "
                    "mends that. Give the raw trajectory, or make its molecules whole before any "
                    "fitting (gmx trjconv -pbc mol; autoimage in cpptraj)."
                )


def links_among(links: Iterable[tuple[int, int]], groups: Iterable[int]) -> list[tuple[int, int]]:
    """Those with both ends among the `groups`, as places there."""
    place = {group: index for index, group in enumerate(groups)}
    return [(place[a], place[b]) for a, b in links if a in place and b in place]
