from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from torsiograph.analyses.angles.options import Frames
from torsiograph.operations.declaring import Option, Outcome, operation
from torsiograph.operations.options import Destination


@operation()
def network(
    frames: Frames,
    destination: Destination,
    features: Annotated[
        Literal["dihedrals", "rotamers", "positions", "contacts"],
        Option("what is coupled; rotamers is the one for side chains"),
    ] = "dihedrals",
    matrix: Annotated[
        Literal["inverse", "covariance", "correlation", "partial", "mi", "lmi"],
        Option(
            "what an edge measures; the inverse covariance keeps only direct couplings. Of "
            "positions, correlation is the DCCM, and lmi and mi are generalized correlations"
        ),
    ] = "inverse",
    estimator: Annotated[
        Literal["auto", "pinv", "regularized"],
        Option(
            "how to invert; auto regularizes more as frames run short, and pinv is the paper's "
            "recipe"
        ),
    ] = "auto",
    fit: Annotated[
        str | None,
        Option("for positions: the residues to fit by; by default all in chains", role="residues"),
    ] = None,
) -> Outcome:
    """Find which dihedrals, side chains or residues are directly coupled."""
    from torsiograph.analyses.network.compute import network
    from torsiograph.analyses.network.kinds import chosen_settings
    from torsiograph.analyses.network.result import Network
    from torsiograph.analyses.network.sizing import check_size, check_size_for_residues
    from torsiograph.presenting import gallery
    from torsiograph.runtime.parallel import using

    settings = chosen_settings(features, matrix, estimator, fit)
    check = partial(check_size_for_residues, settings)
    if features == "dihedrals":
        check = partial(check_size, inversion=estimator)
    analysis = partial(network, features=features, matrix=matrix, estimator=estimator, fit=fit)
    found = frames.analyse(analysis, check, features)

    def draw(folder: Path) -> Network:
        """The figures need the details anyway, so those are kept too."""
        gallery.write_figures(found, folder, details := found.figure_data())
        return details.kept()

    with using(jobs=frames.jobs):
        if destination.no_figures or features != "dihedrals":
            return destination.store(found)
        return replace(destination, no_figures=True).store(found, draw)
