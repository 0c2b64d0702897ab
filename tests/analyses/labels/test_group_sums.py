"""Sums by group, against a plain count and against edges that are known to be false."""

from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest

import torsiograph as tg
from torsiograph.analyses.labels import group_sums
from torsiograph.model.tables import records
from torsiograph.numerics.statistics.false_discovery import q_values
from validation.groups import grouped


def joins(row, members, i, j):
    a, b = members[row["group_a"]], members[row["group_b"]]
    return (i in a and j in b) or (j in a and i in b)


@pytest.fixture(scope="module")
def part(oxidized, reduced):
    select = "A:8-20,A:30-41"
    return [tg.network(tg.read_angles(each, select=select)) for each in (oxidized, reduced)]


@pytest.mark.parametrize("seed", range(3))
def test_couplings_equal_a_plain_sum_over_overlapping_groups(oxidized, seed):
    random = np.random.default_rng(seed)
    members = {name: set(random.choice(58, random.integers(2, 30))) for name in "wxyz"}
    rows = records(grouped(oxidized, members).tables["group_edges"])
    edges = oxidized.table("residue_edges").query("selected")
    weights = dict(
        zip(
            zip(*oxidized.protein.residues.ends(edges), strict=True),
            edges.selected_weight,
            strict=True,
        )
    )
    assert len(rows) >= 9
    for row in rows:
        pairs = [
            p for p in combinations(range(58), 2) if p[1] - p[0] >= 5 and joins(row, members, *p)
        ]
        own = [weight for ends, weight in weights.items() if tuple(sorted(ends)) in pairs]
        assert (row["pairs"], row["edges"]) == (len(pairs), len(own))
        assert (row["weight"], row["per_pair"]) == pytest.approx((sum(own), sum(own) / len(pairs)))


def test_changes_equal_a_plain_sum_and_lie_at_the_cut(part):
    members = {"loop": set(range(3, 10)), "other loop": set(range(17, 24)), "all": set(range(25))}
    change = grouped(tg.compare(*part), members | {"far": {0, 1, 13, 14}})
    members["far"] = {0, 1, 13, 14}
    edges = change.edges.query("changed and residue_a != residue_b")
    ends = list(zip(*change.protein.residues.ends(edges), edges.difference, strict=True))
    rows = records(change.tables["group_edges"])
    for row in rows:
        own = np.array([value for i, j, value in ends if joins(row, members, i, j)])
        assert row["edges"] == len(own)
        assert (row["gained"], row["lost"]) == pytest.approx(
            (own[own > 0].sum(), -own[own < 0].sum())
        )
    assert rows[0]["changed"] and "loop" in rows[0]["group_a"] and "loop" in rows[0]["group_b"]
    assert not [row for row in rows if row["changed"] and row["group_a"] == row["group_b"] == "far"]
    assert "weaker in sum" in " ".join(change.findings)
    weaker = next(axes for axes in change.plot("groups").axes if "Weaker" in axes.get_title())
    assert weaker.images[0].get_array().max() == max(
        row["lost"] / row["pairs"] for row in rows if row["changed"]
    )


def test_a_large_group_does_not_win_by_its_size(oxidized):
    sheet = {"β1": set(range(17, 24)), "β2": set(range(28, 35))}
    found = grouped(
        oxidized, sheet | {"rest": {*range(17), *range(35, 45)}, "end": {*range(45, 58)}}
    )
    table = found.table("group_edges").query("group_a != group_b")
    assert table.iloc[0, :2].tolist() == ["β1", "β2"]
    assert "rest" in table.loc[table.weight.idxmax(), ["group_a", "group_b"]].tolist()
    assert "Strongest for their size: β1 with β2" in " ".join(found.findings)


def test_false_edges_do_not_make_groups_coupled():
    """Two of ten groups are coupled, and the test of edges lets 5% of false ones by."""
    ids = np.array([f"A:{5 * n}" for n in range(200)])
    angles = tg.Angles.from_arrays(
        [np.random.default_rng(0).random((9, 200))], [(id, "phi") for id in ids]
    )
    protein = grouped(angles, {f"g{n}": range(20 * n, 20 * n + 20) for n in range(10)}).protein
    a, b = np.triu_indices(200, 1)
    is_true, false, naive = (a // 20 == 0) & (b // 20 == 1), [], []
    for seed in range(100):
        q = q_values(np.random.default_rng(seed).random(len(a)) * np.where(is_true, 1e-4, 1))
        edges = {"residue_a": ids[a], "residue_b": ids[b], "q": q, "selected": q <= 0.05}
        result = SimpleNamespace(
            protein=protein,
            meta=angles.meta,
            tables={"residue_edges": edges | {"weight": q * 0 + 1}},
        )
        table, _ = group_sums.couplings(result)
        assert (table["group_a"][0], table["group_b"][0], table["selected"][0]) == (
            "g0",
            "g1",
            True,
        )
        false.append(1 - 1 / table["selected"].sum())
        naive.append(1 - 1 / np.count_nonzero(table["edges"]))
    assert np.mean(false) < 0.08 and np.mean(naive) > 0.8


def test_with_nothing_coupled_there_is_no_figure_and_the_finding_says_so():
    noise = np.random.default_rng(0).normal(0, 0.3, (500, 30))
    network = tg.network(tg.Angles.from_arrays([noise], [(f"A:{n}", "psi") for n in range(30)]))
    found = grouped(network, {"x": range(15), "y": range(15, 30)})
    assert "By group, no pair is coupled" in " ".join(found.findings)
    assert "groups" not in found.figures()
