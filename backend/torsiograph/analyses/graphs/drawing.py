"""What the scenes of paths, communities and hubs share: edges between whole residues."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.result import Result
from torsiograph.model.edges import EdgeFilter
from torsiograph.model.tables import Table, take_rows
from torsiograph.numerics.arrays import Indices

COUPLING = "Coupling"


def ends_of(result: Result, edges: Table) -> Indices:
    """Edges × 2: the residues' indices."""
    return np.column_stack(result.protein.residues.ends(edges))


def chosen_edges(result: Result, importance: NDArray, wanted: EdgeFilter) -> tuple[Table, NDArray]:
    """The graph's edges of some `importance` that pass the filter, most important first."""
    edges = result.tables["residue_edges"]
    rows = np.argsort(-importance, kind="stable")[: np.count_nonzero(importance)]
    rows = rows[wanted.rows(result.protein, take_rows(edges, rows))]
    return take_rows(edges, rows), importance[rows]
