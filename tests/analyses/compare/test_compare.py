from dataclasses import replace

import numpy as np
import pytest

import torsiograph as tg
from tests.support import data
from tests.support.states import discovery_rates, planted, runs_of, simulated, with_residues
from torsiograph.cli import main
from torsiograph.model.edges import EdgeFilter
from torsiograph.presenting import palette

AROUND_THE_CUT = {f"A:{number}" for number in (*range(12, 18), *range(36, 40))}
ENDS = ["residue_a", "kind_a", "residue_b", "kind_b"]


@pytest.fixture(scope="module")
def change(oxidized, reduced):
    return tg.compare(oxidized, reduced)


@pytest.fixture(scope="module")
def full(shared):
    states = "oxidized", "reduced"
    return [tg.read_angles(*data.example(state, shared / "bpti")) for state in states]


def test_means_and_the_two_sigma_rule_are_those_of_the_networks(change):
    oxidized, reduced = change.states
    edges = change.edges.merge(oxidized.edges(), on=ENDS).merge(reduced.edges(), on=ENDS)
    assert len(edges) == 25_200
    assert change.edges.q.is_monotonic_increasing
    np.testing.assert_allclose(edges.difference, edges.weight_y - edges.weight_x, atol=1e-3)
    rule = edges.difference.abs() > 2 * np.maximum(edges.spread_x, edges.spread_y)
    assert (edges.two_sigma == rule).mean() > 0.9999
    pairs, residues = change.residue_edges, change.protein.residues
    where = residues.indices(pairs.residue_a), residues.indices(pairs.residue_b)
    assert len(pairs) == 58 * 57 // 2
    np.testing.assert_allclose(pairs.mean_b, reduced.residue_weights(backbone=True)[where], 1e-4)


def test_the_cut_shows_in_the_tables(change):
    assert {"A:14", "A:38"} <= set(change.residues.nsmallest(7, "stabilization").residue)
    cut = change.table("disulfides").query("bonded_a and not bonded_b")
    assert cut[["residue_a", "residue_b"]].to_numpy().tolist() == [["A:14", "A:38"]]
    assert 0 < change.summary["rmsd"] < 1.5
    assert change.table("hydrogen_bonds").occupancy_a.max() > 0.95


def test_the_full_simulations_change_around_the_cut(full):
    change = tg.compare(*full)
    changed = change.edges.query("changed")
    assert len(changed) > 40
    assert (changed.residue_a.isin(AROUND_THE_CUT) | changed.residue_b.isin(AROUND_THE_CUT)).all()
    loosest = change.residues.nsmallest(7, "stabilization")
    assert {"A:14", "A:38"} <= set(loosest.residue[:5])
    np.testing.assert_allclose(loosest.stabilization.iloc[[0, -1]], [-0.73, -0.34], atol=0.01)


@pytest.mark.parametrize("frames", [2001, 1000, 300])
@pytest.mark.parametrize("odd", range(3))
def test_other_replicates_of_one_state_hardly_change(full, frames, odd):
    others = [(number, 2001) for number in range(3) if number != odd]
    change = tg.compare(runs_of(full[0], *others), runs_of(full[0], (odd, frames)))
    assert change.summary["changed"] <= 1


@pytest.mark.parametrize("odd", range(3))
def test_short_runs_hardly_differ_from_a_long_one(full, odd):
    for state in full:
        others = [(number, 300) for number in range(3) if number != odd]
        change = tg.compare(runs_of(state, *others), runs_of(state, (odd, 2001)))
        assert change.summary["changed"] <= 1


def test_unequal_lengths_bias_no_weight():
    random = np.random.default_rng(0)
    hessian, *_ = planted(random)
    change = tg.compare(*(simulated(random, hessian, [frames] * 4) for frames in (3000, 400)))
    assert change.edges.mean_b.sum() / change.edges.mean_a.sum() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("lengths_b", [[2000] * 3, [1500, 4000]])
def test_the_false_discovery_rate_holds_with_frames_correlated_in_time(lengths_b):
    false_discoveries, power = discovery_rates([2000] * 3, lengths_b, trials=12)
    assert false_discoveries <= 0.06
    assert power > 0.4


def test_another_chain_with_shifted_numbers_gives_the_same_answer(change, oxidized, reduced):
    moved = with_residues(reduced, lambda each: replace(each, chain="B", number=each.number + 7))
    found = tg.compare(oxidized, moved)
    assert found.edges.equals(change.edges)
    assert found.residues.residue_b[13] == "B:21"


