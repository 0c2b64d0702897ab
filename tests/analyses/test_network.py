import numpy as np
import pytest

import torsiograph as tg
from benchmarks import recipe
from tests.support.data import example


def labels(count):
    return [(f"A:{n // 2 + 1}", ("phi", "psi")[n % 2]) for n in range(count)]


def springs(size=12):
    """The Hessian of a chain of springs, with one more between its ends."""
    hessian = 150 * np.eye(size) - 50 * np.eye(size, k=1) - 50 * np.eye(size, k=-1)
    hessian[0, -1] = hessian[-1, 0] = 30
    return hessian


def sampled(hessian, frames, seed=0, mean=0.0):
    random = np.random.default_rng(seed)
    radians = mean + random.multivariate_normal(
        np.zeros(len(hessian)), np.linalg.inv(hessian), frames
    )
    return (radians + np.pi) % (2 * np.pi) - np.pi


@pytest.mark.parametrize("fold", [True, False])
def test_equals_the_recipe(fold):
    # In the oxidized cut one ring lies within a 16-bit step of the point opposite its mean.
    topology, runs = example("oxidized" if fold else "reduced")
    network = tg.network(tg.read_angles(topology, runs, fold=fold), estimator="pinv")
    assert network.summary["estimator"] == "pinv"
    assert recipe.relative_error(network, *recipe.inverse_covariance(topology, runs, fold)) < 1e-3


def test_its_tests_know_the_detectable_correlation_also_when_loaded(oxidized, tmp_path):
    loaded = tg.load(oxidized.save(tmp_path / "network", figures=False))
    assert 0 < oxidized.meta.detectable < 1
    assert loaded.tests.detectable == oxidized.tests.detectable == oxidized.meta.detectable


def test_mutual_information_has_no_detectable_correlation():
    angles = tg.Angles.from_arrays([sampled(springs(), 300)], labels=labels(12))
    assert np.isnan(tg.network(angles, matrix="mi").tests.detectable)


@pytest.mark.parametrize("fold", [True, False])
def test_the_full_simulations(shared, fold):
    topology, runs = example("oxidized", shared / "bpti")
    network = tg.network(tg.read_angles(topology, runs, fold=fold))
    assert recipe.relative_error(network, *recipe.inverse_covariance(topology, runs, fold)) < 1e-3
    strongest = network.edges(kinds="chi1-chi1", top=2)[["residue_a", "residue_b"]]
    assert strongest.to_numpy().tolist() == [["A:30", "A:51"], ["A:5", "A:55"]]


@pytest.mark.parametrize("mean", [0, np.pi, -np.pi + 0.02])
def test_a_known_hessian_is_recovered(mean):
    angles = tg.Angles.from_arrays([sampled(springs(), 100_000, mean=mean)], labels(12))
    np.testing.assert_allclose(tg.network(angles).matrix, springs(), atol=2.5)


@pytest.mark.parametrize("matrix", ["inverse", "covariance", "correlation", "partial"])
def test_replicates_their_mean_and_spread(matrix):
    runs, expected = [sampled(springs(), frames, frames) for frames in (300, 500, 900)], []
    for run in runs:
        inverse = np.linalg.inv(np.cov(run.T))
        partial = 2 * np.eye(12) - inverse / np.sqrt(np.outer(*[np.diag(inverse)] * 2))
        choices = {"inverse": inverse, "covariance": np.cov(run.T), "partial": partial}
        expected.append(choices.get(matrix, np.corrcoef(run.T)))
    network = tg.network(tg.Angles.from_arrays(runs, labels(12)), matrix=matrix)
    for found, wanted in (
        (network.replicate_matrices, expected),
        (network.matrix, np.mean(expected, axis=0)),
        (network.weights, np.abs(expected).mean(axis=0)),
        (network.spread, np.abs(expected).std(axis=0, ddof=1)),
        (network.residue_weights()[0, 5], np.abs(expected).mean(axis=0)[:2, 10:].sum()),
    ):
        np.testing.assert_allclose(found, wanted, atol=2e-4 * np.abs(expected).max())


def test_too_few_frames_are_never_a_silent_pseudo_inverse():
    angles = tg.Angles.from_arrays([sampled(springs(), 20)], labels(12))
    assert tg.network(angles).summary["estimator"] == "regularized"
    assert "noise" in " ".join(tg.network(angles, estimator="pinv").notes)


def test_repeated_frames_are_not_taken_for_enough():
    angles = tg.Angles.from_arrays([np.tile(sampled(springs(), 8), (50, 1))], labels(12))
    network = tg.network(angles)
    assert network.summary["estimator"] == "regularized"
    assert (network.summary["frames"], network.summary["verdict"]) == (8, "not enough")


def test_a_dihedral_that_never_moves_is_dropped():
    run = sampled(springs(), 500)
    run[:, 4] = np.pi
    network = tg.network(tg.Angles.from_arrays([run], labels(12)))
    assert "never moves: A:3 phi" in " ".join(network.notes)
    expected = np.linalg.inv(np.cov(np.delete(run, 4, axis=1).T))
    np.testing.assert_allclose(network.matrix, expected, atol=0.05)


def test_edge_filters(oxidized):
    everything = oxidized.edges()
    assert len(everything) == 225 * 224 // 2
    psi = everything.query("kind_a == 'psi' and kind_b == 'psi'")
    expected = psi[psi.weight >= np.percentile(psi.weight, 97)]
    assert (
        oxidized.edges(percentile=97, kinds="psi-psi").weight.tolist() == expected.weight.tolist()
    )
    numbers = everything[["residue_a", "residue_b"]].map(lambda text: int(text[2:]))
    far = everything[(numbers == 14).any(axis=1) & (numbers.residue_b - numbers.residue_a >= 9)]
    assert (
        oxidized.edges(source="CYS14", separation=9, top=30).weight.tolist()
        == far.weight[:30].tolist()
    )


def test_the_table_holds_the_top_of_every_pair_of_kinds(oxidized):
    listed, everything = oxidized.table("edges"), oxidized.edges()
    assert listed.weight.is_monotonic_decreasing
    blocks = everything[["kind_a", "kind_b"]].apply(lambda kinds: "-".join(sorted(kinds)), axis=1)
    floor = everything.weight.groupby(blocks).transform(lambda weights: weights.quantile(0.97))
    assert set(everything.weight[everything.weight >= floor]) <= set(listed.weight)


def test_results_are_read_only(oxidized):
    with pytest.raises(ValueError, match="read-only"):
        oxidized.matrix[0, 0] = 0
    edges = oxidized.table("edges")
    edges.loc[0, "weight"] = -1
    assert oxidized.table("edges").weight[0] > 0


@pytest.mark.parametrize(
    ("arrays", "names", "cause"),
    [
        ([np.zeros((5, 3))], labels(2), "shape"),
        (np.zeros((5, 2)), labels(2), "list of arrays"),
        ([], labels(2), "No angles"),
        ([np.full((5, 2), np.nan)], labels(2), "not finite"),
        ([np.full((5, 2), 120.0)], labels(2), "degrees"),
        ([np.zeros((5, 2))], [("A:1", "psi")] * 2, "two columns"),
        ([np.zeros((5, 1))], [("A:1", "theta")], "theta"),
        ([np.zeros((5, 1))], [("first", "psi")], "not a residue id"),
    ],
)
def test_bad_arrays(arrays, names, cause):
    with pytest.raises(tg.TorsiographError, match=cause):
        tg.Angles.from_arrays(arrays, names)
