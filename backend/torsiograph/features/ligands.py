"""The rotatable bonds of a ligand: single, in no ring, and with heavy atoms beyond both ends."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from torsiograph.features.templates import Dihedral, ligand_kind

if TYPE_CHECKING:
    from torsiograph.features.skeleton import Skeleton

# In degrees. The three angles at a flat atom add up to 360, and at a tetrahedral one to 330.
_LINEAR, _FLAT = 155, 346
# In Å, between the usual lengths of a double bond and of a conjugated single one.
_LONGEST_DOUBLE = {"CC": 1.40, "CN": 1.32, "NN": 1.31}
# A bond's length varies by 0.03 Å. The median of so many frames tells those two apart.
FRAMES_FOR_BONDS = 24


def rotatable_bonds(
    skeleton: "Skeleton", ligands: list[int], taken: set[frozenset[int]]
) -> Iterator[Dihedral]:
    """Numbered by the names of their atoms, so that the order of a file has no say.

    A bond between two residues goes to the first that is one of the `ligands`, unless `taken`.
    """
    seen = set(taken)
    for group in ligands:
        molecule = _Molecule(skeleton, skeleton.atoms_of(group))
        number = 0
        for b, c in molecule.bonds():
            bond = frozenset((b, c))
            if bond in skeleton.outside_rings and bond not in seen and molecule.rotates(b, c):
                seen.add(bond)
                number += 1
                atoms = [molecule.leading(b, c), b, c, molecule.leading(c, b)]
                flips = molecule.flips(b, c) or molecule.flips(c, b)
                yield Dihedral(group, ligand_kind(number), atoms, b, flips)


class _Molecule:
    def __init__(self, skeleton: "Skeleton", atoms: list[int]) -> None:
        self._skeleton, self._graph, self._own = skeleton, skeleton.graph, set(atoms)
        self._geometry, self._beyond = skeleton.geometry, skeleton.beyond

    def bonds(self) -> list[tuple[int, int]]:
        bonds = (sorted(bond, key=self._order) for bond in self._graph.edges(self._own))
        return sorted(((b, c) for b, c in bonds), key=lambda bond: list(map(self._order, bond)))

    def rotates(self, b: int, c: int) -> bool:
        for atom, other in (b, c), (c, b):
            beyond = self._beyond(atom, other)
            if not beyond or self._is_linear(atom, other) or self._is_amide(atom, other):
                return False
            # CF3 and tert-butyl look the same after a third of a turn, as methyl does.
            if len(beyond) == 3 and self._are_alike(atom, beyond):
                return False
        return not self._is_double(b, c)

    def flips(self, atom: int, other: int) -> bool:
        """Whether half a turn only swaps two like branches, as in phenyl or carboxylate."""
        beyond = self._beyond(atom, other)
        return len(beyond) == 2 and self._is_flat(atom) and self._are_alike(atom, beyond)

    def leading(self, atom: int, other: int) -> int:
        """The neighbour that heads the largest branch."""
        return min(
            self._beyond(atom, other),
            key=lambda head: (-sum(map(len, self._shells(atom, head))), self._order(head)),
        )

    def _order(self, atom: int) -> tuple:
        """Its own atoms come first, and C2 before C10."""
        name = re.sub(r"\d+", lambda digits: digits[0].zfill(4), self._skeleton.name(atom))
        return atom not in self._own, name, atom

    def _shells(self, atom: int, head: int) -> list[list[tuple]]:
        """What lies at each number of bonds from `head`, by ways that do not pass `atom`."""
        nodes, seen, shell, shells = self._graph.nodes, {atom, head}, {head}, []
        while shell:
            marks = ((*nodes[each].values(), len(self._graph[each])) for each in shell)
            shells.append(sorted(marks))
            shell = {each for last in shell for each in self._graph[last]} - seen
            seen |= shell
        return shells

    def _are_alike(self, atom: int, heads: list[int]) -> bool:
        first, *others = (self._shells(atom, head) for head in heads)
        return all(other == first for other in others)

    def _is_linear(self, atom: int, other: int) -> bool:
        first, *more = self._beyond(atom, other)
        return not more and self._geometry.angle(other, atom, first) > _LINEAR

    def _is_flat(self, atom: int) -> bool:
        pairs = combinations(self._graph[atom], 2)
        return sum(self._geometry.angle(a, atom, b) for a, b in pairs) > _FLAT

    def _is_amide(self, carbon: int, nitrogen: int) -> bool:
        element = self._skeleton.element
        if (element(carbon), element(nitrogen), len(self._graph[carbon])) != ("C", "N", 3):
            return False
        ends = (each for each in self._graph[carbon] if len(self._graph[each]) == 1)
        return any(element(each) in ("O", "S") for each in ends) and self._is_flat(carbon)

    def _is_double(self, b: int, c: int) -> bool:
        for atom in b, c:
            bonded = len(self._graph[atom]) + self._graph.nodes[atom]["hydrogens"]
            if bonded > 3 or self._skeleton.element(atom) not in ("C", "N"):
                return False
        pair = "".join(sorted(map(self._skeleton.element, (b, c))))
        return self._geometry.length(b, c) < _LONGEST_DOUBLE[pair]
