"""The graphs that every analysis starts from: one for each state, and one for each sample of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from torsiograph import progress
from torsiograph.analysis.graphs.evidence import Evidence, PairMask, evidence_of
from torsiograph.analysis.graphs.graph import Graph
from torsiograph.analysis.preparing import require_choice
from torsiograph.errors import ArgumentError, InputError
from torsiograph.model.protein import Protein
from torsiograph.model.results.base import Result
from torsiograph.model.tables import Table
from torsiograph.numerics.ranking import Indices

Neighbours = Literal["damp", "keep", "drop"]
Kind = TypeVar("Kind", bound=Result)

REACH = 12.0
# The chance that noise makes any edge of the graph, and that it confirms one edge in one sample.
GRAPH_LEVEL, SAMPLE_LEVEL = 0.01, 0.05
MOST_PARTNERS = 12
# Up to one turn of a helix.
NEIGHBOURHOOD = 4
_INHERITED = ("frames", "replicates", "dihedrals", "disulfides", "estimator")


@dataclass(frozen=True)
class State:
    graph: Graph
    samples: list[Graph]
    sample_name: str

    def in_samples(self, count: float) -> str:
        """Words such as `in 1 of 3 replicates`."""
        if not self.samples:
            return "in a run too short to check"
        return f"in {count:g} of {len(self.samples)} {self.sample_name}"


@dataclass(frozen=True)
class Study:
    """One state, or the states a and b of a comparison. Their graphs take their edges from the
    pairs `first`, `second`."""

    source: Result
    states: list[State]
    first: Indices
    second: Indices
    settings: Mapping[str, Any]
    notes: list[str]

    @property
    def protein(self) -> Protein:
        return self.source.protein

    def side_by_side(self, columns: Sequence[Table], changing: Sequence[str]) -> Table:
        """One state's columns as they are; two states' as `x_a`, `x_b` and `x_change`."""
        if len(columns) == 1:
            return columns[0]
        a, b = columns
        table = {}
        for name in a:
            table |= {f"{name}_a": a[name], f"{name}_b": b[name]}
            if name in changing:
                table[f"{name}_change"] = b[name] - a[name]
        return table

    def residue_table(self, columns: Table) -> Table:
        residues = self.protein.residues
        return {"residue": residues.ids, "name": residues.names, **columns}

    def edge_table(self) -> Table:
        """The graph's edges. In a comparison, `weight` is the mean over the two states."""
        ids = self.protein.residues.ids
        each = [
            {
                "weight": self._weights(state.graph),
                "support": sum(
                    (self._weights(sample) > 0 for sample in state.samples),
                    np.zeros(len(self.first), int),
                ),
            }
            for state in self.states
        ]
        weight = np.mean([columns["weight"] for columns in each], axis=0)
        ends = {"residue_a": ids[self.first], "residue_b": ids[self.second]}
        return {**ends, "weight": weight, "length": 1 / weight} | dict(
            self.side_by_side(each, ["weight"])
        )

    def result(
        self,
        kind: type[Kind],
        tables: Mapping[str, Table],
        settings: Mapping[str, Any],
        findings: Sequence[str],
        notes: Sequence[str] = (),
    ) -> Kind:
        source = self.source.summary
        summary = {
            **{name: source[name] for name in _INHERITED if name in source},
            "inputs": source["inputs"],
            "source": self.source.kind,
            "settings": {**self.source.settings, **self.settings, **settings},
            "samples": [len(state.samples) for state in self.states],
            "findings": list(findings),
            "notes": [*notes, *self.notes],
        }
        return kind(self.protein, summary, {**tables})

    def _weights(self, graph: Graph) -> NDArray[np.float64]:
        return graph.adjacency()[self.first, self.second]


