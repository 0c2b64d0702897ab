import csv
from dataclasses import replace

import gemmi
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import torsiograph as tg
from tests.support import hostile_names
from torsiograph.catalogue import catalogue
from torsiograph.model.edges import EdgeFilter
from torsiograph.presenting.exports import filtered_table, pdb_with_column


@pytest.fixture(scope="module")
def folder(oxidized, tmp_path_factory):
    return oxidized.save(tmp_path_factory.mktemp("exports") / "oxidized", figures=False)


def export(folder, file, **options):
    catalogue()["export"].call({"result": folder, "output": file, **options})
    return file


def test_graphml_has_residues_and_their_summed_weights(oxidized, folder, tmp_path):
    file = export(folder, tmp_path / "net.graphml")
    graph, weights = nx.read_graphml(file), oxidized.residue_weights()
    assert list(graph) == [f"A:{number}" for number in range(1, 59)]
    assert graph.nodes["A:14"]["name"] == "CYS"
    own = oxidized.edges(source="A:14", separation=1).query("selected")
    assert graph.nodes["A:14"]["strength"] == pytest.approx(own.weight.sum())
    assert all(selected for *_, selected in graph.edges(data="selected"))
    assert graph["A:30"]["A:51"]["weight"] == pytest.approx(weights[29, 50])
    assert igraph.Graph.Read_GraphML(str(file)).ecount() == graph.size()


def test_graphml_of_dihedrals(folder, tmp_path):
    file = export(
        folder, tmp_path / "net.graphml", nodes="dihedrals", kinds="chi1-chi1", top=2, separation=5
    )
    graph = nx.read_graphml(file)
    assert len(graph) == 225
    assert set(graph.edges) == {("A:30.chi1", "A:51.chi1"), ("A:5.chi1", "A:55.chi1")}


def test_filters_choose_the_strongest_residue_pairs(oxidized):
    weights = oxidized.residue_weights()
    above = weights[np.triu_indices(58, 1)]
    found = sorted(w for *_, w in oxidized.to_networkx(percentile=90).edges(data="weight"))
    assert found == pytest.approx(np.sort(above[above >= np.percentile(above, 90)]))
    partners = oxidized.to_networkx(source="A:5", separation=10, top=3)["A:5"]
    passing = set(oxidized.edges(source="A:5", separation=10).query("selected").residue_b)
    ranked = (f"A:{index + 1}" for index in np.argsort(-weights[4]))
    assert set(partners) == set([each for each in ranked if each in passing][:3])


def test_information_and_comparisons_convert(oxidized, reduced):
    information = tg.information(oxidized.angles.take(frames=slice(0, None, 2)))
    assert information.to_networkx().size() == information.pairs["selected"].sum()
    change = tg.compare(oxidized, reduced)
    assert change.to_networkx().nodes["A:15"]["stabilization"] < 0
    graph = change.to_networkx("dihedrals", kinds="psi-psi", top=4)
    expected = change.edges.query("kind_a == kind_b == 'psi'")["difference"][:4]
    assert sorted(value for *_, value in graph.edges(data="difference")) == sorted(expected)


def test_a_percentile_means_the_same_in_a_scene_and_an_export(oxidized, reduced, monkeypatch):
    monkeypatch.setattr("torsiograph.analyses.compare.edge_tables.MOST_EDGES", 1000)
    wanted = EdgeFilter(percentile=99, separation=1)
    for result, name in (
        (tg.compare(oxidized, reduced), "edges"),
        (tg.hubs(oxidized), "residue_edges"),
    ):
        table, drawn = filtered_table(result, name, wanted)[0], result.scene(wanted).edges
        assert len(table["residue_a"]) > 10
        pairs = (zip(each["residue_a"], each["residue_b"], strict=True) for each in (drawn, table))
        assert list(next(pairs)) == list(dict.fromkeys(next(pairs)))


def test_csv_holds_a_table_or_its_filtered_edges(oxidized, folder, tmp_path):
    table = pd.read_csv(export(folder, tmp_path / "top.csv", top=5, kinds="backbone"))
    expected = oxidized.edges(top=5, kinds="backbone")
    pd.testing.assert_frame_equal(table, expected, check_dtype=False)
    whole = export(folder, tmp_path / "residues.csv", table="residues")
    assert whole.read_bytes() == (folder / "residues.csv").read_bytes()


def test_pdb_has_the_column_as_b_factors(oxidized, folder, tmp_path):
    file = export(folder, tmp_path / "strength.pdb", column="strength")
    (chain,) = gemmi.read_structure(str(file))[0]
    for residue, strength in zip(chain, oxidized.tables["residues"]["strength"], strict=True):
        assert [atom.b_iso for atom in residue] == pytest.approx([strength] * len(residue), 1e-3)


@pytest.mark.parametrize("value, power, b_factor", [(-0.00123, 4, -12.3), (456_000, -4, 45.6)])
def test_values_that_do_not_fit_a_b_factor_are_scaled(oxidized, value, power, b_factor):
    table = {"residue": np.array(["A:1"]), "value": np.array([value])}
    text, meaning = pdb_with_column(replace(oxidized, tables={"residues": table}), "value")
    assert f"value times 1e{power}" in meaning and meaning in text
    (chain,) = gemmi.read_pdb_string(text)[0]
    assert (chain[0][0].b_iso, chain[1][0].b_iso) == pytest.approx((b_factor, 0))


def test_names_stay_text(oxidized, tmp_path):
    folder = tg.hubs(hostile_names.renamed(oxidized)).save(tmp_path / "hubs", figures=False)
    graph = nx.read_graphml(export(folder, tmp_path / "hubs.graphml"))
    assert graph.nodes[f"{hostile_names.FORMULA}:1"]["name"] == hostile_names.MARKUP
    with export(folder, tmp_path / "hubs.csv").open(encoding="utf-8") as file:
        row = next(csv.DictReader(file))
    assert row["residue"].startswith(f"'{hostile_names.FORMULA}")
    assert row["name"] == hostile_names.MARKUP


@pytest.mark.parametrize(
    "name, options, message",
    [
        ("x.csv", {"table": "nothing"}, "Choose from edges, residue_edges"),
        ("x.csv", {"table": "residues", "top": 3}, "does not list edges"),
        ("x.graphml", {"kinds": "backbone"}, "choose edges between dihedrals"),
        ("x.pdb", {"column": "usage"}, "Choose from strength"),
    ],
)
def test_a_refusal_writes_nothing(name, options, message, folder, tmp_path):
    with pytest.raises(tg.TorsiographError, match=message):
        export(folder, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_folder_is_never_replaced_by_a_file(folder, tmp_path):
    (tmp_path / "mine.csv").mkdir()
    with pytest.raises(tg.TorsiographError, match="is a folder"):
        export(folder, tmp_path / "mine.csv", overwrite=True)
