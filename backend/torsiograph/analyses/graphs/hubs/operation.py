from dataclasses import asdict
from typing import Annotated, Literal

from torsiograph.analyses.graphs.options import Joining, Source
from torsiograph.operations.declaring import Option, Outcome, operation
from torsiograph.operations.options import Destination, Labels, labelled, opened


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
) -> Outcome:
    """Find the residues that hold the network together."""
    from torsiograph.analyses.graphs.hubs.compute import hubs

    with opened(result) as source:
        found = hubs(labelled(source, labels), by=by, **asdict(joining))
    return destination.store(labelled(found, labels))
