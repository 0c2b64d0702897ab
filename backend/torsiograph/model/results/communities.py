"""A partition of the residues into communities."""

from typing import TYPE_CHECKING

from torsiograph.model.results.base import Result

if TYPE_CHECKING:
    import pandas as pd


class Communities(Result):
    """The tables are `communities`, `groups`, `residues` and the graph, `residue_edges`."""

    kind = "communities"

    @property
    def communities(self) -> "pd.DataFrame":
        """One row for each residue, with its community."""
        return self.table("communities")

    @property
    def groups(self) -> "pd.DataFrame":
        """One row for each community of two residues or more."""
        return self.table("groups")
