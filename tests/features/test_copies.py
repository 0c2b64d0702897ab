"""The chains of an oligomer as replicates, against the same runs in files of their own."""

import mdtraj
import numpy as np
import pytest

import torsiograph as tg
from tests.support import molecules
from tests.support.complexes import beside_bpti, changed, ligand, moved, saved, shaken
from tests.support.data import example

FRAMES, APART = 120, np.array([70.0, 0, 0])


def chain_b(rows):
    return changed(moved(rows, APART), chain="B", number=lambda row: row["number"] + 100)


@pytest.fixture(scope="module")
def runs():
    """Four stretches of BPTI's runs, in Å."""
    topology, paths = example("oxidized")
    whole = [mdtraj.load(path, top=topology).superpose(molecules.bpti(1)) for path in paths[:2]]
    return [10 * run.xyz[start : start + FRAMES] for start in (0, 500) for run in whole]


@pytest.fixture(scope="module")
def files(runs, tmp_path_factory):
    """A dimer's topology and two trajectories, and the monomer's topology and four."""
    folder, rows = tmp_path_factory.mktemp("copies"), molecules.atoms()
    dimers = [
        saved(folder / f"dimer{n}", rows + chain_b(rows), np.hstack([runs[n], runs[n + 1] + APART]))
        for n in (0, 2)
    ]
    monomers = [saved(folder / f"monomer{n}", rows, run) for n, run in enumerate(runs)]
    return [(each[0][0], [run for _, run in each]) for each in (dimers, monomers)]


@pytest.mark.parametrize("features", ["dihedrals", "positions", "contacts"])
def test_copies_give_the_network_of_separate_runs(files, features):
    options = {"features": features, "select": "A:10-25"}
    copies = tg.network(tg.read_angles(*files[0], copies="A,B", **options), features=features)
    separate = tg.network(tg.read_angles(*files[1], **options), features=features)
    assert (copies.labels, copies.meta.replicates) == (separate.labels, [FRAMES] * 4)
    scale = np.abs(separate.matrix).max()
    np.testing.assert_allclose(copies.matrix, separate.matrix, atol=0.002 * scale)


def test_kept_frames_are_those_of_their_copy(files, runs):
    angles = tg.read_angles(*files[0], copies=["A", "B"])
    structure = angles.protein.structure
    assert {*structure.replicate} == {0, 1, 2, 3} and angles.names[1].endswith("dimer0.trr (B)")
    expected = np.array(runs)[structure.replicate, structure.row]
    expected += APART * (structure.replicate % 2)[:, None, None]
    np.testing.assert_allclose(structure.frames, expected, atol=0.001)


def test_a_result_gives_copies_and_takes_more_runs(files, tmp_path):
    topology, (first, second) = files[0]
    both = tg.read_angles(*files[0], copies="A,B")
    stored = tg.read_angles(topology, first).save(tmp_path / "dimer", figures=False)
    later = tg.read_angles(tg.read_angles(stored, copies="A,B"), second)
    np.testing.assert_array_equal(later.replicates, both.replicates)
    contacts = tg.network(tg.read_angles(both, select="A:10-25"), features="contacts")
    assert contacts.meta.replicates == [FRAMES] * 4


def test_copies_share_their_runs_weights(files):
    weights = [np.arange(FRAMES) % 3, np.ones(FRAMES)]
    options = {"normalize": "each", "select": "A:10-25"}
    copies = tg.read_angles(*files[0], copies="A+B", weights=weights, **options)
    assert copies.is_resampled and not np.isin(copies.frame_numbers[1] % 3, 0).any()
    second = tg.read_angles(*files[0], weights=weights, **options | {"select": "B:110-125"})
    for own, expected in zip(copies.replicates[1::2], second.replicates, strict=True):
        np.testing.assert_array_equal(own, expected)


def test_each_copy_brings_its_ligand_and_loses_what_another_lacks(tmp_path):
    rows = molecules.atoms() + beside_bpti(ligand())
    second = [row for row in chain_b(rows[:454]) if row["number"] < 157]
    rows += second + changed(moved(rows[454:], APART), number=2)
    files = saved(tmp_path / "holo", rows, shaken(rows, 5))
    angles = tg.read_angles(*files, include="ligands", copies="A+L:1, B+L:2")
    other = tg.read_angles(*files, include="ligands", select="L:2")
    assert angles.protein.residues.ids[-2:].tolist() == ["A:56", "L:1"]
    np.testing.assert_array_equal(angles.replicates[1][:, -4:], other.replicates[0])
    assert "Left out 4 dihedrals that not every copy has" in angles.notes[-1]


@pytest.mark.parametrize(
    ("copies", "change", "cause"),
    [
        ("A", {}, "names one copy"),
        ("A,A", {}, "overlap"),
        ("A,C", {}, "no residue C"),
        (
            "A,B",
            {"residue": lambda row: row["residue"].replace("TYR", "PHE")},
            "Phe110 in place of",
        ),
        ("A,B", {"name": lambda row: row["name"].replace("SG", "OG")}, "different disulfides"),
    ],
)
def test_what_is_no_copy_is_refused(tmp_path, copies, change, cause):
    rows = molecules.atoms() + changed(chain_b(molecules.atoms()), **change)
    with pytest.raises(tg.TorsiographError, match=cause):
        tg.read_angles(*saved(tmp_path / "dimer", rows), copies=copies)
