"""Residues under the user's own ids, and the ways to name them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import SelectionError
from torsiograph.messages import listed, worded
from torsiograph.model.amino_acids import ALPHA, THREE_LETTERS, code_by_name
from torsiograph.model.own_words import GROUP, LABEL, OwnWords

_NUMBER = r"(-?\d+)([A-Za-z]?)"
_UNKNOWN = "UNK"
_ID = re.compile(rf"(.+):{_NUMBER}")
_AMINO_ACID = "|".join([*THREE_LETTERS.values(), *THREE_LETTERS])
_NAMED = re.compile(rf"((?:.+:)?)(?i:{_AMINO_ACID})({_NUMBER})")
_RANGE = re.compile(rf"(?:(.+):)?{_NUMBER}-{_NUMBER}")


@dataclass(frozen=True)
class Residue:
    """An amino acid. `name` is the file's; `code` is the parent's one letter, or X.

    `position` counts along the chain: bonded residues differ by one, and a gap by more.
    `anchor` names the atom that stands for the residue in distances and drawings.
    `label` and `groups` are the user's own words for it, and no part of what it is.
    """

    chain: str
    number: int
    icode: str
    name: str
    code: str
    position: int
    anchor: str = ALPHA
    label: str = field(default="", compare=False)
    groups: tuple[str, ...] = field(default=(), compare=False)

    @property
    def id(self) -> str:
        return f"{self.chain}:{self.number}{self.icode}"

    @property
    def is_amino_acid(self) -> bool:
        return self.code in THREE_LETTERS and self.anchor == ALPHA

    @property
    def spoken(self) -> str:
        """Such as Asp147, whatever a force field calls it. All else keeps the file's name."""
        usual = self.is_amino_acid and code_by_name(self.name)
        name = THREE_LETTERS[self.code].capitalize() if usual else self.name
        return f"{name}{'_' * name[-1:].isdigit()}{self.number}{self.icode}"

    @classmethod
    def from_id(cls, text: str) -> "Residue":
        """A residue of which only the id is known."""
        if not (match := _ID.fullmatch(str(text))):
            raise SelectionError(f"{text!r} is not a residue id. Write one like A:14 or H:52A.")
        return cls(match[1], int(match[2]), match[3], _UNKNOWN, "X", int(match[2]))


