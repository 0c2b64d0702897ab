"""What paths, hubs and communities say, in plain words."""

from collections.abc import Iterator

import numpy as np

from torsiograph.analyses.graphs.communities.result import Communities
from torsiograph.analyses.graphs.hubs.result import Hubs, is_hub
from torsiograph.analyses.graphs.paths.result import Paths
from torsiograph.analyses.graphs.result import GraphResult, is_majority
from torsiograph.messages import Message, counted, joined, residue
from torsiograph.presenting.plain_words import rising_and_falling, some, some_residues


def of_paths(paths: Paths) -> Iterator[str]:
    ends = (paths.protein.residues.spoken_of([paths.settings[end]])[0] for end in ("from", "to"))
    yield f"{_web(paths)} This report seeks the best routes through it from {' to '.join(ends)}."
    table, names = paths.tables["paths"], paths.meta.states[:2]
    for state, ending in enumerate(["_a", "_b"] if names else [""]):
        opening = f"In {names[state]}, the" if names else "The"
        if not len(rows := np.flatnonzero(table[f"rank{ending}"] == 1)):
            yield f"{opening} two are not joined."
            continue
        route = joined(map(residue, paths.routes[rows[0]]), " → ")
        support, samples = table[f"support{ending}"][rows[0]], paths.meta.samples[state]
        trust = "The run is too short to check that."
        if samples:
            trust = f"It comes back in {support} of {samples} {paths.sample_name(state)}"
            trust += "." if is_majority(support, samples) else ", so it may be the best by chance."
        yield Message(f"{opening} best route is ", route, f". {trust}")
    if "contact" in paths.tables["residue_edges"]:
        yield "A step to or from the ligand may only mean that it touches that residue."
    if names:
        yield _changed(paths, "usage_change", "more routes pass ", "fewer routes pass ")


def of_hubs(hubs: Hubs) -> Iterator[str]:
    yield f"{_web(hubs)} This report asks which residues are most central in it."
    table, samples = hubs.tables["hubs"], hubs.meta.samples[0]
    if hubs.meta.states:
        yield _changed(hubs, hubs.ranked_by, "centrality rises at ", "centrality falls at ")
        return
    steady = table["residue"][
        is_hub(table[hubs.ranked_by]) & is_majority(table["support"], samples)
    ]
    if not samples:
        yield Message(
            some_residues(table["residue"][:1]), " leads, but the run is too short to check."
        )
        return
    where = f"in most {hubs.sample_name()}, each taken alone"
    if len(steady):
        verb = "is" if len(steady) == 1 else "are"
        yield Message(some_residues(steady), f" {verb} in the top tenth, also {where}.")
    else:
        yield f"None of the top tenth stays there {where}, so the ranking may be chance."


def of_communities(communities: Communities) -> Iterator[str]:
    yield f"This report sorts the residues into communities: groups that {_linked(communities)}."
    groups, names = communities.tables["groups"], communities.meta.states
    steady = is_majority(groups["support"], communities.meta.samples[-1])
    found, samples = counted(len(steady), "group"), communities.sample_name(-1)
    trust = f"and most {samples}, each taken alone, confirm {steady.sum() or 'none'} of them"
    if not communities.meta.samples[-1]:
        trust = "but the run is too short to check them"
    yield f"{f'In {names[1]} it' if names else 'It'} finds {found}, {trust}."
    if steady.any():
        spans = groups["residues"][steady][0].split(",")
        size = counted(groups["size"][steady][0], "residue")
        yield Message(f"The largest that is confirmed has {size}: ", some(spans), ".")
    if names:
        members = communities.tables["communities"]
        if len(moved := members["residue"][members["moved"]]):
            yield Message(f"From {names[0]}, the group changes for ", some_residues(moved), ".")
        else:
            yield f"No residue's change of group from {names[0]} stands out from chance."


def _linked(result: GraphResult) -> str:
    return "touch" if result.settings.get("features") == "contacts" else "move together"


def _web(result: GraphResult) -> str:
    return f"Residues that {_linked(result)} form a web, along which a disturbance could spread."


def _changed(result: GraphResult, column: str, more: str, less: str) -> str:
    first, second = result.meta.states[:2]
    rising, falling = rising_and_falling(result.tables["residues"], column)
    if not rising and not falling:
        return f"From {first} to {second}, no residue's role changes more than chance explains."
    return Message(
        f"From {first} to {second}, ",
        joined(
            (
                Message(words, some_residues(ids))
                for words, ids in ((more, rising), (less, falling))
                if ids
            ),
            ", and ",
        ),
        ".",
    )
