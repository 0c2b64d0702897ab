"""Conformations against planted ones. The controls that need no more are in validation/."""

from dataclasses import replace

import numpy as np
import pytest

import torsiograph as tg
from torsiograph.errors import ArgumentError, TooFewFramesError
from torsiograph.features.ensembles import NO_ORDER
from torsiograph.model.edges import EdgeFilter
from validation import conformations as planting
from validation import data
from validation.conformations import gaussian, purity, switched, telegraph

LOOP = {f"A:{index + 1}" for index in planting.LOOP}


@pytest.fixture(scope="module")
def noise():
    return gaussian(1, autocorrelation=0)


def stretches(*bounds, frames=700):
    """True from the first bound to the second, from the third to the fourth, and so on."""
    return np.searchsorted(bounds, np.arange(frames), "right") % 2 == 1


def said(result):
    return " ".join(result.findings)


def test_every_table_tells_of_the_planted_switch(noise):
    truth = [stretches(100, 200, 500, 550), stretches(), stretches(300)]
    found = tg.conformations(switched(noise, truth).timed(10))
    for mask, planted in zip(found.conformation_masks(2), truth, strict=True):
        np.testing.assert_array_equal(mask, planted)
    frames = found.table("frames")
    assert list(frames) == ["replicate", "frame", "conformation"]
    assert frames.iloc[[0, 100, 2099]].to_numpy().tolist() == [[1, 0, 1], [1, 100, 2], [3, 699, 2]]
    table = found.conformations
    np.testing.assert_allclose(table["population"], [1550 / 2100, 550 / 2100])
    assert table["runs"].tolist() == [3, 2]
    np.testing.assert_allclose(table["lifetime"], [15.5 / 3, 5.5 / 2])
    assert found.table("transitions").to_numpy().tolist() == [[1, 2, 3], [2, 1, 2]]
    assert found.table("visits")["frames"].tolist() == [550, 150, 700, 300, 400]
    dihedrals = found.table("dihedrals")
    assert len(dihedrals) == 8
    np.testing.assert_allclose(dihedrals["mean_1"], 0, atol=4)
    np.testing.assert_allclose(dihedrals["mean_2"].abs(), 120, atol=4)
    assert set(found.table("residues").query("separation > 0")["residue"]) == LOOP
    assert set(found.findings[3].residues) <= LOOP
    assert "are rough" in said(found)
    assert found.meta.verdict == "partly" and "are rough" in found.meta.sampling


def test_two_loops_that_switch_apart_make_four(noise):
    random = np.random.default_rng(0)
    first, second = ([telegraph(random, 700, 0.03) for _ in range(3)] for _ in range(2))
    found = tg.conformations(switched(switched(noise, first), second, 90, range(5, 9)))
    assert found.meta.conformations == 4
    assert purity(found, [2 * a + b for a, b in zip(first, second, strict=True)]) == 1
    assert found.meta.equilibrated and found.meta.verdict == "enough"
    for finding in found.findings[3:7]:
        assert {each in LOOP for each in finding.residues} == {True, False}
    assert "the test supports more" in said(tg.conformations(found.angles, count=2))


def test_three_states_of_one_loop_in_a_row(noise):
    once = [stretches(200)] * 3
    twice = [stretches(450)] * 3
    found = tg.conformations(switched(switched(noise, once, 70), twice, 70))
    assert found.conformations["frames"].tolist() == pytest.approx([750, 750, 600], abs=3)
    assert "show no way from" in said(found)


def test_a_flip_of_one_peptide_plane_is_no_conformation(noise):
    flipped = switched(noise, [stretches(300)] * 3, 150, range(10, 12))
    assert tg.conformations(flipped).meta.conformations == 1


@pytest.mark.parametrize(("together", "count"), [(True, 2), (False, 1)])
def test_side_chains_count_only_where_they_hop_together(together, count):
    random = np.random.default_rng(0)
    labels = [(f"A:{n}", kind) for n in range(1, 7) for kind in ("phi", "psi", "chi1")]
    run = random.normal(0, 0.2, (4000, len(labels)))
    hops = np.column_stack([telegraph(random, 4000, 0.03) for _ in range(6)])
    run[:, 2::3] += 2.1 * (hops[:, :1] if together else hops)
    assert tg.conformations(tg.Angles.from_arrays([run], labels)).meta.conformations == count


def test_runs_that_never_cross_count_once_each():
    angles = gaussian(0, runs=6, autocorrelation=0, frames=100)
    found = tg.conformations(switched(angles, [np.full(100, run < 2) for run in range(6)]))
    between_runs = np.std([1] * 2 + [0] * 4, ddof=1) / np.sqrt(6)
    np.testing.assert_allclose(found.conformations["population_error"], between_runs, rtol=1e-3)
    assert "only reflect where the runs started" in said(found)
    assert [check.passed for check in found.checks()] == [False]


def test_frames_in_no_order_have_populations_but_no_kinetics(noise):
    truth = np.random.default_rng(0).random((3, 700)) < 0.3
    found = tg.conformations(switched(noise, truth))
    assert purity(found, truth) == 1
    assert "transitions" not in found.tables
    assert "lifetime" not in found.conformations
    binomial = np.sqrt(0.3 * 0.7 / 2100)
    assert 0.9 * binomial < found.conformations["population_error"][0] < 2 * binomial


