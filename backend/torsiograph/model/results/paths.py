"""The best paths between two sites."""

from typing import TYPE_CHECKING

from torsiograph.model.results.base import Result

if TYPE_CHECKING:
    import pandas as pd


class Paths(Result):
    """The tables are `paths`, `residues` (how much each is used) and the graph, `residue_edges`."""

    kind = "paths"

    @property
    def paths(self) -> "pd.DataFrame":
        """One row for each path, best first."""
        return self.table("paths")

    @property
    def routes(self) -> list[list[str]]:
        """The residue ids along each path."""
        return [path.split(" ") for path in self.tables["paths"]["path"].tolist()]
