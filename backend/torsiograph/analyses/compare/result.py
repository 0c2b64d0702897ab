"""A comparison of states: what changes from a to b."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from torsiograph.analyses.compare.schema import COMPARISON_TABLES
from torsiograph.analyses.compare.windows import Windowing
from torsiograph.analyses.labels.schema import GROUP_CHANGES
from torsiograph.analyses.network.units import as_weight
from torsiograph.analyses.result import Result
from torsiograph.errors import ArgumentError
from torsiograph.messages import in_prose
from torsiograph.model.schema import Column
from torsiograph.model.summary import MatrixSummary
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.presenting.checks import Check
from torsiograph.presenting.presentable import deferred

if TYPE_CHECKING:
    import pandas as pd

# States go by these in the order given: in column names, and as the names of parts.
LETTERS = ascii_lowercase
# The columns that have the unit of the matrix, after their table.
_WEIGHTS = (
    r"(residue_)?edges\.(difference|(mean|spread|signed)_.)|.*\.(strength|weight)_(a|b|change)"
)
_compare = deferred("torsiograph.analyses.compare.compute:compare")


class StatesSummary(MatrixSummary, kw_only=True, frozen=True):
    """Of a result that may rest on several states."""

    replicates_of_states: list[list[int]]
    states: list[str] = msgspec.field(default_factory=list)

    @property
    def runs_of_states(self) -> list[list[int]]:
        return self.replicates_of_states


class ComparisonSummary(StatesSummary, kw_only=True, frozen=True):
    changed: int
    windows: list[Windowing] | None = None
    rmsd: float | None = None
    distances: list[list[float]] | None = None


class Comparison(Result[ComparisonSummary]):
    """What changes from state a to state b, from `compare`.

    The tables compare the first two states, under the ids of the first. The parts `a`, `b`, ...
    are the states as they were compared. With three states or more, the parts `a-c`, `a-d`, ...
    set each further state against the first.

    Examples
    --------
    >>> change = tg.load("change")
    >>> change.names, len(change.residues)
    (['oxidized', 'reduced'], 58)
    """

    kind = "compare"
    title = "Comparison of states"
    summary_type = ComparisonSummary
    schema = COMPARISON_TABLES | GROUP_CHANGES
    _sum_by_group = deferred("torsiograph.analyses.labels.group_sums:changes")
    answer = deferred("torsiograph.analyses.compare.answer:answer")
    figures = deferred("torsiograph.analyses.compare.figures.gallery:figures")
    scene = deferred("torsiograph.analyses.compare.scene:draw")
    coloring = deferred("torsiograph.analyses.compare.scene:coloring")
    method = deferred("torsiograph.analyses.compare.methods:method")

    @property
    def names(self) -> list[str]:
        """The states' names, in the order given."""
        return list(self.meta.states)

    @property
    def states(self) -> list[Result]:
        """Each state's own result, on the shared residues and dihedrals in one order."""
        return [self.parts[letter] for letter in LETTERS if letter in self.parts]

    @property
    def edges(self) -> "pd.DataFrame":
        """Pairs of dihedrals, most significant change first, with the columns of edges.csv."""
        return self.table("edges")

    @property
    def residue_edges(self) -> "pd.DataFrame":
        """The same for pairs of residues, with the columns of residue_edges.csv."""
        return self.table("residue_edges")

    @property
    def residues(self) -> "pd.DataFrame":
        """Each shared residue's stabilization and other changes, as in residues.csv."""
        return self.table("residues")

    @property
    def dihedral_changes(self) -> "pd.DataFrame":
        """Each dihedral, most significant change first, as in dihedral_changes.csv."""
        return self.table("dihedral_changes")

    @property
    def opening_column(self) -> str:
        residues = self.tables["residues"]
        stiffens, moves = (
            np.any(residues.get(f"{name}_q", 1) <= FALSE_DISCOVERY_RATE)
            for name in ("stabilization", "divergence")
        )
        return "divergence" if moves and not stiffens else "stabilization"

    def column(self, table: str, name: str) -> Column:
        found = super().column(table, name)
        is_weight = re.fullmatch(_WEIGHTS, f"{table}.{name}")
        return as_weight(found, self.meta.settings) if is_weight else found

    def checks(self) -> Iterator[Check]:
        runs = [origin.replicates for origin in self.meta.origins] or self.meta.runs_of_states
        if single := [name for name, own in zip(self.names, runs, strict=False) if len(own) == 1]:
            yield Check(
                False,
                f"With one run of {in_prose(single)}, a difference between runs cannot be told "
                "from one between states.",
            )

    def pair(self, first: str, second: str) -> "Comparison":
        """The comparison of two of the states. One without the first state is computed now.

        Parameters
        ----------
        first, second : str
            Two of `names`, in the order that they have there.

        Returns
        -------
        Comparison
            With `first` as state a.

        Examples
        --------
        >>> tg.load("change").pair("oxidized", "reduced").names
        ['oxidized', 'reduced']
        """
        names = self.names
        if not {first, second} <= set(names) or names.index(first) >= names.index(second):
            raise ArgumentError(
                f"There is no comparison of {first!r} with {second!r}. "
                f"Name two of these, in this order: {', '.join(names)}."
            )
        a, b = LETTERS[names.index(first)], LETTERS[names.index(second)]
        if (a, b) == ("a", "b"):
            return self
        if f"{a}-{b}" in self.parts:
            return self.parts[f"{a}-{b}"]
        return _compare(self.parts[a], self.parts[b], names=[first, second])

    @property
    def subject(self) -> str:
        return ", ".join(self.names)
