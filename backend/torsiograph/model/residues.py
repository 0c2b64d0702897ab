"""Residues under the user's own ids, and the ways to name them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import SelectionError
from torsiograph.messages import listed
from torsiograph.model.amino_acids import ALPHA, THREE_LETTERS, code_by_name

_NUMBER = r"(-?\d+)([A-Za-z]?)"
_UNKNOWN = "UNK"
_ID = re.compile(rf"(.+):{_NUMBER}")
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
        names = dict(zip(self.ids.tolist(), self.spoken.tolist(), strict=True))
        return np.array([names.get(text, text) for text in ids], str)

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
        """The index of `A:14`, or of `14` or `CYS14` where only one residue fits."""
        text = str(text).strip()
        if text in self._index_of:
            return self._index_of[text]
        found = [index for index, residue in enumerate(self) if _answers_to(residue, text)]
        if not found:
            raise SelectionError(f"There is no residue {text}. {self._outline()}")
        if len(found) > 1:
            raise SelectionError(
                f"{text} is ambiguous: it fits {listed(self.ids[found], 8)}. Name the chain."
            )
        return found[0]

    def select(self, selection: str | int | Sequence[str | int]) -> NDArray[np.intp]:
        """The indices of a selection such as `A`, `A:319-591` or `A:10-50,B,CYS14`."""
        text = ",".join(map(str, np.atleast_1d(selection)))
        terms = [term for term in re.split(r"[,\s]+", text) if term]
        if not terms:
            raise SelectionError(f"The selection is empty. {self._outline()}")
        return np.unique(np.concatenate([self._select_term(term) for term in terms]))

    def _select_term(self, term: str) -> NDArray[np.intp]:
        if len(chain := np.flatnonzero(self.chains == term.removesuffix(":"))):
            return chain
        if not (match := _RANGE.fullmatch(term)):
            if not any(map(str.isdigit, term)):
                raise SelectionError(
                    f"There is no residue {term}, nor such a chain. {self._outline()} "
                    "Write a selection like A or A:10-50,B,CYS14."
                )
            return np.array([self.find(term)], np.intp)
        found = [
            index
            for chain_id in ([match[1]] if match[1] else dict.fromkeys(self.chains))
            for index in self._span(chain_id, int(match[2]), match[3], int(match[4]), match[5])
        ]
        if not found:
            raise SelectionError(f"The selection {term} holds no residue. {self._outline()}")
        if len(chains := dict.fromkeys(self.chains[found])) > 1:
            raise SelectionError(
                f"{term} is ambiguous: it fits the chains {', '.join(chains)}. Name the chain."
            )
        return np.array(found, np.intp)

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

    def _outline(self) -> str:
        spans = []
        for chain in dict.fromkeys(self.chains):
            members = self.ids[self.chains == chain]
            spans.append(f"{members[0]} to {members[-1]}")
        return f"The protein has {listed(spans, 12)}."

    @cached_property
    def _index_of(self) -> dict[str, int]:
        return {residue.id: index for index, residue in enumerate(self)}

    @cached_property
    def _places(self) -> NDArray[np.int64]:
        chain_numbers = np.unique(self.chains, return_inverse=True)[1]
        return chain_numbers * 10**7 + np.array([residue.position for residue in self], np.int64)


def _in_full(residue: Residue, with_chain: bool) -> str:
    chain = f"{residue.chain}:" * with_chain
    name = residue.id if residue.name == _UNKNOWN else chain + residue.spoken
    return f"{name}[{residue.label}]" if residue.label else name


def _answers_to(residue: Residue, text: str) -> bool:
    chain, _, rest = text.rpartition(":")
    names = ["", residue.name]
    if residue.is_amino_acid:
        names += [residue.code, THREE_LETTERS[residue.code]]
    forms = [residue.spoken, *(f"{name}{residue.number}{residue.icode}" for name in names)]
    return chain in ("", residue.chain) and rest.upper() in map(str.upper, forms)
