"""The best routes between two sites."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import igraph
import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.graphs.building import REACH, Neighbours, study_of
from torsiograph.analyses.graphs.graph import Graph
from torsiograph.analyses.graphs.paths.pockets import with_contacts
from torsiograph.analyses.graphs.paths.result import Paths
from torsiograph.analyses.graphs.paths.sites import site
from torsiograph.analyses.graphs.study import StateGraphs, Study, spread
from torsiograph.analyses.result import Result
from torsiograph.errors import ArgumentError, InputError, SelectionError
from torsiograph.messages import Message, in_prose, joined, option, residue, would_have_been_seen
from torsiograph.model.tables import Table, take_rows
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.runtime import progress

Route = tuple[int, ...]

MOST_PATHS = 1000
_TIED = 1.01


@dataclass(frozen=True)
class _Routes:
    """The best routes in a state's graph and in each sample, shortest first."""

    state: StateGraphs
    best: list[Route]
    sampled: list[list[Route]]

    def path_columns(self, listed: list[Route]) -> Table:
        ranks = {route: rank for rank, route in enumerate(self.best, 1)}
        among = Counter(route for routes in self.sampled for route in routes)
        leading = Counter(routes[0] for routes in self.sampled if routes)
        return {
            "rank": np.array([ranks.get(route, np.nan) for route in listed]),
            "length": _lengths(self.state.graph, listed),
            "support": np.array([among[route] for route in listed]),
            "best_in": np.array([leading[route] for route in listed]),
            "intact_in": sum(
                (np.isfinite(_lengths(sample, listed)) for sample in self.state.samples),
                np.zeros(len(listed), int),
            ),
        }

    def residue_columns(self) -> Table:
        size = self.state.graph.size
        usage, sampled = _usage(self.best, size), [_usage(each, size) for each in self.sampled]
        return {
            "usage": usage,
            "usage_spread": spread(sampled, usage),
            "support": sum((each > 0 for each in sampled), np.zeros(size, int)),
        }


def paths(
    result: Result | Sequence[Result],
    from_: str,
    to: str,
    *,
    count: int = 10,
    radius: float = 4.5,
    within: float = REACH,
    neighbours: Neighbours = "damp",
) -> Paths:
    """Find the best paths between two sites, and how often each residue is used.

    Parameters
    ----------
    result : Network, Information, Comparison, or a list of networks
        Of a comparison, the first two states are analysed side by side. Several networks of the
        same frames make one graph, so that a path can cross backbone and side chains.
    from_, to : str
        Residues or selections, such as ``A:14``, ``A:10-15``, ``ATP`` or ``near:ATP``. Where no
        couplings lead on from an included ligand, its contacts do, each as an edge of length 1.
    count : int
        How many paths to list, up to 1,000.
    radius : float
        The reach of ``near:`` between heavy atoms, in Å.
    within : float
        The longest edge between Cα atoms, in Å; 0 for no limit.
    neighbours : {"damp", "keep", "drop"}
        What to do with edges up to 4 apart in sequence. Damping scales them down to a residue's
        typical best contact, so that they do not drown the rest.

    Returns
    -------
    Paths
        A path's `support` counts the replicates in which it is among the `count` best.

    Notes
    -----
    Two residues have the coupling w = √(Σ r²), over the correlations r of the selected edges
    between them; from an information result, w = √(2 × weight). The graph keeps the edges that are
    among the 12 strongest of either end. A path's length is Σ 1 / w, and the shortest loop-free
    ones are found by Yen's algorithm [1]_.

    The graph is built again from each replicate alone, or each third of a single run, for support.

    References
    ----------
    .. [1] J. Y. Yen, Management Science 17, 712 (1971).

    Examples
    --------
    >>> best = tg.paths(tg.load("oxidized"), "A:14", "A:55", count=3).routes[0]
    >>> best[0], best[-1]
    ('A:14', 'A:55')
    """
    if not 1 <= count <= MOST_PATHS:
        raise ArgumentError(f"count is {count}. Ask for 1 to {MOST_PATHS:,} paths.")
    study = study_of(result, within, neighbours)
    sources, targets, notes = _ends(study, str(from_), str(to), radius)
    study, contacts = with_contacts(study, sources, targets, radius)
    found = [_search(state, sources, targets, count) for state in study.states]
    listed = list(dict.fromkeys(route for each in found for route in each.best))
    if not listed:
        why = _why_no_path(study, {str(from_): sources, str(to): targets})
        needs_backbone = study.layers.names == ["rotamers"]
        raise InputError(
            f"There is no path from {from_} to {to}: {why}. ",
            "Give the network of dihedrals too, so that a path can cross the backbone. "
            * needs_backbone,
            "Try sites with more residues, longer runs, or ",
            option("within", 0),
            ". For a route through residues that touch, make a network with ",
            option("features", "contacts"),
            ".",
        )
    ids = study.protein.residues.ids
    table = {
        "path": np.array([" ".join(ids[list(route)]) for route in listed]),
        **study.side_by_side([each.path_columns(listed) for each in found], ["length"]),
        "steps": np.array([len(route) - 1 for route in listed]),
        "from": ids[[route[0] for route in listed]],
        "to": ids[[route[-1] for route in listed]],
    }
    ends = np.full(len(ids), "", "U4")
    ends[sources], ends[targets] = "from", "to"
    usage = study.side_by_side([each.residue_columns() for each in found], ["usage"])
    edge_usage = study.side_by_side(
        [{"usage": _edge_usage(each.best, study)} for each in found], ["usage"]
    )
    detectable = np.inf
    if len(found) == 2:
        by_residue = [
            [_usage(routes, len(ids)) * (ends == "") for routes in each.sampled] for each in found
        ]
        q, detectable = study.test_change(by_residue, len(ids))
        usage = {**usage, "usage_change_q": q}
        by_edge = [[_edge_usage(routes, study) for routes in each.sampled] for each in found]
        edge_q, _ = study.test_change(by_edge, len(study.first))
        edge_usage = {**edge_usage, "usage_change_q": edge_q}
    tables = {
        "paths": table,
        "residues": study.residue_table({"site": ends, **usage}),
        "residue_edges": {**study.edge_table(), **edge_usage, **contacts.columns},
    }
    findings = [
        *_describe(study, found),
        *contacts.findings,
        *_describe_usage(study, tables["residues"], len(listed), detectable),
    ]
    settings = {"from": str(from_), "to": str(to), "count": count, "radius": radius}
    return study.result(Paths, tables, settings, findings, notes + contacts.notes)


