"""Gives residues the ids that the user knows them by, and makes those unique."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import InputError
from torsiograph.messages import listed
from torsiograph.model.atoms import Atoms
from torsiograph.model.molecules import BASES
from torsiograph.model.residues import Residue, Residues

# In `position`: molecules that share a chain's name are no neighbours.
_BETWEEN_MOLECULES = 1000
_COPIES = "Residue ids would repeat, so later copies of a chain are named {}."
_REPEATS = "Numbers repeat within a chain, so repeats got insertion codes, as in {}."


def name_residues(
    firsts: Atoms,
    codes: Sequence[str],
    continues: NDArray[np.bool_],
    linked: NDArray[np.bool_] | bool = False,
) -> tuple[Residues, list[str]]:
    """Residues and notes, from one atom of each amino acid.

    `continues` marks the residues that are bonded to the one before them, and `linked` those that
    follow it by way of something else.
    """
    notes = []
    numbers, icodes = firsts.number.tolist(), firsts.icode.tolist()
    starts = np.flatnonzero(~(continues | linked))
    fragments = [part.tolist() for part in np.split(np.arange(len(codes)), starts[starts > 0])]
    chains = firsts.chain_or_segment.tolist()
    if len(lettered := _letter_blank_chains(chains, fragments)) > 1:
        spans = [f"{chains[a]}:{numbers[a]}-{numbers[b]}" for a, b in lettered]
        notes.append(
            "The file names no chains, so each unbroken one got a letter in file order: "
            f"{listed(spans, 6)}."
        )

    def repeats(labels: Sequence[str]) -> int:
        return len(labels) - len(set(zip(labels, numbers, icodes, strict=True)))

    if repeats(chains):
        segments = [
            segment or chain for segment, chain in zip(firsts.segment.tolist(), chains, strict=True)
        ]
        if repeats(segments) < repeats(chains):
            chains = segments
            notes.append("Residue ids would repeat under the chain ids, so segment ids stand in.")
    if repeats(chains) and (renamed := _number_repeated_chains(chains, numbers, icodes, fragments)):
        notes.append(_COPIES.format(", ".join(renamed)))
    if repeats(chains):
        notes.append(_REPEATS.format(_add_insertion_codes(chains, numbers, icodes)))

    # A gap is as long as the numbering says, and at least one residue.
    steps = np.where(continues, 1, np.maximum(2, np.diff(numbers, prepend=numbers[0])))
    names, positions = firsts.residue_name.tolist(), np.cumsum(steps).tolist()
    rows = zip(chains, numbers, icodes, names, codes, positions, strict=True)
    return Residues(Residue(*row) for row in rows), notes


def name_others(
    anchors: Atoms, codes: Sequence[str], links: Sequence[tuple[int, int]], protein: Residues
) -> tuple[Residues, list[str]]:
    """Nucleotides, sugars and ligands, in that order, under ids that the `protein` does not use.

    Where the file names no chains, each strand gets a letter, all sugars one and all ligands one.
    """
    rows = np.arange(len(codes))
    in_strand = np.array([code in BASES for code in codes])
    follows = np.isin(rows, [b for a, b in links if b == a + 1])
    same_sort = np.r_[False, np.equal(codes[1:], codes[:-1])]
    continues = np.where(in_strand, follows, same_sort)
    fragments = [part.tolist() for part in np.split(rows, np.flatnonzero(~continues)[1:])]
    chains = anchors.chain_or_segment.tolist()
    lettered = _letter_blank_chains(chains, fragments, protein.chains.tolist())
    # With the protein's residues before them, these are the ones that give way where ids repeat.
    everything = [*protein.chains.tolist(), *chains]
    numbers = [*(each.number for each in protein), *anchors.number.tolist()]
    icodes = [*(each.icode for each in protein), *anchors.icode.tolist()]
    first, pieces = len(protein), [[len(protein) + row for row in part] for part in fragments]
    renamed = _number_repeated_chains(everything, numbers, icodes, pieces, range(first))
    notes = []
    if len(set(zip(everything, numbers, icodes, strict=True))) < len(numbers):
        notes.append(_REPEATS.format(_add_insertion_codes(everything, numbers, icodes)))

    is_bonded = np.isin(rows, [max(link) for link in links])
    in_gap = in_strand & np.r_[False, np.equal(everything[first + 1 :], everything[first:-1])]
    gaps = np.diff(numbers[first:], prepend=0).clip(2, _BETWEEN_MOLECULES)
    steps = np.select(
        [np.where(in_strand, follows, is_bonded), in_gap], [1, gaps], _BETWEEN_MOLECULES
    )
    positions = max((each.position for each in protein), default=0) + np.cumsum(steps)
    columns = everything[first:], numbers[first:], icodes[first:], anchors.residue_name.tolist()
    residues = Residues(map(Residue, *columns, codes, positions.tolist(), anchors.name.tolist()))
    if lettered and (protein or len(lettered) > 1):
        spans = [f"{residues[a].id}{f'-{residues[b].number}' * (a < b)}" for a, b in lettered]
        notes.append(f"What the file puts in no chain got these ids: {listed(spans, 6)}.")
    return residues, notes + [_COPIES.format(", ".join(renamed))] * bool(renamed)


def _letter_blank_chains(
    chains: list[str], fragments: list[list[int]], others: Iterable[str] = ()
) -> list[tuple[int, int]]:
    """Returns the first and last residue of each chain that it made."""
    made = []
    taken = {*chains, *others}
    letters = (label for label in _labels() if label not in taken)
    for fragment in fragments:
        if blank := [index for index in fragment if not chains[index]]:
            letter = next(letters)
            for index in blank:
                chains[index] = letter
            made.append((blank[0], blank[-1]))
    return made


def _labels() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))


def _number_repeated_chains(
    chains: list[str],
    numbers: list[int],
    icodes: list[str],
    fragments: list[list[int]],
    fixed: Iterable[int] = (),
) -> list[str]:
    """Rename the second copy of chain A to A2, and so on. Returns the new names."""
    # A copy begins where the numbering falls back at a break; it may itself have gaps.
    pieces: list[list[int]] = []
    for fragment in fragments:
        before = pieces[-1][-1] if pieces else None
        if (
            before is not None
            and chains[before] == chains[fragment[0]]
            and numbers[before] < numbers[fragment[0]]
        ):
            pieces[-1] = pieces[-1] + fragment
        else:
            pieces.append(fragment)
    taken, renamed = set(chains), []
    used = {(chains[index], numbers[index], icodes[index]) for index in fixed}
    for piece in pieces:
        ids = {(chains[index], numbers[index], icodes[index]) for index in piece}
        if ids & used:
            label = next(name for n in count(2) if (name := f"{chains[piece[0]]}{n}") not in taken)
            taken.add(label)
            renamed.append(label)
            for index in piece:
                chains[index] = label
        else:
            used |= ids
    return renamed


def _add_insertion_codes(chains: list[str], numbers: list[int], icodes: list[str]) -> str:
    """Returns the first id that it made."""
    taken = set(zip(chains, numbers, icodes, strict=True))
    seen: Counter[tuple[str, int, str]] = Counter()
    made = []
    for index, key in enumerate(zip(chains, numbers, list(icodes), strict=True)):
        seen[key] += 1
        if seen[key] > 1:
            chain, number, _ = key
            free = [letter for letter in ascii_uppercase if (chain, number, letter) not in taken]
            if not free:
                raise InputError(
                    f"More than 27 residues share the id {chain}:{number}. Renumber the residues."
                )
            icodes[index] = free[0]
            taken.add((chain, number, free[0]))
            made.append(f"{chain}:{number}{free[0]}")
    return made[0]
