"""Networks of positions, against other programs and plain versions."""

import subprocess

import mdtraj
import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from scipy.special import digamma

import torsiograph as tg
from tests.support import molecules
from tests.support.data import example
from torsiograph.analyses.network import operation
from torsiograph.numerics.geometry.fit_coupling import FitCoupling
from torsiograph.numerics.geometry.superposition import fitted_run, superposed
from torsiograph.numerics.information.neighbours import neighbour_information

TOPOLOGY, RUNS = example("oxidized")


def alphas(trajectory):
    return 10 * trajectory.xyz[:, trajectory.topology.select("name CA")].astype(float)


def plainly_fitted(points, by=slice(None)):
    """Frames × points × 3, by SciPy, onto a mean that has stopped moving."""
    points = points - points[:, by].mean(axis=1, keepdims=True)
    mean = points[0]
    for _ in range(4):
        points = np.array([Rotation.align_vectors(mean[by], p[by])[0].apply(p) for p in points])
        mean = points.mean(axis=0)
    return points - mean


def plain_dccm(offsets):
    products = np.einsum("tia,tja->ij", offsets, offsets)
    return products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))


def plain_kraskov(x, y, k=7):
    x, y = ((each - each.mean(axis=0)) / each.std(axis=0) for each in (x, y))
    apart = [np.abs(each[:, None] - each).max(axis=2) for each in (x, y)]
    for each in apart:
        np.fill_diagonal(each, np.inf)
    nearest = np.argsort(np.maximum(*apart), axis=1)[:, :k]
    reaches = [np.take_along_axis(each, nearest, 1).max(axis=1, keepdims=True) for each in apart]
    counts = [(each <= reach).sum(axis=1) for each, reach in zip(apart, reaches, strict=True)]
    return digamma(k) - 1 / k + digamma(len(x)) - digamma(counts).sum(axis=0).mean()


@pytest.fixture(scope="module")
def run():
    return mdtraj.load(RUNS[0], top=TOPOLOGY)[:300]


@pytest.fixture(scope="module")
def offsets(run):
    return plainly_fitted(alphas(run))


@pytest.fixture(scope="module")
def angles():
    return tg.read_angles(TOPOLOGY, RUNS[0], stop=300, features="positions")


def of(angles, matrix, **options):
    return tg.network(angles, features="positions", matrix=matrix, **options)


def test_dccm_equals_cpptraj(program, tmp_path):
    script = f"""parm {TOPOLOGY}
        trajin {RUNS[0]}
        rms first @CA
        average crdset mean
        run
        rms ref mean @CA
        matrix correl @CA out dccm.dat prec 12.6
        run"""
    cpptraj = program("tleap").with_name("cpptraj")
    subprocess.run(
        [cpptraj], input=script, text=True, cwd=tmp_path, check=True, capture_output=True
    )
    network = of(tg.read_angles(TOPOLOGY, RUNS[0]), "correlation")
    assert np.abs(network.matrix - np.loadtxt(tmp_path / "dccm.dat")).max() < 1e-3


def test_dccm_equals_the_plain_one_with_either_fit(angles, run, offsets):
    assert np.abs(of(angles, "correlation").matrix - plain_dccm(offsets)).max() < 1e-4
    by_sheet = plain_dccm(plainly_fitted(alphas(run), slice(17, 35)))
    assert np.abs(of(angles, "correlation", fit="A:18-35").matrix - by_sheet).max() < 1e-4


def test_the_inverse_is_the_pseudo_inverse(angles, offsets):
    covariance = np.einsum("tia,tja->ij", offsets, offsets) / (3 * (len(offsets) - 1))
    expected = np.linalg.pinv(covariance, rcond=1e-9, hermitian=True)
    assert np.abs(of(angles, "inverse").matrix - expected).max() < 1e-3 * expected.max()


def test_generalized_correlations_equal_the_plain_ones(angles, offsets):
    linear, nearest = of(angles, "lmi").matrix, of(angles, "mi").matrix
    assert (linear.diagonal() == 1).all() and (nearest.diagonal() == 1).all()
    for a, b in (0, 1), (4, 54), (13, 37), (20, 57):
        x, y = offsets[:, a], offsets[:, b]
        volumes = [np.linalg.det(np.cov(each.T)) for each in (x, y, np.hstack([x, y]))]
        gaussian = np.log(volumes[0] * volumes[1] / volumes[2]) / 2
        assert linear[a, b] == pytest.approx(np.sqrt(1 - np.exp(-2 / 3 * gaussian)), abs=1e-4)
        # The maximum norm depends on the axes, which are those of the first frame in both.
        information = max(0, plain_kraskov(x, y))
        assert nearest[a, b] == pytest.approx(np.sqrt(1 - np.exp(-2 / 3 * information)), abs=5e-3)


@pytest.mark.parametrize("seed", range(4))
def test_nearest_neighbours_equal_the_plain_search(seed):
    """With heavy tails, two wells, and few frames or many."""
    random = np.random.default_rng(seed)
    points = random.standard_t(2 + seed, ((9, 40, 150, 400)[seed], 3, 5))
    points[:, :, 1] += np.square(points[:, :, 0])
    points[:, :, 2] += 20 * (points[:, :1, 3] > 0)
    found = neighbour_information(points.astype(np.float32))
    for a, b in zip(*np.triu_indices(5, 1), strict=True):
        expected = plain_kraskov(points[:, :, a], points[:, :, b])
        assert found[a, b] == found[b, a] == pytest.approx(expected, abs=1e-4)


