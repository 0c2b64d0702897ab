"""Weights and masks: which frames they give, and what the rest of a result makes of them."""

import subprocess
import sys

import mdtraj
import numpy as np
import pytest

import torsiograph as tg
from tests.support.data import example
from torsiograph.analyses.angles.result import FromAngles
from torsiograph.catalogue import catalogue
from torsiograph.errors import ArgumentError, InputError, StorageError, TooFewFramesError
from torsiograph.features.flexibility import rmsf
from torsiograph.numerics.statistics.resampling import Inflation
from torsiograph.presenting.methods.text import methods

TOPOLOGY, RUNS = example("oxidized")
FRAMES = 700
PART = {"select": "A:10-20"}
LABELS = [(f"A:{number}", "psi") for number in range(1, 9)]


def noise(frames, seed=0):
    return np.random.default_rng(seed).normal(0, 0.3, (frames, len(LABELS)))


def uneven(frames=FRAMES, seed=0):
    return np.exp(np.random.default_rng(seed).normal(size=frames))


def mask(seed=0):
    return np.random.default_rng(seed).random(FRAMES) < 0.4


@pytest.fixture(scope="module")
def whole():
    return tg.read_angles(TOPOLOGY, RUNS, **PART)


@pytest.fixture(scope="module")
def trajectory():
    return mdtraj.load(RUNS[0], top=TOPOLOGY)


class TwoConformations(FromAngles):
    """The first 400, 30 and 0 frames of the runs are in conformation 1."""

    def conformation_masks(self, number):
        return [(np.arange(FRAMES) < count) == (number == 1) for count in (400, 30, 0)]


def conformations(angles):
    return TwoConformations(angles.protein, angles.meta, parts={"angles": angles})


def test_frames_are_drawn_in_order_in_proportion_and_as_many_as_they_are_worth():
    radians, weights = noise(5000), uneven(5000)
    angles = tg.Angles.from_arrays([radians], LABELS, weights=[weights], timestep=2)
    [numbers] = angles.frame_numbers
    assert len(numbers) == round(weights.sum() ** 2 / (weights**2).sum())
    drawn = np.cumsum(np.bincount(numbers, minlength=5000))
    assert np.abs(drawn - len(numbers) * np.cumsum(weights) / weights.sum()).max() <= 0.5
    np.testing.assert_allclose(angles.radians(), radians[numbers], atol=1e-4)
    assert angles.meta.nanoseconds == pytest.approx(9.998)
    counts = np.bincount(numbers)
    worth = counts.sum() ** 2 / (counts**2).sum()
    assert angles.summary["effective_frames"] == pytest.approx(worth, rel=0.1)


@pytest.mark.parametrize("scale", [True, 1, 1e-200, 0.1])
def test_a_mask_keeps_each_frame_once(whole, scale):
    masks = [mask(seed) for seed in range(3)]
    angles = tg.read_angles(whole, weights=[scale * each for each in masks])
    for found, run, kept in zip(angles.replicates, whole.replicates, masks, strict=True):
        np.testing.assert_array_equal(found, run[kept])
    steps = sum(each.sum() - 1 for each in masks)
    assert angles.meta.nanoseconds == pytest.approx(steps * whole.timestep / 1000, rel=1e-4)


def test_equal_weights_change_no_test(whole):
    same = tg.read_angles(whole, weights=np.ones((3, FRAMES)))
    for analysis, table in (tg.network, "edges"), (tg.information, "pairs"):
        q = [analysis(each).tables[table]["q"] for each in (same, whole)]
        np.testing.assert_allclose(*q, rtol=1e-4)


def test_the_inflation_is_that_of_a_sum_over_all_pairs_of_rows():
    numbers = np.repeat(np.arange(600), np.random.default_rng(0).poisson(0.7, 600))
    inflation = Inflation.of([numbers])
    for decay_time in 0.125, 2, 16:
        correlations = np.exp(-np.abs(numbers - numbers[:, None]) / decay_time)
        bands = [np.diagonal(correlations, lag) for lag in range(1 - len(numbers), len(numbers))]
        assumed = sum(len(band) * band.mean() ** 2 for band in bands) / len(numbers)
        true = np.square(correlations).sum() / len(numbers)
        assert inflation.at(assumed) == pytest.approx(true / assumed, rel=0.02)


def test_plain_weights_give_runs_their_share_unless_told_otherwise():
    runs = [noise(1000, seed) for seed in range(2)]
    both = tg.Angles.from_arrays(runs, LABELS)
    weights = [np.full(1000, 3.0), np.ones(1000)]
    shared = tg.read_angles(both, weights=weights)
    assert shared.meta.replicates == [1200, 400]
    assert "--normalize each" in shared.notes[-1]
    assert tg.read_angles(both, weights=weights, normalize="each").meta.replicates == [1000, 1000]


