from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from torsiograph.operations.catalogue import Argument, Option, Outcome, operation
from torsiograph.operations.options import Destination, Frames

Bins = Annotated[int, Option("bins for each dihedral", metavar="M")]
Seed = Annotated[int, Option("fixes every random choice")]


@operation()
def information(
    frames: Frames,
    destination: Destination,
    bins: Bins = 3,
    binning: Annotated[
        Literal["equal-sample", "equal-width"], Option("how to cut each circle into bins")
    ] = "equal-sample",
    seed: Seed = 0,
) -> Outcome:
    """Find which residues share information, in pairs and triples of dihedrals."""
    from torsiograph.analysis.information import sizing
    from torsiograph.analysis.information.information import information

    sizing.require_settings(seed, bins)
    analysis = partial(information, bins=bins, binning=binning, seed=seed)
    return destination.store(frames.analyse(analysis, partial(sizing.require_room, bins)))


@operation()
def segments(
    frames: Frames,
    destination: Destination,
    bins: Bins = 3,
    block_kl: Annotated[
        float, Option("leave out torsions whose thirds differ by more than this", metavar="KL")
    ] = 0.2,
    seed: Seed = 0,
) -> Outcome:
    """Measure how far correlations reach along helices, strands and loops."""
    from torsiograph.analysis.information import sizing
    from torsiograph.analysis.information.segments import segments

    sizing.require_settings(seed, bins)
    analysis = partial(segments, bins=bins, block_kl=block_kl, seed=seed)
    return destination.store(frames.analyse(analysis))


@operation()
def binning(frames: Frames, destination: Destination, seed: Seed = 0) -> Outcome:
    """Show how the choice of bins changes mutual information."""
    from torsiograph.analysis.information import sizing
    from torsiograph.analysis.information.binning import binning

    sizing.require_settings(seed)
    return destination.store(frames.analyse(partial(binning, seed=seed)))


@operation()
def pool(
    results: Annotated[
        tuple[Path, ...], Argument("information results, or segments results", metavar="RESULT")
    ],
    destination: Destination,
    seed: Seed = 0,
) -> Outcome:
    """Pool the regression or the segments of several results, even of different proteins."""
    from torsiograph.analysis.information.pooling import pool
    from torsiograph.storage.folders import load

    return destination.store(pool(*map(load, results), names=list(map(str, results)), seed=seed))