def test_nearest_neighbours_find_the_correlation_of_a_gaussian():
    random = np.random.default_rng(0)
    x = random.standard_normal((3000, 3))
    y = 0.8 * x + 0.6 * random.standard_normal((3000, 3))
    information = neighbour_information(np.stack([x, y], axis=2).astype(np.float32))[0, 1]
    # In six dimensions the estimator is known to fall a little short.
    assert 0.77 < np.sqrt(1 - np.exp(-2 / 3 * information)) < 0.81


@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 1, 0), (5, 0.01, 0.01), (1, -1, 1)])
def test_fits_are_the_best_rotations_and_never_mirrors(shape):
    random = np.random.default_rng(1)
    reference = random.standard_normal((12, 3)) * np.abs(shape)
    reference -= reference.mean(axis=0)
    moved = reference * np.copysign(1, shape) + 0.05 * random.standard_normal((30, 12, 3))
    moved = moved @ Rotation.random(30, random).as_matrix() + 7
    best = [Rotation.align_vectors(reference, each - each.mean(axis=0))[1] for each in moved]
    run = np.ascontiguousarray(moved.mT, np.float32)
    for fitted in superposed(moved, reference), fitted_run(run, reference, np.arange(12)).mT:
        assert np.linalg.norm(fitted - reference, axis=(1, 2)) == pytest.approx(best, abs=1e-4)


def test_the_coupling_that_a_fit_gives_is_foreseen(run):
    random, mean, by = np.random.default_rng(0), alphas(run)[0], np.arange(17, 30)
    shapes = random.normal(0, 0.1, (58, 3, 3))
    moved = mean + np.einsum("iab,tib->tia", shapes, random.standard_normal((20_000, 58, 3)))
    fitted = fitted_run(np.ascontiguousarray(moved.mT, np.float32), mean, by).mT.reshape(20_000, -1)
    covariance, own = np.cov(fitted.T), np.arange(58)
    foreseen = FitCoupling.of(mean, by, covariance.reshape(58, 3, 58, 3)[own, :, own])
    first, second = np.triu_indices(3 * 58, 3)
    actual = np.corrcoef(fitted.T)[first, second]
    assert np.abs(actual).max() > 0.3
    assert np.abs(foreseen.of_coordinates(first, second) - actual).max() < 0.05


def test_a_complex_split_by_the_box_gives_the_same(run, tmp_path):
    """Two chains that touch, each atom wrapped by itself."""
    other = mdtraj.load(RUNS[1], top=TOPOLOGY)[:300].superpose(run[0])
    other.xyz[:, :, 0] += 2.4
    other.topology.chain(0).chain_id = "B"
    both = run[:].superpose(run[0]).stack(other)
    both.unitcell_vectors = None
    split = molecules.wrapped(
        both, np.tile(np.float32([[9, 0, 0], [0, 8, 0], [3, 2, 7]]), (300, 1, 1))
    )
    for features, matrix in ("positions", "correlation"), ("contacts", "inverse"):
        whole, mended = (
            tg.network(tg.read_angles(each, features=features), features=features, matrix=matrix)
            for each in (both, split)
        )
        assert np.abs(whole.matrix[:58, 58:]).max() > 0.2
        assert np.abs(whole.matrix - mended.matrix).max() < 0.004


def test_what_cannot_be_done_is_refused(angles):
    for options, words in (
        ({"features": "positions", "matrix": "partial"}, "one of correlation, inverse, lmi, mi"),
        ({"matrix": "lmi"}, "needs --features positions"),
        ({"features": "contacts", "matrix": "mi"}, "Leave out --matrix"),
        ({"features": "rotamers", "estimator": "pinv"}, "--estimator is for dihedrals"),
        ({"fit": "A"}, "--fit is for --features positions"),
        ({"features": "positions", "fit": "A:1-2"}, "A fit needs 3"),
        ({"features": "atoms"}, "rotamers"),
    ):
        with pytest.raises(tg.TorsiographError, match=words):
            tg.network(angles, **options)
    repeated = tg.read_angles(TOPOLOGY, RUNS[0], weights=[1 + 9 * (np.arange(700) % 50 == 0)])
    with pytest.raises(tg.TorsiographError, match="own nearest neighbours"):
        of(repeated, "mi")


def test_too_many_neighbours_are_refused_before_any_frame_is_measured(monkeypatch, tmp_path):
    monkeypatch.setattr("torsiograph.analyses.network.sizing.MOST_RESIDUE_FRAMES", 10_000)
    monkeypatch.delattr("torsiograph.analyses.angles.from_frames.measure")
    with pytest.raises(tg.TorsiographError, match=r"10,000 residues × frames.*--matrix lmi"):
        operation.network(
            tg.Frames(TOPOLOGY, tuple(RUNS)), tg.Destination(tmp_path / "x"), "positions", "mi"
        )
