"""Which edges to list or draw."""

import math
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import ArgumentError
from torsiograph.model.protein import Protein
from torsiograph.model.residues import Residues
from torsiograph.model.tables import Table, row_count, take_rows
from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.linalg.ranking import share_above, strongest_pairs

# Residues closer than this along the chain, up to one turn of a helix, are coupled in any protein.
DISTANT = 5
FAMILIES = 3


@dataclass(frozen=True)
class EdgeFilter:
    """Which edges to list, draw or export. `percentile` applies first, and `top` last.

    Parameters
    ----------
    top : int, optional
        How many of the strongest to keep, of those that pass the other filters.
    percentile : float, optional
        From 0 to 100: only edges above it, among all of these `kinds`.
    kinds : str, optional
        Such as ``chi1-chi1``, ``backbone`` or ``psi-psi,phi-chi1``.
    source : str, optional
        A residue or selection that holds one end at least.
    separation : int, optional
        The least distance along the sequence, in residues.

    Examples
    --------
    >>> wanted = tg.EdgeFilter(top=3, kinds="chi1-chi1", separation=5)
    >>> tg.load("oxidized").exported("edges", wanted)["kind_a"].tolist()
    ['chi1', 'chi1', 'chi1']
    """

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

    @property
    def is_open(self) -> bool:
        """Whether it leaves the number of edges to the result, which then gives those that pass."""
        return self.top is None and self.percentile is None

    def rows(self, protein: Protein, edges: Table, among: int | None = None) -> Indices:
        """The rows of a table that pass.

        Parameters
        ----------
        protein : Protein
        edges : dict of str to array
            Edges of that protein, strongest first.
        among : int, optional
            How many edges the percentile is taken among; by default all pairs of `kinds`.

        Returns
        -------
        int array
        """
        if not {"residue_a", "residue_b"} <= edges.keys():
            raise ArgumentError("This table does not list edges. Leave out the filters on edges.")
        nodes, rows = protein.nodes, np.arange(row_count(edges))
        kinds, pairs = nodes.kind_pairs(self.kinds), math.comb(len(protein.residues), 2)
        if joins_nodes(protein, edges):
            a, b = (nodes.kind_indices(edges[end]) for end in ("kind_a", "kind_b"))
            rows, pairs = rows[kinds[a, b]], nodes.pair_count(kinds)
        elif not kinds.all():
            raise ArgumentError(
                "These edges join whole residues. Leave out kinds, or choose edges between "
                "dihedrals."
            )
        rows = rows[: self._above(pairs if among is None else among)]
        ends = protein.residues.ends(take_rows(edges, rows))
        return rows[self._admits(protein.residues, *ends)][: self.top]

    def pairs(
        self, protein: Protein, weights: NDArray, among: tuple[Indices, Indices] | None = None
    ) -> tuple[Indices, Indices]:
        """The pairs of nodes that pass, strongest first.

        Parameters
        ----------
        protein : Protein
        weights : (nodes, nodes) array
        among : (first, second), optional
            The only pairs to choose from, strongest first. `percentile` then does not apply.

        Returns
        -------
        first, second : int arrays
            Their places in `labels`.
        """
        nodes, kinds = protein.nodes, protein.nodes.kind_pairs(self.kinds)
        members, count = np.flatnonzero(kinds[nodes.kind].any(axis=1)), nodes.pair_count(kinds)

        def of_kinds(i: Indices, j: Indices) -> Mask:
            return kinds[nodes.kind[i], nodes.kind[j]]

        def admitted(i: Indices, j: Indices) -> Mask:
            ends = nodes.residue[i], nodes.residue[j]
            return of_kinds(i, j) & self._admits(protein.residues, *ends)

        if among is not None:
            chosen = np.flatnonzero(admitted(*among))[: self.top]
            return among[0][chosen], among[1][chosen]
        if not self.percentile:
            return strongest_pairs(weights, self.top or count, members, allowed=admitted)
        i, j = strongest_pairs(weights, self._above(count), members, allowed=of_kinds)
        passed = admitted(i, j)
        return i[passed][: self.top], j[passed][: self.top]

    def _above(self, pairs: int) -> int:
        return share_above(self.percentile or 0, pairs)

    def _admits(self, residues: Residues, first: Indices, second: Indices) -> Mask:
        admitted = residues.separation(first, second) >= (self.separation or 0)
        if self.source is not None:
            is_source = np.isin(np.arange(len(residues)), residues.select(self.source))
            admitted &= is_source[first] | is_source[second]
        return admitted


def joins_nodes(protein: Protein, edges: Table) -> bool:
    return "kind_a" in edges and bool((protein.nodes.kind_indices(edges["kind_a"]) >= 0).all())


def edge_ends(protein: Protein, first: Indices, second: Indices) -> Table:
    """The columns that open every table of edges between nodes."""
    ids, kinds = protein.residues.ids[protein.nodes.residue], protein.nodes.kind_names
    return {
        "residue_a": ids[first],
        "kind_a": kinds[first],
        "residue_b": ids[second],
        "kind_b": kinds[second],
    }


def families(residues: Residues, first: Indices, second: Indices) -> NDArray[np.int8]:
    """For pairs of residues: 0 within one, 1 between neighbours, 2 between distant ones.

    Most near pairs are coupled and most distant ones are not, so each family is tested apart.
    """
    apart = residues.separation(first, second)
    return (first != second).astype(np.int8) + (apart >= DISTANT)


def distant_pairs(residues: Residues) -> Mask:
    """Residues × residues: those that lie `DISTANT` or more apart along the chain."""
    places = np.arange(len(residues))
    return residues.separation(places[:, None], places) >= DISTANT


def family_sizes(residues: Residues, members: NDArray[np.int64]) -> NDArray[np.int64]:
    """How many pairs each family has, where each residue has so many `members`."""
    own, near = members @ members, members @ residues.sum_within(members, DISTANT - 1)
    return np.array([own - members.sum(), near - own, members.sum() ** 2 - near]) // 2
