"""Whether a network fits in memory and on disk."""

import math
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from torsiograph.errors import TooLargeError
from torsiograph.messages import Message, option
from torsiograph.model.series import pooled_lengths
from torsiograph.numerics.linalg.matrices import FRAMES_PER_DIHEDRAL
from torsiograph.runtime import paging, resources

# For each pair of dihedrals: a covariance in double precision, its single-precision sums and the
# blocks being ranked; the regularized estimator writes a second matrix.
_BYTES_A_PAIR, _MORE_IF_REGULARIZED = 14, 6
_DIHEDRALS_A_RESIDUE, _MOST_IN_A_RESIDUE = 4, 7
# By the features or, of positions, by the matrix.
_BYTES_A_PAIR_OF_RESIDUES = {
    "rotamers": 250,
    "contacts": 100,
    **dict.fromkeys(("correlation", "inverse"), 150),
    **dict.fromkeys(("lmi", "mi"), 350),
}
MOST_RESIDUE_FRAMES, MOST_FRAMES_SEARCHED = 10_000_000, 100_000


def check_size(
    dihedrals: int, frames_per_replicate: Sequence[int], inversion: str = "auto"
) -> None:
    """Refuse a network that would not fit, before its trajectories are read."""
    lengths = replicate_lengths(frames_per_replicate, inversion)
    require_room(
        dihedrals,
        min(lengths),
        matrices=stored_matrices(len(lengths)),
        angle_bytes=2 * dihedrals * sum(lengths),
    )


def replicate_lengths(runs: Sequence[int], inversion: str) -> list[int]:
    return list(runs) if inversion == "pinv" else pooled_lengths(runs)


def require_room(
    dihedrals: int, frames: int, *, matrices: int, in_memory: int = 0, angle_bytes: int = 0
) -> None:
    """Refuse work that would not fit: estimates from `frames` frames, of which `matrices` are kept
    in single precision, on disk if large, while `in_memory` more are worked on."""
    regularized = frames < 2 * FRAMES_PER_DIHEDRAL * dihedrals
    a_pair = _BYTES_A_PAIR + _MORE_IF_REGULARIZED * regularized + 4 * in_memory
    kept, purpose = 4 * dihedrals**2 * matrices, f"a network of {dihedrals:,} dihedrals"
    if 4 * dihedrals**2 <= paging.LARGEST_IN_MEMORY:
        a_pair, kept = a_pair + 4 * matrices, 0
    if (needed := a_pair * dihedrals**2) > paging.LARGEST_IN_MEMORY:
        fitting = math.isqrt(resources.granted_memory() // a_pair)
        resources.require_memory(
            needed,
            purpose.capitalize(),
            Message(
                f"About {fitting:,} dihedrals ({fitting // _DIHEDRALS_A_RESIDUE:,} residues) would "
                "fit: choose them with ",
                option("select"),
                ", or use a larger machine.",
            ),
        )
    if kept + angle_bytes > paging.LARGEST_IN_MEMORY:
        resources.require_disk(
            kept + angle_bytes,
            Path(tempfile.gettempdir()),
            purpose,
            Message(
                "Set TMPDIR to a larger disk, or use ",
                option("select"),
                ", ",
                option("stride"),
                " or fewer replicates.",
            ),
        )


def stored_matrices(replicates: int) -> int:
    """The two means; and of several replicates, each one's matrix and their pooled covariance."""
    return 3 + replicates if replicates > 1 else 2


def require_room_for_residues(
    settings: Mapping[str, Any], residues: int, frames_per_replicate: Sequence[int]
) -> None:
    """Refuse a network of residues that would not fit, or would take days."""
    features, matrix = settings["features"], settings["matrix"]
    if matrix == "mi":
        _require_few_enough(residues, frames_per_replicate)
    a_pair = _BYTES_A_PAIR_OF_RESIDUES.get(features) or _BYTES_A_PAIR_OF_RESIDUES[matrix]
    if (needed := a_pair * residues**2) > paging.LARGEST_IN_MEMORY:
        fitting = math.isqrt(resources.granted_memory() // a_pair)
        resources.require_memory(
            needed,
            f"A network of the {features} of {residues:,} residues",
            Message(
                f"About {fitting:,} would fit: choose them with ",
                option("select"),
                ", or use a larger machine.",
            ),
        )


def check_size_for_residues(
    settings: Mapping[str, Any], dihedrals: int, frames_per_replicate: Sequence[int]
) -> None:
    """The same before any frame is read, for the fewest residues that so many dihedrals mean."""
    require_room_for_residues(settings, dihedrals // _MOST_IN_A_RESIDUE, frames_per_replicate)


def _require_few_enough(residues: int, frames_per_replicate: Sequence[int]) -> None:
    """Nearest neighbours take time by the square of the residues, and of a replicate's frames."""
    frames, longest = sum(frames_per_replicate), max(pooled_lengths(frames_per_replicate))
    if residues * frames > MOST_RESIDUE_FRAMES or longest > MOST_FRAMES_SEARCHED:
        raise TooLargeError(
            f"Correlation by nearest neighbours is limited to {MOST_RESIDUE_FRAMES:,} residues × "
            f"frames, and {MOST_FRAMES_SEARCHED:,} frames in a replicate, which already take "
            "hours. Use ",
            option("matrix", "lmi"),
            ", which has no such limit, or take less with ",
            option("stride"),
            " or ",
            option("select"),
            ".",
        )
