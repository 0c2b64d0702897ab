import tracemalloc
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import hypergeom

from tests.support import plain_information as plain
from torsiograph.numerics.information import bit_rows, counting, decoys, short_runs, variables
from torsiograph.numerics.information.counting import (
    cell_counts,
    information,
    information_in_blocks,
)
from torsiograph.numerics.information.expansion import Expansion, second_order, summed
from torsiograph.numerics.information.permuted import permuted_information
from torsiograph.numerics.information.shifts import draw_shifts, excess, terms_and_null
from torsiograph.numerics.information.variables import JointVariables
from torsiograph.runtime import paging


@pytest.mark.parametrize("bins", [2, 3, 11, 12, 41, 256])
@pytest.mark.parametrize("frames", [13, 512, 513, 33_000])
def test_planes_and_histograms_count_as_the_plain_way_does(bins, frames):
    states = plain.chain_states(np.random.default_rng(bins), 5, frames, bins).astype(np.uint8)
    both = JointVariables.of(states, bins, [frames], np.array([3, 2]))
    assert information(both.singles, both.singles)[2, 3] == pytest.approx(
        plain.information(states[2], states[3])
    )
    assert information(both, both)[0] == pytest.approx(
        [plain.entropy(states[:3]), plain.information(states[:3], states[3:])]
    )


@pytest.mark.parametrize("seed", range(24))
def test_counts_merge_over_stretches_blocks_runs_and_shifts(seed, monkeypatch):
    random = np.random.default_rng(seed)
    for module, limit, most in (
        (counting, "_FRAMES_AT_ONCE", 300),
        (counting, "_PLANES_AT_ONCE", 30),
        (counting, "_CODES_AT_ONCE", 3000),
        (variables, "_LABELS_AT_ONCE", 3000),
        (paging, "LARGEST_IN_MEMORY", 2),
    ):
        monkeypatch.setattr(module, limit, int(random.integers(1, most)))
    bins, lengths = int(random.integers(2, 5)), random.integers(20, 400, random.integers(1, 4))
    sizes, total = random.integers(1, 2 + seed % 4, 5), int(lengths.sum())
    labels = paging.zeros((int(sizes.sum()), total), np.uint8)
    labels[:] = plain.chain_states(random, len(labels), total, bins)
    every, own = (
        JointVariables.of(labels, bins, lengths, sizes),
        np.split(labels, np.cumsum(sizes)[:-1]),
    )
    shifts, frames = draw_shifts(lengths, seed, 3), range(*sorted(random.permutation(total)[:2]))
    order = random.permutation(len(frames)) if seed % 3 == 0 else None

    def turned(rows, shift):
        runs = np.hsplit(rows, np.cumsum(lengths)[:-1])
        rolled = np.hstack([np.roll(run, n, 1) for run, n in zip(runs, shift, strict=True)])
        return rolled[:, frames if order is None else np.array(frames)[order]]

    expected = [
        [plain.information(turned(own[group], shift), other[:, frames]) for other in own]
        for group in (3, 0)
        for shift in shifts
    ]
    found = information(every.take([3, 0]).shifted(shifts), every, frames, order)
    assert found == pytest.approx(np.array(expected), abs=1e-9)
    assert cell_counts(every, frames).tolist() == [
        np.bincount(row[frames], minlength=bins).tolist() for row in labels
    ]


