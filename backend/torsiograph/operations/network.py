from typing import Annotated, Literal

from torsiograph.operations.catalogue import Option, Outcome, operation
from torsiograph.operations.options import Destination, Frames


@operation()
def network(
    frames: Frames,
    destination: Destination,
    matrix: Annotated[
        Literal["inverse", "covariance", "correlation", "partial"],
        Option("what an edge measures; the inverse covariance keeps only direct couplings"),
    ] = "inverse",
    estimator: Annotated[
        Literal["auto", "pinv", "regularized"],
        Option("how to invert; auto regularizes below three frames a dihedral"),
    ] = "auto",
) -> Outcome:
    """Find which dihedrals are directly coupled."""
    from torsiograph.analysis.network import network

    return destination.store(
        frames.analyse(lambda angles: network(angles, matrix=matrix, estimator=estimator))
    )
