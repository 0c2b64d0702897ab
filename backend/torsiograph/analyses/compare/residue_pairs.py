"""Compares quantities of pairs of residues, which are measured anew in each replicate."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.compare.assembly import Difference, strengths
from torsiograph.analyses.compare.distances import Distances
from torsiograph.analyses.compare.edge_tables import change_columns
from torsiograph.analyses.network.tables import MOST_EDGES
from torsiograph.messages import would_have_been_seen
from torsiograph.model.residues import Residues
from torsiograph.model.tables import take_rows
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.statistics.empirical_null import MODERATE_TAIL, slow_difference
from torsiograph.numerics.statistics.false_discovery import q_values
from torsiograph.numerics.statistics.moderated_t import Replicates


class PairChanges:
    """`found` has each state's values for the pairs of `residues` at `ends`, in some `unit`.

    `shown` turns such values into the entries of a matrix.
    """

    def __init__(
        self,
        residues: Residues,
        ends: tuple[Indices, Indices],
        found: Sequence[Replicates],
        unit: str,
        shown: Callable[[NDArray], NDArray] | None = None,
    ) -> None:
        self._ids, self._ends, self._found, self._unit = residues.ids, ends, found, unit
        self._entries = [shown(each.values) if shown else each.values for each in found]
        self._weights = list(map(np.abs, self._entries)) if shown else self._entries

    @property
    def distances(self) -> Distances:
        return Distances.of([np.concatenate(self._entries)], list(map(len, self._found)))

    def with_state(self, other: int) -> Difference:
        ids, (first, second) = self._ids, self._ends
        test, p = slow_difference(self._found[0], self._found[other], MODERATE_TAIL)
        q, whole = np.nan_to_num(q_values(p), nan=1), np.full(len(first), "all")
        weights = self._weights[0], self._weights[other]
        columns = dict(change_columns(*weights, test.t, q))
        if self._weights is not self._entries:
            a, b = self._entries[0], self._entries[other]
            columns |= {"signed_a": a.mean(axis=0), "signed_b": b.mean(axis=0)}
        ends = {"residue_a": ids[first], "kind_a": whole, "residue_b": ids[second], "kind_b": whole}
        rows = np.lexsort((p, q))[: max(MOST_EDGES, int(columns["changed"].sum()))]
        edges = take_rows({**ends, **columns}, rows)
        return Difference(
            edges,
            {name: edges[name] for name in edges if not name.startswith(("kind_", "signed_"))},
            [strengths(len(ids), first, second, each) for each in weights],
            would_have_been_seen(test.detectable(len(first)), self._unit),
        )
