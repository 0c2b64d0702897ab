"""The edges of the best paths, as thick as they are often used, between the two sites."""

import numpy as np

from torsiograph.analyses.graphs.drawing import chosen_edges, ends_of
from torsiograph.analyses.graphs.paths.result import Paths
from torsiograph.messages import counted
from torsiograph.model.edges import EdgeFilter
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.presenting import palette
from torsiograph.presenting.coloring import with_state_names
from torsiograph.presenting.scene import Legend, Scene, cylinders_for, named

_SITES = {"from": palette.MORE, "to": palette.ON_PROTEIN[3]}
_BEST, _OTHER = ("best path", palette.SIDE_CHAIN), ("next-best paths", palette.CATEGORIES[3])
_CONTACT = "a ligand's contact, not a coupling", palette.PLAIN_EDGE
# By the sign of the change in use.
_CHANGES = (
    ("used more in state a", palette.WEAKER),
    ("no significant change", palette.NEUTRAL),
    ("used more in state b", palette.STRONGER),
)


def draw(paths: Paths, wanted: EdgeFilter) -> Scene:
    graph, settings = paths.tables["residue_edges"], paths.settings
    classes: tuple[tuple[str, str], ...]
    if "usage" in graph:
        edges, usage = chosen_edges(paths, graph["usage"], wanted)
        place = np.full(len(paths.protein.residues), np.nan)
        place[paths.protein.residues.indices(paths.routes[0])] = range(len(paths.routes[0]))
        on_best = np.abs(np.diff(place[ends_of(paths, edges)]))[:, 0] == 1
        classes, chosen = (_BEST, _OTHER), np.where(on_best, 0, 1)
    else:
        edges, usage = chosen_edges(paths, np.maximum(graph["usage_a"], graph["usage_b"]), wanted)
        passes = edges.get("usage_change_q", 0) <= FALSE_DISCOVERY_RATE
        classes, chosen = _CHANGES, np.sign(edges["usage_change"] * passes).astype(int) + 1
    classes, chosen = (
        (*classes, _CONTACT),
        np.where(edges.get("contact", False), len(classes), chosen),
    )
    sites = paths.tables["residues"]["site"].tolist()
    present = (classes[index] for index in np.unique(chosen))
    entries = tuple((with_state_names(paths, label), color) for label, color in present)
    residues = paths.protein.residues
    of_sites = tuple(
        (f"{site} {', '.join(residues.spoken_of(str(settings[site]).split(',')))}", color)
        for site, color in _SITES.items()
    )
    best = residues.indices(paths.routes[0]).tolist()
    return Scene(
        Legend(
            f"The best {counted(len(paths.routes), 'path')}",
            entries + of_sites,
            width="Share of the paths",
            of_residues=of_sites,
        ),
        cylinders_for(paths.protein, edges, usage, [classes[index][1] for index in chosen]),
        edges,
        {index: _SITES.get(site, palette.NEUTRAL) for index, site in enumerate(sites)},
        names=named(paths.protein, [best[0], best[-1], *best]),
    )
