from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import torsiograph as tg
from benchmarks.inputs import example
from torsiograph.analyses.graphs.layers import Layers
from torsiograph.analyses.graphs.paths.sites import site
from torsiograph.cli import main
from torsiograph.model.edges import EdgeFilter
from torsiograph.presenting import palette
from validation import planted


@pytest.fixture(scope="module")
def folder(oxidized, tmp_path_factory):
    return oxidized.save(tmp_path_factory.mktemp("graphs") / "oxidized", figures=False)


@pytest.fixture(scope="module")
def change(oxidized, reduced):
    return tg.compare(oxidized, reduced)


def analyses(result):
    return tg.paths(result, "A:14", "A:55"), tg.communities(result), tg.hubs(result)


@pytest.mark.parametrize(
    "words, rows",
    [("paths --from CYS14 --to 55 --count 7", 7), ("communities", 58), ("hubs --by strength", 58)],
)
def test_each_command_writes_its_table_and_figures(words, rows, folder, tmp_path, capsys):
    kind, *options = words.split()
    assert main([kind, str(folder), *options, "-o", str(tmp_path / kind)]) == 0
    table = pd.read_csv(tmp_path / kind / f"{kind}.csv")
    assert len(table) == rows
    assert table["support"].between(0, 3).all()
    assert "of 3 replicates" in capsys.readouterr().out
    assert list((tmp_path / kind / "figures").glob("*.png"))


@pytest.mark.parametrize(
    "words, message",
    [
        ("paths --from A:99 --to A:5", "There is no residue A:99. The protein has A:1 to A:58."),
        ("paths --from A:5 --to A:1-9", "lies wholly in the other"),
        ("paths --from near:ATP --to A:5", "Nor is ATP a ligand; the structure has none."),
        ("paths --from A:1 --to A:5 --count 0", "Ask for 1 to 1,000 paths"),
        (
            "paths --from A:1 --to A:16 --neighbours drop --within 5",
            "There is no path from A:1 to A:16",
        ),
        ("communities --resolution 0", "Give a positive number"),
        ("hubs --within -1", "0 for no limit"),
    ],
)
def test_refusals(words, message, folder, tmp_path, capsys):
    kind, *options = words.split()
    assert main([kind, str(folder), *options, "-o", str(tmp_path / kind)]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / kind).exists()


def test_angles_are_no_graph(oxidized):
    with pytest.raises(tg.TorsiographError, match="Give a network"):
        tg.hubs(oxidized.angles)


def test_a_site_near_a_ligand(oxidized):
    structure = oxidized.protein.structure
    is_ligand = structure.residue == 57
    atoms = replace(structure.atoms, residue_name=np.where(is_ligand, "LIG", "ALA"))
    residue = np.where(is_ligand, -1, structure.residue)
    bound = replace(structure, atoms=atoms, residue=residue, frames=structure.frames[:1])
    protein = replace(oxidized.protein, structure=bound)
    offsets = structure.coordinates[:, None] - structure.coordinates[is_ligand]
    close = np.linalg.norm(offsets, axis=2).min(axis=1) <= 6
    expected = sorted(set(structure.residue[close & ~is_ligand]))
    assert site([protein], "near:lig", 6).residues.tolist() == expected
    assert site([oxidized.protein, protein], "near:LIG", 6).residues.tolist() == expected
    assert site([protein], "near:A:58,A:20", 6).residues.tolist() == sorted([*expected, 19])
    with pytest.raises(tg.TorsiographError, match="Raise --radius"):
        site([protein], "near:LIG", 0.5)


def test_residues_in_both_sites_are_left_out(oxidized):
    found = tg.paths(oxidized, "A:10-14", "A:14-20")
    assert "Cys14" in found.notes[0]
    assert "A:14" not in {*found.paths["from"], *found.paths["to"]}


def test_answers_on_bpti_are_not_the_chain(oxidized):
    paths, communities, hubs = analyses(oxidized)
    assert len(paths.routes[0]) < 10
    community = communities.communities.set_index("residue")["community"]
    assert community["A:21"] == community["A:45"]  # a bridge of the sheet
    assert {"A:51", "A:55"} <= set(hubs.hubs["residue"][:5])  # disulfides of the core
    assert tg.communities(oxidized).groups.equals(communities.groups)
    assert len(tg.communities(oxidized, resolution=3).groups) > len(communities.groups)


def test_a_run_too_short_for_blocks_says_so():
    found = tg.hubs(tg.network(planted.angles(3, [{(0, 2): 0.97}], 50)), by="strength")
    assert [check.passed for check in found.checks()] == [False]
    assert "no support is given" in found.notes[-1]
    assert found.hubs["strength_spread"].isna().all()
    assert found.plot().axes


def test_scenes_draw_what_the_tables_say(oxidized):
    paths, communities, hubs = analyses(oxidized)
    ids = oxidized.protein.residues.ids
    scene = paths.scene(EdgeFilter())
    steps = {
        frozenset(route[at : at + 2]) for route in paths.routes for at in range(len(route) - 1)
    }
    assert set(map(frozenset, ids[scene.cylinders.residues])) == steps
    best = dict(scene.legend.entries)["best path"]
    assert set(ids[scene.cylinders.residues[scene.cylinders.colors == best]].flat) == {
        *paths.routes[0]
    }
    colors = communities.scene(EdgeFilter()).residue_colors
    pairs = set(zip(colors.values(), communities.communities["community"], strict=True))
    steady = set(communities.groups.query("support >= 2").community)
    assert {number for color, number in pairs if color != palette.NEUTRAL} == steady
    assert len({color for color, number in pairs if number in steady}) == len(steady) > 2
    scene = hubs.scene(EdgeFilter(top=3, source="A:55"))
    assert [("A:55" in pair) for pair in ids[scene.cylinders.residues]] == [True] * 3


def test_a_comparison_draws_and_plots_its_changes(change):
    for result in analyses(change):
        assert len(result.scene(EdgeFilter(top=20)).cylinders)
        assert result.plot().axes
    strength = tg.hubs(change, by="strength").hubs
    assert set(strength.query("strength_change_q <= 0.05").residue) <= {
        f"A:{n}" for n in (12, 13, 14, 15, 16, 36, 37, 38, 39)
    }


def test_the_estimators_prior_has_no_say_in_a_graph(oxidized):
    with pytest.raises(tg.TorsiographError, match="No two residues are coupled"):
        tg.hubs(tg.network(oxidized.angles.take(frames=slice(0, 20))))
    regularized = tg.hubs(tg.network(oxidized.angles, estimator="regularized"))
    pd.testing.assert_frame_equal(regularized.hubs, tg.hubs(oxidized).hubs)


@pytest.mark.parametrize("features", ["dihedrals", "rotamers", "positions", "contacts"])
def test_the_shortest_run_that_has_time_blocks(features):
    topology, runs = example("oxidized")
    angles = tg.read_angles(topology, runs[0], stop=600, stride=10)
    blocks = np.array(list(Layers([tg.network(angles, features=features)]).of_samples()))
    assert blocks.shape == (3, 58, 58) and np.isfinite(blocks).all()


def test_paths_that_tie_say_so():
    links = planted.along([0, 10, 30], 0.4) | planted.along([0, 20, 30], 0.4)
    found = tg.paths(tg.network(planted.angles(40, [links], 200_000)), "A:1", "A:31")
    assert "with 1 of the others within 1%" in found.findings[0]
