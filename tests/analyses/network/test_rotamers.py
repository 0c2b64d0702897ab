"""The network of rotamers: its parts against plain versions, and what it says of a planted pair."""

import numpy as np
import pytest

import torsiograph as tg
from torsiograph.analyses.network.residues.rotamers import Rotamers
from torsiograph.numerics.statistics.direct_couplings import VARIANCE_FLOOR, squared_couplings
from torsiograph.numerics.statistics.relabelling import tail_share
from validation import controls, side_chains


def test_innovations_are_the_residuals_of_a_plain_regression(oxidized):
    angles = tg.read_angles(oxidized, select="A:20-24")
    estimator, nodes = Rotamers(angles, {}), angles.protein.nodes
    waves = estimator.waves
    features = [
        np.sin(
            angles.radians(run)[:, waves.node] * (1 + waves.folded) - waves.phase * np.pi / 2**15
        )
        for run in range(3)
    ]
    features = [run - run.mean(axis=0) for run in features]
    for residue in range(5):
        own = nodes.residue[waves.node] == residue
        past, present = (
            np.vstack([run[rows][:, own] for run in features]) for rows in (np.s_[:-1], np.s_[1:])
        )
        ridge = 1e-4 * angles.meta.frames * np.eye(own.sum())
        expected = present - past @ np.linalg.solve(past.T @ past + ridge, past.T @ present)
        assert np.abs(np.vstack([run[1:, own] for run in estimator.runs]) - expected).max() < 1e-4


@pytest.mark.parametrize("seed", range(3))
def test_couplings_are_the_summed_squared_canonical_partial_correlations(seed):
    random = np.random.default_rng(seed)
    starts = 3 * seed + np.r_[0, np.cumsum(2 * random.integers(1, 4, 5))]
    covariance = np.cov(
        random.normal(size=(starts[-1],) * 2) @ random.normal(size=(starts[-1], 200))
    )
    scale = np.sqrt(covariance.diagonal() + VARIANCE_FLOOR)
    plain = covariance / np.outer(scale, scale)
    np.fill_diagonal(plain, 1 + len(plain) / 200)
    precision = np.linalg.inv(plain)
    found = squared_couplings(np.tril(covariance).astype(np.float32), 200, starts)
    for a, b in zip(*np.triu_indices(5, 1), strict=True):
        i, j = slice(*starts[a : a + 2]), slice(*starts[b : b + 2])
        squares = np.linalg.solve(precision[i, i], precision[i, j]) @ np.linalg.solve(
            precision[j, j], precision[j, i]
        )
        assert found[a, b] == found[b, a] == pytest.approx(squares.trace(), rel=1e-3)


def test_the_tail_is_never_lighter_than_the_truth():
    null = np.random.default_rng(0).exponential(size=20_000)
    values = np.array([1.0, 5, 9, 14, 25])
    shares = tail_share(values, null)
    assert shares[:2] == pytest.approx(np.exp(-values[:2]), rel=0.2)
    assert (shares[2:] > np.exp(-values[2:])).all() and shares[-1] < 1e-5


def test_a_planted_switch_is_told_by_its_dihedrals_and_wells():
    network = tg.network(side_chains.switching(0), features="rotamers")
    (edge,) = network.table("edges").query("selected").to_dict("records")
    assert [edge[name] for name in ("residue_a", "dihedral_a", "residue_b", "dihedral_b")] == [
        *("A:4", "chi2", "A:15", "chi1")
    ]
    assert (edge["well_b"], round(edge["by_chance"], 1)) in {
        ("g+", 0.2),
        ("t", 0.2),
        ("g+", 0.3),
        ("t", 0.3),
    }
    assert 0.4 < edge["together"] < 0.6
    assert network.matrix.shape == (20, 20) and network.matrix.argmax() == 3 * 20 + 14
    assert f"χ2 {edge['well_a']} with χ1 {edge['well_b']}" in network.findings[-2]
    labels = [axes.get_xlabel() + axes.get_ylabel() for axes in network.plot("wells").axes]
    assert len(labels) == 1 and "χ2" in labels[0] and "χ1" in labels[0]


def test_no_coordinate_is_used(oxidized):
    angles = tg.read_angles(oxidized, select="A:18-35")
    bare = tg.Angles.from_arrays(
        [angles.radians(n) * (1 + angles.folded) % (2 * np.pi) for n in range(3)], angles.labels
    )
    with_structure, without = (tg.network(each, features="rotamers") for each in (angles, bare))
    assert np.abs(with_structure.matrix**2 - without.matrix**2).max() < 1e-4


def test_pieces_too_short_for_a_past_of_their_own_are_pooled(oxidized):
    angles = tg.read_angles(oxidized, select="A:18-35")
    whole, pieces = (
        tg.network(x, features="rotamers") for x in (angles, controls.in_pieces(angles, 5))
    )
    assert np.corrcoef(whole.matrix.ravel() ** 2, pieces.matrix.ravel() ** 2)[0, 1] > 0.9


def test_the_default_network_points_here_and_one_side_chain_is_refused(oxidized):
    assert any("--features rotamers" in each for each in oxidized.findings)
    with pytest.raises(tg.TorsiographError, match="Fewer than two side chains"):
        tg.network(tg.read_angles(oxidized, select="A:35-37"), features="rotamers")
