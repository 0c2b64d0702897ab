"""From a result to its graphs: which residues an edge joins, and how strongly."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from torsiograph.analyses.compare.result import Comparison
from torsiograph.analyses.compare.windows import Windowing
from torsiograph.analyses.graphs.couplings import Coupled
from torsiograph.analyses.graphs.graph import Graph
from torsiograph.analyses.graphs.layers import Layers
from torsiograph.analyses.graphs.study import StateGraphs, Study
from torsiograph.analyses.information.result import Information
from torsiograph.analyses.network.result import Network
from torsiograph.analyses.result import Result
from torsiograph.errors import ArgumentError, InputError, require_choice
from torsiograph.messages import option
from torsiograph.model.edges import DISTANT
from torsiograph.model.molecules import in_polymers
from torsiograph.model.protein import Protein
from torsiograph.numerics.arrays import Indices, Matrix

Neighbours = Literal["damp", "keep", "drop"]

REACH = 12.0
MOST_PARTNERS = 12


def study_of(given: Result | Sequence[Result], within: float, neighbours: Neighbours) -> Study:
    """Edges join residues that lie `within` reach and whose coupling passes its test.

    Each replicate's graph is built from the start, from its own frames alone.
    """
    results: Sequence[Any] = given if isinstance(given, list | tuple) and given else [given]
    result, *more = results
    layers = _layers(result, more)
    sources = [each.sources[0] for each in layers]
    require_choice("neighbours", neighbours, get_args(Neighbours))
    if not within >= 0:
        raise ArgumentError(f"within is {within}. Give a distance in Å, or 0 for no limit.")
    close = np.triu(np.any([_close(source, within) for source in sources], axis=0), 1)

    def graph(couplings: Matrix) -> Graph:
        first, second = np.nonzero(close & (couplings > 0))
        found = Graph(len(close), first, second, couplings[first, second])
        apart = result.protein.residues.separation(first, second)
        found = replace(found, weight=found.weight * _neighbour_scale(found, apart, neighbours))
        kept = _among_strongest(found)
        return Graph(len(close), first[kept], second[kept], found.weight[kept])

    graphs = [graph(each.couplings) for each in layers]
    if not any(len(each.weight) for each in graphs):
        raise InputError(
            "No two residues are coupled beyond the noise, so there is no graph. "
            "Use longer runs or more residues, or lift the limit on distance with ",
            option("within", 0),
            ".",
        )
    states = []
    for source, each, own in zip(sources, layers, graphs, strict=True):
        samples = list(map(graph, each.of_samples()))
        states.append(StateGraphs(source.protein, own, samples, source.meta.replicates))
    edges = np.hstack([[each.first, each.second] for each in graphs])
    first, second = edges[:, np.sort(np.unique(edges, axis=1, return_index=True)[1])]
    settings: dict[str, Any] = {"within": within, "neighbours": neighbours}
    if more:
        settings["networks"] = layers[0].names
    notes = _notes(states, first, second, len(close))
    return Study(result, states, first, second, settings, notes, layers[0])


def _layers(result: Any, more: Sequence[Result]) -> list[Layers]:
    """For each state."""
    sources = _sources(result)
    if any(isinstance(each, Comparison) for each in (result, *more)) and more:
        raise InputError("A comparison makes a graph by itself. Give it alone, or only networks.")
    if not isinstance(result, Comparison):
        return [Layers([*sources, *(_sources(each)[0] for each in more)])]
    windows: Sequence[Windowing | None] = result.meta.windows or [None, None]
    return [Layers([source], own) for source, own in zip(sources, windows, strict=False)]


def _sources(result: Result) -> list[Coupled]:
    if not isinstance(result, Result):
        raise ArgumentError(
            f"A graph needs a result, not a {type(result).__name__}. Open a folder with load."
        )
    if isinstance(result, Comparison) and not result.states:
        a, b = result.names
        raise ArgumentError(
            f"This part of a larger comparison keeps no networks. Compare {a} with {b} alone."
        )
    sources = result.states[:2] if isinstance(result, Comparison) else [result]
    usable = [source for source in sources if isinstance(source, Network | Information)]
    if not usable:
        raise InputError(
            f"This {result.kind} result has no couplings to make a graph of. "
            "Give a network, an information result or a comparison."
        )
    return usable


def _close(source: Result, within: float) -> NDArray[np.bool_]:
    if within and source.protein.structure is not None:
        return _with_visitors(source.protein, source.protein.residue_distances() <= within, within)
    return np.ones((len(source.protein.residues),) * 2, bool)


def _with_visitors(protein: Protein, close: NDArray[np.bool_], within: float) -> NDArray[np.bool_]:
    """A ligand or a sugar reaches as far as any of its atoms, in a tenth of the kept frames."""
    structure = protein.require_structure()
    for residue in np.flatnonzero(~in_polymers(protein.residues)):
        own = np.flatnonzero((structure.residue == residue) & ~structure.atoms.is_hydrogen)
        gaps = [
            cdist(each[own], each[protein.anchor_atoms]).min(axis=0) for each in structure.frames
        ]
        close[residue] = close[:, residue] = np.quantile(gaps, 0.1, axis=0) <= within
    return close


def _neighbour_scale(graph: Graph, apart: NDArray, neighbours: Neighbours) -> NDArray[np.float64]:
    """Damping brings the median edge at each short separation down to a residue's typical best
    contact beyond it. Neighbours then compete with contacts, and keep their own order."""
    local, present = apart < DISTANT, graph.weight > 0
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


def _notes(states: list[StateGraphs], first: Indices, second: Indices, size: int) -> list[str]:
    joined = len(np.union1d(first, second))
    notes = [f"The graph joins {joined:,} of {size:,} residues by {len(first):,} edges."]
    if not all(state.samples for state in states):
        notes.append("The run is too short to cut into time blocks, so no support is given.")
    elif any(state.sample_name == "time blocks" for state in states):
        notes.append("Support is over time blocks of one run, which agree more than replicates do.")
    seen = [state.share_seen for state in states if state.samples and len(state.graph.weight)]
    if seen and min(seen) < 0.5:
        notes.append(
            f"Each taken alone, the {states[0].sample_name} pass only {min(seen):.0%} of these "
            "edges on average. So low support may only mean that they are short."
        )
    return notes
