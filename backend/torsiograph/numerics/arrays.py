"""The kinds of array that recur, and two ways of choosing among indices."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Matrix = NDArray[np.float64]


def places_among(chosen: Indices, size: int) -> Indices:
    """For each of `size` items, its place among the `chosen`, or -1. At -1 it gives -1 too."""
    places = np.full(size + 1, -1)
    places[chosen] = np.arange(len(chosen))
    places[-1] = -1
    return places


def even_places(size: int, most: int) -> Indices:
    """Up to so many of `size` places, evenly from the first to the last."""
    return np.unique(np.linspace(0, size - 1, most).astype(np.intp))
