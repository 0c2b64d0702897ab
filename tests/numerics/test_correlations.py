"""Haar contrasts and the errors of correlations, against plain slow versions."""

import numpy as np
import pytest

from torsiograph.features.sampling import correlations_of
from torsiograph.numerics import turns
from torsiograph.numerics.linalg import lapack
from torsiograph.numerics.statistics.moments import Moments
from validation.data import drifting


def autoregressive(frames, size, autocorrelation=0.0, seed=0):
    noise = np.random.default_rng(seed).normal(0, 0.2, (frames + 500, size))
    return drifting(noise, autocorrelation)[500:]


def moments_of(radians):
    return Moments.of(turns.from_radians(radians), np.zeros(radians.shape[1], bool))


@pytest.mark.parametrize("frames", [4, 37, 256, 1001])
def test_the_contrasts_products_sum_to_the_scatter(frames):
    radians = autoregressive(frames, 5, 0.8)
    rows = moments_of(radians).contrasts.rows
    assert len(rows) == frames - 1
    np.testing.assert_allclose(rows.T @ rows / (frames - 1), np.cov(radians.T), atol=1e-5)


@pytest.mark.parametrize("autocorrelation", [0, 0.5, 0.9, 0.99])
def test_effective_frames_follow_the_closed_form(autocorrelation):
    found = moments_of(autoregressive(40_000, 30, autocorrelation)).contrasts.effective_frames()
    expected = 40_000 * (1 - autocorrelation**2) / (1 + autocorrelation**2)
    assert found == pytest.approx(expected, rel=0.25)


def test_the_error_is_that_of_inverting_again_without_each_contrast():
    # One shared, heavy-tailed amplitude makes the jackknife exceed Bartlett's formula.
    radians = autoregressive(400, 6) * np.random.default_rng(1).lognormal(-1, 0.6, (400, 1))
    moments = moments_of(radians)
    rows, precision = moments.contrasts.rows.astype(float), np.linalg.inv(moments.covariance)
    refits = np.array([np.linalg.inv((rows.T @ rows - np.outer(row, row)) / 399) for row in rows])
    first, second = np.triu_indices(6, 1)
    scale = np.sqrt(precision.diagonal()[first] * precision.diagonal()[second])
    plain = np.linalg.norm((refits - precision)[:, first, second], axis=0) / scale
    test = correlations_of(moments, inverted=True).test(first, second)
    np.testing.assert_allclose(test.estimate, -precision[first, second] / scale, atol=1e-6)
    np.testing.assert_allclose(test.error, plain, rtol=1e-3)


@pytest.mark.parametrize("inverted", [False, True])
@pytest.mark.parametrize("autocorrelation", [0, 0.9, 0.99])
def test_p_values_of_independent_series_are_never_too_small(autocorrelation, inverted):
    moments = moments_of(autoregressive(3000, 80, autocorrelation))
    p = correlations_of(moments, inverted=inverted).test(*np.triu_indices(80, 1)).p_values
    assert np.mean(p < 0.05) < 0.06
    assert np.mean(p < 0.005) < 0.008


def test_two_angles_that_hop_once_together_prove_nothing():
    radians = autoregressive(2000, 4)
    radians[700:, :2] += 2
    test = correlations_of(moments_of(radians), inverted=False).test(np.array([0]), np.array([1]))
    assert test.estimate[0] > 0.9
    assert test.p_values[0] > 0.05


@pytest.mark.parametrize("shape", [(3, 5, 7), (1, 4, 1), (0, 2, 3), (2, 3, 0)])
def test_a_product_equals_numpys(shape):
    random = np.random.default_rng(0)
    left, right = random.random((shape[0], shape[2])), random.random((shape[2], shape[1]))
    np.testing.assert_allclose(lapack.product(left, right.T), left @ right, rtol=1e-5)
