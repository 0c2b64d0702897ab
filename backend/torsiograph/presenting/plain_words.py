"""Pieces of the plain answer with which a report opens."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from torsiograph.messages import Mention, Message, counted, joined, listed, residue
from torsiograph.model.edges import DISTANT, EdgeFilter
from torsiograph.model.summary import SeriesSummary
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Mask
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.presenting.presentable import Presentable
from torsiograph.presenting.round_numbers import number_in_words

MOST_NAMED = 4


def some(items: Sequence[str | Mention], most: int = MOST_NAMED) -> Message:
    """Such as `a, b and c`, or `a, b, c, d and 5 more`."""
    if len(items) > most or len(items) < 2:
        return listed(items, most)
    return Message(joined(items[:-1]), " and ", items[-1])


def some_residues(ids: Iterable[str]) -> Message:
    return some(list(map(residue, ids)))


def residue_pairs(first: Iterable[str], second: Iterable[str]) -> list[tuple[str, str]]:
    """Each once, in the order given. A residue makes no pair with itself."""
    pairs = {frozenset(pair): pair for pair in zip(first, second, strict=True)}
    return [pair for ends, pair in pairs.items() if len(ends) == 2]


def some_pairs(pairs: Sequence[tuple[str, str]], most: int = MOST_NAMED) -> Message:
    named: list[str] = [Message(residue(a), "–", residue(b)) for a, b in pairs[:most]]
    return some(named + [""] * (len(pairs) - most), most)


def passing(table: Table, column: str) -> Mask:
    """The rows whose change in this column passes its test."""
    if f"{column}_q" not in table:
        return np.zeros(len(table["residue"]), bool)
    return table[f"{column}_q"] <= FALSE_DISCOVERY_RATE


def rising_and_falling(table: Table, column: str) -> list[list[str]]:
    """The residues at which it rises significantly, and those at which it falls; largest first."""
    rows = np.flatnonzero(passing(table, column))
    if not len(rows):
        return [[], []]
    rows = rows[np.argsort(-np.abs(table[column][rows]), kind="stable")]
    return [table["residue"][rows[sign * table[column][rows] > 0]].tolist() for sign in (1, -1)]


def the_runs(meta: SeriesSummary) -> str:
    """Such as `3 runs (4.194 ns in all)`."""
    return counted(len(meta.replicates), "run") + time_in_all(meta.nanoseconds)


def time_in_all(nanoseconds: float | None) -> str:
    """To follow a count of runs."""
    return f" ({number_in_words(float(f'{nanoseconds:.4g}'))} ns in all)" if nanoseconds else ""


def coupled_pairs(
    result: Presentable,
    selected: Callable[[EdgeFilter], Table],
    test: str = "more than chance explains",
    leading: str = "The most strongly coupled",
) -> Iterator[str]:
    """Of the `selected` edges, those that lie as far apart as the ones in the result's picture."""
    separation = max(DISTANT, result.scene(EdgeFilter()).separation or 0)
    edges = selected(EdgeFilter(separation=separation))
    pairs = residue_pairs(edges["residue_a"].tolist(), edges["residue_b"].tolist())
    apart = f"Of residues that lie {separation} or more apart along the chain"
    if not pairs:
        yield f"{apart}, no pair does so {test}. Longer runs may show some."
        return
    verb = "does" if len(pairs) == 1 else "do"
    yield f"{apart}, {counted(len(pairs), 'pair')} {verb} so {test}."
    subject = "It is" if len(pairs) == 1 else f"{leading} are"
    yield Message(f"{subject} ", some_pairs(pairs[:3]), ".")
