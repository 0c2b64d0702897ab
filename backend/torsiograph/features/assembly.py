"""Puts a complex together that the periodic box has split, or spread over several images."""

from collections import Counter, defaultdict
from copy import copy
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from torsiograph.features.inventory import MOST_COPIES
from torsiograph.features.layout import Layout
from torsiograph.model.amino_acids import WATER
from torsiograph.model.molecules import in_core
from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.geometry.boxes import make_whole, minimum_image

# An atom, and the anchor beside which it is put.
Link = tuple[int, int]

# In Å. What comes this close to a Cα as it stands is left where it is.
TOUCHING = 10.0
_ION_REACH, _LONGEST_BOND = 3.2, 1.9
# So many atoms are enough to find the side on which a molecule touches the protein.
_PROBES = 32
_NUCLEIC_ATOM = "C1'"


@dataclass(frozen=True, eq=False)
class Contact:
    """Where the Cα atoms of a `chain`, or of a fragment of one, touch those of its `host`."""

    chain: Indices
    host: Indices
    link: Link


@dataclass(frozen=True, eq=False)
class Companion:
    """A cap, ligand, bound ion or nucleic acid: its atoms, and where the protein is nearest.

    One that `is_included` is among the residues too.
    """

    atoms: Indices
    link: Link
    touches: bool
    is_included: bool


class Assembly:
    """How the parts of a complex join, as one frame (atoms × 3) shows it."""

    def __init__(self, layout: Layout, points: NDArray, box: NDArray) -> None:
        groups = layout.groups
        # How many atoms of a frame it takes to place everything.
        self.reach = len(points)
        # The anchors of the residues that all else is put beside: Cα, or a nucleotide's C1'.
        core = in_core(layout.protein.residues)
        self.alphas = layout.anchor_atoms[core]
        own = np.flatnonzero(layout.residue_of_atom >= 0)
        self.protein_atoms = own[np.argsort(groups.of_atom[own], kind="stable")]
        links, self.contacts = _chains(layout, core, points, box)
        branches, guests = _off_the_core(layout, core)
        links += branches
        molecules, inner = _molecules(layout, self.protein_atoms, points, box)
        hanging = np.column_stack([own, layout.anchor_atoms[layout.residue_of_atom[own]]])
        self._tree = np.ascontiguousarray(np.vstack([np.array(links + inner, np.intp), hanging]))
        whole = np.array(points[None], np.float32)
        make_whole(whole, box[None], self._tree)
        self.companions = []
        for number, atoms in enumerate([*molecules, *guests]):
            cost, atom, anchor = _closest(_probes(atoms), self.alphas, whole[0], box)
            touches, is_included = cost < 2 * TOUCHING**2, number >= len(molecules)
            self.companions.append(Companion(atoms, (atom, anchor), touches, is_included))

    def of_atoms(self, atoms: Indices) -> "Assembly":
        """One that places these atoms, and no more of the others than they need."""
        some = copy(self)
        some.companions = [each for each in self.companions if np.isin(each.atoms, atoms).any()]
        needed = {*atoms.tolist(), *(end for each in some.companions for end in each.link)}
        needed.update(self.alphas.tolist())
        for atom, anchor in self._tree[::-1].tolist():
            if atom in needed:
                needed.add(anchor)
        some._tree = self._tree[np.isin(self._tree[:, 0], list(needed))]
        some.reach = 1 + max(needed | {each.atoms.max() for each in some.companions})
        return some

    def assemble(self, frames: NDArray[np.float32], boxes: NDArray) -> None:
        """In place. Frames may end before the last companions."""
        count = frames.shape[1]
        make_whole(frames, boxes, self._tree[(self._tree < count).all(axis=1)])
        for companion in self.companions:
            if companion.atoms.max() < count:
                frames[:, companion.atoms] += self._shifts(companion, frames, boxes)

    def _shifts(self, companion: Companion, frames: NDArray, boxes: NDArray) -> NDArray:
        atom, anchor = companion.link
        vectors = frames[:, atom, None] - frames[:, anchor, None]
        nearest = minimum_image(vectors, boxes)
        shifts = nearest - vectors
        # A ligand that has left its place goes wherever the protein is nearest.
        if len(rows := np.flatnonzero(np.linalg.norm(nearest[:, 0], axis=1) > TOUCHING)):
            vectors = frames[rows, atom, None] - frames[rows[:, None], _probes(self.alphas)]
            images = minimum_image(vectors, boxes[rows])
            best = np.linalg.norm(images, axis=2).argmin(axis=1)
            shifts[rows, 0] = (images - vectors)[np.arange(len(rows)), best]
        return shifts


def remaining_links(layout: Layout) -> Indices:
    """Links for what an assembly passes over: solvent, lipids, particles, alternate locations."""
    groups = layout.groups
    atoms = np.flatnonzero(np.isin(groups.of_atom, layout.others))
    homes = groups.home[atoms]
    # Waters whose numbers overflowed are one group, in which the first name comes back.
    follows = groups.atoms.name[atoms] != groups.atoms.name[groups.first_atom[homes]]
    follows = follows[1:] & (homes[1:] == homes[:-1])
    spare = np.flatnonzero(groups.of_atom < 0)
    moved = np.r_[atoms[1:][follows], spare]
    anchors = np.r_[atoms[:-1][follows], groups.first_atom[groups.home[spare]]]
    return np.column_stack([moved, anchors])


