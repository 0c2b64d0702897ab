"""The graphs that every analysis starts from: one for each state, and one for each sample of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.graphs.graph import Graph
from torsiograph.analyses.graphs.layers import Layers
from torsiograph.analyses.graphs.result import GraphResult, GraphSummary, is_majority, sample_name
from torsiograph.analyses.result import Result
from torsiograph.model.protein import Protein
from torsiograph.model.record import made_from
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.statistics.relabelling import FEWEST_REPLICATES, difference_without_errors

Kind = TypeVar("Kind", bound=GraphResult)


@dataclass(frozen=True)
class StateGraphs:
    protein: Protein
    graph: Graph
    samples: list[Graph]
    runs: list[int]

    @property
    def sample_name(self) -> str:
        return sample_name(len(self.runs), len(self.samples))

    @property
    def share_seen(self) -> float:
        """The mean share of the graph's edges that a sample has too."""
        ends = self.graph.first, self.graph.second
        return float(np.mean([each.adjacency()[ends] > 0 for each in self.samples]))

    def most(self, support: NDArray) -> Mask:
        """Whether so many samples are most of them."""
        return is_majority(support, len(self.samples))

    def in_samples(self, count: float) -> str:
        """Words such as `in 1 of 3 replicates`."""
        return f"in {count:g} of {len(self.samples)} {self.sample_name}"


@dataclass(frozen=True)
class Study:
    """One state, or the states a and b of a comparison. `first` and `second` list the edges
    of their graphs, and `layers` are the networks of the first state."""

    source: Result
    states: list[StateGraphs]
    first: Indices
    second: Indices
    settings: Mapping[str, Any]
    notes: list[str]
    layers: Layers

    @property
    def protein(self) -> Protein:
        return self.source.protein

    @property
    def span(self) -> str:
        """Of a comparison: words such as `from oxidized to reduced`."""
        return "from {} to {}".format(*self.source.meta.states)

    def openings(self, word: str) -> list[str]:
        """For a sentence on each state, which in a comparison it names first."""
        if len(self.states) == 1:
            return [word.capitalize()]
        return [f"In {name}, {word}" for name in self.source.meta.states[:2]]

    def side_by_side(self, columns: Sequence[Table], changing: Sequence[str]) -> Table:
        """One state's columns as they are; two states' as `x_a`, `x_b` and `x_change`."""
        if len(columns) == 1:
            return columns[0]
        a, b = columns
        table: dict[str, NDArray] = {}
        for name in a:
            table |= {f"{name}_a": a[name], f"{name}_b": b[name]}
            if name in changing:
                table[f"{name}_change"] = b[name] - a[name]
        return table

    def test_change(self, values: Sequence[Sequence[NDArray]], size: int) -> tuple[NDArray, float]:
        """From each state's values in its `samples`: the q of b − a, and a detectable change."""
        a, b = map(np.array, values)
        q = np.ones(size)
        if not (self.can_test and (used := a.any(axis=0) | b.any(axis=0)).any()):
            return q, np.inf
        test, q[used] = difference_without_errors(a[:, used], b[:, used])
        return q, test.detectable(used.sum())

    @property
    def can_test(self) -> bool:
        """The time blocks of one run agree too well to stand for replicates."""
        return all(
            min(len(state.runs), len(state.samples)) >= FEWEST_REPLICATES for state in self.states
        )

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
        of_states = self.side_by_side(each, ["weight"])
        origin = self.layers.columns(self.first, self.second)
        return {**ends, "weight": weight, "length": 1 / weight, **of_states, **origin}

    def result(
        self,
        kind: type[Kind],
        tables: Mapping[str, Table],
        settings: Mapping[str, Any],
        findings: Sequence[str],
        notes: Sequence[str] = (),
    ) -> Kind:
        summary = self.source.meta.extended(
            GraphSummary,
            settings={**self.settings, **settings},
            source=self.source.kind,
            samples=[len(state.samples) for state in self.states],
            replicates_of_states=[state.runs for state in self.states],
            **self.layers.entries,
        )
        summary = msgspec.structs.replace(
            summary,
            findings=[*self._naming(), *findings, *filter(None, [summary.sampling])],
            notes=[*notes, *self.notes],
        )
        return made_from(kind(self.protein, summary, tables), *self.layers.sources)

    def _naming(self) -> list[str]:
        if len(self.states) == 1:
            return []
        a, b, *_ = self.source.meta.states
        sentences = [] if a == "state a" else [f"State a is {a}, and state b is {b}."]
        if not self.can_test:
            sentences.append(
                f"A change in a graph can pass its test only with {FEWEST_REPLICATES} replicates "
                "of each state."
            )
        return sentences

    def _weights(self, graph: Graph) -> NDArray[np.float64]:
        return graph.adjacency()[self.first, self.second]


def spread(values: Sequence[NDArray], like: NDArray) -> NDArray[np.float64]:
    """The standard deviation over samples, or NaN where there are too few."""
    return np.std(values, axis=0, ddof=1) if len(values) > 1 else np.full(len(like), np.nan)


def consistent(a: Sequence[NDArray], b: Sequence[NDArray], size: int) -> NDArray[np.bool_]:
    """Where every sample of one state lies above every sample of the other."""
    if not len(a) or not len(b):
        return np.zeros(size, bool)
    return (np.min(a, axis=0) > np.max(b, axis=0)) | (np.min(b, axis=0) > np.max(a, axis=0))
