"""A labels file, matched to the residues of a protein."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from torsiograph.errors import InputError, SelectionError
from torsiograph.io.labels.numbers import looks_like_date, restored
from torsiograph.io.labels.rows import Row, read_rows
from torsiograph.messages import listed
from torsiograph.model.labels import NOTE
from torsiograph.model.residues import Residues
from torsiograph.model.selector import is_named

MOST_GROUPS = 200
_MOST_NAMED = 10
# So many names may always miss their numbers, as in a mutant.
_MOST_MUTATED = 2


@dataclass(frozen=True)
class LabelFile:
    path: Path
    rows: list[Row]

    @classmethod
    def read(cls, path: Path) -> "LabelFile":
        """Refuses all that can be told without the protein."""
        rows = read_rows(path)
        if (count := len({group for row in rows for group in row.groups})) > MOST_GROUPS:
            raise InputError(
                f"{path} has {count:,} groups, and the limit is {MOST_GROUPS}. Join some, or make "
                "labels of them."
            )
        for row in rows:
            if looks_like_date(row.label) and not row.is_text:
                raise InputError(
                    f"{path}, line {row.line}: the label {row.label} is a date, as a spreadsheet "
                    "makes of 3.50. Format the column as text and enter it again. If you mean it, "
                    "put an apostrophe before it."
                )
        return cls(path, rows)

    def apply(self, residues: Residues) -> tuple[Residues, list[str]]:
        """The residues with these words and no others, and notes on what was decided."""
        plain = residues.labelled([""] * len(residues), [()] * len(residues))
        unknown: list[tuple[str, Row]] = []
        named: dict[int, Row] = {}
        groups: list[dict[str, None]] = [{} for _ in residues]
        for index, row in self._matches(plain, unknown):
            groups[index] |= dict.fromkeys(row.groups)
            if row.label and (first := named.setdefault(index, row)).label != row.label:
                raise InputError(
                    f"{self.path} labels {plain[index].id} as {first.label} on line {first.line} "
                    f"and as {row.label} on line {row.line}. Give it one label."
                )
        notes = self._on_unknown(plain, unknown, bool(named) or any(groups))
        labels = {index: row.label for index, row in named.items()}
        mended = restored({i: labels[i] for i, row in named.items() if not row.is_text}, plain)
        if changes := dict.fromkeys(f"{labels[i]} as {new}" for i, new in mended.items()):
            notes.append(
                f"{NOTE}read {listed(changes, 3)}, since spreadsheets rewrite numbers. An "
                "apostrophe before a label keeps it as it is."
            )
        labels |= mended
        return plain.labelled((labels.get(i, "") for i in range(len(plain))), groups), notes

    def _matches(
        self, residues: Residues, unknown: list[tuple[str, Row]]
    ) -> Iterator[tuple[int, Row]]:
        for row in self.rows:
            for term in row.selections:
                try:
                    yield from ((index, row) for index in residues.select(term).tolist())
                except SelectionError as error:
                    if not error.is_ambiguous:
                        unknown.append((term, row))
                    elif found := _in_like_chains(residues, term):
                        yield from ((index, row) for index in found)
                    else:
                        raise InputError(f"{self.path}, line {row.line}: {error}") from None

    def _on_unknown(
        self, residues: Residues, unknown: list[tuple[str, Row]], any_fits: bool
    ) -> list[str]:
        """A file may cover more than was simulated. One in another numbering is refused, since
        the few names that fit by chance would be labelled wrongly."""
        words, misnamed = [], 0
        for term, row in unknown:
            there = residues.selector.misnamed(term)[:1]
            misnamed += len(there)
            hint = "".join(f"; {each.id} is {each.spoken}" for each in there)
            words.append(f"{term} (line {row.line}{hint})")
        named = listed(words, _MOST_NAMED)
        if not any_fits:
            raise InputError(
                f"No residue of {self.path} is there: {named}. {residues.selector.outline()} "
                "Write them in that numbering."
            )
        with_names = sum(is_named(term) for row in self.rows for term in row.selections)
        absent = sum(is_named(term) for term, _ in unknown) - misnamed
        if misnamed > max(_MOST_MUTATED, (with_names - absent) / 2):
            raise InputError(
                f"Most names in {self.path} do not fit their numbers: {named}. Write them in the "
                "numbering of the topology."
            )
        return [f"{NOTE}left out what this protein does not have: {named}."] * bool(unknown)


def _in_like_chains(residues: Residues, term: str) -> list[int]:
    """What fits in each chain, if those are copies of one molecule under one numbering."""
    found: list[int] = []
    for chain in dict.fromkeys(residues.chains.tolist()):
        with suppress(SelectionError):
            found += residues.select([f"{chain}:{each}" for each in term.split()]).tolist()
    chains, kinds = {residues[index].chain for index in found}, dict[tuple[int, str], str]()
    for each in (each for each in residues if each.chain in chains):
        kind = each.code if each.is_amino_acid else each.name
        if kinds.setdefault((each.number, each.icode), kind) != kind:
            return []
    return found
