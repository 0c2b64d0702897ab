"""What is simulated: residues under standard names and the user's ids, and the bonds between."""

from collections.abc import Iterable
from typing import Literal

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.model.atoms import Atoms

Point = tuple[float, float, float]
Kind = Literal["amino acid", "cap", "ion", "water"]


class Unit(msgspec.Struct, frozen=True, omit_defaults=True):
    """A residue, with its atoms in Å. Each is bonded to the next of its `strand`.

    `variant` is its protonation, such as HID. One that `is_built` was absent from the structure.
    """

    kind: Kind
    chain: str
    number: int
    icode: str
    name: str
    atoms: dict[str, Point]
    strand: int = -1
    variant: str | None = None
    is_built: bool = False

    @property
    def id(self) -> str:
        return f"{self.chain}:{self.number}{self.icode}"

    def element(self, atom: str) -> str:
        return self.name if self.kind == "ion" else atom[0]


class Solute(msgspec.Struct, frozen=True):
    """The strands, then the bound ions, then the waters. `rings` are the strands that are closed
    head to tail, and `disulfides` are pairs of ids."""

    units: list[Unit]
    rings: list[int]
    disulfides: list[tuple[str, str]]

    @property
    def points(self) -> NDArray[np.float64]:
        return np.array([point for unit in self.units for point in unit.atoms.values()])

    def having(self, units: Iterable[Unit]) -> "Solute":
        return replace(self, units=list(units))

    def of_kind(self, *kinds: Kind) -> "Solute":
        return self.having(unit for unit in self.units if unit.kind in kinds)

    @property
    def dry(self) -> "Solute":
        return self.of_kind("amino acid", "cap", "ion")

    def strands(self) -> dict[int, list[Unit]]:
        found: dict[int, list[Unit]] = {}
        for unit in self.of_kind("amino acid", "cap").units:
            found.setdefault(unit.strand, []).append(unit)
        return found

    def molecule(self, name: str, box: NDArray | None = None) -> Molecule:
        rows = [
            (atom, unit.element(atom), unit.name, unit.chain, unit.number, unit.icode)
            for unit in self.units
            for atom in unit.atoms
        ]
        columns = "name", "element", "residue_name", "chain", "number", "icode"
        atoms = Atoms.from_columns(**dict(zip(columns, zip(*rows, strict=True), strict=True)))
        box = np.zeros((3, 3)) if box is None else box
        return Molecule(name, atoms, self.points.astype(np.float32), box.astype(np.float32))

    def following(self, edited: Molecule) -> "Solute":
        """After an edit of its `molecule`. A mutated residue forgets its protonation."""
        groups, units = edited.layout.groups, []
        for group, unit in enumerate(self.units):
            name, members = str(groups.names[group]), groups.members(group)
            atoms = as_atoms(edited.atoms.name[members].tolist(), edited.points[members])
            variant = unit.variant if name == unit.name else None
            units.append(replace(unit, name=name, atoms=atoms, variant=variant))
        return Solute(units, self.rings, edited.disulfides)


def as_atoms(names: Iterable[str], points: NDArray) -> dict[str, Point]:
    rounded = np.round(np.asarray(points, np.float64), 3).tolist()
    return {name: (x, y, z) for name, (x, y, z) in zip(names, rounded, strict=True)}
