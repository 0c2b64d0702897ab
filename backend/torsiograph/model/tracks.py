"""What angles can keep of each frame besides dihedrals: where residues are, and which touch.

`positions-N` is frames × 3 × residues, in Å, whole but not fitted. `contacts-N` is frames × bytes,
with a bit for each row of `contact-pairs`. A pair with a residue of -1 is no longer of interest.
"""

from collections.abc import Mapping
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices
from torsiograph.runtime import paging

Features = Literal["dihedrals", "rotamers", "positions", "contacts"]
TRACKED = ("positions", "contacts")
CONTACT_PAIRS = "contact-pairs"


def track(arrays: Mapping[str, NDArray], features: str, replicates: int) -> list[NDArray]:
    """Each replicate's frames, or nothing if these features were not kept."""
    names = [f"{features}-{number}" for number in range(1, replicates + 1)]
    return [arrays[name] for name in names if name in arrays]


def tracks_within(
    arrays: Mapping[str, NDArray], frames: slice, residues: Indices | None, size: int
) -> dict[str, NDArray]:
    """The tracks among these arrays, for some frames and some of the `size` residues."""
    taken = {name: arrays[name][frames] for name in arrays if name.split("-")[0] in TRACKED}
    if CONTACT_PAIRS in arrays:
        taken[CONTACT_PAIRS] = arrays[CONTACT_PAIRS]
    if residues is None:
        return taken
    for name, array in taken.items():
        if name == CONTACT_PAIRS:
            renumbered = np.full(size + 1, -1)
            renumbered[residues] = np.arange(len(residues))
            taken[name] = renumbered[array]
        elif name.startswith("positions"):
            taken[name] = paging.take_columns_of(array, residues)
    return taken
