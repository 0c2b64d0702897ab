"""The residues of a protein."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph.messages import worded
from torsiograph.model.residue import Residue as Residue
from torsiograph.model.selector import Selector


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
        return np.array([residue.in_full(several) for residue in self], str)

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
        return self.selector.find(str(text).strip())

    def select(self, selection: str | int | Sequence[str | int]) -> NDArray[np.intp]:
        """The indices of a selection such as `A`, `A:319-591` or `A:10-50,B,Cys14,TM3`."""
        return self.selector.select(",".join(map(str, np.atleast_1d(selection))))

    @cached_property
    def selector(self) -> Selector:
        return Selector(tuple(self), self.spoken, self.groups)

    @cached_property
    def _spoken_by_id(self) -> dict[str, str]:
        return dict(zip(self.ids.tolist(), self.spoken.tolist(), strict=True))

    @cached_property
    def _index_of(self) -> dict[str, int]:
        return {residue.id: index for index, residue in enumerate(self)}

    @cached_property
    def _places(self) -> NDArray[np.int64]:
        chain_numbers = np.unique(self.chains, return_inverse=True)[1]
        return chain_numbers * 10**7 + np.array([residue.position for residue in self], np.int64)
