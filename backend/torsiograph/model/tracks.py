"""What angles can keep of each frame besides dihedrals: where residues are, and which touch.

`positions-N` is frames × 3 × residues, in Å, whole but not fitted. `contacts-N` is frames × bytes,
with a bit for each row of `contact-pairs`. A pair with a residue of -1 is no longer of interest.
"""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, places_among
from torsiograph.runtime import paging
from torsiograph.runtime.paging import Paged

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
            taken[name] = places_among(residues, size)[array]
        elif name.startswith("positions"):
            taken[name] = paging.take_columns_of(array, residues)
    return taken


def merged_tracks(copies: Sequence[Mapping[str, NDArray]], runs: int) -> dict[str, NDArray]:
    """The tracks of like residues in the same runs, as replicates: each run's copies in turn."""
    merged: dict[str, NDArray] = {}
    tracks = {name: [track(each, name, runs) for each in copies] for name in TRACKED}
    if CONTACT_PAIRS in copies[0]:
        own = [np.sort(each[CONTACT_PAIRS], axis=1) for each in copies]
        pairs, places = np.unique(np.vstack(own), axis=0, return_inverse=True)
        # Sorted, the pairs with a residue of -1 come first.
        skipped = int(np.count_nonzero(pairs[:, 0] < 0))
        merged[CONTACT_PAIRS] = pairs[skipped:]
        tracks["contacts"] = [
            [_with_bits_at(run, columns - skipped, len(pairs) - skipped) for run in frames]
            for frames, columns in zip(tracks["contacts"], np.split(places, len(own)), strict=True)
        ]
    for name, of_copies in tracks.items():
        in_turn = (each for run in zip(*of_copies, strict=True) for each in run)
        merged |= {f"{name}-{number}": each for number, each in enumerate(in_turn, 1)}
    return merged


def _with_bits_at(run: NDArray, columns: Indices, count: int) -> NDArray[np.uint8]:
    """Each bit moved to its column among `count`. Those with a negative one are dropped."""
    moved = paging.zeros((len(run), -(-count // 8)), np.uint8)
    for rows in paging.row_blocks(run, 256):
        bits = np.unpackbits(run[rows], axis=1, count=len(columns))
        wide = np.zeros((len(bits), count), np.uint8)
        wide[:, columns[columns >= 0]] = bits[:, columns >= 0]
        Paged(moved)[rows] = np.packbits(wide, axis=1)
    return moved
