"""One residue, under the user's own id."""

import re
from dataclasses import dataclass, field

from torsiograph.errors import SelectionError
from torsiograph.model.amino_acids import ALPHA, THREE_LETTERS, code_by_name

# A residue's number, and its insertion code.
NUMBER = r"(-?\d+)([A-Za-z]?)"
_UNKNOWN = "UNK"
_ID = re.compile(rf"(.+):{NUMBER}")


@dataclass(frozen=True)
class Residue:
    """An amino acid. `name` is the file's; `code` is the parent's one letter, or X.

    `position` counts along the chain: bonded residues differ by one, and a gap by more.
    `anchor` names the atom that stands for the residue in distances and drawings.
    `label` and `groups` are the user's own words for it, and no part of what it is.
    """

    chain: str
    number: int
    icode: str
    name: str
    code: str
    position: int
    anchor: str = ALPHA
    label: str = field(default="", compare=False)
    groups: tuple[str, ...] = field(default=(), compare=False)

    @property
    def id(self) -> str:
        return f"{self.chain}:{self.number}{self.icode}"

    @property
    def is_amino_acid(self) -> bool:
        return self.code in THREE_LETTERS and self.anchor == ALPHA

    @property
    def spoken(self) -> str:
        """Such as Asp147, whatever a force field calls it. All else keeps the file's name."""
        usual = self.is_amino_acid and code_by_name(self.name)
        name = THREE_LETTERS[self.code].capitalize() if usual else self.name
        return f"{name}{'_' * name[-1:].isdigit()}{self.number}{self.icode}"

    def in_full(self, with_chain: bool) -> str:
        """With its label. Where only the id is known, that stands for the name."""
        name = self.id if self.name == _UNKNOWN else f"{self.chain}:" * with_chain + self.spoken
        return f"{name}[{self.label}]" if self.label else name

    @classmethod
    def from_id(cls, text: str) -> "Residue":
        """A residue of which only the id is known."""
        if not (match := _ID.fullmatch(str(text))):
            raise SelectionError(f"{text!r} is not a residue id. Write one like A:14 or H:52A.")
        return cls(match[1], int(match[2]), match[3], _UNKNOWN, "X", int(match[2]))