def study_of(result: Result, within: float, neighbours: Neighbours) -> Study:
    """Edges join residues that lie `within` reach and are coupled beyond the noise."""
    if not isinstance(result, Result):
        raise ArgumentError(
            f"This needs a result, not a {type(result).__name__}. Open a folder with load."
        )
    require_choice("neighbours", neighbours, get_args(Neighbours))
    if not within >= 0:
        raise ArgumentError(f"within is {within}. Give a distance in Å, or 0 for no limit.")
    residues, size = result.protein.residues, len(result.protein.residues)
    close = np.ones((size, size), bool)
    if within and result.protein.structure is not None:
        close = result.protein.alpha_distances() <= within
    first, second = np.nonzero(np.triu(close, 1))
    apart = residues.separation(first, second)
    close[first[apart <= NEIGHBOURHOOD], second[apart <= NEIGHBOURHOOD]] = False
    evidence = _evidence(result, np.triu(close, 1))

    level = GRAPH_LEVEL / max(1, len(first))
    weight = np.max([each.pooled(first, second, level) for each in evidence], axis=0)
    scale = _neighbour_scale(Graph(size, first, second, weight), apart, neighbours)
    kept = _among_strongest(Graph(size, first, second, weight * scale))
    if not len(kept):
        raise InputError(
            "No two residues are coupled beyond the noise, so there is no graph and no path. "
            "Use longer runs, or reach further with --within."
        )
    first, second, scale = first[kept], second[kept], scale[kept]

    def state(each: Evidence) -> State:
        pooled, *samples = (
            Graph.of_positive(size, first, second, scale * couplings(first, second, SAMPLE_LEVEL))
            for group in ([each.pooled], progress.track(each.samples, "Support", each.count))
            for couplings in group
        )
        return State(pooled, samples, each.sample_name)

    states = [state(each) for each in evidence]
    settings = {"within": within, "neighbours": neighbours}
    return Study(result, states, first, second, settings, _notes(states, first, second, size))


def _evidence(result: Result, background: PairMask) -> list[Evidence]:
    return [evidence_of(result, background)]


def _neighbour_scale(graph: Graph, apart: NDArray, neighbours: Neighbours) -> NDArray[np.float64]:
    """Damping brings the median edge at each short separation down to a residue's typical best
    contact beyond it. Neighbours then compete with contacts, and keep their own order."""
    local, present = apart <= NEIGHBOURHOOD, graph.weight > 0
    scale = np.where(local & (neighbours == "drop"), 0.0, 1.0)
    contacts = Graph.of_positive(graph.size, graph.first, graph.second, graph.weight * ~local)
    if neighbours == "damp" and len(contacts.weight):
        best = contacts.adjacency().max(axis=1).data
        for step in np.unique(apart[local & present]):
            typical = np.median(graph.weight[present & (apart == step)])
            scale[apart == step] = min(1, np.median(best) / typical)
    return scale


def _among_strongest(graph: Graph) -> Indices:
    """The edges that are among the strongest of either end, strongest first."""
    edges = np.flatnonzero(graph.weight > 0)
    edges = edges[np.argsort(-graph.weight[edges], kind="stable")]
    ends = np.column_stack([graph.first[edges], graph.second[edges]]).ravel()
    order = np.argsort(ends, kind="stable")
    rank = np.arange(len(ends)) - np.searchsorted(ends[order], ends[order])
    return edges[np.unique(order[rank < MOST_PARTNERS] // 2)]


def _notes(states: list[State], first: Indices, second: Indices, size: int) -> list[str]:
    joined = len(np.union1d(first, second))
    notes = [
        f"The graph joins {joined:,} of {size:,} residues by {len(first):,} edges that stand out "
        "from the noise."
    ]
    if not all(state.samples for state in states):
        notes.append("The run is too short to cut into time blocks, so no support is given.")
    elif any(state.sample_name == "time blocks" for state in states):
        notes.append("Support is over time blocks of one run, which agree more than replicates do.")
    return notes


def spread(values: Sequence[NDArray], like: NDArray) -> NDArray[np.float64]:
    """The standard deviation over samples, or NaN where there are too few."""
    return np.std(values, axis=0, ddof=1) if len(values) > 1 else np.full(len(like), np.nan)


def consistent(a: Sequence[NDArray], b: Sequence[NDArray], size: int) -> NDArray[np.bool_]:
    """Where every sample of one state lies above every sample of the other."""
    if not len(a) or not len(b):
        return np.zeros(size, bool)
    return (np.min(a, axis=0) > np.max(b, axis=0)) | (np.min(b, axis=0) > np.max(a, axis=0))
