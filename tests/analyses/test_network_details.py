from functools import partial
from itertools import combinations

import mdtraj
import numpy as np
import pytest

import torsiograph as tg
from tests.support import data
from tests.support.states import planted, runs_of, simulated
from torsiograph.analyses.network import reproducibility
from torsiograph.analyses.network.details import Details
from torsiograph.analyses.network.estimators import ESTIMATORS
from torsiograph.analyses.network.sizing import check_size
from torsiograph.errors import TooLargeError
from torsiograph.features.hydrogen_bonds import hydrogen_bonds
from torsiograph.numerics.statistics.moments import Moments
from torsiograph.runtime import resources


@pytest.fixture(scope="module")
def detailed(oxidized):
    return tg.network(oxidized, details=True)


@pytest.fixture(scope="module")
def full(shared):
    return tg.network(tg.read_angles(*data.example("oxidized", shared / "bpti")))


def likeness(first, second):
    above = np.triu_indices(len(first), 1)
    return np.corrcoef(first[above], second[above])[0, 1]


@pytest.mark.parametrize("matrix", ["inverse", "covariance", "correlation"])
def test_jaccard_equals_the_plain_version(detailed, matrix):
    psi = detailed.protein.dihedrals.of_kind("psi")
    runs = tg.network(detailed, matrix=matrix).replicate_matrices
    sizes = [np.abs(run[np.ix_(psi, psi)][np.triu_indices(len(psi), 1)]) for run in runs]
    table = detailed.table("reproducibility").set_index(["matrix", "block", "percentile"]).jaccard
    for percentile in 50, 95, 97, 99:
        masks = [each >= np.percentile(each, percentile) for each in sizes]
        plain = np.mean(
            [(masks[i] & masks[i - 1]).sum() / (masks[i] | masks[i - 1]).sum() for i in range(3)]
        )
        assert table[matrix, "psi-psi", percentile] == pytest.approx(plain, abs=1e-4)
    assert detailed.summary["jaccard"][matrix]["psi-psi"] == table[matrix, "psi-psi", 97]


def test_the_inverse_reproduces_and_the_covariance_does_not(full):
    assert full.summary["jaccard"]["inverse"]["psi-psi"] >= 0.7
    assert full.summary["jaccard"]["covariance"]["psi-psi"] < 0.3
    assert "enough for the backbone" in full.findings[-1]


def test_two_hundred_frames_outline_the_network_and_shuffled_ones_do_not(full):
    short = runs_of(full, (0, 200))
    assert likeness(tg.network(short).matrix, full.matrix) >= 0.75
    assert "not enough" in tg.network(short).findings[-1]
    shuffled = np.random.default_rng(0).permuted(short.replicates[0], axis=0)
    noise = tg.Angles.assemble(short.protein, [shuffled], inputs={}, settings=short.settings)
    assert abs(likeness(tg.network(noise).matrix, full.matrix)) < 0.1


def test_the_regularized_estimate_follows_one_regression_on_everything_in_reach(oxidized):
    short, residue_of = runs_of(oxidized, (0, 300)), oxidized.protein.dihedrals.residue
    covariance = tg.network(short, matrix="covariance").matrix.astype(float)
    plain = np.zeros_like(covariance)
    for row, away in enumerate(short.protein.residue_distances()[np.ix_(residue_of, residue_of)]):
        near = np.flatnonzero(away <= 25)
        ridge = np.diag(2 * np.exp(away / 3.5) / 300 * covariance.diagonal())
        plain[row, near] = np.linalg.solve((covariance + ridge)[np.ix_(near, near)], near == row)
    found = tg.network(short, estimator="regularized").matrix
    assert likeness(found, plain + plain.T) > 0.98
    assert np.median(found.diagonal() / plain.diagonal()) == pytest.approx(1, abs=0.12)


def test_shrinkage_beats_the_pseudo_inverse_without_coordinates():
    random = np.random.default_rng(0)
    _, hessian, _ = planted(random)
    angles = simulated(random, hessian, [65], autocorrelation=0)
    plain, shrunk = (tg.network(angles, estimator=each).matrix for each in ("pinv", "auto"))
    assert likeness(shrunk, hessian) > likeness(plain, hessian) + 0.1


