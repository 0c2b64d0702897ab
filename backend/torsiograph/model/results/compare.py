"""A comparison of states: what changes from a to b."""

from string import ascii_lowercase
from typing import TYPE_CHECKING, cast

from torsiograph.errors import ArgumentError
from torsiograph.model.results.base import Result

if TYPE_CHECKING:
    import pandas as pd

# States go by these in the order given: in column names, and as the names of parts.
LETTERS = ascii_lowercase


class Comparison(Result):
    """The tables compare the first two states, under the ids of the first.

    The parts `a`, `b`, ... are the states as they were compared. With three states or more, the
    parts `a-c`, `b-c`, ... are the comparisons of the other pairs.
    """

    kind = "compare"

    @property
    def names(self) -> list[str]:
        return list(self.summary["states"])

    @property
    def states(self) -> list[Result]:
        """Each state's own result, on the shared residues and dihedrals in one order."""
        return [self.parts[letter] for letter in LETTERS if letter in self.parts]

    @property
    def edges(self) -> "pd.DataFrame":
        return self.table("edges")

    @property
    def residue_edges(self) -> "pd.DataFrame":
        return self.table("residue_edges")

    @property
    def residues(self) -> "pd.DataFrame":
        return self.table("residues")

    def pair(self, first: str, second: str) -> "Comparison":
        """The comparison of two states, by their names in the order in which they were given."""
        letters = dict(zip(self.names, LETTERS, strict=False))
        key = f"{letters.get(first)}-{letters.get(second)}"
        if key == "a-b":
            return self
        if key not in self.parts:
            raise ArgumentError(
                f"There is no comparison of {first!r} with {second!r}. "
                f"Name two of these, in this order: {', '.join(self.names)}."
            )
        return cast(Comparison, self.parts[key])
