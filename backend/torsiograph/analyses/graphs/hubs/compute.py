"""The residues that hold a network together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.graphs.building import REACH, Neighbours, study_of
from torsiograph.analyses.graphs.hubs.centrality import MEASURES
from torsiograph.analyses.graphs.hubs.result import Hubs, is_hub
from torsiograph.analyses.graphs.study import StateGraphs, Study, consistent, spread
from torsiograph.analyses.result import Result
from torsiograph.errors import require_choice
from torsiograph.messages import Message, joined, listed, residue, would_have_been_seen
from torsiograph.model.tables import Table, row_count, take_rows
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.runtime import progress

Measure = Literal["strength", "betweenness", "current_flow", "eigenvector"]

_NAMED = 5


@dataclass(frozen=True)
class _Centralities:
    """For each measure: its values in a state's graph, and in each sample."""

    pooled: Mapping[str, NDArray]
    sampled: Mapping[str, list[NDArray]]

    def columns(self, by: str) -> Table:
        support = sum(map(is_hub, self.sampled[by]), np.zeros(len(self.pooled[by]), int))
        spreads = {
            f"{name}_spread": spread(self.sampled[name], values)
            for name, values in self.pooled.items()
        }
        return {"support": support, **self.pooled, **spreads}


def hubs(
    result: Result | Sequence[Result],
    *,
    by: Measure = "current_flow",
    within: float = REACH,
    neighbours: Neighbours = "damp",
) -> Hubs:
    """Find the residues that hold a network together.

    Parameters
    ----------
    result : Network, Information, Comparison, or a list of networks
        Its tested couplings make the graph of residues: see `paths`.
    by : {"current_flow", "strength", "betweenness", "eigenvector"}
        The centrality that ranks the residues; in a comparison, its change. All four are given.
    within, neighbours : optional
        Which residues an edge may join, as in `paths`.

    Returns
    -------
    Hubs
        A residue's `support` counts the replicates in which it is in the top tenth.

    Notes
    -----
    With w the couplings, `strength` is Σ w over a residue's edges, and `eigenvector` is the leading
    eigenvector of w, of unit length. Two are means over all pairs of other residues: `betweenness`
    of the share of their shortest paths that pass through it, with lengths 1 / w [1]_; and
    `current_flow` of the current through it when a unit flows between them, with conductances w
    [2]_.

    References
    ----------
    .. [1] L. C. Freeman, Sociometry 40, 35 (1977).
    .. [2] M. E. J. Newman, Social Networks 27, 39 (2005).

    Examples
    --------
    >>> ranked = tg.hubs(tg.load("oxidized"), by="strength").hubs
    >>> ranked["strength"].is_monotonic_decreasing
    True
    """
    require_choice("by", by, list(MEASURES))
    study = study_of(result, within, neighbours)
    measured = [_measure(state) for state in study.states]
    columns = study.side_by_side([each.columns(by) for each in measured], list(MEASURES))
    detectable = {}
    if len(measured) == 2:
        a, b = (each.sampled[by] for each in measured)
        size = len(study.protein.residues)
        columns = {"consistent": consistent(a, b, size), **columns}
        for name in MEASURES:
            columns[f"{name}_change_q"], detectable[name] = study.test_change(
                [each.sampled[name] for each in measured], size
            )
    residues = study.residue_table(columns)
    if len(measured) == 2:
        fails = residues[f"{by}_change_q"] > FALSE_DISCOVERY_RATE
        order = np.lexsort((-np.abs(residues[f"{by}_change"]), fails))
    else:
        order = np.argsort(-np.abs(residues[by]), kind="stable")
    ranked = {"rank": np.arange(1, len(order) + 1), **take_rows(residues, order)}
    tables = {"hubs": ranked, "residues": residues, "residue_edges": study.edge_table()}
    if len(measured) == 2:
        findings = _describe_change(study, ranked, by, detectable[by])
    else:
        findings = _describe(study, ranked, by)
    return study.result(Hubs, tables, {"by": by}, findings)


def _measure(state: StateGraphs) -> _Centralities:
    graphs = [state.graph, *state.samples]
    values = {
        name: [measure(graph) for graph in progress.track(graphs, f"Hubs: {name}", len(graphs))]
        for name, measure in MEASURES.items()
    }
    return _Centralities(
        {name: each[0] for name, each in values.items()},
        {name: each[1:] for name, each in values.items()},
    )


def _describe(study: Study, ranked: Table, by: str) -> list[str]:
    """A residue is called a hub only if most replicates, each taken alone, make it one."""
    (state,), measure = study.states, by.replace("_", " ")
    if not (leading := is_hub(ranked[by])).any():
        return [f"No residue stands out by {measure}: the graph has too few edges."]
    if not state.samples:
        return [f"The ranking by {measure} cannot be checked, so no residue is called a hub."]
    top = take_rows(ranked, np.flatnonzero(leading & state.most(ranked["support"]))[:_NAMED])
    if not row_count(top):
        return [
            f"No residue is a hub by {measure} in most {state.sample_name}, "
            "so the ranking may be chance."
        ]
    named = (
        Message(residue(id), f" ({value:.2g}, {state.in_samples(support)})")
        for id, value, support in zip(top["residue"], top[by], top["support"], strict=True)
    )
    subject = f"hubs by {measure}, with how often each is in the top tenth"
    return [Message(f"The main {subject}: ", joined(named), ".")]


def _describe_change(study: Study, ranked: Table, by: str, detectable: float) -> list[str]:
    sentences: list[str] = []
    change, measure = ranked[f"{by}_change"], by.replace("_", " ")
    passes = ranked[f"{by}_change_q"] <= FALSE_DISCOVERY_RATE
    for sign, verb in (1, "rises"), (-1, "falls"):
        if len(rows := np.flatnonzero(passes & (sign * change > 0))):
            named = (
                Message(residue(ranked["residue"][row]), f" ({change[row]:+.2g})") for row in rows
            )
            sentences.append(
                Message(
                    f"{measure.capitalize()} {verb} {study.span} at ", listed(named, _NAMED), "."
                )
            )
    seen = would_have_been_seen(detectable, "in it")
    return sentences or [f"No residue's {measure} changes significantly {study.span}.{seen}"]
