"""The centralities of residues."""

from typing import TYPE_CHECKING

from torsiograph.model.results.base import Result

if TYPE_CHECKING:
    import pandas as pd


class Hubs(Result):
    """The tables are `hubs`, the same in sequence as `residues`, and the graph, `residue_edges`."""

    kind = "hubs"

    @property
    def hubs(self) -> "pd.DataFrame":
        """One row for each residue, most central first."""
        return self.table("hubs")

    @property
    def ranked_by(self) -> str:
        """The column that orders the residues: a centrality, or in a comparison its change."""
        by = self.settings["by"]
        return by if by in self.tables["hubs"] else f"{by}_change"
