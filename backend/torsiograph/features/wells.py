"""The wells of each dihedral, which are the same arcs in every state, and how full they are."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, Mask

BINS = 72
ROTAMERS = {60: "g+", 180: "t", 300: "g−"}
# In degrees: the width of the smoothing, and how near a well lies to the rotamer that names it.
_SMOOTHING, _NEAR = 12, 30
_LEAST_POPULATION = 0.01
_CENTRES = np.exp(2j * np.pi * (np.arange(BINS) + 0.5) / BINS)


@dataclass(frozen=True, eq=False)
class Wells:
    """A row for each well, by dihedral. `centre` is in degrees; `populations` is states × wells.

    `of_bin` is dihedrals × bins: the row of a bin's well, or -1 if that is all but empty.
    """

    node: Indices
    centre: NDArray[np.float64]
    name: NDArray[np.str_]
    populations: NDArray[np.float64]
    of_bin: Indices

    @classmethod
    def of(cls, shares: NDArray, periods: NDArray, rotameric: Mask) -> "Wells":
        """From states × dihedrals × bins. A well runs between minima of the smoothed density."""
        both = shares.sum(axis=0)
        density = smoothed(both)
        begins = (density <= np.roll(density, 1, axis=1)) & (density < np.roll(density, -1, axis=1))
        counts = np.maximum(1, begins.sum(axis=1))
        # The bins before the first minimum belong to the last well, across 0°.
        well = (np.cumsum(counts) - counts)[:, None] + begins.cumsum(axis=1) % counts[:, None]

        def summed(values: NDArray) -> NDArray:
            totals = np.zeros(counts.sum(), values.dtype)
            np.add.at(totals, well, values)
            return totals

        populations = np.array([summed(state) for state in shares])
        kept = populations.max(axis=0) >= _LEAST_POPULATION
        node = np.repeat(np.arange(len(both)), counts)[kept]
        centre = np.angle(summed(both * _CENTRES))[kept] * periods[node] / (2 * np.pi)
        rows = np.where(kept, np.cumsum(kept) - 1, -1)[well]
        return cls(node, centre, _names(node, centre, rotameric), populations[:, kept], rows)

    def fullest(self, values: NDArray) -> Indices:
        """For each dihedral, the row of its well with the highest of these values."""
        order = np.lexsort((-values, self.node))
        return order[np.unique(self.node[order], return_index=True)[1]]


def smoothed(shares: NDArray) -> NDArray[np.float64]:
    """By a von Mises kernel, which is nowhere zero and so leaves one minimum between two wells."""
    kernel = np.exp((np.outer(_CENTRES, _CENTRES.conj()).real - 1) / np.radians(_SMOOTHING) ** 2)
    return shares @ (kernel / kernel.sum(axis=0))


def in_degrees(angle: float) -> str:
    return f"{round(angle)}°".replace("-", "−")


def angle_of(name: str) -> float:
    """In degrees, from the name of a well."""
    named = {rotamer: angle for angle, rotamer in ROTAMERS.items()}
    return named.get(name) or float(name.removesuffix("°").replace("−", "-"))


def _names(node: Indices, centre: NDArray, rotameric: Mask) -> NDArray[np.str_]:
    """That of a rotamer, if it is the dihedral's only well near one; or else its angle."""
    names = np.array(list(map(in_degrees, centre.tolist())), "U5")
    for angle, rotamer in ROTAMERS.items():
        near = rotameric[node] & (np.abs(centre % 360 - angle) < _NEAR)
        names[near & (np.bincount(node, near)[node] == 1)] = rotamer
    return names
