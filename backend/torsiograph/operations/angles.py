from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from torsiograph.operations.catalogue import Option, Outcome, operation
from torsiograph.operations.options import Destination, Frames

if TYPE_CHECKING:
    from torsiograph.model.results.base import Result


@operation()
def angles(
    frames: Frames,
    destination: Destination,
    csv: Annotated[bool, Option("also write angles.csv, in degrees")] = False,
) -> Outcome:
    """Read the dihedral angles of trajectories once, for any later analysis."""
    from torsiograph.presenting.figures.gallery import write_figures
    from torsiograph.storage.angle_csv import write_angle_csv
    from torsiograph.storage.folders import save

    def decorate(result: "Result", draft: Path) -> None:
        if csv:
            write_angle_csv(draft / "angles.csv", result.angles)
        if not destination.no_figures:
            write_figures(result, draft)

    result = frames.analyse(lambda angles: angles)
    save(result, destination.output, overwrite=destination.overwrite, decorate=decorate)
    return destination.outcome(result)