def test_a_generative_models_samples_have_no_kinetics_even_if_sorted(noise):
    angles = switched(noise, [stretches(300)] * 3).take(notes=[NO_ORDER])
    assert "no order in time, so no transitions" in said(tg.conformations(angles))


def test_a_forced_count_says_that_the_test_refuses_it(noise):
    found = tg.conformations(noise, count=3)
    assert (found.meta.conformations, found.meta.supported) == (3, 1)
    assert "the test supports only 1 conformation" in said(found)
    assert not found.table("residues")["separation"].any()
    assert not next(iter(found.checks())).passed


def test_bad_input_is_refused(noise):
    for count in 0, 13, 2.5:
        with pytest.raises(ArgumentError, match="Give 1 to 12"):
            tg.conformations(noise, count=count)
    with pytest.raises(TooFewFramesError, match="15 frames"):
        tg.conformations(noise.take(frames=slice(5)))
    with pytest.raises(TooFewFramesError, match="--count"):
        tg.conformations(noise.take(frames=slice(8)), count=5)
    for number in 0, 2:
        with pytest.raises(ArgumentError, match=f"no conformation {number}: this result has 1"):
            tg.conformations(noise).conformation_masks(number)


def test_a_conformation_with_no_whole_frame_names_its_frame():
    angles = data.example()
    truth = [stretches(), stretches(300, 600), stretches()]
    # Only frames of the first run are kept, which never switches.
    protein = angles.protein
    structure = protein.structure.within([np.arange(700), np.arange(0), np.arange(0)])
    runs = planting.switched_runs(angles, truth)
    planted = tg.Angles.assemble(
        replace(protein, structure=structure), runs, inputs={}, settings=angles.settings
    )
    found = tg.conformations(planted)
    assert list(found.structure_files()) == ["conformation-1.pdb"]
    row = found.conformations.iloc[1]
    assert row["replicate"] == 2
    assert truth[1][row["frame"]]
    assert f"Frame {row['frame']} (from 0) of replicate 2" in found.notes[-1]


def test_network_tells_a_mixture_from_replicates_of_different_states():
    angles = gaussian(2, runs=4, autocorrelation=0, frames=400)

    def findings(*bounds):
        masks = [stretches(*each, frames=400) for each in bounds]
        return tg.network(switched(angles, masks)).findings

    mixture = findings([200], [], [100, 300], [])[1]
    assert "more than one conformation: about 25%" in mixture
    assert set(mixture.residues) <= LOOP
    assert "replicates are different states" in findings([0], [0], [], [])[1]
    lone = " ".join(findings([], [], [0], []))
    assert lone.count("replicate 3") == 1
    assert "conformations command" in lone


@pytest.mark.parametrize(
    "check", [planting.trp_cage_parts, planting.trypsin_parts, planting.pentapeptide_halves]
)
def test_on_public_simulations(shared, check):
    measured, right = check()
    assert right, measured


def test_two_thousand_runs_are_assigned_and_drawn():
    long = gaussian(3, runs=1, autocorrelation=0, frames=10_000)
    truth = [np.repeat(np.arange(2000) % 4 == 0, 5)]
    runs = np.split(planting.switched_runs(long, truth)[0], 2000)
    found = tg.conformations(
        tg.Angles.assemble(long.protein, runs, inputs={}, settings=long.settings)
    )
    assert found.conformations["runs"].tolist() == [1500, 500]
    image = found.plot("timeline").axes[0].images[0].get_array()
    np.testing.assert_array_equal(image[:, 0], [1] * 300 + [2] * 100)


def test_side_chains_that_tell_them_apart_are_drawn_in_each():
    angles = data.example()
    nodes = angles.protein.nodes
    turned = (nodes.kind_names == "chi1") & np.isin(nodes.residue, [20, 21, 22])
    random = np.random.default_rng(0)
    runs = [
        run + np.int16(21845) * np.outer(telegraph(random, 700, 0.1), turned)
        for run in angles.replicates
    ]
    planted = tg.Angles.assemble(angles.protein, runs, inputs={}, settings=angles.settings)
    sticks = tg.conformations(planted).scene(EdgeFilter()).sticks
    assert set(sticks.residues) == {20, 21, 22}
    # The side chains of Tyr21, Phe22 and Tyr23 have 9, 8 and 9 bonds.
    assert np.unique(sticks.colors, return_counts=True)[1].tolist() == [26, 26]


def test_the_main_divide_is_the_one_that_a_count_of_two_gives(noise):
    random = np.random.default_rng(0)
    hopping = [telegraph(random, 700, 0.03) for _ in range(3)]
    stuck = [stretches(), stretches(), stretches(0)]
    angles = switched(switched(noise, stuck), hopping, 90, range(5, 9))
    four, two = tg.conformations(angles), tg.conformations(angles, count=2)
    assert purity(two, stuck) == 1
    assert four.findings[2].startswith(
        "The main divide lies between conformations 1 and 2 (67% of the frames) and 3 and 4 "
        "(33% of the frames). No run crosses it."
    )
    assert "edges" not in said(four)
    assert "two families, of 67% and 33%" in " ".join(four.answer())
