from pathlib import Path
from typing import Annotated

from torsiograph.operations.declaring import Argument, Outcome, operation
from torsiograph.operations.options import Destination, Jobs, Labels, labelled


@operation(title="Compare states")
def compare(
    result_a: Annotated[
        Path, Argument("the reference state: a network or information result", role="result")
    ],
    result_b: Annotated[
        Path, Argument("the state to compare with it; differences are b - a", role="result")
    ],
    destination: Destination,
    more: Annotated[
        tuple[Path, ...],
        Argument("further states", metavar="RESULT", role="result", title="Further states"),
    ] = (),
    jobs: Jobs = None,
    labels: Labels = None,
) -> Outcome:
    """Find what changes between states, and which residues loosen or stiffen."""
    from torsiograph.analyses.compare.compute import compare, names_for
    from torsiograph.analyses.result import load

    folders = result_a, result_b, *more
    first, *others = map(load, folders)
    found = compare(labelled(first, labels), *others, names=names_for(folders), jobs=jobs)
    return destination.store(found)
