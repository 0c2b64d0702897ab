from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Literal

from torsiograph.operations.catalogue import Argument, Option, Outcome, operation
from torsiograph.operations.options import Destination, opened

Source = Annotated[Path, Argument("a network, information or compare result")]


@dataclass(frozen=True)
class Joining:
    """Which residues an edge may join."""

    within: Annotated[
        float, Option("the longest edge between C-alpha atoms; 0 for no limit", metavar="ANGSTROM")
    ] = 12.0
    neighbours: Annotated[
        Literal["damp", "keep", "drop"],
        Option("what to do with edges up to 4 apart in sequence, which would drown the rest"),
    ] = "damp"


@operation()
def paths(
    result: Source,
    from_: Annotated[
        str, Option("a residue or selection, such as A:14, A:10-15 or near:ATP", metavar="SITE")
    ],
    to: Annotated[str, Option("the site at the other end", metavar="SITE")],
    destination: Destination,
    joining: Joining,
    count: Annotated[int, Option("how many paths to list", metavar="N")] = 10,
    radius: Annotated[float, Option("the reach of near:", metavar="ANGSTROM")] = 4.5,
) -> Outcome:
    """Find the best paths between two sites, and how often each residue is used."""
    from torsiograph.analysis.graphs.paths import paths

    with opened(result) as source:
        found = paths(source, from_, to, count=count, radius=radius, **asdict(joining))
    return destination.store(found)


@operation()
def communities(
    result: Source,
    destination: Destination,
    joining: Joining,
    resolution: Annotated[float, Option("higher gives more and smaller communities")] = 1.0,
) -> Outcome:
    """Find the groups of residues that move together."""
    from torsiograph.analysis.graphs.communities import communities

    with opened(result) as source:
        found = communities(source, resolution=resolution, **asdict(joining))
    return destination.store(found)


@operation()
def hubs(
    result: Source,
    destination: Destination,
    joining: Joining,
    by: Annotated[
        Literal["strength", "betweenness", "current_flow", "eigenvector"],
        Option("the centrality to rank by; all four are computed"),
    ] = "current_flow",
) -> Outcome:
    """Find the residues that hold the network together."""
    from torsiograph.analysis.graphs.hubs import hubs

    with opened(result) as source:
        found = hubs(source, by=by, **asdict(joining))
    return destination.store(found)
