"""Tables as plain columns, so that pandas is imported only when a user asks for a frame."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

# Columns of one length, each of numbers, booleans or text.
Table = Mapping[str, NDArray]


def row_count(table: Table) -> int:
    return len(next(iter(table.values()), ()))


def take_rows(table: Table, rows: NDArray | slice) -> Table:
    return {name: column[rows] for name, column in table.items()}


def to_frame(table: Table) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(dict(table), copy=True)
