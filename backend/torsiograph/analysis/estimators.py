"""From the frames of one run to one matrix."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from torsiograph import progress
from torsiograph.model.protein import Protein
from torsiograph.numerics import matrices
from torsiograph.numerics.matrices import Matrix

Estimator = Literal["auto", "pinv", "regularized"]

# Below this, the plain inverse of a sample covariance is mostly noise.
FRAMES_PER_DIHEDRAL = 3


class SingularCovarianceError(Exception):
    """The plain inverse does not exist, and the user has not asked for a pseudo-inverse."""


@dataclass(frozen=True)
class Choice:
    """An estimator and the sentence that says why. Only a `forced` one may use a pseudo-inverse."""

    estimator: Literal["pinv", "regularized"]
    reason: str
    forced: bool = False


def choose(requested: Estimator, frames: int, dihedrals: int) -> Choice:
    """Settle `auto` for runs of which the shortest has `frames` frames."""
    needed = FRAMES_PER_DIHEDRAL * dihedrals
    sampling = f"{frames:,} frames in a run for {dihedrals:,} dihedrals"
    if requested == "regularized":
        return Choice("regularized", "Used the regularized estimator, as asked.")
    if frames >= needed:
        reason = f"Used the plain inverse (pinv): {sampling} are enough for it."
        return Choice("pinv", reason, forced=requested == "pinv")
    if requested == "pinv":
        return Choice(
            "pinv",
            f"Used the pseudo-inverse (pinv) as asked, but with only {sampling} it is mostly "
            f"noise. It needs {needed:,} frames; with fewer, use the regularized estimator.",
            forced=True,
        )
    return Choice(
        "regularized",
        f"Used the regularized estimator: {sampling} are too few for the plain inverse, "
        f"which needs {needed:,}.",
    )


def precision(covariance: Matrix, frames: int, protein: Protein, choice: Choice) -> Matrix:
    """The inverse of a covariance over `frames` frames, which it overwrites."""
    progress.report("Inverting")
    if choice.estimator == "regularized":
        from torsiograph.numerics.regularized import regularized_inverse

        distances: NDArray[np.float64] | None = None
        if protein.structure is not None:
            distances = protein.alpha_distances()
        return regularized_inverse(covariance, frames, protein.dihedrals.residue, distances)
    if frames > len(covariance) and matrices.invert(covariance):
        return covariance
    if choice.forced:
        return matrices.pseudo_inverse(covariance)
    raise SingularCovarianceError