def test_a_mutant_with_missing_residues_is_estimated_on_what_is_shared(oxidized):
    mutant = with_residues(
        oxidized, lambda each: replace(each, name="MET", code="M") if each.number == 15 else each
    )
    found = tg.compare(oxidized, tg.read_angles(mutant, select="A:3-24,A:29-58"))
    kinds = [kind for residue, kind in found.protein.labels if residue == "A:15"]
    assert (len(found.residues), kinds) == (52, ["phi", "psi", "chi1"])
    assert "A:15 LYS/MET" in " ".join(found.notes)
    assert found.edges.difference.abs().max() == 0


def test_a_strided_state_is_compared_with_frames_as_far_apart(oxidized):
    found = tg.compare(oxidized, tg.read_angles(oxidized, stride=3))
    assert found.edges.difference.abs().max() == 0
    assert "Used 1 frame in 3 of state a" in " ".join(found.notes)


def test_three_states_through_the_shell(oxidized, reduced, tmp_path):
    states = {"one": oxidized, "two": reduced, "again": oxidized}
    folders = [state.save(tmp_path / name, figures=False) for name, state in states.items()]
    assert main(["compare", *map(str, folders), "-o", str(tmp_path / "all"), "--quiet"]) == 0
    found = tg.load(tmp_path / "all")
    distances = np.array(found.summary["distances"])
    assert distances[0, 2] == 0 < distances[0, 1] == distances[2, 1]
    assert found.pair("one", "again").summary["changed"] == 0
    opposite = found.pair("two", "again").residues.stabilization
    np.testing.assert_allclose(opposite, -found.residues.stabilization, atol=1e-6)
    assert (tmp_path / "all" / "figures" / "distances.png").exists()
    assert main(["report", str(tmp_path / "all" / "a-c"), "--quiet"]) == 0


def test_what_cannot_be_compared_is_refused_with_the_cause(oxidized, change):
    stranger = with_residues(oxidized, lambda each: replace(each, code="WH"[each.number % 2]))
    for other, cause in (
        (stranger, "unrelated"),
        (tg.network(oxidized, matrix="covariance"), "--matrix"),
        (tg.read_angles(oxidized, fold=False), "--no-fold"),
        (runs_of(oxidized, (0, 5)), "at least 8 frames"),
        (change, "is a compare result"),
    ):
        with pytest.raises(tg.TorsiographError, match=cause):
            tg.compare(oxidized, other)


@pytest.mark.parametrize("matrix", ["covariance", "correlation", "partial", "mi"])
def test_other_matrices_are_compared_as_they_were_made(oxidized, reduced, matrix):
    cuts = (tg.read_angles(state, select="A:10-18") for state in (oxidized, reduced))
    a, b = (tg.network(angles, matrix=matrix, estimator="pinv") for angles in cuts)
    np.testing.assert_allclose(tg.compare(a, b).states[1].matrix, b.matrix, atol=1e-5)


def test_thirty_frames_say_how_little_they_show(shared):
    folders = (shared / "public" / f"mu-opioid-receptor-{state}" for state in ("apo", "bu72"))
    found = tg.compare(*(tg.read_angles(f / "receptor.gro", f / "receptor.xtc") for f in folders))
    assert found.summary["verdict"] == "not enough"
    assert "These runs are too few to show a change of any size" in " ".join(found.findings)
    assert found.summary["changed"] == 0
    flipped = found.dihedral_changes.query("changed")
    assert flipped.kind.tolist() == ["psi"] * 3
    assert (np.cos(np.radians(flipped.mean_b - flipped.mean_a)) < np.cos(np.radians(130))).all()


def test_the_scene_has_the_changed_edges_in_the_colour_of_their_sign(change):
    scene = change.scene(EdgeFilter())
    changed = change.edges.query("changed and residue_a != residue_b")
    assert len(scene.cylinders) == len(changed.drop_duplicates(["residue_a", "residue_b"])) > 0
    assert ((scene.cylinders.colors == palette.WEAKER) == (scene.edges["difference"] < 0)).all()
    side_chains = change.scene(EdgeFilter(top=7, kinds="chi1-chi1", source="A:14"))
    assert side_chains.cylinders.atoms.tolist() == [["CB", "CB"]] * 7
    assert (side_chains.cylinders.residues == 13).any(axis=1).all()


def test_stored_tests_give_what_testing_again_would(oxidized, reduced):
    kept, again = tg.compare(oxidized, reduced), tg.compare(oxidized.angles, reduced.angles)
    assert kept.findings == again.findings
    for ours, theirs in zip(kept.states, again.states, strict=True):
        assert np.array_equal(ours.tests.selected_pairs, theirs.tests.selected_pairs)
