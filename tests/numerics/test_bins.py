import numpy as np
import pytest

from tests.support import plain_information as plain
from torsiograph.numerics.information.bin_trials import trials
from torsiograph.numerics.information.bins import cut, positions
from torsiograph.numerics.information.pairwise import pair_information
from torsiograph.numerics.turns import from_radians

UNFOLDED = np.zeros(1, bool)


@pytest.mark.parametrize(("frames", "bins"), [(10, 3), (101, 2), (1000, 3), (999, 36), (700, 256)])
def test_equal_sample_bins_cut_the_ranks_from_pi(frames, bins):
    turns = (np.random.default_rng(frames).permutation(1 << 16)[:frames, None]).astype(np.int16)
    binned = cut([turns[:7], turns[7:]], UNFOLDED, bins)
    ranks = turns[:, 0].argsort().argsort()
    assert np.array_equal(binned.labels[0], ranks * bins // frames)
    assert binned.widths.sum() == pytest.approx(2 * np.pi)


def test_equal_angles_share_a_bin_and_three_wells_get_one_each():
    wells = np.random.default_rng(0).choice(3, 500, p=[0.4, 0.25, 0.35])
    binned = cut([from_radians(wells[:, None] - 1.0)], UNFOLDED)
    assert np.array_equal(binned.labels[0], wells)
    assert binned.widths[0] == pytest.approx([np.pi - 0.5, 1, np.pi - 0.5], abs=1e-3)


def test_equal_width_bins_follow_the_period():
    turns = from_radians(np.radians([[-179], [-61], [-59], [59], [61], [179]]))
    assert cut([turns], UNFOLDED, 3, "equal-width").labels.tolist() == [[0, 0, 1, 1, 2, 2]]
    folded = cut([turns, turns + np.int16(-32768)], ~UNFOLDED, 3, "equal-width")
    assert folded.labels.tolist() == [[1, 0, 0, 2, 2, 1] * 2]
    assert folded.widths == pytest.approx(np.pi / 3, abs=1e-3)


def test_pair_information_spans_tiles():
    states = plain.chain_states(np.random.default_rng(0), 300, 200)
    turns = from_radians(2.0 * states.T - 2)
    matrix = pair_information([turns], np.zeros(300, bool))
    states = cut([turns], np.zeros(300, bool)).labels
    assert np.array_equal(matrix, matrix.T)
    for i, j in (0, 0), (0, 1), (127, 128), (299, 3), (257, 256):
        assert matrix[i, j] == pytest.approx(plain.information(states[i], states[j]))


@pytest.mark.parametrize(("frames", "grain"), [(40, 1), (400, 1), (400, 8192)])
def test_a_trial_is_the_information_of_the_turned_angles(frames, grain):
    turns = from_radians(np.random.default_rng(0).normal(size=(frames, 2)).cumsum(axis=1))
    turns, numbers = turns // grain * grain, np.arange(3, 37)
    folded, starts = np.zeros(2, bool), np.array([[1234, 40000], [0, 0]], np.uint16)
    values = trials(positions([turns], folded, np.arange(2)), starts, numbers)
    for row, place, trial in np.ndindex(values.shape):
        strategy = ("equal-sample", "equal-width")[row]
        turned = turns - starts[trial].view(np.int16)
        labels = cut([turned], folded, numbers[place], strategy).labels
        assert values[row, place, trial] == pytest.approx(plain.information(*labels))
