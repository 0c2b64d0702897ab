"""A table of atoms, whether from a file, a result or a viewer."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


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

    @cached_property
    def is_hydrogen(self) -> NDArray[np.bool_]:
        initial = np.strings.lstrip(self.name, "0123456789").astype("U1")
        return np.isin(np.where(self.element == "", initial, self.element), ("H", "D"))
