"""The best paths between two sites."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from torsiograph.analyses.graphs.result import GRAPH, SUPPORT, UNCHECKED, GraphResult, is_majority
from torsiograph.model.schema import RESIDUE, TableSchema
from torsiograph.presenting.checks import Check
from torsiograph.presenting.presentable import deferred

if TYPE_CHECKING:
    import pandas as pd


_PATHS = {
    "path": "the residues along it",
    "rank": "its place among the best",
    "length": "the sum of its edges' lengths",
    "support": "the replicates in which it is among the best",
    "best_in": "the replicates in which it is the very best",
    "intact_in": "the replicates that have every one of its edges",
    "steps": "its number of edges",
    "from": "its first residue",
    "to": "its last residue",
}
_USAGE = {"usage": "the share of the listed paths that use it"}
_CONTACT = {"contact": "whether it is a ligand's contact and no coupling, if the paths need those"}
_RESIDUES = {**RESIDUE, "site": "from or to, if it is in a site", **_USAGE, "support": SUPPORT}


class Paths(GraphResult):
    """The best paths between two sites, from `paths`.

    The tables are `paths`, `residues` (how much each is used) and the graph, `residue_edges`.

    Examples
    --------
    >>> tg.paths(tg.load("oxidized"), "A:14", "A:55", count=3).paths["rank"].tolist()
    [1, 2, 3]
    """

    kind = "paths"
    title = "Paths"
    schema: ClassVar = {
        "paths": TableSchema("each path, best first", _PATHS),
        "residues": TableSchema("each residue", _RESIDUES),
        "residue_edges": TableSchema("the graph", GRAPH | _USAGE | _CONTACT),
    }
    answer = deferred("torsiograph.analyses.graphs.answers:of_paths")
    figures = deferred("torsiograph.analyses.graphs.paths.figures:figures")
    scene = deferred("torsiograph.analyses.graphs.paths.scene:draw")
    method = deferred("torsiograph.analyses.graphs.methods:of_paths")

    @property
    def paths(self) -> "pd.DataFrame":
        """One row for each path, best first."""
        return self.table("paths")

    @property
    def routes(self) -> list[list[str]]:
        """The residue ids along each path."""
        return [path.split(" ") for path in self.tables["paths"]["path"].tolist()]

    @property
    def main_column(self) -> str:
        return "usage" if "usage" in self.tables["residues"] else "usage_change"

    def checks(self) -> Iterable[Check]:
        table, samples = self.tables["paths"], self.meta.samples
        if not all(samples):
            yield UNCHECKED
        for state, count in enumerate(samples):
            ending = ("_a", "_b")[state] * (len(samples) > 1)
            of_state = ending and f" of {self.meta.states[state]}"
            best = table[f"support{ending}"][table[f"rank{ending}"] == 1]
            if count and len(best):
                yield Check(
                    bool(is_majority(best[0], count)),
                    f"The best path{of_state} comes back in {best[0]} of "
                    f"{count} runs or time blocks.",
                )
