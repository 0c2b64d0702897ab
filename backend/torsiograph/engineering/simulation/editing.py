"""The edits that make a simulation's second state."""

import msgspec

from torsiograph.engineering.disulfides import edits
from torsiograph.engineering.mutations import mutating
from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.errors import ArgumentError
from torsiograph.messages import option
from torsiograph.model.amino_acids import THREE_LETTERS
from torsiograph.model.words import Words, words


class Edits(msgspec.Struct, frozen=True):
    """In the order in which they are made, under full ids."""

    reduce: list[tuple[str, str]]
    mutate: list[tuple[str, str]]
    form: list[tuple[str, str]]

    @classmethod
    def of(cls, molecule: Molecule, reduce: Words, mutate: Words, form: Words) -> "Edits":
        ids = molecule.protein.residues.ids.tolist()

        def pairs(name: str, given: Words) -> list[tuple[str, str]]:
            if len(found := [molecule.find(each) for each in words(given)]) % 2:
                raise ArgumentError(option(name), " takes pairs of residues, as in A:14,A:38.")
            ordered = sorted(map(sorted, zip(found[::2], found[1::2], strict=True)))
            return [(ids[a], ids[b]) for a, b in ordered]

        wanted = sorted(mutating.parsed(molecule, words(mutate)).items())
        changes = [(ids[index], THREE_LETTERS[code]) for index, code in wanted]
        return cls(pairs("reduce", reduce), changes, pairs("form", form))

    def __bool__(self) -> bool:
        return bool(self.reduce or self.mutate or self.form)

    def applied(self, molecule: Molecule) -> Molecule:
        for pair in self.reduce:
            molecule = edits.reduce(molecule, *pair)
        if self.mutate:
            molecule = mutating.mutate(molecule, list(map("=".join, self.mutate)))
        for pair in self.form:
            molecule = edits.form(molecule, *pair)
        return molecule

    def in_words(self) -> str:
        return ", ".join(
            [
                *(f"the disulfide {a}–{b} was reduced" for a, b in self.reduce),
                *(f"{site} was mutated to {name.title()}" for site, name in self.mutate),
                *(f"{a} and {b} were bonded as cysteines" for a, b in self.form),
            ]
        )
