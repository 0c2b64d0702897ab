"""A partition of the residues into communities."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from torsiograph.analyses.graphs.result import GRAPH, GraphResult
from torsiograph.model.schema import RESIDUE, Column, Columns, TableSchema
from torsiograph.presenting.checks import Check
from torsiograph.presenting.presentable import deferred

if TYPE_CHECKING:
    import pandas as pd


_MEMBERS: Columns = {
    **RESIDUE,
    "community": Column("its community, numbered by size", categorical=True),
    "moved": "in a comparison: whether its community differs, and moved_q is at most 0.05",
    "moved_q": "the q of the change in the share of its couplings that stay in its community",
    "support": "the replicates that put it in that community's counterpart",
}
_GROUPS = {
    "community": "its number",
    "size": "how many residues it has",
    "support": "the replicates with a community that overlaps it by a Jaccard index of 0.5",
    "residues": "its residues, as a selection",
}


class Communities(GraphResult):
    """A partition of the residues, from `communities`.

    The tables are `communities`, `groups`, `residues` and the graph, `residue_edges`.

    Examples
    --------
    >>> list(tg.communities(tg.load("oxidized")).communities)
    ['residue', 'name', 'community', 'support']
    """

    kind = "communities"
    title = "Communities"
    schema: ClassVar = {
        "communities": TableSchema(
            "each residue; in a comparison, community is that in b", _MEMBERS
        ),
        "groups": TableSchema(
            "each community of two residues or more; in a comparison, those of b", _GROUPS
        ),
        "residues": TableSchema(
            "the same for colours, with only the communities that most replicates have",
            _MEMBERS,
            repeats="communities",
        ),
        "residue_edges": TableSchema("the graph", GRAPH),
    }
    answer = deferred("torsiograph.analyses.graphs.answers:of_communities")
    figures = deferred("torsiograph.analyses.graphs.communities.figures:figures")
    scene = deferred("torsiograph.analyses.graphs.communities.scene:draw")
    method = deferred("torsiograph.analyses.graphs.methods:of_communities")

    @property
    def communities(self) -> "pd.DataFrame":
        """One row for each residue, with its community."""
        return self.table("communities")

    @property
    def groups(self) -> "pd.DataFrame":
        """One row for each community of two residues or more."""
        return self.table("groups")

    def checks(self) -> Iterable[Check]:
        return self._support_checks(self.tables["communities"], "residues keep their community")
