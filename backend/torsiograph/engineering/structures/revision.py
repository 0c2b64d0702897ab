"""One step from a table of atoms to the next, in a form that any file's records can follow."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.atoms import Atoms


@dataclass(frozen=True, eq=False)
class Revision:
    """Each new atom takes its record from the old atom `origin`; one that is `added` only
    borrows it, from an atom of its residue. `rebuilt` marks the atoms of the edited residues,
    and `mutated` has an old atom of each one that is now another amino acid."""

    old_atoms: Atoms
    old_points: NDArray[np.float32]
    atoms: Atoms
    points: NDArray[np.float32]
    origin: NDArray[np.intp]
    added: NDArray[np.bool_]
    rebuilt: NDArray[np.bool_]
    mutated: dict[int, str] = field(default_factory=dict)

    def then(self, later: "Revision") -> "Revision":
        """Both steps as one."""
        source = later.origin
        mutated = {int(self.origin[atom]): name for atom, name in later.mutated.items()}
        return replace(
            later,
            old_atoms=self.old_atoms,
            old_points=self.old_points,
            origin=self.origin[source],
            added=self.added[source] | later.added,
            rebuilt=self.rebuilt[source] | later.rebuilt,
            mutated=self.mutated | mutated,
        )

    @cached_property
    def moved(self) -> NDArray[np.bool_]:
        return (self.points != self.old_points[self.origin]).any(axis=1) | self.added

    @cached_property
    def removed(self) -> NDArray[np.intp]:
        """Among the old atoms."""
        return np.setdiff1d(np.arange(len(self.old_atoms)), self.origin[~self.added])

    @cached_property
    def lost_alternates(self) -> NDArray[np.bool_]:
        """The atoms that had several locations and now have one."""
        return self.rebuilt & (self.old_atoms.altloc[self.origin] != "")


@dataclass(frozen=True, eq=False)
class Extras:
    """What a file says of each atom beyond its name and place."""

    occupancy: NDArray[np.float64]
    b_factor: NDArray[np.float64]
    charge: NDArray[np.int64]

    @classmethod
    def plain(cls, count: int) -> "Extras":
        return cls(np.ones(count), np.zeros(count), np.zeros(count, np.int64))

    def revised(self, revision: Revision) -> "Extras":
        origin = revision.origin
        occupancy = np.where(revision.lost_alternates, 1, self.occupancy[origin])
        charge = np.where(revision.rebuilt & revision.moved, 0, self.charge[origin])
        return Extras(occupancy, self.b_factor[origin], charge)

    @classmethod
    def from_text(cls, occupancy: list[str], b_factor: list[str], charge: list[str]) -> "Extras":
        def numbers(texts: list[str], default: float) -> NDArray[np.float64]:
            return np.array([_number(text, default) for text in texts])

        return cls(numbers(occupancy, 1), numbers(b_factor, 0), numbers(charge, 0).astype(np.int64))


def _number(text: str, default: float) -> float:
    try:
        return float(text)
    except ValueError:
        return default
