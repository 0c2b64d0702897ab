"""Changed dihedrals and hydrogen bonds, and series of states."""

import mdtraj
import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import jensenshannon

import torsiograph as tg
from tests.support.data import example
from tests.support.states import assert_side_chains, planted, simulated
from torsiograph.cli import main
from torsiograph.numerics.statistics.empirical_null import fitted_tail
from validation import controls

LABELS = [(f"A:{number}", kind) for number in range(1, 16) for kind in ("phi", "psi", "chi1")]


def state(seed, first=(), runs=3):
    """Every angle is Gaussian about 0°, but the first χ1 hops between the wells of `first`."""
    random, made = np.random.default_rng(seed), []
    for _ in range(runs):
        made.append(run := random.normal(0, 10, (3000, len(LABELS))))
        if first:
            counts = [round(3000 * share) for share in first.values()]
            run[:, 2] += random.permutation(np.repeat(list(first), counts))
    return tg.Angles.from_arrays(np.radians(made), LABELS)


def test_a_turned_side_chain_leads_the_findings(turned, oxidized):
    change = tg.load(turned)
    (row,) = change.dihedral_changes.query("changed").itertuples()
    assert (row.residue, row.kind) == ("A:22", "chi1")
    assert (row.mean_b - row.mean_a) % 360 == pytest.approx(120, abs=0.05)
    assert row.divergence == pytest.approx(np.log(2))
    assert change.findings[2] == "Phe22 χ1 goes from g+ (100%) to t (100%)."
    assert change.findings[2].residues == ["A:22"]
    assert change.residues.query("divergence_q <= 0.05").residue.tolist() == ["A:22"]
    assert change.opening_column == "divergence"


def test_only_what_passes_is_coloured_and_its_side_chain_is_shown(turned):
    change = tg.load(turned)
    scene, protein = change.coloring("divergence"), change.protein
    assert [n for n, color in scene.residue_colors.items() if color != "#BBBBBB"] == [21]
    assert ("not significant", "#BBBBBB") in scene.legend.entries
    points = protein.structure.coordinates
    atoms = points[[protein.atoms_named(name)[21] for name in ("N", "CA", "CB")]]
    assert_side_chains(scene.sticks.points(protein, points).reshape(-1, 6), atoms, turned)


def test_a_script_has_the_side_chains(turned, tmp_path):
    def cylinders(column):
        script = tmp_path / f"{column}.pml"
        assert not main(["export", str(turned), "--column", column, "-o", str(script)])
        return script.read_text().count('tg_scene["sticks"].append')

    assert cylinders("divergence") == cylinders("stabilization") + 16


def test_means_spreads_and_divergences_equal_scipys(oxidized, reduced):
    table = tg.compare(oxidized, reduced).dihedral_changes.set_index(["residue", "kind"])
    table, periods = table.loc[oxidized.labels], oxidized.table("dihedrals").period.to_numpy()
    histograms = []
    for letter, network in ("a", oxidized), ("b", reduced):
        shares = np.concatenate([network.angles.degrees(n) for n in range(3)]) % periods / periods
        turn = table[f"mean_{letter}"] / periods - stats.circmean(shares, 1, axis=0)
        spread = stats.circstd(shares, 1, axis=0) * periods
        narrow = spread < 0.2 * periods
        np.testing.assert_allclose(np.sin(np.pi * turn[narrow]), 0, atol=0.01)
        np.testing.assert_allclose(table[f"spread_{letter}"], spread, rtol=0.02)
        histograms.append([np.histogram(column, 36, (0, 1))[0] for column in shares.T])
    np.testing.assert_allclose(table.divergence, jensenshannon(*histograms, axis=1) ** 2, atol=1e-5)


@pytest.mark.parametrize(
    ("before", "after", "sentence"),
    [
        ({-60: 0.9, 180: 0.1}, {-60: 0.2, 180: 0.8}, "goes from g− (90%) to t (80%)"),
        ({60: 0.9, 180: 0.1}, {60: 0.6, 180: 0.4}, "goes from 10% to 40% of the frames in t"),
        ({-60: 0.4, 60: 0.6}, {-60: 0.1, 60: 0.1, 180: 0.8}, "goes from g+ (60%) to t (80%)"),
        ({170: 1}, {-175: 1}, "goes from 170° ± 10° to −175° ± 10°"),
    ],
)
def test_a_change_is_told_by_its_wells(before, after, sentence):
    change = tg.compare(state(1, before), state(2, after))
    assert change.dihedral_changes.changed.sum() == 1
    assert change.findings[2] == f"A:1 χ1 {sentence}."


