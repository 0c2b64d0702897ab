"""What a comparison says, in plain words. Every change that is named has passed its test."""

from collections.abc import Iterator

import numpy as np

from torsiograph.analyses.compare.result import Comparison
from torsiograph.messages import Message, counted, residue
from torsiograph.model.tables import take_rows
from torsiograph.presenting.plain_words import (
    passing,
    residue_pairs,
    rising_and_falling,
    some,
    some_pairs,
    some_residues,
)

_MOST_FURTHER_STATES = 3


def answer(comparison: Comparison) -> Iterator[str]:
    first, second, *further = comparison.names
    yield Message(f"This report asks how {second} differs from {first}.", *_edits(comparison))
    changes = list(_changes(comparison))
    yield from changes or [
        "No difference stands out from chance. That does not show that the two are alike: a small "
        "change would have been missed."
    ]
    if changes and min(map(len, comparison.meta.runs_of_states)) == 1:
        yield "With a single run of a state, these may be differences between runs alone."
    if further:
        differing = [name for name in further if any(_changes(comparison.pair(first, name)))]
        alike = [name for name in further if name not in differing]
        for names, found in (differing, "finds a"), (alike, "finds no"):
            if names:
                listed = some(names, _MOST_FURTHER_STATES)
                yield Message(
                    f"Among the further states, it {found} difference from {first} in ", listed, "."
                )


def mutations(comparison: Comparison) -> list[tuple[int, str]]:
    """Each place with another amino acid in state b, and its name. A part has no states to tell."""
    both = enumerate(zip(*(each.protein.residues for each in comparison.states[:2]), strict=True))
    return [(index, new.name.capitalize()) for index, (old, new) in both if old.code != new.code]


def _edits(comparison: Comparison) -> Iterator[str]:
    """How the two molecules differ to begin with."""
    first, second = comparison.names[:2]
    if (bonds := comparison.tables.get("disulfides")) is not None:
        for name, own, other in (first, "bonded_a", "bonded_b"), (second, "bonded_b", "bonded_a"):
            only = take_rows(bonds, bonds[own] & ~bonds[other])
            if pairs := residue_pairs(only["residue_a"], only["residue_b"]):
                plural = "s" * (len(pairs) > 1)
                yield Message(f" Only {name} has the disulfide{plural} ", some_pairs(pairs), ".")
    residues = comparison.protein.residues
    if named := [
        Message(residue(residues[i].id), f" to {new}") for i, new in mutations(comparison)
    ]:
        yield Message(f" In {second}, the sequence changes: ", some(named), ".")


def _changes(comparison: Comparison) -> Iterator[str]:
    tables, (first, second, *_) = comparison.tables, comparison.names
    residues = tables["residues"]
    for part, column in ("backbone", "stabilization"), ("side chain", "sidechain_stabilization"):
        rigid, loose = rising_and_falling(residues, column)
        clauses = [
            Message(words, some_residues(ids))
            for words, ids in (("moves more freely at ", loose), ("is more rigid at ", rigid))
            if ids
        ]
        if clauses:
            yield Message(f"In {second}, the {part} ", _both(clauses), ".")
    if passing(residues, "divergence").any():
        moved = rising_and_falling(residues, "divergence")[0]
        yield Message("The usual shape changes at ", some_residues(moved), ".")
    changed = take_rows(tables["edges"], tables["edges"]["changed"])
    # As in the picture, the surest of a pair's edges speaks for it.
    ends = np.sort([changed["residue_a"], changed["residue_b"]], axis=0)
    surest = take_rows(changed, np.sort(np.unique(ends, axis=1, return_index=True)[1]))
    clauses = []
    for words, rows in (
        ("weaker", surest["difference"] <= 0),
        ("stronger", surest["difference"] > 0),
    ):
        if pairs := residue_pairs(surest["residue_a"][rows], surest["residue_b"][rows]):
            clauses.append(Message(f"{words} in {second} for ", some_pairs(pairs, 3)))
    if clauses:
        of_contacts = comparison.settings.get("features") == "contacts"
        link = "contact between" if of_contacts else "link between the motions of"
        yield Message(f"The {link} two residues is ", _both(clauses), ".")
    elif len(inner := changed["residue_a"]):
        within = some_residues(dict.fromkeys(inner.tolist()))
        yield Message("The link between the twists of its own bonds changes within ", within, ".")
    if "changed" in (bonds := tables.get("hydrogen_bonds", {})) and bonds["changed"].any():
        bonds = take_rows(bonds, bonds["changed"])
        top = {name: column[np.abs(bonds["difference"]).argmax()] for name, column in bonds.items()}
        others = len(bonds["changed"]) - 1
        yield Message(
            "The hydrogen bond ",
            some_pairs([(top["donor"], top["acceptor"])]),
            f" holds {top['occupancy_a']:.0%} of the time in {first} and "
            f"{top['occupancy_b']:.0%} in {second}",
            f"; {counted(others, 'other')} change{'s' * (others == 1)} too" * bool(others),
            ".",
        )


def _both(clauses: list[Message]) -> Message:
    return Message(clauses[0], *(Message(", and ", each) for each in clauses[1:]))
