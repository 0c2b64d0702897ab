"""From the ways in which people name residues to their indices."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import SelectionError
from torsiograph.messages import listed
from torsiograph.model.amino_acids import THREE_LETTERS
from torsiograph.model.own_words import GROUP, LABEL, OwnWords
from torsiograph.model.residue import NUMBER, Residue

_AMINO_ACID = "|".join([*THREE_LETTERS.values(), *THREE_LETTERS])
_NAMED = re.compile(rf"((?:.+:)?)(?i:{_AMINO_ACID})({NUMBER})")
_RANGE = re.compile(rf"(?:(.+):)?{NUMBER}-{NUMBER}")


class Selector:
    """`spoken` are the residues' names as they are printed."""

    def __init__(
        self, residues: Sequence[Residue], spoken: NDArray[np.str_], groups: Sequence[str]
    ) -> None:
        self._residues, self._spoken, self._groups = residues, spoken, groups
        self._index_of = {each.id: index for index, each in enumerate(residues)}
        self._ids = np.array([each.id for each in residues], str)
        self._chains = np.array([each.chain for each in residues], str)
        printed = zip(residues, spoken.tolist(), strict=True)
        self.own_words = OwnWords((own.chain, own.label, own.groups, name) for own, name in printed)

    def find(self, text: str) -> int:
        if len(found := self._in_any_words(text, lambda: [self._one(text)])) > 1:
            raise SelectionError(f"{text} is {listed(self._spoken[found], 8)}. Name one residue.")
        return found[0]

    def select(self, selection: str) -> NDArray[np.intp]:
        if not (terms := self.own_words.terms(selection)):
            raise SelectionError(f"The selection is empty. {self.outline()}")
        found = (self._in_any_words(term, partial(self._plainly, term)) for term in terms)
        return np.unique(np.array([index for some in found for index in some], np.intp))

    def _in_any_words(self, term: str, plainly: Callable[[], list[int]]) -> list[int]:
        """A term may be both, as the group S4 and Ser4 are. Neither may win in silence."""
        if term in self._index_of:
            return [self._index_of[term]]
        asked, _, word = term.partition(":")
        kinds, word = ([asked], word) if asked in (LABEL, GROUP) else ([LABEL, GROUP], term)
        meanings = {f"{kind}:{word}": self._own(kind, word) for kind in kinds}
        meanings = {spelling: found for spelling, found in meanings.items() if found}
        try:
            plain = plainly()
        except SelectionError:
            if not meanings:
                raise
        else:
            if ":" in term:
                return plain
            chain = self._residues[plain[0]].chain
            rest = "" if term == chain else self._ids[plain[0]].rpartition(":")[2]
            meanings[f"{chain}:{term if rest and len(plain) > 1 else rest}"] = plain
        if len({tuple(found) for found in meanings.values()}) > 1:
            choices = (f"{how} for {listed(self._spoken[it], 2)}" for how, it in meanings.items())
            raise SelectionError(f"{term} is ambiguous. Write {', or '.join(choices)}.")
        return next(iter(meanings.values()))

    def _own(self, kind: str, word: str) -> list[int]:
        found = self.own_words.members(kind, word)
        if kind == GROUP:
            return found
        if len(set(self._chains[found])) > 1:
            raise _ambiguous(word, listed(self._ids[found], 8))
        return found or self._between(word, partial(self.own_words.members, LABEL))

    def _plainly(self, term: str) -> list[int]:
        if len(chain := np.flatnonzero(self._chains == term.removesuffix(":"))):
            return chain.tolist()
        if molecules := self._molecules_named(term):
            return molecules
        if not (match := _RANGE.fullmatch(term)):
            if not any(map(str.isdigit, term)):
                raise SelectionError(
                    f"There is no residue {term}, nor such a chain. {self.outline()} "
                    "Write a selection like A or A:10-50,B,Cys14."
                )
            return self._between(term, self._answering) or [self._one(term)]
        found = [
            index
            for chain_id in ([match[1]] if match[1] else dict.fromkeys(self._chains))
            for index in self._span(chain_id, int(match[2]), match[3], int(match[4]), match[5])
        ]
        if not found:
            raise SelectionError(f"The selection {term} holds no residue. {self.outline()}")
        if len(chains := dict.fromkeys(self._chains[found])) > 1:
            raise _ambiguous(term, f"the chains {', '.join(chains)}")
        return found

    def _molecules_named(self, name: str) -> list[int]:
        """A ligand or a sugar, whose code is no letter, answers to its name alone."""
        loose = (pair for pair in enumerate(self._residues) if not pair[1].code.isalpha())
        return [index for index, each in loose if each.name.upper() == name.upper()]

    def _one(self, text: str) -> int:
        if len(found := self._answering(text)) > 1:
            raise _ambiguous(text, listed(self._ids[found], 8))
        if not found:
            there = ", ".join(f"{each.id} is {each.spoken}" for each in self.misnamed(text)[:4])
            hint = f": {there}." if there else f". {self.outline()}"
            raise SelectionError(f"There is no residue {text}{hint}")
        return found[0]

    def misnamed(self, text: str) -> list[Residue]:
        """The residues that have the number of `Asp147`, but not its name."""
        if not (match := _NAMED.fullmatch(text)) or self._answering(text):
            return []
        return [self._residues[index] for index in self._answering(match[1] + match[2])]

    def _answering(self, text: str) -> list[int]:
        bare, bracket, label = text.partition("[")
        if bracket:  # as it is printed
            return [i for i in self._answering(bare) if f"{self._residues[i].label}]" == label]
        chain, _, rest = text.rpartition(":")
        return [i for i in self._by_name.get(rest.upper(), ()) if chain in ("", self._chains[i])]

    def _between(self, term: str, fitting: Callable[[str], list[int]]) -> list[int]:
        """The residues of a range such as `Asp147-Lys160`; none if it is no such thing."""
        chains = self._chains
        for dash in re.finditer("-", term):
            starts, stops = fitting(term[: dash.start()]), fitting(term[dash.end() :])
            ends = [(a, b) for a in starts for b in stops if chains[a] == chains[b]]
            if len(ends) > 1:
                raise _ambiguous(term, listed(self._ids[[start for start, _ in ends]], 8))
            if ends:
                ((start, stop),) = ends
                return [i for i in range(start, stop + 1) if chains[i] == chains[start]]
        return []

    def _span(self, chain: str, low: int, low_icode: str, high: int, high_icode: str) -> list[int]:
        start = self._index_of.get(f"{chain}:{low}{low_icode.upper()}")
        stop = self._index_of.get(f"{chain}:{high}{high_icode.upper()}")
        members = np.flatnonzero(self._chains == chain).tolist()
        if low > high and start is not None and stop is not None:  # numbers that wrap past 9999
            return [index for index in members if start <= index <= stop]
        return [
            index
            for index in members
            if low <= self._residues[index].number <= high
            and not (low_icode and start is not None and index < start)
            and not (high_icode and stop is not None and index > stop)
        ]

    def outline(self) -> str:
        spans = []
        for chain in dict.fromkeys(self._chains):
            members = self._ids[self._chains == chain]
            spans.append(" to ".join(dict.fromkeys(members[[0, -1]])))
        groups = f" Its groups are {listed(self._groups, 12)}." * bool(self._groups)
        return f"The protein has {listed(spans, 12)}.{groups}"

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, residue in enumerate(self._residues):
            for name in ways_to_write(residue):
                found[name].append(index)
        return found


def is_named(text: str) -> bool:
    """Whether it is like `Asp147`, and not a bare number."""
    return bool(_NAMED.fullmatch(text))


def _ambiguous(text: str, fitting: str) -> SelectionError:
    error = SelectionError(f"{text} is ambiguous: it fits {fitting}. Name the chain.")
    error.is_ambiguous = True
    return error


def ways_to_write(residue: Residue) -> set[str]:
    names = ["", residue.name]
    if residue.is_amino_acid:
        names += [residue.code, THREE_LETTERS[residue.code]]
    forms = [residue.spoken, *(f"{name}{residue.number}{residue.icode}" for name in names)]
    return set(map(str.upper, forms))