def test_many_short_runs_keep_their_populations():
    """As a Markov model weighs them: the runs in one state have a fifth of the weight."""
    runs = [noise(40, seed) + (seed % 2) * 2 for seed in range(100)]
    weights = [np.full(40, 0.25 if seed % 2 else 1) for seed in range(100)]
    angles = tg.Angles.from_arrays(runs, LABELS, weights=weights)
    means = np.concatenate([angles.radians(n) for n in range(len(angles.replicates))]).mean(axis=1)
    assert np.mean(means > 1) == pytest.approx(0.2, abs=0.005)
    assert min(angles.meta.replicates) >= 25


def test_a_run_with_no_weight_drops_out():
    weights = [np.zeros(FRAMES), mask(), mask(1)]
    angles = tg.read_angles(TOPOLOGY, RUNS, weights=weights, **PART)
    assert angles.names == list(map(str, RUNS[1:]))
    assert f"No frame is left of {RUNS[0]}." in angles.notes
    assert set(angles.protein.structure.replicate) == {0, 1}


@pytest.mark.parametrize("stored", [False, True])
def test_the_kept_frames_follow_the_weights(whole, trajectory, stored):
    weights = [uneven() * (np.arange(FRAMES) >= 350), np.zeros(FRAMES), np.zeros(FRAMES)]
    inputs = (whole,) if stored else (TOPOLOGY, RUNS)
    angles = tg.read_angles(*inputs, weights=weights, **PART)
    structure = angles.protein.structure
    numbers = angles.frame_numbers[0][structure.row]
    assert numbers.min() >= 350
    alphas = trajectory.atom_slice(trajectory.topology.select("name CA and resSeq 10 to 20"))
    kept = structure.frames[:, angles.protein.anchor_atoms]
    np.testing.assert_allclose(kept, 10 * alphas.xyz[numbers], atol=1e-3)
    np.testing.assert_array_equal(structure.coordinates[angles.protein.anchor_atoms], kept[0])
    if not stored:
        points = 10 * alphas.superpose(alphas, 500).xyz
        squares = np.square(points - np.average(points, 0, weights[0])).sum(axis=2)
        expected = np.sqrt(np.average(squares, 0, weights[0]))
        np.testing.assert_allclose(rmsf(angles.protein), expected, rtol=0.1)


def test_runs_give_whole_frames_by_their_weight():
    weights = [np.full(FRAMES, 3.0), np.ones(FRAMES)]
    structure = tg.read_angles(TOPOLOGY, RUNS[:2], weights=weights, **PART).protein.structure
    assert np.bincount(structure.replicate).tolist() == [180, 60]


@pytest.mark.parametrize("first", [{}, {"start": 100, "stride": 3}, {"stop": 600}])
@pytest.mark.parametrize("stored", [False, True])
def test_slices_keep_weights_with_their_frames(first, stored):
    wanted = np.arange(FRAMES)[first.get("start") : first.get("stop") : first.get("stride")]
    if stored:
        earlier = tg.read_angles(TOPOLOGY, RUNS[0], **first, **PART)
        angles, wanted = tg.read_angles(earlier, weights=mask(), start=10), wanted[10:]
    else:
        angles = tg.read_angles(TOPOLOGY, RUNS[0], weights=mask(), **first, **PART)
    np.testing.assert_array_equal(angles.frame_numbers[0], wanted[mask()[wanted]])


@pytest.mark.parametrize("form", ["files", "one array", "results"])
def test_joined_parts_overlap_once(whole, trajectory, form):
    parts, weights = [trajectory[:400], trajectory[380:]], [mask()[:400], mask()[380:]]
    # The later part wins, so these are never used.
    weights[0] = np.r_[weights[0][:380], ~weights[0][380:]]
    if form == "results":
        parts = [tg.read_angles(part, **PART) for part in parts]
    inputs = (parts[0], parts[1:]) if form == "results" else (TOPOLOGY, parts)
    weights = mask() if form == "one array" else weights
    angles = tg.read_angles(*inputs, join=True, weights=weights, start=5, **PART)
    np.testing.assert_allclose(angles.replicates[0], whole.replicates[0][5:][mask()[5:]], atol=1)


def test_junk_frames_and_copies_take_their_weights_with_them(whole, trajectory):
    broken = trajectory[:]
    broken.xyz[[3, 200]] = 0
    angles = tg.read_angles(TOPOLOGY, [broken], weights=mask(), **PART)
    expected = np.setdiff1d(np.flatnonzero(mask()), [3, 200])
    np.testing.assert_array_equal(angles.frame_numbers[0], expected)
    weights = [mask(0), mask(1), mask(2)]
    angles = tg.read_angles(TOPOLOGY, [RUNS[0], RUNS[0], RUNS[1]], weights=weights, **PART)
    assert angles.meta.replicates == [weights[0].sum(), weights[2].sum()]
    np.testing.assert_array_equal(angles.replicates[1], whole.replicates[1][weights[2]])