def _chains(
    layout: Layout, core: Mask, points: NDArray, box: NDArray
) -> tuple[list[Link], list[Contact]]:
    """Links along the Cα atoms of each chain, and between chains where they touch."""
    bonds, alphas = layout.protein.peptide_bonds + layout.protein.links, layout.anchor_atoms[core]
    continues = np.isin(np.flatnonzero(core), [b for a, b in bonds if b == a + 1])
    waiting = np.split(alphas, np.flatnonzero(~continues)[1:])
    links, contacts = [], []
    # For each waiting fragment: the cost, own atom and anchor of its best link so far.
    root = int(alphas[0])
    best = [(0.0, root, root)] + [(np.inf, int(each[0]), root) for each in waiting[1:]]
    host_of: dict[int, Indices] = {}
    while waiting:
        nearest = best.index(min(best))
        fragment, (_, atom, anchor) = waiting.pop(nearest), best.pop(nearest)
        links += _outwards(fragment, atom, anchor)
        if host_of:
            contacts.append(Contact(fragment, host_of[anchor], (atom, anchor)))
        host_of |= dict.fromkeys(fragment.tolist(), fragment)
        best = [
            min(known, _closest(other, fragment, points, box))
            for other, known in zip(waiting, best, strict=True)
        ]
    return links, contacts


def _off_the_core(layout: Layout, core: Mask) -> tuple[list[Link], list[Indices]]:
    """Links along the bonds of included sugars and ligands; the atoms of each that is free."""
    anchors, placed = layout.anchor_atoms.tolist(), set(np.flatnonzero(core).tolist())
    bonded = defaultdict(list)
    for a, b in layout.protein.links:
        bonded[a].append(b)
        bonded[b].append(a)
    links: list[Link] = []

    def grown(residues: list[int]) -> list[int]:
        placed.update(residues)
        for residue in residues:
            for other in set(bonded[residue]) - placed:
                links.append((anchors[other], anchors[residue]))
                placed.add(other)
                residues.append(other)
        return residues

    grown(sorted(placed & bonded.keys()))
    free = [grown([first]) for first in np.flatnonzero(~core).tolist() if first not in placed]
    members = (map(layout.groups.members, layout.residue_groups[each]) for each in free)
    return links, [np.concatenate(list(each)) for each in members]


def _molecules(
    layout: Layout, protein_atoms: Indices, points: NDArray, box: NDArray
) -> tuple[list[Indices], list[Link]]:
    """The atoms of each companion, and the links within them. Bonded groups are one molecule."""
    groups, others = layout.groups, layout.others
    copies = Counter(groups.names[others].tolist())
    rare = [name for name, count in copies.items() if count <= MOST_COPIES and name not in WATER]
    wanted = np.isin(groups.names[others], rare) | (groups.atom_named(_NUCLEIC_ATOM)[others] >= 0)
    caps = [cap for cap, held in layout.caps.items() if held in layout.residue_groups]
    molecules: list[list[Indices]] = []
    links: list[Link] = []
    surface = None
    for group in sorted([*caps, *others[wanted].tolist()]):
        members = groups.members(group)
        first = int(members[0])
        if len(members) == 1 and group not in caps:
            if surface is None:
                surface = protein_atoms[~groups.atoms.take(protein_atoms).is_hydrogen]
            if _nearest_images(members, surface, points, box)[0] <= _ION_REACH**2:
                molecules.append([members])
            continue
        square, atom, anchor = (np.inf, first, first)
        if molecules:
            square, atom, anchor = _nearest_images(members, molecules[-1][-1], points, box)
        if square <= _LONGEST_BOND**2:
            molecules[-1].append(members)
            links += _outwards(members, atom, anchor)
        else:
            molecules.append([members])
            links += _outwards(members, first, first)
    return [np.concatenate(parts) for parts in molecules], links


def _outwards(atoms: Indices, start: int, anchor: int) -> list[Link]:
    """From `start`, which goes beside `anchor`, each atom beside its neighbour in the list."""
    place = int(np.flatnonzero(atoms == start)[0])
    paths = [anchor, *atoms[place:].tolist()], atoms[place::-1].tolist()
    return [(atom, before) for path in paths for before, atom in pairwise(path)]


def _probes(atoms: Indices) -> Indices:
    return atoms[:: 1 + len(atoms) // _PROBES]


def _closest(
    these: Indices, placed: Indices, points: NDArray, box: NDArray
) -> tuple[float, int, int]:
    """The cost and the atoms of the best link. One that needs another image costs more."""
    square, atom, anchor = _shortest(points[these, None] - points[placed], these, placed)
    if square < TOUCHING**2:
        return square, atom, anchor
    square, atom, anchor = _nearest_images(these, placed, points, box)
    return square + TOUCHING**2, atom, anchor


def _nearest_images(
    these: Indices, those: Indices, points: NDArray, box: NDArray
) -> tuple[float, int, int]:
    vectors = (points[these, None] - points[those]).reshape(-1, 3)
    return _shortest(minimum_image(vectors, box), these, those)


def _shortest(vectors: NDArray, these: Indices, those: Indices) -> tuple[float, int, int]:
    """The square of the shortest of the vectors from `those` to `these`, and its two atoms."""
    squares = np.einsum("...i,...i->...", vectors, vectors).ravel()
    this, that = divmod(int(squares.argmin()), len(those))
    return float(squares.min()), int(these[this]), int(those[that])
