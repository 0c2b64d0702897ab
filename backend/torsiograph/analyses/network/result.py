"""A network: one weight for each pair of dihedrals, or of residues."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.result import FromAngles
from torsiograph.analyses.labels.schema import GROUP_COUPLINGS
from torsiograph.analyses.network.kinds import kind_of
from torsiograph.analyses.network.schema import CARRIERS, NETWORK_TABLES
from torsiograph.analyses.network.selection import EdgeTests
from torsiograph.analyses.network.units import as_weight, weight_label
from torsiograph.model.edges import EdgeFilter, edge_ends
from torsiograph.model.labels import with_label_columns
from torsiograph.model.schema import Column
from torsiograph.model.summary import MatrixSummary
from torsiograph.model.tables import Table, row_count, take_rows, to_frame
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.linalg.matrices import collapse
from torsiograph.numerics.linalg.ranking import ranked_pairs
from torsiograph.presenting.presentable import deferred
from torsiograph.runtime.paging import Paged

if TYPE_CHECKING:
    import pandas as pd

    from torsiograph.analyses.network.estimators import MatrixKind
    from torsiograph.model.tracks import Features

# The columns that have the unit of the matrix.
_WEIGHTS = (
    *("weight", "signed", "spread", "selected_weight", "strength"),
    *("within_residue", "between_residues", "backbone", "chi1"),
)


class NetworkSummary(MatrixSummary, kw_only=True, frozen=True):
    jaccard: dict[str, dict[str, float]] | None = None
    detectable: float | None = None


class Network(FromAngles[NetworkSummary]):
    """A weight and a test for each pair of nodes, from `network`.

    The nodes are dihedrals or, with other `features`, residues. Matrices are nodes × nodes, in the
    order of `labels` and the unit of `weight_label`.

    Examples
    --------
    >>> network = tg.load("oxidized")
    >>> network.matrix_kind, network.weights.shape, len(network.replicate_matrices)
    ('inverse', (225, 225), 3)
    """

    kind = "network"
    title = "Dihedral network"
    summary_type = NetworkSummary
    schema = NETWORK_TABLES | GROUP_COUPLINGS
    _sum_by_group = deferred("torsiograph.analyses.labels.group_sums:couplings")
    answer = deferred("torsiograph.analyses.network.answer:answer")
    figures = deferred("torsiograph.analyses.network.figures.gallery:figures")
    figure_data = deferred("torsiograph.analyses.network.details:Details")
    scene = deferred("torsiograph.analyses.network.scene:draw")
    method = deferred("torsiograph.analyses.network.methods:method")

    @property
    def matrix_kind(self) -> "MatrixKind":
        """What an edge measures: the `matrix` that it was made with."""
        return self.meta.settings["matrix"]

    @property
    def features(self) -> "Features":
        """What is coupled: the `features` that it was made with."""
        return self.meta.settings.get("features", "dihedrals")

    @property
    def weight_label(self) -> str:
        """What a weight is, with its unit."""
        return weight_label(self.meta.settings)

    @property
    def heading(self) -> str:
        return self.title if self.features == "dihedrals" else kind_of(self.meta.settings).name

    def column(self, table: str, name: str) -> Column:
        found = super().column(table, name)
        return as_weight(found, self.meta.settings) if name in _WEIGHTS else found

    @cached_property
    def tests(self) -> EdgeTests | None:
        """The test of its edges. A result in format 1 has none."""
        if "tests" not in self.arrays:
            return None
        return EdgeTests.from_array(self.arrays["tests"], self.meta.detectable)

    @property
    def matrix(self) -> NDArray[np.float32]:
        """The signed matrix, averaged over replicates."""
        return self.arrays["matrix"]

    @property
    def weights(self) -> NDArray[np.float32]:
        """The absolute values, averaged over replicates."""
        return self.arrays["weights"]

    @property
    def replicate_matrices(self) -> list[NDArray[np.float32]]:
        """Each replicate's signed matrix; of many runs, that of each group of them."""
        own = [array for name, array in self.arrays.items() if name.startswith("matrix-")]
        return own or [self.matrix]

    @property
    def spread(self) -> NDArray[np.float32]:
        """The standard deviation of the weights between replicates; NaN for a single run."""
        return _spread([np.abs(matrix) for matrix in self.replicate_matrices])

    def residue_weights(
        self, replicate: int | None = None, *, backbone: bool = False
    ) -> NDArray[np.float64]:
        """The weights summed over the dihedrals of each pair of residues, selected or not.

        Parameters
        ----------
        replicate : int, optional
            One of `replicate_matrices`, counting from 0; by default their mean.
        backbone : bool
            Whether to sum over φ and ψ alone.

        Returns
        -------
        (residues, residues) array
            With a zero diagonal.

        Examples
        --------
        >>> tg.load("oxidized").residue_weights(backbone=True).shape
        (58, 58)
        """
        dihedrals = self.protein.nodes
        group = np.where(dihedrals.is_backbone | (not backbone), dihedrals.residue, -1)
        weights = self.weights if replicate is None else np.abs(self.replicate_matrices[replicate])
        return collapse(weights, group, len(self.protein.residues))

    def edges(
        self,
        *,
        top: int | None = None,
        percentile: float | None = None,
        kinds: str | None = None,
        source: str | None = None,
        separation: int = 0,
    ) -> "pd.DataFrame":
        """Edges, strongest first, selected or not. With no filter: every pair of dihedrals.

        Parameters
        ----------
        top : int, optional
            How many of the strongest to list, of those that pass the other filters.
        percentile : float, optional
            From 0 to 100: only edges above it, among all of these `kinds`.
        kinds : str, optional
            Such as ``chi1-chi1``, ``backbone`` or ``psi-psi,phi-chi1``.
        source : str, optional
            A residue or selection that holds one end at least.
        separation : int
            The least distance along the sequence, in residues.

        Returns
        -------
        pandas.DataFrame
            With the columns of edges.csv.

        Examples
        --------
        >>> len(tg.load("oxidized").edges(top=5, kinds="backbone", source="A:14"))
        5
        """
        wanted = EdgeFilter(top, percentile, kinds, source, separation)
        return to_frame(self.edge_table(*wanted.pairs(self.protein, self.weights)))

    def edge_table(self, first: Indices, second: Indices) -> Table:
        """The columns of edges.csv for any pairs of dihedrals.

        Parameters
        ----------
        first, second : (n,) int arrays
            Each pair's places in `labels`.

        Returns
        -------
        dict of str to (n,) array
        """
        protein, runs = self.protein, self.replicate_matrices
        residue_a, residue_b = protein.nodes.residue[first], protein.nodes.residue[second]
        table = {
            **edge_ends(protein, first, second),
            "weight": Paged(self.weights)[first, second],
            "signed": Paged(self.matrix)[first, second],
            "spread": _spread([np.abs(Paged(run)[first, second]) for run in runs]),
        }
        if protein.structure is not None:
            alphas = protein.structure.coordinates[protein.anchor_atoms]
            distances = np.linalg.norm(alphas[residue_a] - alphas[residue_b], axis=1)
            table["distance"] = distances.round(2)
        table |= self.tests.at(first, second) if self.tests else {}
        return with_label_columns({**table, **self._carriers(first, second)}, protein.residues)

    def _carriers(self, first: Indices, second: Indices) -> Table:
        """The columns that only the selected edges of rotamers have; blank for any other."""
        if "carriers" not in self.tables:
            return {}
        carriers, size = self.tables["carriers"], len(self.protein.residues)
        keys = np.ravel_multi_index(self.protein.residues.ends(carriers), (size, size))
        row_of = {key: row for row, key in enumerate(keys.tolist())}
        wanted = np.minimum(first, second) * size + np.maximum(first, second)
        rows = np.array([row_of.get(key, -1) for key in wanted.tolist()], np.intp)
        blank = {name: "" if carriers[name].dtype.kind == "U" else np.nan for name in CARRIERS}
        return {name: np.append(carriers[name], blank[name])[rows] for name in CARRIERS}

    def selected_edges(self, wanted: EdgeFilter) -> Table:
        """The edges that pass their test, strongest first. A result in format 1 has none.

        Parameters
        ----------
        wanted : EdgeFilter
            Without a `percentile`.

        Returns
        -------
        dict of str to array
            The columns of edges.csv.
        """
        return self.edge_table(*wanted.pairs(self.protein, self.weights, self._ranked_selected))

    @cached_property
    def _ranked_selected(self) -> tuple[Indices, Indices]:
        nothing = (np.empty(0, np.intp),) * 2
        return ranked_pairs(self.weights, self.tests.selected_pairs if self.tests else nothing)

    def exported(self, name: str | None, wanted: EdgeFilter) -> Table:
        if name not in (None, "edges") or (wanted.is_open and not self.tests):
            return super().exported(name, wanted)
        if wanted.percentile is not None or not self.tests:
            return self.edge_table(*wanted.pairs(self.protein, self.weights))
        selected = self.selected_edges(wanted)
        if wanted.top in (None, row_count(selected)):
            return selected
        strongest = self.edge_table(*wanted.pairs(self.protein, self.weights))
        others = take_rows(strongest, ~strongest["selected"])
        return {name: np.append(selected[name], others[name])[: wanted.top] for name in selected}


def _spread(weights: list[NDArray[np.float32]]) -> NDArray[np.float32]:
    if len(weights) < 2:
        return np.full_like(weights[0], np.nan)
    return np.std(weights, axis=0, ddof=1)
