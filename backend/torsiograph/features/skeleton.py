"""Ligands and sugars as one graph of heavy atoms, with the residues that they are bonded to."""

from collections.abc import Iterable
from functools import cached_property

import networkx as nx
import numpy as np

from torsiograph.features.bond_graph import Geometry, is_nonmetal
from torsiograph.numerics.arrays import Indices


class Skeleton:
    """The nodes of `graph` are atoms' indices, with their `element` and bonded `hydrogens`."""

    def __init__(self, geometry: Geometry, groups: Iterable[int], between: Indices) -> None:
        self.geometry, self.graph = geometry, nx.Graph()
        self._names, self.group_of = geometry.topology.atoms.name, geometry.groups.of_atom
        for group in sorted({*groups, *self.group_of[between].ravel().tolist()}):
            atoms, bonds = geometry.groups.members(group), geometry.bonds_within(group)
            elements = geometry.elements(atoms)
            light = np.isin(elements, ("H", "D"))
            heavy = np.flatnonzero(~light & is_nonmetal(elements))
            for row in heavy.tolist():
                hydrogens = int(bonds[row, light].sum())
                self.graph.add_node(int(atoms[row]), element=elements[row], hydrogens=hydrogens)
            self.graph.add_edges_from(
                atoms[heavy][np.argwhere(bonds[np.ix_(heavy, heavy)])].tolist()
            )
        self.graph.add_edges_from(between.tolist())

    def element(self, atom: int) -> str:
        return self.graph.nodes[atom]["element"]

    def name(self, atom: int) -> str:
        return str(self._names[atom])

    def beyond(self, atom: int, other: int) -> list[int]:
        """The neighbours of `atom`, less `other`."""
        return [each for each in self.graph[atom] if each != other]

    def atoms_of(self, group: int) -> list[int]:
        return [atom for atom in self.geometry.groups.members(group).tolist() if atom in self.graph]

    def centre(self, group: int) -> int:
        """The atom with the fewest bonds to the furthest one. It must be the first of its name."""
        findable = set(self.geometry.groups.named_atoms(group).values())
        if not (atoms := self.atoms_of(group)):
            return int(self.geometry.heavy_atoms(group)[0])
        own = self.graph.subgraph(atoms)
        reach = nx.eccentricity(own.subgraph(max(nx.connected_components(own), key=len)))
        return min(reach, key=lambda atom: (atom not in findable, reach[atom], self.name(atom)))

    @cached_property
    def outside_rings(self) -> set[frozenset[int]]:
        return set(map(frozenset, nx.bridges(self.graph)))
