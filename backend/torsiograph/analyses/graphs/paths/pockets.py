"""A ligand that is rigid, or whose dihedrals are coupled to nothing, still touches its pocket."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from torsiograph.analyses.graphs.graph import Graph
from torsiograph.analyses.graphs.paths.sites import pocket
from torsiograph.analyses.graphs.study import Study
from torsiograph.messages import Message, listed, residue
from torsiograph.model.molecules import in_polymers
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices


class Contacts(NamedTuple):
    """What the table of edges, the findings and the notes gain."""

    columns: Table
    findings: list[str]
    notes: list[str]


def with_contacts(
    study: Study, sources: Indices, targets: Indices, radius: float
) -> tuple[Study, Contacts]:
    """Where couplings do not join the sites, the ligands in them get an edge to each residue that
    they touch. All are of one length and in every graph, so they favour no route and no state."""
    residues, proteins = study.protein.residues, [state.protein for state in study.states]
    ends = np.union1d(sources, targets)
    ligands = ends[~in_polymers(residues)[ends]].tolist()
    if not ligands or all(_joins(state.graph, sources, targets) for state in study.states):
        return study, Contacts({}, [], [])
    pockets = {ligand: pocket(proteins, ligand, radius) for ligand in ligands}
    pairs = {(min(a, b), max(a, b)) for a, site in pockets.items() for b in site.residues.tolist()}
    coupled = set(zip(study.first.tolist(), study.second.tolist(), strict=True))
    first, second = np.array(sorted(pairs - coupled), np.intp).reshape(-1, 2).T

    def joined(graph: Graph) -> Graph:
        weight = np.r_[graph.weight, np.ones(len(first))]
        return Graph(graph.size, np.r_[graph.first, first], np.r_[graph.second, second], weight)

    states = [
        replace(state, graph=joined(state.graph), samples=list(map(joined, state.samples)))
        for state in study.states
    ]
    wider = replace(
        study, states=states, first=np.r_[study.first, first], second=np.r_[study.second, second]
    )
    finding = Message(
        "Couplings that pass their test do not join the sites by themselves, so a step to or from ",
        listed(map(residue, residues.ids[ligands]), 4),
        f" may be a contact within {radius:g} Å, and no coupling.",
    )
    columns = {"contact": np.arange(len(wider.first)) >= len(study.first)}
    return wider, Contacts(columns, [finding], [n for site in pockets.values() for n in site.notes])


def _joins(graph: Graph, sources: Indices, targets: Indices) -> bool:
    _, component = connected_components(graph.adjacency(), directed=False)
    return bool(np.isin(component[sources], component[targets]).any())
