"""A table of atoms, whether from a file, a result or a viewer."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.elements import PARTICLE, find_particles, guess_element
from torsiograph.numerics.arrays import Indices


@dataclass(frozen=True, eq=False)
class Atoms:
    """One array for each column, in file order. Text is stripped, and blank where unknown."""

    name: NDArray[np.str_]
    element: NDArray[np.str_]
    residue_name: NDArray[np.str_]
    chain: NDArray[np.str_]
    segment: NDArray[np.str_]
    number: NDArray[np.int64]
    icode: NDArray[np.str_]
    altloc: NDArray[np.str_]

    @classmethod
    def from_columns(cls, **columns: object) -> "Atoms":
        """`name` and `number` are needed; any other column may be left out."""
        number = np.asarray(columns.pop("number"), np.int64)
        blank = np.zeros(len(number), "U1")
        text = {
            field.name: np.strings.strip(np.asarray(columns.get(field.name, blank)).astype(str))
            for field in fields(cls)
            if field.name != "number"
        }
        return cls(number=number, **text)

    def __len__(self) -> int:
        return len(self.name)

    def columns(self) -> dict[str, NDArray]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def take(self, indices: NDArray) -> "Atoms":
        return Atoms(**{name: column[indices] for name, column in self.columns().items()})

    def first_named(self, name: str, owners: Indices, count: int) -> Indices:
        """For each of `count` owners, its first atom of this name, or -1."""
        found = np.flatnonzero((self.name == name) & (owners >= 0))[::-1]
        firsts = np.full(count, -1)
        firsts[owners[found]] = found
        return firsts

    @property
    def chain_or_segment(self) -> NDArray[np.str_]:
        return np.where(self.chain == "", self.segment, self.chain)

    @cached_property
    def elements(self) -> NDArray[np.str_]:
        """Each atom's element, in capitals: the file's, or else a guess from its name."""
        if (self.element != "").all():
            return np.where(self.is_particle, PARTICLE, self.element)
        starts = np.ones(len(self) + 1, bool)
        starts[1:-1] = np.diff(self.number) != 0
        starts[1:-1] |= self.residue_name[1:] != self.residue_name[:-1]
        columns = self.name, self.residue_name, starts[:-1] & starts[1:]
        guessed = list(map(guess_element, *(column.tolist() for column in columns)))
        known = np.where(self.element == "", guessed, self.element)
        return np.where(self.is_particle, PARTICLE, known)

    @cached_property
    def is_particle(self) -> NDArray[np.bool_]:
        """What a force field adds to the atoms, such as a Drude particle or a virtual site."""
        return find_particles(self.name, self.element, self.residue_name)

    @cached_property
    def is_hydrogen(self) -> NDArray[np.bool_]:
        return np.isin(self.elements, ("H", "D"))


def with_primes(name: str) -> str:
    """Old files write a sugar's C1' as C1*."""
    return name.replace("*", "'")
