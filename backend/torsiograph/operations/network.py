from functools import partial
from typing import Annotated, Literal

from torsiograph.operations.catalogue import Option, Outcome, operation
from torsiograph.operations.options import Destination, Frames


@operation()
def network(
    frames: Frames,
    destination: Destination,
    matrix: Annotated[
        Literal["inverse", "covariance", "correlation", "partial", "mi"],
        Option("what an edge measures; the inverse covariance keeps only direct couplings"),
    ] = "inverse",
    estimator: Annotated[
        Literal["auto", "pinv", "regularized"],
        Option("how to invert; auto regularizes below three frames a dihedral"),
    ] = "auto",
) -> Outcome:
    """Find which dihedrals are directly coupled."""
    from torsiograph.analysis.network import check_size, network

    # The figures need the details anyway, so then they are kept as tables too.
    analysis = partial(
        network, matrix=matrix, estimator=estimator, details=not destination.no_figures
    )
    return destination.store(frames.analyse(analysis, check_size))
