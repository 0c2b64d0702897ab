from dataclasses import asdict
from typing import Annotated, Literal

from torsiograph.analyses.graphs.options import Joining, More, Source, sources
from torsiograph.operations.declaring import Option, Outcome, operation
from torsiograph.operations.options import Destination, Labels, labelled


@operation()
def hubs(
    result: Source,
    destination: Destination,
    joining: Joining,
    by: Annotated[
        Literal["strength", "betweenness", "current_flow", "eigenvector"],
        Option("the centrality to rank by; all four are computed"),
    ] = "current_flow",
    labels: Labels = None,
    more: More = (),
) -> Outcome:
    """Find the residues that hold the network together."""
    from torsiograph.analyses.graphs.hubs.compute import hubs

    with sources(result, more, labels) as given:
        found = hubs(given, by=by, **asdict(joining))
    return destination.store(labelled(found, labels))
