"""Tiny selections, short runs and loosely typed arguments."""

import numpy as np
import pandas as pd
import pytest

import torsiograph as tg
from tests.support.data import example
from torsiograph.cli import main
from torsiograph.messages import counted, listed
from torsiograph.presenting.exports import pdb_with_column

LABELS = [("A:1", "psi"), ("A:2", "phi")]
RADIANS = np.random.default_rng(0).normal(0, 0.3, (50, 2))


def test_one_residue_has_no_empty_figures(oxidized, tmp_path):
    angles = tg.read_angles(oxidized, select="A:12")
    network, information = tg.network(angles), tg.information(angles)
    assert network.findings[0].endswith("2 dihedrals of 1 residue, over 4.194 ns.")
    assert list(network.figures()) == ["matrix", "replicates"]
    assert "Drag to turn" not in network.report(tmp_path / "a.html").read_text(encoding="utf-8")
    with pytest.raises(tg.TorsiographError, match="nothing to plot"):
        information.plot()


def test_a_run_too_short_for_support_claims_none():
    topology, runs = example("oxidized")
    short = tg.network(tg.read_angles(topology, runs[0], stop=59, select="A:20-30"))
    assert not any(finding.residues for finding in tg.hubs(short).findings)
    assert "cannot be checked" in tg.hubs(short).findings[0]
    assert not any("Community 1" in finding for finding in tg.communities(short).findings)


def test_residues_may_be_numbers_and_lists(oxidized):
    assert oxidized.edges(source=14, top=5).equals(oxidized.edges(source="A:14", top=5))
    assert oxidized.protein.residues.select([2, "CYS5", "A:7-8"]).tolist() == [1, 4, 6, 7]
    with pytest.raises(tg.TorsiographError, match="whole numbers"):
        oxidized.edges(top=2.5)


@pytest.mark.parametrize(
    ("radians", "labels", "cause"),
    [
        (RADIANS, ["A:1.psi", "A:2.phi"], "is not a label"),
        (RADIANS, [(1, "psi"), (2, "phi")], "is not a residue id"),
        (RADIANS.astype(str), LABELS, "real numbers"),
    ],
)
def test_arrays_that_are_refused(radians, labels, cause):
    with pytest.raises(tg.TorsiographError, match=cause):
        tg.Angles.from_arrays([radians], labels)


def test_a_fresh_result_is_read_only(oxidized):
    with pytest.raises(ValueError, match="read-only"):
        oxidized.tables["edges"]["weight"][0] = 0


def test_b_factors_hold_the_main_column_by_default(oxidized, reduced):
    assert "hold strength" in pdb_with_column(oxidized, None)[1]
    assert "hold betweenness" in pdb_with_column(tg.hubs(oxidized, by="betweenness"), None)[1]
    assert "hold stabilization" in pdb_with_column(tg.compare(oxidized, reduced), None)[1]


@pytest.mark.parametrize("kinds", ["triples", "chi1-chi1"])
def test_information_exports_the_kinds_that_it_draws(oxidized, tmp_path, kinds):
    result = tg.information(tg.read_angles(oxidized, select="A:10-20"))
    folder, file = result.save(tmp_path / "result", figures=False), tmp_path / "out.csv"
    assert not main(["export", str(folder), "--kinds", kinds, "-o", str(file)])
    expected = result.edges(kinds=kinds)
    assert len(expected)
    pd.testing.assert_frame_equal(pd.read_csv(file), expected, check_dtype=False)


def test_residues_in_no_community_are_counted(oxidized):
    found = tg.communities(oxidized, resolution=30)
    alone = 58 - found.groups["size"].sum()
    assert found.findings[0].endswith(f"That leaves {alone} residues alone.")


def test_wording():
    assert [counted(count, "run") for count in (0, 1, 1000)] == ["0 runs", "1 run", "1,000 runs"]
    assert (listed("ab", 2), listed("abcde", 2)) == ("a, b", "a, b and 3 more")
