"""A network: one weight for each pair of dihedrals."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.edges import EdgeFilter, edge_ends
from torsiograph.model.results.base import Result
from torsiograph.model.tables import Table, to_frame
from torsiograph.numerics.matrices import collapse
from torsiograph.numerics.ranking import Indices

if TYPE_CHECKING:
    import pandas as pd


class Network(Result):
    """Matrices are dihedrals × dihedrals, in the order of `labels`."""

    kind = "network"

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
        count = len(self.summary["replicates"])
        if count == 1:
            return [self.matrix]
        return [self.arrays[f"matrix-{number}"] for number in range(1, count + 1)]

    @property
    def spread(self) -> NDArray[np.float32]:
        """The standard deviation of the weights between replicates; NaN for a single run."""
        return _spread([np.abs(matrix) for matrix in self.replicate_matrices])

    def residue_weights(
        self, replicate: int | None = None, *, backbone: bool = False
    ) -> NDArray[np.float64]:
        """Residues × residues: weights summed over their dihedrals, or over φ and ψ alone."""
        dihedrals = self.protein.dihedrals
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
        """Edges, strongest first, with the columns of edges.csv. With no filter: all of them."""
        wanted = EdgeFilter(top, percentile, kinds, source, separation)
        return to_frame(self.edge_table(*wanted.choose(self.protein, self.weights)))

    def edge_table(self, first: Indices, second: Indices) -> Table:
        protein = self.protein
        residue_a, residue_b = protein.dihedrals.residue[first], protein.dihedrals.residue[second]
        table = {
            **edge_ends(protein, first, second),
            "weight": self.weights[first, second],
            "signed": self.matrix[first, second],
            "spread": _spread([np.abs(run[first, second]) for run in self.replicate_matrices]),
        }
        if protein.structure is not None:
            alphas = protein.structure.coordinates[protein.atoms_named("CA")]
            table["distance"] = np.linalg.norm(alphas[residue_a] - alphas[residue_b], axis=1).round(
                2
            )
        return table


def _spread(weights: list[NDArray[np.float32]]) -> NDArray[np.float32]:
    if len(weights) < 2:
        return np.full_like(weights[0], np.nan)
    return np.std(weights, axis=0, ddof=1)
