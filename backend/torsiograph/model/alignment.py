"""Which residue of one structure is which residue of another."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import InputError
from torsiograph.model.molecules import BASES, in_peptides, in_polymers
from torsiograph.model.residues import Residues
from torsiograph.numerics import sequences
from torsiograph.numerics.arrays import Indices

UNKNOWN = "X"
_LEAST_IDENTITY = 0.3
# Qualities run up to 1. Chains of one name stay together unless another fits clearly better.
_SAME_NAME_BONUS, _EQUALLY_GOOD = 0.25, 0.1


@dataclass(frozen=True, eq=False)
class Matching:
    """Residue `first[k]` of one table is residue `second[k]` of the other; `first` ascends.

    `mutated` marks the pairs of different amino acids. `by_id` says that every pair in a chain
    shares its id.
    """

    first: Indices
    second: Indices
    mutated: NDArray[np.bool_]
    by_id: bool

    def __len__(self) -> int:
        return len(self.first)

    def partners(self, count: int) -> Indices:
        """For each of the first table's `count` residues, its index in the second, or -1."""
        partners = np.full(count, -1)
        partners[self.first] = self.second
        return partners


def match_residues(
    a: Residues,
    b: Residues,
    names: tuple[str, str] = ("the first", "the second"),
    cure: str = "Select the same number of chains in both.",
) -> Matching:
    """Match chain by chain: by number where the sequence bears it out, or else by alignment.

    Unrelated proteins and ambiguous chains are refused. `names` are for those messages, and `cure`
    tells how to settle an ambiguity. Sugars and ligands have no sequence, and match by name.
    """
    chains_a, chains_b = _chains(a), _chains(b)
    namesakes = [_by_number(x, y) for x in chains_a for y in chains_b if x.name == y.name]
    pairs = [pair for pair in namesakes if pair.is_complete]
    candidates = [
        pair
        for x in chains_a
        for y in chains_b
        if not any(x is done.a and y.indices.size <= len(done.places_b) for done in pairs)
        and (pair := _best_pairing(x, y)).is_related
        and not any(pair.overlaps(done) for done in pairs)
    ]
    pairs += _choose(candidates, names, cure)
    molecules = _same_molecules(a, b, pairs)
    if not pairs and (chains_a or not len(molecules[0])):
        raise InputError(
            f"{names[0]} ({_outline(a)}) and {names[1]} ({_outline(b)}) are unrelated: they share "
            "no chain, by residue ids or by sequence. Give two states of one protein."
        )
    first = np.concatenate([*(pair.a.indices[pair.places_a] for pair in pairs), molecules[0]])
    second = np.concatenate([*(pair.b.indices[pair.places_b] for pair in pairs), molecules[1]])
    mutated = np.concatenate([*(pair.mutated for pair in pairs), np.zeros(len(molecules[0]), bool)])
    order = np.argsort(first)
    by_id = bool((a.ids[first] == b.ids[second])[in_polymers(a)[first]].all())
    return Matching(first[order], second[order], mutated[order], by_id)


@dataclass(frozen=True, eq=False)
class _Chain:
    name: str
    indices: Indices
    codes: NDArray[np.str_]
    numbers: NDArray[np.str_]
    breaks: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class _Pairing:
    """Two chains, and the places along each that face each other."""

    a: _Chain
    b: _Chain
    places_a: Indices
    places_b: Indices

    @cached_property
    def mutated(self) -> NDArray[np.bool_]:
        a, b = self.a.codes[self.places_a], self.b.codes[self.places_b]
        return (a != b) & (a != UNKNOWN) & (b != UNKNOWN)

    @property
    def identical(self) -> int:
        return int((~self.mutated).sum())

    @property
    def score(self) -> int:
        return sequences.MATCH * self.identical + sequences.MISMATCH * int(self.mutated.sum())

    @property
    def shorter(self) -> int:
        return min(len(self.a.codes), len(self.b.codes))

    @property
    def is_complete(self) -> bool:
        return self.identical == self.shorter

    @property
    def is_related(self) -> bool:
        lengths = len(self.a.codes), len(self.b.codes)
        significant = self.score >= 6 + math.log(math.prod(lengths))
        convincing = significant or 2 * self.identical >= max(lengths)
        return convincing and self.identical >= _LEAST_IDENTITY * self.shorter

    @property
    def quality(self) -> float:
        bonus = _SAME_NAME_BONUS * (self.a.name == self.b.name)
        return self.score / (sequences.MATCH * self.shorter) + bonus

    def overlaps(self, other: "_Pairing") -> bool:
        """Whether both claim a residue. One chain may face several fragments that do not."""
        return bool(
            (self.a is other.a and np.isin(self.places_a, other.places_a).any())
            or (self.b is other.b and np.isin(self.places_b, other.places_b).any())
        )


