"""Networks of contacts, and how positions and contacts follow the rows of the angles."""

import shutil
from itertools import combinations

import mdtraj
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import torsiograph as tg
from tests.support.data import example
from torsiograph.numerics.geometry.contacts import touching

TOPOLOGY, RUNS = example("oxidized")
PAIRS = np.array(list(combinations(range(58), 2)))


@pytest.fixture(scope="module")
def touches():
    """For each of two runs, frames × pairs, by MDTraj."""
    runs = (mdtraj.load(run, top=TOPOLOGY)[:130] for run in RUNS[:2])
    return [mdtraj.compute_contacts(run, PAIRS, "closest-heavy")[0] < 0.45 for run in runs]


def occupancies(angles):
    return tg.network(angles, features="contacts").matrix[tuple(PAIRS.T)]


def test_occupancies_equal_mdtraj_over_all_frames(touches):
    runs = [mdtraj.load(run, top=TOPOLOGY)[:n] for run, n in zip(RUNS, (130, 65), strict=False)]
    network = tg.network(tg.read_angles(runs[0], runs, features="contacts"), features="contacts")
    expected = np.vstack([touches[0], touches[1][:65]]).mean(axis=0)
    assert network.matrix[tuple(PAIRS.T)] == pytest.approx(expected, abs=1e-6)
    assert (network.matrix == network.matrix.T).all() and not network.matrix.diagonal().any()
    edges = network.table("residue_edges")
    assert len(edges) == np.count_nonzero(expected)
    assert edges.query("selected")["weight"].min() > 0.5
    assert edges.query("weight > 0.99")["selected"].all()


@pytest.mark.parametrize("seed", range(5))
def test_the_kernel_equals_all_distances(seed):
    random = np.random.default_rng(seed)
    starts = np.r_[0, np.cumsum(random.integers(0, 25, 12))]
    owners = np.repeat(np.arange(12), np.diff(starts))
    count = (1, 63, 64, 7, 33)[seed]
    frames = random.normal(0, 8, (count, 12, 3))[:, owners] + random.normal(0, 2, (len(owners), 3))
    keys, words = touching(frames.astype(np.float32), np.arange(len(owners)), starts, 4.5)
    found = {
        (frame, key >> 32, key % 2**32)
        for key, word in zip(keys.tolist(), words.tolist(), strict=True)
        for frame in range(64)
        if word >> frame & 1
    }
    assert found == {
        (frame, a, b)
        for frame, points in enumerate(frames)
        for a, b in owners[np.argwhere(cdist(points, points) < 4.5)].tolist()
        if a < b
    }


@pytest.mark.parametrize("features", ["dihedrals", "contacts"])
def test_contacts_follow_every_choice_of_frames(features, touches, tmp_path):
    """Whether they were kept at once, or are read again from the files."""

    def read(*inputs, **options):
        return tg.read_angles(*inputs, features=features, **options)

    both = read(TOPOLOGY, RUNS[:2], stop=130)
    stored = both.save(tmp_path / "stored", figures=False)
    mask = np.r_[np.arange(130) % 2 == 0, np.zeros(570)]
    for angles, rows in (
        (tg.load(stored), np.vstack(touches)),
        (read(stored, start=11, stride=2), np.vstack([run[11::2] for run in touches])),
        (read(stored, join=True), np.vstack(touches)),
        (read(TOPOLOGY, RUNS[0], weights=[mask]), touches[0][::2]),
    ):
        assert occupancies(angles) == pytest.approx(rows.mean(axis=0), abs=1e-6)
    part = tg.network(read(both, select="A:10-40"), features="contacts")
    assert part.matrix == pytest.approx(tg.network(both, features="contacts").matrix[9:40, 9:40])


def test_files_that_are_gone_or_changed_are_refused(tmp_path):
    run = shutil.copyfile(RUNS[0], tmp_path / "run.xtc")
    angles, kept = (tg.read_angles(TOPOLOGY, run, features=x) for x in ("dihedrals", "contacts"))
    stored = tg.network(kept, features="contacts").save(tmp_path / "stored", figures=False)
    shutil.copyfile(RUNS[1], run)
    with pytest.raises(tg.TorsiographError, match="moved or changed"):
        occupancies(angles)
    run.unlink()
    with pytest.raises(tg.TorsiographError, match="moved or changed"):
        occupancies(angles)
    assert (occupancies(tg.load(stored)) == occupancies(kept)).all()
    in_memory = tg.read_angles(mdtraj.load(RUNS[0], top=TOPOLOGY)[:20])
    with pytest.raises(tg.TorsiographError, match="--features contacts"):
        occupancies(in_memory)


def test_one_residue_is_refused():
    with pytest.raises(tg.TorsiographError, match="single residue"):
        occupancies(tg.read_angles(TOPOLOGY, RUNS[0], select="A:15", stop=20))
