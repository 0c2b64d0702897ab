"""The centralities of residues."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.graphs.result import GRAPH, GraphResult
from torsiograph.model.schema import RESIDUE, TableSchema
from torsiograph.model.tables import take_rows
from torsiograph.presenting.checks import Check
from torsiograph.presenting.presentable import deferred

if TYPE_CHECKING:
    import pandas as pd


HUB_SHARE = 0.1
_RANK = {"rank": "its place, by the chosen centrality or its change"}
_CENTRALITIES = {
    **RESIDUE,
    "support": "the replicates in which it is in the top tenth",
    "consistent": "whether the states' replicates do not overlap in the chosen centrality",
    "strength": "the sum of the residue's couplings",
    "betweenness": "the share of shortest paths that pass through it",
    "current_flow": "the mean current through it, with couplings as conductances",
    "eigenvector": "its part in the leading eigenvector",
}


def is_hub(values: NDArray) -> NDArray[np.bool_]:
    return (values >= np.sort(values)[-math.ceil(HUB_SHARE * len(values))]) & (values > 0)


class Hubs(GraphResult):
    """The centralities of residues, from `hubs`.

    The tables are `hubs`, the same in sequence as `residues`, and the graph, `residue_edges`.

    Examples
    --------
    >>> tg.hubs(tg.load("oxidized")).ranked_by
    'current_flow'
    """

    kind = "hubs"
    title = "Hubs"
    schema: ClassVar = {
        "hubs": TableSchema("each residue, most central first", _RANK | _CENTRALITIES),
        "residues": TableSchema("the same in sequence", _CENTRALITIES, repeats="hubs"),
        "residue_edges": TableSchema("the graph", GRAPH),
    }
    answer = deferred("torsiograph.analyses.graphs.answers:of_hubs")
    figures = deferred("torsiograph.analyses.graphs.hubs.figures:figures")
    scene = deferred("torsiograph.analyses.graphs.hubs.scene:draw")
    method = deferred("torsiograph.analyses.graphs.methods:of_hubs")

    @property
    def hubs(self) -> "pd.DataFrame":
        """One row for each residue, most central first."""
        return self.table("hubs")

    @property
    def ranked_by(self) -> str:
        """The column that orders the residues: a centrality, or in a comparison its change."""
        by = self.settings["by"]
        return by if by in self.tables["hubs"] else f"{by}_change"

    @property
    def main_column(self) -> str:
        return self.ranked_by

    def checks(self) -> Iterable[Check]:
        leading = take_rows(self.tables["hubs"], slice(5))
        return self._support_checks(leading, "main hubs are in the top tenth")
