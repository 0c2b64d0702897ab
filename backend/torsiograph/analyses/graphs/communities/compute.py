"""Groups of residues that are coupled more among themselves than to the rest."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import igraph
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from torsiograph.analyses.graphs.building import REACH, Neighbours, study_of
from torsiograph.analyses.graphs.communities.result import Communities
from torsiograph.analyses.graphs.graph import Graph
from torsiograph.analyses.graphs.study import StateGraphs, Study
from torsiograph.analyses.result import Result
from torsiograph.errors import ArgumentError
from torsiograph.messages import Message, counted, joined, listed, residue, would_have_been_seen
from torsiograph.model.residues import Residues
from torsiograph.model.tables import Table, take_rows
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.runtime import progress

STARTS = 10
# A community is found again where a sample has one that overlaps it this much (Jaccard).
FOUND_AGAIN = 0.5
_NAMED = 4


@dataclass(frozen=True)
class _Partition:
    """Each residue's community, from 0, in a state's graph and in each sample."""

    labels: Indices
    samples: list[Indices]
    modularity: float

    def support(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """How many samples have each community, and have each residue in it."""
        found = np.zeros(self.labels.max() + 1, np.int64)
        stays = np.zeros(len(self.labels), np.int64)
        for sample in self.samples:
            # A residue on its own is half of any pair, but no counterpart of it.
            overlaps = _overlaps(self.labels, sample) * (np.bincount(sample) > 1)
            again = overlaps.max(axis=1) >= FOUND_AGAIN
            found += again
            stays += again[self.labels] & (overlaps.argmax(axis=1)[self.labels] == sample)
        return found, stays


def communities(
    result: Result | Sequence[Result],
    *,
    resolution: float = 1.0,
    within: float = REACH,
    neighbours: Neighbours = "damp",
) -> Communities:
    """Find the sets of residues that move together.

    Parameters
    ----------
    result : Network, Information, Comparison, or a list of networks
        Its tested couplings make the graph of residues: see `paths`.
    resolution : float
        γ below. A higher one gives more and smaller communities.
    within, neighbours : optional
        Which residues an edge may join, as in `paths`.

    Returns
    -------
    Communities
        Numbered from 1, largest first. In a comparison, b's take their counterparts' numbers.

    Notes
    -----
    The best of 10 runs of the Leiden method [1]_ is taken, by the modularity
    Q = Σ (w[i, j] − γ s[i] s[j] / S) / S. The sum runs over all i and j in one community, s[i] is
    the sum of a residue's couplings w, and S is the sum of all s.

    References
    ----------
    .. [1] V. A. Traag, L. Waltman and N. J. van Eck, Sci. Rep. 9, 5233 (2019).

    Examples
    --------
    >>> found = tg.communities(tg.load("oxidized"))
    >>> found.groups["size"].is_monotonic_decreasing
    True
    """
    if not 0 < resolution < np.inf:
        raise ArgumentError(f"resolution is {resolution}. Give a positive number, such as 1.")
    study = study_of(result, within, neighbours)
    partitions = [_partition(state, resolution) for state in study.states]
    if len(partitions) == 2:
        a, b = partitions
        partitions[1] = _Partition(_renamed(b.labels, a.labels), b.samples, b.modularity)
    each = [{"community": one.labels + 1, "support": one.support()[1]} for one in partitions]
    columns = dict(study.side_by_side(each, []))
    detectable = np.inf
    if len(each) == 2:
        q, detectable = _test_moves(study, resolution)
        moved = (columns["community_a"] != columns["community_b"]) & (q <= FALSE_DISCOVERY_RATE)
        columns = {"community": columns["community_b"], "moved": moved, "moved_q": q, **columns}
    members, labels = study.residue_table(columns), partitions[-1].labels
    groups = [_groups(study.protein.residues, one) for one in partitions]
    # A residue has a colour only in a community that most replicates have too.
    found_again = study.states[-1].most(partitions[-1].support()[0])
    shown = np.where(((np.bincount(labels) > 1) & found_again)[labels], labels + 1, np.nan)
    tables = {
        "communities": members,
        "groups": groups[-1],
        "residues": {**members, "community": shown},
        "residue_edges": study.edge_table(),
    }
    findings = _describe(study, partitions, groups, members, detectable)
    return study.result(Communities, tables, {"resolution": resolution}, findings)


def leiden(graph: Graph, resolution: float) -> tuple[Indices, float]:
    """Labels that count from 0 in order of size, and their modularity."""
    if not len(graph.weight):
        return np.arange(graph.size), 0.0
    nodes, weights = graph.to_igraph(), graph.weight.tolist()
    igraph.set_random_number_generator(random.Random(0))
    try:
        tries = [
            nodes.community_leiden("modularity", weights, resolution, n_iterations=4).membership
            for _ in range(STARTS)
        ]
    finally:
        igraph.set_random_number_generator(random)
    scores = [nodes.modularity(labels, weights, resolution) for labels in tries]
    labels = np.array(tries[np.argmax(scores)])
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels], max(scores)


def _partition(state: StateGraphs, resolution: float) -> _Partition:
    graphs = [state.graph, *state.samples]
    (labels, modularity), *samples = (
        leiden(graph, resolution) for graph in progress.track(graphs, "Communities", len(graphs))
    )
    return _Partition(labels, [sample for sample, _ in samples], modularity)


def _overlaps(rows: Indices, columns: Indices) -> NDArray[np.float64]:
    """The Jaccard index between each community of one partition and each of another."""
    shared = sparse.coo_array((np.ones(len(rows)), (rows, columns))).toarray()
    return shared / np.maximum(1, shared.sum(axis=0) + shared.sum(axis=1)[:, None] - shared)


def _renamed(labels: Indices, like: Indices) -> Indices:
    """Give each community the label of its counterpart in `like`, or else a new one."""
    overlaps = _overlaps(labels, like)
    rows, columns = linear_sum_assignment(overlaps, maximize=True)
    names = np.full(len(overlaps), -1)
    names[rows] = np.where(overlaps[rows, columns] > 0, columns, -1)
    names[names < 0] = like.max() + 1 + np.arange((names < 0).sum())
    return names[labels]


def _groups(residues: Residues, partition: _Partition) -> Table:
    sizes = np.bincount(partition.labels)
    labels = np.flatnonzero(sizes > 1)
    members = [_spans(residues, np.flatnonzero(partition.labels == label)) for label in labels]
    return {
        "community": labels + 1,
        "size": sizes[labels],
        "support": partition.support()[0][labels],
        "residues": np.array(members, str),
    }


def _spans(residues: Residues, members: Indices) -> str:
    """A selection such as `A:1-5,A:9`."""
    breaks = (np.diff(members) > 1) | (residues.separation(members[:-1], members[1:]) != 1)
    spans = []
    for run in np.split(members, np.flatnonzero(breaks) + 1):
        first, last = residues.ids[run[[0, -1]]]
        spans.append(f"{first}-{last.rpartition(':')[2]}" if len(run) > 1 else first)
    return ",".join(spans)


def _describe(
    study: Study,
    partitions: list[_Partition],
    groups: list[Table],
    members: Table,
    detectable: float,
) -> list[str]:
    sentences = []
    for opening, state, partition, table in zip(
        study.openings("there"), study.states, partitions, groups, strict=True
    ):
        count = len(table["size"])
        amount = "is one community" if count == 1 else f"are {count} communities"
        sentence = f"{opening} {amount} (modularity {partition.modularity:.2f})"
        if state.samples:
            steady = state.most(table["support"]).sum()
            sentence += f"; {steady} found again in most {state.sample_name}"
        if alone := len(partition.labels) - table["size"].sum():
            sentence += f". That leaves {counted(alone, 'residue')} alone"
        sentences.append(f"{sentence}.")
    if "moved" in members:
        return [*sentences, _describe_moves(members, detectable)]
    (state,), residues = study.states, study.protein.residues
    steady_groups = take_rows(groups[0], state.most(groups[0]["support"]))
    for label, size, support, spans in list(zip(*steady_groups.values(), strict=True))[:_NAMED]:
        found = f", found {state.in_samples(support)},"
        ends = (residues.ids[residues.select(span)[[0, -1]]] for span in spans.split(","))
        named = listed((joined(map(residue, dict.fromkeys(each)), "-") for each in ends), 8)
        sentences.append(Message(f"Community {label}{found} has {size} residues: ", named, "."))
    return sentences


def _test_moves(study: Study, resolution: float) -> tuple[NDArray, float]:
    """Tests each residue's share of couplings that stays in its community.

    The communities are those of both states' graphs together, which favour neither.
    """
    size, weight = len(study.protein.residues), study.edge_table()["weight"]
    labels = leiden(Graph(size, study.first, study.second, weight), resolution)[0]

    def share_inside(graph: Graph) -> NDArray[np.float64]:
        inside = replace(graph, weight=graph.weight * (labels[graph.first] == labels[graph.second]))
        return inside.adjacency().sum(axis=1) / np.maximum(graph.adjacency().sum(axis=1), 1e-12)

    shares = [list(map(share_inside, state.samples)) for state in study.states]
    return study.test_change(shares, size)


def _describe_moves(members: Table, detectable: float) -> str:
    if not len(moved := members["residue"][members["moved"]]):
        seen = would_have_been_seen(detectable, "in the share of its couplings inside", most=1)
        return f"No residue moves significantly to another community.{seen}"
    return Message(
        f"The community changes significantly for {counted(len(moved), 'residue')}: ",
        listed(map(residue, moved), 8),
        ".",
    )
