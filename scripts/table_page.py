"""docs/tables.md, from the schemas of the results."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from torsiograph import registry
from torsiograph.model.schema import ENDINGS, NODE_PAIR, RESIDUE, Column, TableSchema

PAGE = Path(__file__).parents[1] / "docs" / "tables.md"
OPENING = """\
# Tables

Every table that a result can have, with the meaning and unit of each column. A table is a CSV file
in the result's folder, and `result.table(name)` in Python. A result leaves out those that it has no
data for. `scripts/tables` writes this page from the results' schemas.

Residue ids are the input's own, such as `A:14`. A network's weights have the unit of its matrix:
1/rad² for `inverse`, rad² for `covariance`, nats for `mi`, and none for the correlations.

In a column's name, `?` stands for one letter, `*` for any text, and `[1-4]` for one such digit.
"""
ON_LABELS = """\
With [labels](labels.md), a table that names residues also has your words for them: `label` and
`group`; or `label_a`, `group_b`, `donor_label` and so on.
"""
ON_ENDINGS = """\
A listed column may also come with these endings, as in `rmsf_change_q`. When paths, communities or
hubs are made from a comparison, a column that depends on the state is given for each, and the
graph's plain `weight` is their mean.
"""

# For each column that has been explained, the place where that was.
Told = dict[tuple[str, Column], str]


def page() -> str:
    common = TableSchema("", RESIDUE | NODE_PAIR).columns
    told: Told = dict.fromkeys(common.items(), "Common columns")
    blocks = [
        OPENING,
        "## Common columns\n",
        grid(("column", "meaning"), ((f"`{name}`", each.meaning) for name, each in common.items())),
        ON_LABELS,
        ON_ENDINGS,
        grid(("ending", "meaning"), ((f"`{name}`", words) for name, words in ENDINGS.items())),
    ]
    # Those that others borrow columns from come first.
    first = ("angles", "network", "compare", "information", "segments")
    shown: dict[TableSchema, str] = {}
    for kind in dict.fromkeys([*first, *registry.KINDS]):
        blocks.append(f"## {kind}\n")
        for name, table in registry.result_class(kind).schema.items():
            if (owner := shown.setdefault(table, kind)) == kind:
                blocks += _table(kind, name, table, told)
            else:
                blocks.append(f"**`{name}.csv`**: as in [{owner}](#{owner}).\n")
    return "\n".join(blocks)


def _table(kind: str, name: str, table: TableSchema, told: Told) -> Iterator[str]:
    """Its new columns in full, and the others by name."""
    earlier, rows = defaultdict(list), []
    for label, column in table.columns.items():
        if place := told.get((label, column)):
            earlier[place].append(f"`{label}`")
        else:
            rows.append((f"`{label}`", column.meaning, column.unit))
            told[label, column] = f"As in [{kind}](#{kind}) `{name}.csv`"
    lines = [f"**`{name}.csv`**: {table.meaning}."]
    lines += [f"{place}: {', '.join(labels)}." for place, labels in earlier.items()]
    yield "\n".join(lines) + "\n"
    if rows:
        width = 3 if any(unit for *_, unit in rows) else 2
        yield grid(("column", "meaning", "unit")[:width], (row[:width] for row in rows))


def grid(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [headings, ("---",) * len(headings), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


if __name__ == "__main__":
    PAGE.write_bytes(page().encode())
