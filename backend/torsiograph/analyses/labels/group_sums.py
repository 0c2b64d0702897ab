"""Couplings, and their changes, summed for each pair of the user's groups.

Only edges that passed their test are summed. Some of those are false, and two large groups would
collect them, so each pair of groups has a test of its own.
"""

import math

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.labels.group_pairs import GroupPairs, near_pairs
from torsiograph.messages import counted
from torsiograph.model.edges import DISTANT
from torsiograph.model.labels import FINDING
from torsiograph.model.protein import Protein
from torsiograph.model.record import Record
from torsiograph.model.tables import Table, row_count, take_rows
from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE, q_by_family, simes

_MOST_NAMED = 3
_UNTESTED = f"{FINDING}nothing is summed, since these edges have no test."


def couplings(result: Record) -> tuple[Table | None, list[str]]:
    """Of the table `residue_edges`, less the neighbours in sequence, which any protein couples."""
    protein, edges = result.protein, result.tables["residue_edges"]
    if "q" not in edges:
        return None, [_UNTESTED]
    residues, has_nodes = protein.residues, _has_nodes(protein)
    edges = take_rows(edges, edges["selected"])
    edges = take_rows(edges, residues.separation(*residues.ends(edges)) >= DISTANT)
    groups = GroupPairs(residues, has_nodes)
    sizes, (rows, pair) = groups.sizes(DISTANT), groups.of(*residues.ends(edges))
    near = has_nodes[np.array(near_pairs(residues, DISTANT))].all(axis=0).sum()
    tested = math.comb(has_nodes.sum(), 2) - near
    q = _q_of_groups(edges["q"], rows, pair, sizes / max(1, tested), groups.is_nested)
    weight = np.bincount(pair, edges.get("selected_weight", edges["weight"])[rows], len(groups))
    columns = {"edges": np.bincount(pair, minlength=len(groups)), "weight": weight}
    table, apart = _table(groups, sizes, columns, weight, q, "selected")
    passing = take_rows(table, apart & table["selected"])
    named = [
        f"{a} with {b} ({count:,} of {counted(size, 'residue pair')})"
        for a, b, size, count in _leading(passing, "pairs", "edges")
    ]
    joined = "in contact" if measure(result) == "contact" else "coupled"
    verbs = f"is {joined} beyond neighbours", f"are {joined} beyond neighbours"
    return table, _findings(row_count(passing), apart.sum(), verbs, "Strongest", named)


def changes(result: Record) -> tuple[Table | None, list[str]]:
    """Of a comparison's `edges`. Its `residue_edges` have only the backbone."""
    protein, edges = result.protein, result.tables["edges"]
    groups = GroupPairs(protein.residues, _has_nodes(protein))
    a, b = protein.residues.ends(edges)
    # A false change is as likely in any row, and not every pair of residues has rows.
    shares = groups.count(a[a != b], b[a != b]) / max(1, len(a))
    changed, (a, b) = take_rows(edges, edges["changed"]), np.array([a, b])[:, edges["changed"]]
    rows, pair = groups.of(a, b)
    rows, pair = rows[(a != b)[rows]], pair[(a != b)[rows]]
    gained, lost = (
        np.bincount(pair, np.maximum(0, sign * changed["difference"][rows]), len(groups))
        for sign in (1, -1)
    )
    columns = {"edges": np.bincount(pair, minlength=len(groups)), "gained": gained, "lost": lost}
    columns["difference"] = gained - lost
    q = _q_of_groups(changed["q"], rows, pair, shares, np.zeros(len(groups), bool))
    table, _ = _table(groups, groups.sizes(1), columns, gained + lost, q, "changed")
    passing = take_rows(table, table["changed"])
    named = [
        f"{f'within {a}' if a == b else f'{a} with {b}'} "
        f"({counted(count, 'edge')}, {'weaker' if net < 0 else 'stronger'} in sum)"
        for a, b, count, net in _leading(passing, "edges", "difference")
    ]
    verbs = f"changes in {measure(result)}", f"change in {measure(result)}"
    return table, _findings(row_count(passing), row_count(table), verbs, "Most", named)


def measure(result: Record) -> str:
    return "contact" if result.meta.settings.get("features") == "contacts" else "coupling"


def _has_nodes(protein: Protein) -> Mask:
    return np.bincount(protein.nodes.residue, minlength=len(protein.residues)) > 0


def _q_of_groups(q: NDArray, rows: Indices, pair: Indices, shares: NDArray, apart: Mask) -> NDArray:
    """Whether a pair of groups holds more than false discoveries would put there.

    Of the n edges that pass at the rate q, about q n are false, and a pair of groups gets its
    share of those. Simes's rule joins that bound over its edges. Some pairs are tested `apart`,
    since a group is nearly always coupled with itself, which must lend no credit to the rest.
    """
    false = q * np.searchsorted(np.sort(q), q, "right")
    p = np.where(shares > 0, simes(false[rows], pair, shares), np.nan)
    found = q_by_family(p, apart, np.bincount(apart[shares > 0]))
    best = np.ones(len(shares))
    np.minimum.at(best, pair, q[rows])
    return np.maximum(found, best)


def _table(
    groups: GroupPairs, sizes: NDArray, columns: Table, total: NDArray, q: NDArray, test: str
) -> tuple[Table, Mask]:
    """Those that pass come first, and the greatest for their size; also where groups lie apart."""
    table = {
        "group_a": groups.names[groups.first],
        "group_b": groups.names[groups.second],
        "pairs": sizes,
        **columns,
        "per_pair": total / np.maximum(1, sizes),
        "q": q,
        test: q <= FALSE_DISCOVERY_RATE,
    }
    order = np.lexsort((-table["per_pair"], ~table[test]))
    order = order[sizes[order] > 0]
    return take_rows(table, order), ~groups.is_nested[order]


def _leading(table: Table, *columns: str) -> list[tuple]:
    values = (table[name][:_MOST_NAMED].tolist() for name in ("group_a", "group_b", *columns))
    return list(zip(*values, strict=True))


def _findings(
    passing: int, pairs: int, verbs: tuple[str, str], most: str, named: list[str]
) -> list[str]:
    if not pairs:
        return []
    which = f"{passing:,} of {counted(pairs, 'pair')}" if pairs > 1 else "the one pair"
    sentence = (
        f"{FINDING}{which if passing else 'no pair'} {verbs[passing > 1]} (5% false discovery rate)"
    )
    ranked = f". {most} for their size" * (passing > 1)
    return [f"{sentence}{ranked}: {', '.join(named)}." if named else f"{sentence}."]
