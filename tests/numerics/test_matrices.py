from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import torsiograph as tg
from torsiograph.numerics.linalg import lapack, matrices, ranking
from torsiograph.runtime import blas


@pytest.mark.parametrize("size", [1, 5, 257, 600])
def test_invert_in_place(size):
    covariance = np.atleast_2d(
        np.cov(np.random.default_rng(size).normal(size=(size, 3 * size + 2)))
    )
    expected = np.linalg.inv(covariance)
    assert matrices.invert(covariance)
    np.testing.assert_allclose(covariance, expected, atol=1e-9)


def test_a_singular_covariance_is_left_as_it_was():
    samples = np.random.default_rng(0).normal(size=(300, 900))
    samples[200] = samples[3] - samples[290]
    covariance = np.cov(samples)
    before = covariance.copy()
    assert not matrices.invert(covariance)
    np.testing.assert_allclose(covariance, before, atol=1e-15)


def test_collapse_sums_blocks():
    random = np.random.default_rng(0)
    weights, group = random.random((30, 30)), random.choice([-1, 0, 1, 3], 30)
    member = (group == np.arange(5)[:, None]).astype(float)
    expected = member @ weights @ member.T * (1 - np.eye(5))
    np.testing.assert_allclose(matrices.collapse(weights, group, 5), expected)


@settings(max_examples=80, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6), count=st.integers(0, 300), split=st.booleans(), tested=st.booleans()
)
def test_strongest_pairs_equal_a_full_sort(seed, count, split, tested):
    random = np.random.default_rng(seed)
    matrix = random.normal(size=(24, 24)).astype(np.float32)
    matrix += matrix.T
    side = random.random(24) < 0.5
    rows, columns = np.flatnonzero(side), np.flatnonzero(side != split)
    pairs = [
        (i, j)
        for i, j in combinations(range(24), 2)
        if (side[i] != side[j] if split else side[i] & side[j]) and (not tested or (i + j) % 3)
    ]
    allowed = (lambda i, j: (i + j) % 3 > 0) if tested else None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "_ENTRIES_PER_BLOCK", 40)
        found = ranking.strongest_pairs(matrix, count, rows, columns, allowed)
    assert list(zip(*found, strict=True)) == sorted(pairs, key=lambda p: -abs(matrix[p]))[:count]


@given(percentile=st.integers(0, 100), count=st.integers(1, 400))
@settings(derandomize=True, deadline=None)
def test_share_above(percentile, count):
    values = np.arange(count)
    expected = (values >= np.percentile(values, percentile) - 1e-9).sum()
    assert ranking.share_above(percentile, count) == expected


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_products_go_into_the_lower_triangle(dtype):
    random = np.random.default_rng(0)
    total, rows = random.random((9, 9)).astype(dtype), random.random((20, 9))
    expected = np.tril(0.5 * total - 2 * rows.T @ rows) + np.triu(total, 1)
    lapack.add_products(total, rows, -2, keep=0.5)
    np.testing.assert_allclose(total, expected, rtol=1e-5)


@given(size=st.integers(1, 70), jobs=st.integers(1, 9), panel=st.integers(1, 40))
@settings(derandomize=True, deadline=None, max_examples=40)
def test_algebra_in_bands_and_panels_equals_numpy(size, jobs, panel):
    random = np.random.default_rng(size)
    rows, upper = random.normal(size=(3 * size + 2, size)), np.triu(random.random((size, size)), 1)
    matrix = upper.copy()
    with pytest.MonkeyPatch.context() as patch, tg.using(jobs=jobs):
        patch.setattr(lapack, "_LEAST_WORK", 1)
        patch.setattr(lapack, "_PANEL", panel)
        for left, right in (rows, upper), (upper, rows):
            assert lapack.product(left, right, float) == pytest.approx(left @ right.T)
        lapack.add_products(matrix, rows)
        assert matrix == pytest.approx(np.tril(rows.T @ rows) + upper)
        assert lapack.factor(matrix)
        assert matrix == pytest.approx(np.linalg.cholesky(rows.T @ rows) + upper)
        lapack.invert_factor(matrix)
    assert matrix == pytest.approx(np.linalg.inv(rows.T @ rows))
    assert (matrix == matrix.T).all()


@pytest.mark.parametrize("frames", [4, 50, 399])
def test_a_block_of_the_ridged_inverse_from_few_frames(frames):
    random = np.random.default_rng(frames)
    samples = random.normal(size=(frames, 400)).cumsum(axis=1).astype(np.float32)
    samples -= samples.mean(axis=0)
    covariance, nodes = np.cov(samples.T), np.arange(5, 400, 3)
    raised = covariance + np.diag(covariance.diagonal()) * (400 / frames - 1 / 3)
    expected = np.linalg.inv(raised)[np.ix_(nodes, nodes)]
    found = matrices.ridged_inverse_among(samples, covariance.diagonal(), nodes)
    np.testing.assert_allclose(found, expected, atol=1e-4 * expected.max())


def test_symmetrize_and_blend():
    first, second = np.random.default_rng(0).random((2, 600, 600))
    np.testing.assert_allclose(matrices.symmetrize(first.copy()), (first + first.T) / 2)
    np.testing.assert_allclose(
        matrices.blend(first.copy(), second, 0.2), 0.2 * first + 0.8 * second
    )


def test_blas_has_one_thread_until_the_last_job_ends():
    def threads():
        return {each["num_threads"] for each in blas.libraries().info()}

    with blas.libraries().limit(limits=2):
        first, second = tg.using(), blas.on_one_thread()
        first.__enter__(), second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == {1}
        second.__exit__(None, None, None)
        assert threads() == {2}
