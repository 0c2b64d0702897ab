"""Which edges to list or draw."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import ArgumentError
from torsiograph.model.dihedrals import kind_pairs
from torsiograph.model.protein import Protein
from torsiograph.model.residues import Residues
from torsiograph.model.tables import Table
from torsiograph.numerics.ranking import Indices, share_above, strongest_pairs

# In place of kinds of edges, an information result can draw its strongest triples.
TRIPLES = "triples"


@dataclass(frozen=True)
class EdgeFilter:
    """`percentile` is taken among all edges of `kinds`. Of those above it, the `top` strongest
    remain that touch `source` and whose residues are at least `separation` apart in sequence."""

    top: int | None = None
    percentile: float | None = None
    kinds: str | None = None
    source: str | None = None
    separation: int | None = None

    def __post_init__(self) -> None:
        if self.top is not None and not (isinstance(self.top, Integral) and self.top >= 1):
            raise ArgumentError(f"top is {self.top}. Ask for 1 edge or more, in whole numbers.")
        if self.percentile is not None and not 0 <= self.percentile <= 100:
            raise ArgumentError(f"percentile is {self.percentile}. Give one from 0 to 100.")
        if self.separation is not None and self.separation < 0:
            raise ArgumentError(f"separation is {self.separation}. Give 0 or more residues.")
        if self.kinds != TRIPLES:
            kind_pairs(self.kinds)

    def admits(self, residues: Residues, first: Indices, second: Indices) -> NDArray[np.bool_]:
        """Which pairs of residue indices meet `source` and `separation`."""
        admitted = residues.separation(first, second) >= (self.separation or 0)
        if self.source is not None:
            is_source = np.isin(np.arange(len(residues)), residues.select(self.source))
            admitted &= is_source[first] | is_source[second]
        return admitted

    def choose(self, protein: Protein, weights: NDArray) -> tuple[Indices, Indices]:
        """The pairs of dihedrals that pass, from a matrix of their weights, strongest first."""
        dihedrals, wanted = protein.dihedrals, kind_pairs(self.kinds)
        nodes = np.flatnonzero(wanted[dihedrals.kind].any(axis=1))
        pairs = dihedrals.pair_count(wanted)

        def of_kinds(i: Indices, j: Indices) -> NDArray[np.bool_]:
            return wanted[dihedrals.kind[i], dihedrals.kind[j]]

        def admitted(i: Indices, j: Indices) -> NDArray[np.bool_]:
            return self.admits(protein.residues, dihedrals.residue[i], dihedrals.residue[j])

        if self.percentile is None:
            return strongest_pairs(
                weights,
                self.top or pairs,
                nodes,
                allowed=lambda i, j: of_kinds(i, j) & admitted(i, j),
            )
        i, j = strongest_pairs(
            weights, share_above(self.percentile, pairs), nodes, allowed=of_kinds
        )
        passed = admitted(i, j)
        return i[passed][: self.top], j[passed][: self.top]


def edge_ends(protein: Protein, first: Indices, second: Indices) -> Table:
    """The columns that open every table of edges between dihedrals."""
    ids, kinds = protein.residues.ids[protein.dihedrals.residue], protein.dihedrals.kind_names
    return {
        "residue_a": ids[first],
        "kind_a": kinds[first],
        "residue_b": ids[second],
        "kind_b": kinds[second],
    }
