"""The user's labels and groups, as columns of any table that names residues."""

import numpy as np

from torsiograph.model.residues import Residues
from torsiograph.model.schema import TableSchema
from torsiograph.model.tables import Table, row_count

BETWEEN_GROUPS = "; "
GROUP_TABLE = "group_edges"
# The notes on a labels file and the findings on groups begin so, and go when the labels change.
NOTE, FINDING = "Of the labels, ", "By group, "
# A longer table fits in no spreadsheet, and its text would outweigh its numbers.
MOST_ROWS = 1 << 20

# Each column of ids, and where the words label and group stand in the names of its companions.
_OF_ONE = {"residue": "{}"}
_OF_SEVERAL = {
    **{f"residue_{end}": f"{{}}_{end}" for end in "abc"},
    **{role: f"{role}_{{}}" for role in ("donor", "acceptor")},
}
LABEL_COLUMNS = TableSchema(
    "with labels, each table that names residues has these too",
    {
        pattern.format(word): meaning.format(owner)
        for owner, pattern in (_OF_ONE | _OF_SEVERAL).items()
        for word, meaning in (("label", "your label for {}"), ("group", "your groups for {}"))
    },
)


def with_label_columns(table: Table, residues: Residues) -> Table:
    if not residues.is_labelled or row_count(table) > MOST_ROWS:
        return table
    words = {
        "label": [each.label for each in residues],
        "group": [BETWEEN_GROUPS.join(each.groups) for each in residues],
    }
    added = {
        name: np.array(words[word], str)[residues.indices(table[owner].tolist())]
        for name, (owner, word) in _companions(table).items()
        if name not in table and any(words[word])
    }
    return {**table, **added}


def without_label_columns(table: Table) -> Table:
    companions = _companions(table)
    return {name: column for name, column in table.items() if name not in companions}


def _companions(table: Table) -> dict[str, tuple[str, str]]:
    """Beside `residue`, a `residue_b` is the same one in another state's numbering."""
    owners = _OF_ONE if "residue" in table else _OF_SEVERAL
    return {
        pattern.format(word): (owner, word)
        for word in ("label", "group")
        for owner, pattern in owners.items()
        if owner in table
    }
