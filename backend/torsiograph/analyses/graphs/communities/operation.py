from dataclasses import asdict
from typing import Annotated

from torsiograph.analyses.graphs.options import Joining, More, Source, sources
from torsiograph.operations.declaring import Option, Outcome, operation
from torsiograph.operations.options import Destination, Labels, labelled


@operation()
def communities(
    result: Source,
    destination: Destination,
    joining: Joining,
    resolution: Annotated[float, Option("higher gives more and smaller communities")] = 1.0,
    labels: Labels = None,
    more: More = (),
) -> Outcome:
    """Find the groups of residues that move together."""
    from torsiograph.analyses.graphs.communities.compute import communities

    with sources(result, more, labels) as given:
        found = communities(given, resolution=resolution, **asdict(joining))
    return destination.store(labelled(found, labels))
