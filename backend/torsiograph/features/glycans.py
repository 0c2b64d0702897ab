"""Sugars and their glycosidic torsions. Rings and bonds tell them, so any names will do."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from torsiograph.features.bond_graph import Geometry, pieces
from torsiograph.features.templates import GLYCOSIDIC, Dihedral

if TYPE_CHECKING:
    from torsiograph.features.skeleton import Skeleton

# Atoms of a group, with its hydrogens: from a deoxypentose to a sialic acid with substituents.
SMALLEST_SUGAR, LARGEST_SUGAR = 7, 64
_LINKING = ("O", "N", "S")


def sugar_ring(geometry: Geometry, group: int) -> list[int]:
    """The atoms of a group's only ring, its oxygen first, if that is a furanose or a pyranose."""
    atoms, bonds = geometry.groups.members(group), geometry.bonds_within(group)
    elements, ring = geometry.elements(atoms), np.ones(len(atoms), bool)
    while (ends := ring & (bonds[:, ring].sum(axis=1) < 2)).any():
        ring &= ~ends
    inner = bonds[np.ix_(ring, ring)]
    is_one_ring = ring.sum() in (5, 6) and inner.sum() == 2 * ring.sum() and len(pieces(inner)) == 1
    substituents = bonds[ring].any(axis=0) & ~ring & np.isin(elements, _LINKING)
    if (
        not is_one_ring
        or "".join(sorted(elements[ring])).lstrip("C") != "O"
        or substituents.sum() < 2
    ):
        return []
    return atoms[ring][np.argsort(elements[ring] != "O", kind="stable")].tolist()


def anomeric_carbon(skeleton: "Skeleton", ring: list[int]) -> int:
    """Of the two beside the ring's oxygen, the one with a second oxygen, or a bond that leaves."""
    beside = sorted(set(skeleton.graph[ring[0]]) & set(ring), key=skeleton.name)
    return next((each for each in beside if _link(skeleton, ring, each) is not None), beside[0])


def glycosidic_torsions(skeleton: "Skeleton", rings: Mapping[int, list[int]]) -> Iterator[Dihedral]:
    """Each sugar owns the linkage that begins at its anomeric carbon."""
    in_rings = {atom for ring in rings.values() for atom in ring}
    anomeric = {group: anomeric_carbon(skeleton, ring) for group, ring in rings.items()}
    for group, ring in rings.items():
        carbon = anomeric[group]
        if (link := _link(skeleton, ring, carbon)) is None:
            continue
        path = _onwards(skeleton, [ring[0], carbon, link], in_rings)
        # In sucrose, one sugar's ψ would turn about the bond of the other's φ.
        if len(path) > 4 and anomeric.get(skeleton.group_of[path[3]]) == path[3]:
            path = path[:4]
        for start, kind in enumerate(GLYCOSIDIC[: len(path) - 3]):
            yield Dihedral(group, kind, path[start : start + 4], carbon)


def _link(skeleton: "Skeleton", ring: list[int], carbon: int) -> int | None:
    def leaves(atom: int) -> bool:
        return bool(skeleton.group_of[atom] != skeleton.group_of[carbon])

    outside = [atom for atom in skeleton.graph[carbon] if atom not in ring]
    return next((a for a in outside if skeleton.element(a) in _LINKING or leaves(a)), None)


def _onwards(skeleton: "Skeleton", path: list[int], in_rings: set[int]) -> list[int]:
    """On to one atom past the first of the next sugar's ring; into anything else, as far as ψ."""
    owner = skeleton.group_of
    while choices := [atom for atom in skeleton.beyond(path[-1], path[-2]) if atom not in path]:
        last, is_past_psi = path[-1], len(path) > 4
        if is_past_psi and (
            path[-2] in in_rings or not in_rings & {*skeleton.atoms_of(owner[last])}
        ):
            break

        def rank(atom: int, last: int = last, is_past_psi: bool = is_past_psi) -> tuple:
            # ω ends on the ring's oxygen. All else follows the carbons, towards the lower number.
            wanted = "O" if is_past_psi and last in in_rings else "C"
            stays = last not in in_rings or atom in in_rings
            return not stays, skeleton.element(atom) != wanted, skeleton.name(atom)

        path = [*path, min(choices, key=rank)]
    return path