def test_the_physical_reading(detailed):
    contacts = detailed.table("contacts").groupby("class").backbone
    assert (contacts.size()["peptide bond"], contacts.size()["disulfide"]) == (57, 3)
    medians = contacts.median()
    assert medians["peptide bond"] > medians["beta hydrogen bond"] > medians["non-bonded"]
    edges = detailed.edges(kinds="psi-chi1").query("residue_a != residue_b")
    kinds = detailed.table("kinds").set_index(["kind_a", "kind_b"])
    assert kinds.between_residues["psi", "chi1"] == pytest.approx(edges.weight.mean(), rel=1e-4)
    assert detailed.table("convergence").correlation.iloc[[0, -2]].is_monotonic_increasing


def test_rmsf_and_hydrogen_bonds_agree_with_mdtraj(shared):
    topology, runs = data.example("oxidized", shared / "bpti")
    network = tg.network(tg.read_angles(topology, runs[0], stride=40), details=True)
    frames = mdtraj.load(runs[0], top=topology)[::40]
    alphas = frames.atom_slice(frames.topology.select("name CA"))
    np.testing.assert_allclose(
        network.table("residues").rmsf, 10 * mdtraj.rmsf(alphas, alphas), atol=0.02
    )
    bonds = hydrogen_bonds(network.protein, by_hydrogens=True)
    found = set(
        zip(*(end[bonds.occupancy > 0.5] for end in (bonds.donor, bonds.acceptor)), strict=True)
    )
    expected = {(donor, acceptor) for donor, _, acceptor in mdtraj.baker_hubbard(frames, 0.5)}
    assert len(found & expected) >= 0.85 * len(found | expected)


@pytest.mark.parametrize("selection", ["A:10-40", "A:14"])
def test_every_figure_is_drawn_from_a_single_short_run(selection):
    topology, runs = data.example("reduced")
    network = tg.network(tg.read_angles(topology, runs[0], stop=40, select=selection))
    assert len(network.figures()) == (2 if len(network.protein.residues) == 1 else 6)
    assert all(network.plot(name).axes for name in network.figures())


def test_a_network_too_large_is_refused_with_what_would_fit(monkeypatch):
    monkeypatch.setattr(resources, "granted_memory", lambda: 1 << 30)
    check_size(225, [2001] * 3)
    with pytest.raises(TooLargeError, match=r"13,000 dihedrals.*8,757 dihedrals"):
        check_size(13_000, [100_000])


@pytest.mark.parametrize("matrix", ["inverse", "covariance", "mi"])
def test_the_blocks_of_two_halves_are_those_of_their_own_networks(oxidized, matrix):
    whole = tg.network(tg.read_angles(oxidized, join=True), details=True)
    psi = np.ix_(*[whole.protein.dihedrals.of_kind("psi")] * 2)
    second = tg.network(whole.angles.take(frames=slice(1050, None)), matrix=matrix)
    np.testing.assert_allclose(Details(whole).run_blocks(matrix)[1], second.matrix[psi], rtol=1e-5)


@pytest.mark.parametrize("matrix", ["inverse", "partial", "correlation", "mi"])
@pytest.mark.parametrize("replicates", [1, 3])
def test_a_large_protein_is_judged_on_exact_entries_of_a_sample(
    oxidized, matrix, replicates, monkeypatch
):
    monkeypatch.setattr(reproducibility, "MOST_JUDGED", 120)
    runs = oxidized.angles.replicates[:replicates]
    assemble = partial(tg.Angles.assemble, oxidized.protein, inputs={}, settings=oxidized.settings)
    network = tg.network(assemble(runs), matrix=matrix, details=True)
    judged, table = reproducibility.judged_dihedrals(network), network.table("convergence")
    runs = runs if runs[1:] else np.array_split(runs[0], 2)
    assert len(set(judged)) == 120
    assert table.frames.tolist() == [len(runs[0]) >> 4, len(runs[0]) >> 2, len(runs[0])]
    estimator = ESTIMATORS[matrix](oxidized.protein)
    for frames, correlation in zip(table.frames, table.correlation, strict=True):
        starts = [network.angles.series.over(run[:frames]) for run in runs]
        wholes = [estimator.fit(each, Moments.of(*each.runs, each.folded)) for each in starts]
        blocks = [whole.matrix[np.ix_(judged, judged)] for whole in wholes]
        plain = np.mean([likeness(*pair) for pair in combinations(blocks, 2)])
        assert correlation == pytest.approx(plain, abs=2e-4)
