from pathlib import Path
from typing import Annotated

from torsiograph.operations.declaring import Outcome, operation
from torsiograph.operations.options import LABELS, Destination, ResultFolder


@operation(title="Label residues")
def label(
    result: ResultFolder,
    labels: Annotated[Path, LABELS],
    destination: Destination,
) -> Outcome:
    """Copy a result, with your own labels and groups for its residues."""
    from torsiograph.analyses.result import load

    return destination.store(load(result).labelled(labels))