def test_weighted_results_are_read_again_and_combined_as_they_are(tmp_path):
    for number in 0, 1:
        angles = tg.read_angles(TOPOLOGY, RUNS[number], weights=uneven(seed=number), **PART)
        angles.save(tmp_path / str(number), figures=False)
    a, b = tg.load(tmp_path / "0"), tg.load(tmp_path / "1")
    for join in False, True:
        both = tg.read_angles(tmp_path / "0", tmp_path / "1", join=join, select="A:12-18")
        assert both.meta.frames == a.meta.frames + b.meta.frames
        assert both.meta.nanoseconds == pytest.approx(2 * a.meta.nanoseconds, rel=0.01)
        assert both.series.inflation.at(1) > 1.2
        assert not any("repeat others" in note for note in both.notes)
    with pytest.raises(InputError, match="one run under different weights"):
        tg.read_angles(a, [tg.read_angles(TOPOLOGY, RUNS[0], **PART)])
    with pytest.raises(InputError, match="already chosen by weights"):
        tg.read_angles(a, weights=uneven())
    with pytest.raises(InputError, match="Read that in the same way"):
        tg.read_angles(a, RUNS[2])


@pytest.mark.parametrize(
    ("weights", "error", "words"),
    [
        ([np.ones(99)], InputError, "99 weights, but replicate 1 has 1,000 frames"),
        ([np.ones(1001)], InputError, "1,001 weights, but replicate 1 has 1,000 frames"),
        ([np.ones(1000)] * 2, ArgumentError, "weights for 2 runs, but there is 1 trajectory"),
        ([np.zeros(1000)], TooFewFramesError, "every one of the 1,000 frames is left out"),
        ([np.r_[1e3, np.ones(999)]], TooFewFramesError, "worth only 4 effective frames"),
        ([np.log(uneven(1000))], InputError, "Row 2 .* negative. If these are logarithms"),
        ([np.r_[np.ones(999), np.nan]], InputError, "Row 1,000 .* is nan"),
        ([np.r_[np.inf, np.ones(999)]], InputError, "Row 1 .* is inf"),
        ([np.ones((500, 2))], InputError, "one real number for each frame"),
    ],
)
def test_bad_weights_are_refused_by_their_cause(weights, error, words):
    with pytest.raises(error, match=words):
        tg.Angles.from_arrays([noise(1000)], LABELS, weights=weights)


def test_a_conformation_is_a_mask_whose_short_runs_are_pooled(whole):
    first, second = (tg.read_angles(conformations(whole), conformation=n) for n in (1, 2))
    expected = np.vstack([whole.replicates[0][:400], whole.replicates[1][:30]])
    np.testing.assert_array_equal(first.replicates, [expected])
    assert "pooled into 1 replicate" in " ".join(first.notes)
    assert second.meta.replicates == [300, 670, 700]
    assert first.meta.nanoseconds == pytest.approx(428 * whole.timestep / 1000)
    structure = first.protein.structure
    source = whole.protein.structure
    inside = source.row < np.array([400, 30, 0])[source.replicate]
    np.testing.assert_array_equal(structure.frames, source.frames[inside])
    np.testing.assert_array_equal(structure.row, (source.row + 400 * source.replicate)[inside])
    change = tg.compare(first, second)
    assert "windows of 300 frames" in " ".join(change.notes)
    assert "conformation 2" in str(methods(change))
    with pytest.raises(InputError, match="not of one conformation"):
        tg.read_angles(first, [second])


def test_a_conformation_keeps_the_weights_of_its_frames(whole):
    weights = [mask(seed) for seed in range(3)]
    angles = tg.read_angles(conformations(whole), conformation=2, weights=weights)
    np.testing.assert_array_equal(angles.replicates[0], whole.replicates[0][400:][weights[0][400:]])


def test_only_a_result_with_conformations_has_one(oxidized):
    for result in oxidized, oxidized.angles:
        with pytest.raises(InputError, match=f"This {result.kind} result has no conformations"):
            tg.read_angles(result, conformation=1)
    with pytest.raises(ArgumentError, match="Run conformations on these files first"):
        tg.read_angles(TOPOLOGY, RUNS, conformation=1)


def test_a_result_says_how_it_was_weighted_and_never_replaces_its_weights(tmp_path):
    file = tmp_path / "weights.npy"
    np.save(file, uneven())
    arguments = {"topology": TOPOLOGY, "trajectories": RUNS[:1], "weights": [file], **PART}
    catalogue()["network"].call({**arguments, "output": tmp_path / "net", "no_figures": True})
    network = tg.load(tmp_path / "net")
    assert network.settings["weights"] == [str(file)]
    assert any(str(file) in note and "700 frames are worth" in note for note in network.notes)
    assert "systematic resampling" in str(methods(network))
    with pytest.raises(StorageError, match="input"):
        network.report(file, overwrite=True)
    np.testing.assert_array_equal(np.load(file), uneven())


def test_a_run_with_no_weights_imports_nothing_for_them():
    code = (
        "import sys, torsiograph as tg;"
        f"tg.read_angles({str(TOPOLOGY)!r}, {str(RUNS[0])!r}).series;"
        "print(*(name for name in sys.modules if name.startswith('torsiograph')))"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    found = [name for name in modules if "weight" in name or "resampling" in name]
    assert found == ["torsiograph.analyses.angles.weight_choices"]