def shortest_routes(graph: Graph, sources: Indices, targets: Indices, count: int) -> list[Route]:
    """Yen's shortest loop-free paths that leave `sources` once and end at their first target."""
    tails, heads = np.r_[graph.first, graph.second], np.r_[graph.second, graph.first]
    open_ = ~np.isin(heads, sources) & ~np.isin(tails, targets)
    start, end = graph.size, graph.size + 1
    arcs = np.column_stack([tails[open_], heads[open_]]).tolist()
    arcs += [[start, node] for node in sources.tolist()]
    arcs += [[node, end] for node in targets.tolist()]
    lengths = np.tile(graph.length, 2)[open_].tolist() + [1.0] * (len(sources) + len(targets))
    directed = igraph.Graph(graph.size + 2, arcs, directed=True)
    if end not in directed.subcomponent(start, mode="out"):
        return []
    found = directed.get_k_shortest_paths(start, end, k=count, weights=lengths)
    return [tuple(route[1:-1]) for route in found]


def _ends(study: Study, from_: str, to: str, radius: float) -> tuple[Indices, Indices, list[str]]:
    proteins = [state.protein for state in study.states]
    sources, source_notes = site(proteins, from_, radius)
    targets, target_notes = site(proteins, to, radius)
    shared = np.intersect1d(sources, targets)
    if len(shared) in (len(sources), len(targets)):
        raise SelectionError(
            f"One of {from_} and {to} lies wholly in the other. Name two different sites."
        )
    notes = source_notes + target_notes
    if named := joined(map(residue, study.protein.residues.ids[shared])):
        notes.append(Message("Left out of both sites, since they share them: ", named, "."))
    return np.setdiff1d(sources, shared), np.setdiff1d(targets, shared), notes


def _search(state: StateGraphs, sources: Indices, targets: Indices, count: int) -> _Routes:
    graphs = [state.graph, *state.samples]
    best, *sampled = (
        shortest_routes(graph, sources, targets, count)
        for graph in progress.track(graphs, "Paths", len(graphs))
    )
    return _Routes(state, best, sampled)


