from dataclasses import asdict
from typing import Annotated

from torsiograph.analyses.graphs.options import Joining, More, Source, sources
from torsiograph.operations.declaring import Option, Outcome, operation
from torsiograph.operations.options import Destination, Labels, labelled


@operation()
def paths(
    result: Source,
    from_: Annotated[
        str,
        Option(
            "a residue or selection, such as A:14, A:10-15 or near:ATP",
            metavar="SITE",
            role="residues",
        ),
    ],
    to: Annotated[str, Option("the site at the other end", metavar="SITE", role="residues")],
    destination: Destination,
    joining: Joining,
    count: Annotated[int, Option("how many paths to list", metavar="N")] = 10,
    radius: Annotated[float, Option("the reach of near:", metavar="ANGSTROM")] = 4.5,
    labels: Labels = None,
    more: More = (),
) -> Outcome:
    """Find the best paths between two sites, and how often each residue is used."""
    from torsiograph.analyses.graphs.paths.compute import paths

    with sources(result, more, labels) as given:
        found = paths(given, from_, to, count=count, radius=radius, **asdict(joining))
    return destination.store(labelled(found, labels))
