"""How a graph was made and analysed, for a paper's methods."""

from collections.abc import Callable, Mapping
from typing import Any

from torsiograph.analyses.compare import methods as compare
from torsiograph.analyses.graphs.building import MOST_PARTNERS
from torsiograph.analyses.graphs.result import GraphSummary, sample_name
from torsiograph.analyses.information import methods as information
from torsiograph.messages import counted, in_prose
from torsiograph.model.edges import DISTANT
from torsiograph.model.molecules import anchor_name, in_polymers
from torsiograph.numerics.statistics.relabelling import FEWEST_REPLICATES
from torsiograph.presenting.methods import references
from torsiograph.presenting.methods.references import AT_THE_RATE, cite
from torsiograph.presenting.presentable import Presentable

_NEIGHBOURS = {
    "damp": "scaled down until their median equalled a residue's typical best contact beyond them",
    "keep": "kept as they were",
    "drop": "dropped",
}
_CENTRALITIES = {
    "strength": "strength",
    "betweenness": "shortest-path betweenness",
    "current_flow": "current-flow betweenness",
    "eigenvector": "eigenvector centrality",
}


def of_paths(result: Presentable, meta: GraphSummary) -> str:
    def procedure(settings: Mapping[str, Any]) -> str:
        ends, radius = (settings["from"], settings["to"]), settings["radius"]
        text = (
            f"Up to {counted(settings['count'], 'shortest loop-free path')} from {ends[0]} to "
            f"{ends[1]} were found by Yen's algorithm {cite(references.SHORTEST_PATHS)}."
        )
        if any("near:" in end.lower() for end in ends):
            text += f" A residue counted as near a site with a heavy atom within {radius:g} Å."
        if "contact" in result.tables["residue_edges"]:
            text += (
                " No chain of couplings led on from a ligand, so it was joined by edges of length "
                f"1 to the residues with a heavy atom within {radius:g} Å of it."
            )
        return text

    return _method(result, meta, procedure)


def of_communities(result: Presentable, meta: GraphSummary) -> str:
    return _method(
        result,
        meta,
        lambda settings: (
            f"Communities were found by maximizing modularity at a resolution of "
            f"{settings['resolution']:g} with the Leiden method {cite(references.LEIDEN)}, as the "
            "best of ten seeded starts."
        ),
    )


def of_hubs(result: Presentable, meta: GraphSummary) -> str:
    return _method(
        result,
        meta,
        lambda settings: (
            f"Strength, shortest-path betweenness {cite(references.BETWEENNESS)}, current-flow "
            f"betweenness {cite(references.CURRENT_FLOW)} and eigenvector centrality were "
            f"computed, and residues were ranked by {_CENTRALITIES[settings['by']]}."
        ),
    )


def _method(
    result: Presentable, meta: GraphSummary, procedure: Callable[[Mapping[str, Any]], str]
) -> str:
    couplings = "\n\n".join(
        information.pairs(each)
        if "bins" in each.settings and not (each is meta and meta.states)
        else compare.couplings(result, each)
        for each in (meta, *meta.more)
    )
    return f"{couplings}\n\n{_graph(result, meta)} {procedure(meta.settings)}{_support(meta)}"


def _graph(result: Presentable, meta: GraphSummary) -> str:
    within = meta.settings["within"]
    residues = result.protein.residues
    reach = f"with {anchor_name(residues).replace('Anchor', 'anchor')} atoms within {within:g} Å"
    if not in_polymers(residues).all():
        reach += " (for a ligand or a sugar, any heavy atom in a tenth of the kept frames)"
    if not (within and result.protein.structure is not None):
        reach = "at any distance"
    coupling = "the root of the summed squared correlations of their selected edges"
    if "bins" in meta.settings:
        coupling = "the root of twice their weight"
    if "features" in meta.settings:
        coupling = "the magnitude of the correlation or occupancy that passed its test"
    if networks := meta.settings.get("networks"):
        coupling = (
            f"the largest in the networks of {in_prose(networks)}, each scaled so that a residue's "
            "best coupling beyond its neighbours had the same median"
        )
    where = f" in each of {meta.states[0]} and {meta.states[1]}" if meta.states else ""
    return (
        f"A graph{where} joined residues {reach}. The coupling of two residues was {coupling}. "
        f"Couplings between residues under {DISTANT} apart in sequence were "
        f"{_NEIGHBOURS[meta.settings['neighbours']]}. An edge was kept if it was among the "
        f"{MOST_PARTNERS} strongest of either residue, with the reciprocal of its coupling as its "
        "length."
    )


def _support(meta: GraphSummary) -> str:
    if not all(meta.samples):
        return ""
    runs = list(map(len, meta.runs_of_states))
    parts = dict.fromkeys(
        f"each of {samples} {sample_name(count, samples)}" + " of a single run" * (count == 1)
        for count, samples in zip(runs, meta.samples, strict=True)
    )
    text = f" For its support, the analysis was repeated in {', or '.join(parts)}."
    if meta.states and min(*runs, *meta.samples) >= FEWEST_REPLICATES:
        text += (
            " Changes between the states were tested by a moderated t over those replicates "
            f"{cite(references.MODERATED_T)}, {AT_THE_RATE}."
        )
    return text
