"""What every result holds: a protein, a summary, tables, arrays and other results."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import msgspec
from numpy.typing import NDArray

from torsiograph import registry
from torsiograph.errors import ArgumentError
from torsiograph.messages import Message, with_minus_signs
from torsiograph.model.labels import (
    FINDING,
    GROUP_TABLE,
    LABEL_COLUMNS,
    NOTE,
    with_label_columns,
    without_label_columns,
)
from torsiograph.model.protein import Protein, Structure
from torsiograph.model.residues import Residues
from torsiograph.model.schema import Column, TableSchema
from torsiograph.model.summary import Summary, to_entries
from torsiograph.model.tables import Table, freeze, to_frame

if TYPE_CHECKING:
    import pandas as pd

Meta = TypeVar("Meta", bound=Summary)


@dataclass(frozen=True, eq=False, repr=False)
class Record(Generic[Meta]):
    """A folder in memory: `meta` is summary.json, each table a CSV file, each array an NPY file
    and each part a subfolder. A subclass adds a `kind` and accessors, never fields."""

    kind: ClassVar[str]
    summary_type: ClassVar[type[Summary]] = Summary
    schema: ClassVar[Mapping[str, TableSchema]] = {}

    protein: Protein
    meta: Meta
    tables: Mapping[str, Table] = field(default_factory=dict)
    arrays: Mapping[str, NDArray] = field(default_factory=dict)
    parts: Mapping[str, Any] = field(default_factory=dict)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" in vars(cls):
            registry.defined[cls.kind] = cls

    def __post_init__(self) -> None:
        freeze(self.arrays)
        # Stored tables freeze themselves, and looking at one would parse it.
        if isinstance(self.tables, dict):
            tables, findings = self._in_users_words(self.tables)
            meta = msgspec.structs.replace(
                self.meta,
                findings=list(map(with_minus_signs, self._worded(findings))),
                notes=self._worded(self.meta.notes),
            )
            object.__setattr__(self, "tables", tables)
            object.__setattr__(self, "meta", meta)
            for table in tables.values():
                freeze(table)

    def _in_users_words(self, tables: dict[str, Table]) -> tuple[dict[str, Table], list[str]]:
        """So that no analysis need know of labels: the tables and findings with what those add."""
        residues, findings = self.protein.residues, self.meta.findings
        if not residues.is_labelled:
            return tables, findings
        tables = {name: with_label_columns(table, residues) for name, table in tables.items()}
        if residues.groups and "residue_edges" in tables and GROUP_TABLE not in tables:
            sums, sentences = self._sum_by_group()
            tables |= {GROUP_TABLE: sums} if sums else {}
            findings = [each for each in findings if not each.startswith(FINDING)]
            place = len(findings) - (getattr(self.meta, "sampling", None) in findings[-1:])
            findings[place:place] = sentences
        return tables, findings

    def _sum_by_group(self) -> tuple[Table | None, list[str]]:
        """A table of the pairs of the user's groups, and what it says."""
        return None, []

    def _worded(self, sentences: list[str]) -> list[str]:
        return [self.protein.residues.worded(each) for each in sentences]

    @property
    def summary(self) -> dict[str, Any]:
        """The entries of summary.json. `meta` has the same as typed attributes."""
        return to_entries(self.meta)

    @property
    def settings(self) -> dict[str, Any]:
        """The options of every step that led to this result."""
        return dict(self.meta.settings)

    @property
    def notes(self) -> list[Message]:
        """Sentences on anything that was skipped or decided."""
        return [Message(note) for note in self._worded(self.meta.notes)]

    @property
    def findings(self) -> list[Message]:
        """What the result says, in plain sentences."""
        return [Message(finding) for finding in self._worded(self.meta.findings)]

    @property
    def labels(self) -> list[tuple[str, str]]:
        """The residue id and kind of each dihedral, in the order of every array."""
        return self.protein.labels

    def table(self, name: str) -> "pd.DataFrame":
        """A copy of one of the `tables`.

        Parameters
        ----------
        name : str
            That of its CSV file, without the ending.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> tg.load("oxidized").table("residues")["residue"].head(2).tolist()
        ['A:1', 'A:2']
        """
        if name not in self.tables:
            raise ArgumentError(
                f"There is no table {name!r}. Choose from {', '.join(self.tables)}."
            )
        return to_frame(self.tables[name])

    def structure_files(self) -> dict[str, Structure]:
        """The PDB files that its folder holds beside structure.pdb, by name."""
        return {}

    def column(self, table: str, name: str) -> Column:
        """The meaning and unit of a column.

        Parameters
        ----------
        table, name : str
            The names of the table and of the column.

        Returns
        -------
        Column
            With no meaning, if the `schema` has none.

        Examples
        --------
        >>> print(tg.load("oxidized").column("dihedrals", "mean"))
        the circular mean (°)
        """
        own = table in self.schema and self.schema[table].column(name)
        return own or LABEL_COLUMNS.column(name) or Column("")


Made = TypeVar("Made", bound=Record)


def made_from(result: Made, *origins: Record | str | os.PathLike[str]) -> Made:
    """The result, knowing these files as its sources too, and the sources of these results."""
    sources = list(result.meta.sources)
    for each in origins:
        sources += each.meta.sources if isinstance(each, Record) else [os.path.realpath(each)]
    meta = msgspec.structs.replace(result.meta, sources=tuple(dict.fromkeys(sources)))
    return replace(result, meta=meta)


def in_words_of(result: Made, residues: Residues, notes: Sequence[str] = ()) -> Made:
    """The result and its parts with the labels of these `residues`, in place of their own.

    A part has the same residues in the same order, though a state may number them otherwise.
    """
    protein = replace(result.protein, residues=result.protein.residues.labelled_like(residues))

    def relabelled(record: Any, protein: Protein) -> Any:
        meta = msgspec.structs.replace(
            record.meta,
            findings=[each for each in record.meta.findings if not each.startswith(FINDING)],
            notes=[*(each for each in record.meta.notes if not each.startswith(NOTE)), *notes],
        )
        tables = dict(record.tables)
        if record.protein.residues.is_labelled:
            tables.pop(GROUP_TABLE, None)
            tables = {name: without_label_columns(table) for name, table in tables.items()}
        parts = {
            name: relabelled(part, protein)
            if part.protein is record.protein
            else in_words_of(part, residues, notes)
            for name, part in record.parts.items()
        }
        return replace(record, protein=protein, meta=meta, tables=tables, parts=parts)

    return relabelled(result, protein)


def with_shared_labels(result: Made) -> Made:
    """A result of several states, all in the words of the first part that has labels."""
    for part in result.parts.values():
        if part.protein.residues.is_labelled:
            return in_words_of(result, part.protein.residues, notes_on_labels(part))
    return result


def notes_on_labels(result: Record) -> list[str]:
    return [note for note in result.meta.notes if note.startswith(NOTE)]