@pytest.mark.parametrize("frames", [14, 1001, 70_000])
def test_blocks_of_time_are_counted_with_the_whole_in_histograms_of_any_size(frames, monkeypatch):
    sizes = np.array([1, 2, 3, 4, 8])
    states = plain.chain_states(np.random.default_rng(frames), 18, frames, 3, 0.3).astype(np.uint8)
    every, own = JointVariables.of(states, 3, [frames], sizes), np.split(states, sizes.cumsum())
    found = information_in_blocks(every, every, 3)
    assert information(every, every) == pytest.approx(found[0], abs=1e-9)
    monkeypatch.setattr(counting, "_CODES_AT_ONCE", 2 * frames)
    upper = information_in_blocks(every, every, 3, upper=True)
    assert np.triu(upper, 1) == pytest.approx(np.triu(found, 1), abs=1e-9)
    for i, j in [(0, 1), (3, 2), (3, 3), (4, 1), (3, 4)] if frames < 2000 else [(1, 0), (3, 4)]:
        spans = [range(frames), *every.times(3)]
        expected = [plain.information(own[i][:, span], own[j][:, span]) for span in spans]
        assert found[:, i, j] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("bins", range(2, 8))
def test_triple_terms_are_those_of_the_plain_way(bins, monkeypatch):
    monkeypatch.setattr(counting, "_FRAMES_AT_ONCE", 600)
    states = plain.chain_states(np.random.default_rng(bins), 9, 1000, bins).astype(np.uint8)
    every = JointVariables.of(states, bins, [1000], np.array([3, 1, 2, 3]))

    def term(a, pair):
        apart = sum(plain.information(states[a], states[member]) for member in pair)
        return apart - plain.information(states[a], states[pair])

    found = Expansion.of(every.take([0, 1]), every.take([2, 3]))
    of_left = [[term(a, pair) for a in range(4, 9)] for pair in ([0, 1], [0, 2], [1, 2])]
    of_right = [[term(a, pair) for a in range(4)] for pair in ([4, 5], [6, 7], [6, 8], [7, 8])]
    assert found.left_triples == pytest.approx(np.array(of_left), abs=1e-9)
    assert found.right_triples == pytest.approx(np.array(of_right), abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_rows_of_bits_give_the_terms_that_shifted_copies_do(seed, monkeypatch):
    random = np.random.default_rng(seed)
    if seed % 2:
        monkeypatch.setattr(bit_rows, "_FRAMES_AT_ONCE", int(random.integers(100, 3000)))
        monkeypatch.setattr(bit_rows, "_LISTED_AT_ONCE", 5000)
        monkeypatch.setattr(variables, "_LABELS_AT_ONCE", 30_000)
        monkeypatch.setattr(paging, "LARGEST_IN_MEMORY", 1)
    bins, lengths = [3, 3, 2, 4, 5, 12][seed // 2], random.integers(2, 3000, 1 + seed % 4)
    lengths[0] = 5000
    labels = paging.zeros((290, int(lengths.sum())), np.uint8)
    labels[:] = plain.chain_states(random, *labels.shape, bins)
    # These fill one cell with every frame, and leave others empty.
    labels[[0, 1, 20]], labels[21] = 0, bins - 1
    every, shifts = JointVariables.of(labels, bins, lengths), draw_shifts(lengths, seed, 3)
    moved, fixed = every.take(np.arange(7)), every.take(np.arange(3, 290))
    assert bit_rows.suits(fixed)
    expected = [information(moved.shifted(shift[None]), fixed) for shift in shifts]
    terms, null = terms_and_null(moved, fixed, shifts)
    np.testing.assert_allclose([terms, *null], [information(moved, fixed), *expected], atol=1e-9)


@pytest.mark.parametrize(("bins", "lengths"), [(3, [25]), (2, [300, 213]), (11, [700]), (12, [90])])
def test_the_excess_of_chosen_pairs_in_short_runs_is_that_of_the_plain_way(
    bins, lengths, monkeypatch
):
    monkeypatch.setattr(short_runs, "PAIRS_AT_ONCE", 3)
    sizes, shifts = np.array([3, 1, 2, 3, 2]), draw_shifts(lengths, 0, 3)
    states = plain.chain_states(np.random.default_rng(0), 11, sum(lengths), bins).astype(np.uint8)
    every, own = JointVariables.of(states, bins, lengths, sizes), np.split(states, sizes.cumsum())
    first, second = np.array([[2, 0, 3, 0, 1, 0, 0], [3, 4, 4, 1, 3, 2, 3]])

    def second_order_at(i, j, shift):
        runs = np.hsplit(own[i], np.cumsum(lengths)[:-1])
        turned = np.hstack([np.roll(run, n, 1) for run, n in zip(runs, shift, strict=True)])
        return sum(plain.information(a, b) for a in turned for b in own[j])

    expected = [
        second_order_at(i, j, 0 * shifts[0]) - np.mean([second_order_at(i, j, s) for s in shifts])
        for i, j in zip(first, second, strict=True)
    ]
    assert excess(every, first, second, shifts, second_order) == pytest.approx(expected, abs=1e-9)


def test_permuted_information_is_the_mean_over_every_order_of_the_frames():
    states = np.array(
        [[0, 0, 0, 1, 1, 2], [0, 1, 1, 1, 1, 1], [2, 0, 1, 0, 2, 2], [1] * 6], np.uint8
    )
    every = JointVariables.of(states, 3, [6], np.array([1, 2, 1]))
    values = [information(every, every, order=np.array(order)) for order in permutations(range(6))]
    assert permuted_information(every) == pytest.approx(np.mean(values, axis=0), abs=1e-9)


@pytest.mark.parametrize("frames", [90, 1500])
def test_permuted_information_between_the_counts_of_its_grid_is_the_hypergeometric_mean(frames):
    random = np.random.default_rng(frames)
    shares = [*random.dirichlet(np.full(8, 0.5), 3), [0.97, 0.03] + [0] * 6]
    states = np.array([random.choice(8, frames, p=each) for each in shares], np.uint8)
    found, n = permuted_information(JointVariables.of(states, 8, [frames])), np.arange(1, frames)
    for i, j in combinations(range(4), 2):
        a, b = (np.unique(states[side], return_counts=True)[1][:, None] for side in (i, j))
        chances = np.exp(hypergeom.logpmf(n, frames, a[:, None], b))
        exact = (chances * n * np.log(n * frames / a[:, None] / b)).sum() / frames
        assert found[i, j] == pytest.approx(exact, rel=2e-4)


def test_strips_hold_each_pair_once_even_of_variables_wider_than_a_tile():
    sizes = np.array([2, 7, 1, 1, 12, 3, 3, 4, 1])
    every = JointVariables.of(np.zeros((sizes.sum(), 1), np.uint8), 3, [1], sizes)
    pairs = [
        (i, j) for rows, columns in every.strips(5, 8) for i in rows for j in columns if i <= j
    ]
    assert sorted(pairs) == list(zip(*np.triu_indices(len(sizes)), strict=True))


def test_a_shifts_terms_are_weighed_against_the_means_of_the_other_shifts():
    every = JointVariables.of(np.zeros((9, 1), np.uint8), 3, [1], np.array([3, 1, 2, 3]))
    left, right = every.take([0, 1]), every.take([1, 2, 3])
    observed, *null = np.random.default_rng(0).chisquare(4, (9, 4, 6))
    weighed = [terms / np.delete(null, k, 0).mean(axis=0) for k, terms in enumerate(null)]
    real = summed(observed / np.mean(null, axis=0), left, right)
    expected = decoys.standardized(real, summed(np.array(weighed), left, right))
    np.testing.assert_allclose(decoys.scores(left, right, observed, np.array(null)), expected)


def test_a_tile_holds_only_a_few_bytes_more_for_each_further_frame():
    def peak(frames):
        labels = np.random.default_rng(0).integers(3, size=(128, frames), dtype=np.uint8)
        tile = JointVariables.of(labels, 3, [frames], np.full(32, 4))
        tracemalloc.start()
        Expansion.of(tile, tile)
        information(tile, tile)
        terms_and_null(tile, tile, draw_shifts([frames], 0, 4))
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    peak(1000)
    assert peak(800_000) - peak(200_000) < 20 * 600_000