def _chains(residues: Residues) -> list[_Chain]:
    chains, peptides = [], in_peptides(residues)
    sorts = peptides, in_polymers(residues) & ~peptides
    named = [
        (name, sort) for sort in sorts for name in dict.fromkeys(residues.chains[sort].tolist())
    ]
    for name, sort in named:
        indices = np.flatnonzero((residues.chains == name) & sort)
        members = [residues[index] for index in indices]
        steps = np.diff([each.position for each in members], prepend=members[0].position)
        codes = np.array([each.code for each in members])
        numbers = np.array([f"{each.number}{each.icode}" for each in members])
        chains.append(_Chain(name, indices, codes, numbers, steps > 1))
    return chains


def _same_molecules(a: Residues, b: Residues, pairs: list[_Pairing]) -> Indices:
    """2 × pairs: the sugars and ligands of one name, with one id or else in file order.

    Where their numbers differ, in all and on each chain, nothing tells which copy is which.
    """
    chain_in_b = {pair.a.name: pair.b.name for pair in pairs}
    # A viewer's molecule has a ligand such as glutamate or SAM as an amino acid with no neighbour.
    is_alone = b.sum_within(np.ones(len(b)), 1) == 1
    for pair in pairs:
        is_alone[pair.b.indices[pair.places_b]] = False
    loose = ~in_polymers(a), ~in_polymers(b) | is_alone
    own_a, own_b = (np.flatnonzero(each).tolist() for each in loose)
    found: dict[int, int] = {}
    for key in (
        lambda each, chain: (each.name, chain, each.number, each.icode),
        lambda each, chain: (each.name, chain),
        lambda each, chain: each.name,
    ):
        copies: dict[object, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for index in sorted(set(own_a) - found.keys()):
            copies[key(a[index], chain_in_b.get(a[index].chain, a[index].chain))][0].append(index)
        for index in sorted(set(own_b) - set(found.values())):
            copies[key(b[index], b[index].chain)][1].append(index)
        for here, there in copies.values():
            found |= zip(here, there, strict=True) if len(here) == len(there) else ()
    return np.array(list(found.items()), np.intp).reshape(-1, 2).T


def _by_number(a: _Chain, b: _Chain) -> _Pairing:
    return _Pairing(a, b, *np.intersect1d(a.numbers, b.numbers, return_indices=True)[1:])


def _best_pairing(a: _Chain, b: _Chain) -> _Pairing:
    numbered = _by_number(a, b)
    if numbered.is_complete or (a.codes == UNKNOWN).all() or (b.codes == UNKNOWN).all():
        return numbered
    if a.codes[0] in BASES and len(a.codes) == len(b.codes):
        # With four letters, a shift can fit a mutated strand better by chance.
        return _Pairing(a, b, *np.indices((2, len(a.codes)))[1])
    aligned = _Pairing(a, b, *sequences.align(a.codes, b.codes, a.breaks, b.breaks))
    return aligned if aligned.score > numbered.score else numbered


def _choose(candidates: list[_Pairing], names: tuple[str, str], cure: str) -> list[_Pairing]:
    """The best pairs first. Equal numbers of copies on both sides pair up in file order."""
    chosen = []
    while candidates:
        best = max(pair.quality for pair in candidates)
        tied = [pair for pair in candidates if pair.quality >= best - _EQUALLY_GOOD]
        pair = tied[0]
        rivals = [other for other in tied if other.overlaps(pair)]
        copies_a = [other.a.name for other in rivals if other.b is pair.b]
        copies_b = [other.b.name for other in rivals if other.a is pair.a]
        if len(copies_a) != len(copies_b):
            raise InputError(
                f"The match is ambiguous: chain {', '.join(copies_a)} of {names[0]} and chain "
                f"{', '.join(copies_b)} of {names[1]} fit each other equally well. ",
                cure,
            )
        chosen.append(pair)
        candidates = [other for other in candidates if not other.overlaps(pair)]
    return chosen


def _outline(residues: Residues) -> str:
    sequence = residues.sequence
    return f"{len(residues):,} residues, {sequence[:12]}{'...' if len(sequence) > 12 else ''}"