class Residues(tuple[Residue, ...]):
    """The residues of a protein in file order. Arrays and tables refer to them by index."""

    @cached_property
    def ids(self) -> NDArray[np.str_]:
        return np.array([residue.id for residue in self], str)

    @cached_property
    def names(self) -> NDArray[np.str_]:
        return np.array([residue.name for residue in self], str)

    @cached_property
    def chains(self) -> NDArray[np.str_]:
        return np.array([residue.chain for residue in self], str)

    @cached_property
    def anchors(self) -> NDArray[np.str_]:
        return np.array([residue.anchor for residue in self], str)

    @cached_property
    def spoken(self) -> NDArray[np.str_]:
        """Names for people: Asp147, B:Asp147 among several chains, Asp147[3.32] with a label."""
        several = len(set(self.chains)) > 1
        return np.array([_in_full(residue, several) for residue in self], str)

    def spoken_of(self, ids: Iterable[str]) -> NDArray[np.str_]:
        """The `spoken` names of ids, such as a table's column. What is no id stays as it is."""
        return np.array([self._spoken_by_id.get(text, text) for text in ids], str)

    def worded(self, sentence: str) -> str:
        """The sentence, with the `spoken` name of each residue that it mentions."""
        return worded(sentence, lambda id: self._spoken_by_id.get(id, id))

    @cached_property
    def is_labelled(self) -> bool:
        return any(residue.label or residue.groups for residue in self)

    @cached_property
    def groups(self) -> list[str]:
        """The user's groups, in the order in which they begin."""
        return list(dict.fromkeys(group for residue in self for group in residue.groups))

    def labelled(self, labels: Iterable[str], groups: Iterable[Iterable[str]]) -> "Residues":
        """With a label, or none, and any groups for each residue, in place of those that it had."""
        words = zip(self, labels, groups, strict=True)
        return Residues(replace(each, label=own, groups=tuple(of)) for each, own, of in words)

    def labelled_like(self, other: "Residues") -> "Residues":
        """With the words of as many other residues, such as those of another state."""
        return self.labelled((each.label for each in other), (each.groups for each in other))

    @property
    def sequence(self) -> str:
        return "".join(residue.code for residue in self)

    def indices(self, ids: Iterable[str]) -> NDArray[np.intp]:
        """The indices of full ids, such as a table's column."""
        return np.array([self._index_of[text] for text in ids], np.intp)

    def ends(self, table: Mapping[str, Iterable[str]]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The indices of a table's `residue_a` and `residue_b`."""
        return self.indices(table["residue_a"]), self.indices(table["residue_b"])

    def separation(self, first: NDArray[np.intp], second: NDArray[np.intp]) -> NDArray[np.int64]:
        """Distance along the sequence; between chains it is a million or more."""
        return np.abs(self._places[first] - self._places[second])

    def sum_within(self, values: NDArray, reach: int) -> NDArray:
        """For each residue, the sum of `values` over those at a `separation` of at most `reach`."""
        order = np.argsort(self._places)
        places, totals = self._places[order], np.append(0, np.cumsum(values[order]))
        first = np.searchsorted(places, self._places - reach)
        return totals[np.searchsorted(places, self._places + reach, "right")] - totals[first]

    def find(self, text: str | int) -> int:
        """The index of `A:14`, or of `14`, `Cys14`, `C14` or a label where only one fits."""
        text = str(text).strip()
        if len(found := self._in_any_words(text, lambda: [self._one(text)])) > 1:
            raise SelectionError(f"{text} is {listed(self.spoken[found], 8)}. Name one residue.")
        return found[0]

    def select(self, selection: str | int | Sequence[str | int]) -> NDArray[np.intp]:
        """The indices of a selection such as `A`, `A:319-591` or `A:10-50,B,Cys14,TM3`."""
        if not (terms := self.own_words.terms(",".join(map(str, np.atleast_1d(selection))))):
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
            chain = self[plain[0]].chain
            rest = "" if term == chain else self.ids[plain[0]].rpartition(":")[2]
            meanings[f"{chain}:{term if rest and len(plain) > 1 else rest}"] = plain
        if len({tuple(found) for found in meanings.values()}) > 1:
            choices = (f"{how} for {listed(self.spoken[it], 2)}" for how, it in meanings.items())
            raise SelectionError(f"{term} is ambiguous. Write {', or '.join(choices)}.")
        return next(iter(meanings.values()))

    def _own(self, kind: str, word: str) -> list[int]:
        found = self.own_words.members(kind, word)
        if kind == GROUP:
            return found
        if len(set(self.chains[found])) > 1:
            raise _ambiguous(word, listed(self.ids[found], 8))
        return found or self._between(word, partial(self.own_words.members, LABEL))

    def _plainly(self, term: str) -> list[int]:
        if len(chain := np.flatnonzero(self.chains == term.removesuffix(":"))):
            return chain.tolist()
        if not (match := _RANGE.fullmatch(term)):
            if not any(map(str.isdigit, term)):
                raise SelectionError(
                    f"There is no residue {term}, nor such a chain. {self.outline()} "
                    "Write a selection like A or A:10-50,B,Cys14."
                )
            return self._between(term, self._answering) or [self._one(term)]
        found = [
            index
            for chain_id in ([match[1]] if match[1] else dict.fromkeys(self.chains))
            for index in self._span(chain_id, int(match[2]), match[3], int(match[4]), match[5])
        ]
        if not found:
            raise SelectionError(f"The selection {term} holds no residue. {self.outline()}")
        if len(chains := dict.fromkeys(self.chains[found])) > 1:
            raise _ambiguous(term, f"the chains {', '.join(chains)}")
        return found

    def _one(self, text: str) -> int:
        if len(found := self._answering(text)) > 1:
            raise _ambiguous(text, listed(self.ids[found], 8))
        if not found:
            others = self.misnamed(text)
            there = ", ".join(f"{self[i].id} is {self[i].spoken}" for i in others[:4])
            hint = f": {there}." if others else f". {self.outline()}"
            raise SelectionError(f"There is no residue {text}{hint}")
        return found[0]

    def misnamed(self, text: str) -> list[int]:
        """The residues that have the number of `Asp147`, but not its name."""
        match = _NAMED.fullmatch(text)
        return self._answering(match[1] + match[2]) if match and not self._answering(text) else []

    def _answering(self, text: str) -> list[int]:
        bare, bracket, label = text.partition("[")
        if bracket:  # as it is printed
            return [i for i in self._answering(bare) if f"{self[i].label}]" == label]
        chain, _, rest = text.rpartition(":")
        return [i for i in self._by_name.get(rest.upper(), ()) if chain in ("", self[i].chain)]

    def _between(self, term: str, fitting: Callable[[str], list[int]]) -> list[int]:
        """The residues of a range such as `Asp147-Lys160`; none if it is no such thing."""
        for dash in re.finditer("-", term):
            starts, stops = fitting(term[: dash.start()]), fitting(term[dash.end() :])
            ends = [(a, b) for a in starts for b in stops if self[a].chain == self[b].chain]
            if len(ends) > 1:
                raise _ambiguous(term, listed(self.ids[[start for start, _ in ends]], 8))
            for start, stop in ends:
                return [i for i in range(start, stop + 1) if self[i].chain == self[start].chain]
        return []

    def _span(self, chain: str, low: int, low_icode: str, high: int, high_icode: str) -> list[int]:
        start = self._index_of.get(f"{chain}:{low}{low_icode.upper()}")
        stop = self._index_of.get(f"{chain}:{high}{high_icode.upper()}")
        members = np.flatnonzero(self.chains == chain).tolist()
        if low > high and start is not None and stop is not None:  # numbers that wrap past 9999
            return [index for index in members if start <= index <= stop]
        return [
            index
            for index in members
            if low <= self[index].number <= high
            and not (low_icode and start is not None and index < start)
            and not (high_icode and stop is not None and index > stop)
        ]

    def outline(self) -> str:
        spans = []
        for chain in dict.fromkeys(self.chains):
            members = self.ids[self.chains == chain]
            spans.append(f"{members[0]} to {members[-1]}")
        groups = f" Its groups are {listed(self.groups, 12)}." * bool(self.groups)
        return f"The protein has {listed(spans, 12)}.{groups}"

    @cached_property
    def _spoken_by_id(self) -> dict[str, str]:
        return dict(zip(self.ids.tolist(), self.spoken.tolist(), strict=True))

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, residue in enumerate(self):
            for name in _ways_to_write(residue):
                found[name].append(index)
        return found

    @cached_property
    def own_words(self) -> OwnWords:
        printed = zip(self, self.spoken.tolist(), strict=True)
        return OwnWords((each.chain, each.label, each.groups, name) for each, name in printed)

    @cached_property
    def _index_of(self) -> dict[str, int]:
        return {residue.id: index for index, residue in enumerate(self)}

    @cached_property
    def _places(self) -> NDArray[np.int64]:
        chain_numbers = np.unique(self.chains, return_inverse=True)[1]
        return chain_numbers * 10**7 + np.array([residue.position for residue in self], np.int64)


def is_named(text: str) -> bool:
    """Whether it is like `Asp147`, and not a bare number."""
    return bool(_NAMED.fullmatch(text))


def _ambiguous(text: str, fitting: str) -> SelectionError:
    error = SelectionError(f"{text} is ambiguous: it fits {fitting}. Name the chain.")
    error.is_ambiguous = True
    return error


def _in_full(residue: Residue, with_chain: bool) -> str:
    chain = f"{residue.chain}:" * with_chain
    name = residue.id if residue.name == _UNKNOWN else chain + residue.spoken
    return f"{name}[{residue.label}]" if residue.label else name


def _ways_to_write(residue: Residue) -> set[str]:
    names = ["", residue.name]
    if residue.is_amino_acid:
        names += [residue.code, THREE_LETTERS[residue.code]]
    forms = [residue.spoken, *(f"{name}{residue.number}{residue.icode}" for name in names)]
    return set(map(str.upper, forms))