def _lengths(graph: Graph, routes: list[Route]) -> NDArray[np.float64]:
    """NaN where the graph lacks a step."""
    first, second = np.array([step for route in routes for step in pairwise(route)]).T
    stops = np.cumsum([len(route) - 1 for route in routes])
    steps = np.split(graph.adjacency()[first, second], stops[:-1])
    return np.array([(1 / each).sum() if each.all() else np.nan for each in steps])


def _usage(routes: list[Route], size: int) -> NDArray[np.float64]:
    nodes = np.array([node for route in routes for node in route], np.intp)
    return np.bincount(nodes, minlength=size) / max(1, len(routes))


def _edge_usage(routes: list[Route], study: Study) -> NDArray[np.float64]:
    steps = Counter(frozenset(step) for route in routes for step in pairwise(route))
    edges = zip(study.first.tolist(), study.second.tolist(), strict=True)
    return np.array([steps[frozenset(edge)] for edge in edges]) / max(1, len(routes))


def _describe(study: Study, found: list[_Routes]) -> list[str]:
    sentences = []
    for opening, each in zip(study.openings("the"), found, strict=True):
        if not each.best:
            sentences.append(f"{opening} sites are not joined by any path.")
            continue
        best = {name: column[0] for name, column in each.path_columns(each.best[:1]).items()}
        route = joined(map(residue, study.protein.residues.ids[list(each.best[0])]), " > ")
        length = f"length {best['length']:.3g}"
        if ties := (_lengths(each.state.graph, each.best)[1:] <= _TIED * best["length"]).sum():
            length += f", with {ties:,} of the others within {_TIED - 1:.0%} of that"
        sentences.append(Message(f"{opening} best path is ", route, f" ({length})."))
        if each.sampled:
            support = (
                f"It is among the best paths {each.state.in_samples(best['support'])}, "
                f"the very best in {best['best_in']}, and unbroken in {best['intact_in']}."
            )
            if not each.state.most(best["support"]):
                support += " Each coupling passes its test, but which route is best may be chance."
            sentences.append(support)
            if not each.state.most(best["intact_in"]) and len(each.best[0]) > 2:
                sentences.append(_describe_steps(study, each.state, each.best[0]))
    return sentences


def _describe_steps(study: Study, state: StateGraphs, route: Route) -> Message:
    """One weak step breaks a path, however firm the others are."""
    steps, ids = list(pairwise(route)), study.protein.residues.ids
    seen = np.sum([np.isfinite(_lengths(sample, [*steps])) for sample in state.samples], axis=0)
    return Message(
        f"Its steps are seen in {in_prose(list(map(str, seen)))} of them. The least sure is ",
        joined(map(residue, ids[list(steps[seen.argmin()])]), " > "),
        ".",
    )


def _why_no_path(study: Study, sites: dict[str, Indices]) -> str:
    joined_residues = np.union1d(study.first, study.second)
    if alone := [name for name, own in sites.items() if not np.isin(own, joined_residues).any()]:
        return f"no coupling of {' or '.join(alone)} stands out from the noise"
    return "no chain of couplings that stand out from the noise joins them"


def _describe_usage(study: Study, residues: Table, paths: int, detectable: float) -> list[str]:
    """Only what most replicates use, or what changes significantly."""
    if "usage" in residues:
        column, pattern, opening = "usage", ".0%", f"Most used by the {paths} best paths"
        passes = study.states[0].most(residues["support"]) & (paths > 1)
    else:
        column, pattern, opening = (
            "usage_change",
            "+.0%",
            f"Significant changes in use {study.span}",
        )
        passes = residues["usage_change_q"] <= FALSE_DISCOVERY_RATE
    between = take_rows(residues, passes & (residues["site"] == "") & (residues[column] != 0))
    if not len(rows := np.argsort(-np.abs(between[column]), kind="stable")[:5]):
        if column == "usage":
            return []
        seen = would_have_been_seen(detectable, "in its share of the paths", most=1)
        return [f"No residue's use changes significantly {study.span}.{seen}"]
    named = (
        Message(residue(between["residue"][row]), f" ({between[column][row]:{pattern}})")
        for row in rows
    )
    return [Message(f"{opening}: ", joined(named), ".")]