def test_single_runs_show_a_lone_flip():
    change = tg.compare(state(1, {60: 1}, runs=1), state(2, {180: 1}, runs=1))
    assert change.dihedral_changes.query("changed").kind.tolist() == ["chi1"]


def test_a_lone_run_does_not_differ_from_replicates_that_differ_as_much():
    runs = [state(seed, {well: 1}, runs=1).replicates[0] for seed, well in enumerate((60, 60, 180))]
    three = controls.with_runs(state(0), runs)
    assert not tg.compare(three, state(3, {60: 1}, runs=1)).dihedral_changes.changed.any()


def test_the_tail_of_the_differences_is_recovered():
    assert fitted_tail(5 * stats.t.rvs(1.5, size=5000, random_state=0)) == pytest.approx(
        (5, 1.5), rel=0.15
    )


def test_each_replicates_hydrogen_bonds_equal_a_plain_count_and_the_broken_one_changes(
    oxidized, reduced
):
    change = tg.compare(oxidized, reduced)
    (row,) = change.table("hydrogen_bonds").query("changed").itertuples()
    assert (row.donor, row.donor_atom, row.acceptor, row.acceptor_atom) == (
        "A:16",
        "N",
        "A:36",
        "O",
    )
    for letter, name in ("a", "oxidized"), ("b", "reduced"):
        topology, paths = example(name)
        for number, path in enumerate(paths, 1):
            run = mdtraj.load(path, top=topology)
            pair = run.topology.select("(resSeq 16 and name N) or (resSeq 36 and name O)")
            near = np.mean(mdtraj.compute_distances(run, [pair]) < 0.35)
            assert getattr(row, f"occupancy_{letter}{number}") == pytest.approx(near, abs=0.12)
    assert not tg.compare(oxidized, oxidized).table("hydrogen_bonds").changed.any()


def test_a_series_sets_each_state_against_the_first(oxidized, tmp_path):
    angles = tg.read_angles(oxidized, select="A:18-35")
    nodes = [angles.labels.index((f"A:{number}", "chi1")) for number in (21, 22, 23, 33)]
    states = [angles, *(controls.turned(angles, node, 120) for node in nodes)]
    change = tg.compare(*states, names=list("WBCDE"))
    series = change.table("series")
    moved = series.query("divergence_q <= 0.05")[["state", "residue"]].to_numpy().tolist()
    assert len(series) == 4 * 18
    assert moved == [["B", "A:21"], ["C", "A:22"], ["D", "A:23"], ["E", "A:33"]]
    folder = change.save(tmp_path / "series")
    assert sorted(path.name for path in folder.glob("?-?")) == ["a-c", "a-d", "a-e"]
    assert (folder / "figures" / "series.png").exists()
    assert tg.load(folder).pair("C", "E").dihedral_changes.changed.sum() == 2


def test_the_noise_floor_is_the_distance_between_sets_of_one_state():
    random = np.random.default_rng(0)
    before, after, _ = planted(random, spring=60)
    states = [simulated(random, hessian, [2000] * 3) for hessian in (before, before, after)]
    change = tg.compare(*states)
    table, matrices = (
        change.table("distances"),
        [np.tril(each.matrix, -1) for each in change.states],
    )
    plain = np.linalg.norm(matrices[2] - matrices[0]) / np.linalg.norm(matrices, axis=(1, 2)).mean()
    assert table.to_a[2] == pytest.approx(plain, abs=1e-4)
    assert table.to_a[1] == pytest.approx(table.noise_a[1], rel=0.1)
    assert table.to_a[2] > 1.2 * table.noise_a[2]


def test_single_runs_have_no_noise_floor():
    change = tg.compare(*(state(seed, runs=1) for seed in range(3)))
    assert change.table("distances").noise_a[1:].isna().all()
    assert "no noise floor" in change.findings[-1]
