"""A result keeps its labels, hands them on, and never lets their text run."""

import csv

import networkx
import numpy as np
import pytest

import torsiograph as tg
from tests.support.data import ROOT, example
from torsiograph.cli import main
from torsiograph.presenting import listings

HOSTILE = '=1+$x^$ <b>[exit]"\\'
ROWS = [
    ("residue", "label", "group"),
    ("Cys14", "3.50", "binding loop"),
    ("11-17", "", "binding loop"),
    ("C38", HOSTILE, ""),
    ("34-39", "", HOSTILE),
    ("A:99", "nowhere", ""),
]
PART = "A:9-19,A:33-40"


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def run(*words):
    assert not main([*map(str, words)])


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    return write(tmp_path_factory.mktemp("labels") / "labels.csv", ROWS)


@pytest.fixture(scope="module")
def plain(oxidized, reduced):
    return [tg.network(tg.read_angles(each, select=PART)) for each in (oxidized, reduced)]


@pytest.fixture(scope="module")
def stored(plain, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    return [each.save(folder / name, figures=False) for each, name in zip(plain, "ab", strict=True)]


def test_findings_name_residues_and_keep_their_ids(oxidized):
    (finding,) = (each for each in oxidized.findings if "side-chain (" in each)
    assert "Cys30-Cys51" in finding and finding.residues[:2] == ["A:30", "A:51"]
    assert finding in oxidized.summary["findings"]


def test_labels_given_first_or_later_make_one_result_and_change_no_number(plain, labels, tmp_path):
    topology, runs = example("oxidized")
    options = "--labels", labels, "--no-figures", "-o"
    run("network", topology, *runs, "--select", PART, *options, tmp_path / "first")
    run("label", plain[0].save(tmp_path / "plain", figures=False), *options, tmp_path / "later")
    first, later = tg.load(tmp_path / "first"), tg.load(tmp_path / "later")
    assert first.findings == later.findings and sorted(first.notes) == sorted(later.notes)
    assert "Cys14[3.50]" in " ".join(first.summary["findings"])
    assert "A:99 (line 6)" in " ".join(first.notes)
    assert first.tables.keys() == later.tables.keys() == {*plain[0].tables, "group_edges"}
    for name, table in tg.load(tmp_path / "plain").tables.items():
        assert first.table(name).equals(later.table(name))
        for column, values in table.items():
            np.testing.assert_array_equal(first.tables[name][column], values)
    assert first.table("residues").set_index("residue").label["A:38"] == HOSTILE


def test_later_results_inherit_them(plain, labels):
    network = plain[0].labelled(labels)
    change = tg.compare(plain[1], network)
    angles = tg.read_angles(network, select="binding loop")
    assert len(angles.protein.residues) == 7
    paths = tg.paths(change, "3.50", f"group:{HOSTILE}")
    assert paths.routes[0][0] == "A:14"
    for result in change, *change.states, paths, tg.hubs(network), tg.information(angles):
        assert result.table("residues").set_index("residue").label["A:14"] == "3.50"
    assert f"The disulfide Cys14[3.50]-Cys38[{HOSTILE}]" in " ".join(change.findings)


def test_more_runs_are_read_like_a_result_that_was_selected_by_group(labels):
    topology, runs = example("oxidized")
    first = tg.read_angles(topology, runs[0], select="binding loop", labels=labels)
    both = tg.read_angles(first, runs[1])
    assert both.meta.replicates == [700, 700] and both.protein.residues.groups == ["binding loop"]


def test_new_labels_leave_nothing_of_the_old(plain, labels, tmp_path):
    other = write(tmp_path / "other.csv", [("residue", "label"), ("15", "P1")])
    twice, once = plain[0].labelled(labels).labelled(other), plain[0].labelled(other)
    assert twice.summary == once.summary and twice.angles.summary == once.angles.summary
    assert {n: list(t) for n, t in twice.tables.items()} == {
        n: list(t) for n, t in once.tables.items()
    }


def test_a_results_own_table_serves_as_a_labels_file(plain, labels, tmp_path):
    network = plain[0].labelled(labels)
    again = plain[1].labelled(network.save(tmp_path / "net", figures=False) / "residues.csv")
    assert again.table("residues")[["label", "group"]].equals(
        network.table("residues")[["label", "group"]]
    )


@pytest.mark.parametrize(
    "words",
    [("paths", "--from", "3.50", "--to", "C38"), ("hubs",), ("communities",), ("compare",)],
    ids=lambda words: words[0],
)
def test_a_command_on_results_takes_them(stored, labels, words, tmp_path, capsys):
    inputs = stored[: 1 + (words[0] == "compare")]
    run(*words, *inputs, "--labels", labels, "--no-figures", "-o", tmp_path / "out")
    assert capsys.readouterr().out.count("A:99 (line 6)") == 1
    assert "Cys14[3.50]" in tg.load(tmp_path / "out").protein.residues.spoken


@pytest.mark.parametrize(
    "folder", sorted(ROOT.glob("tests/stored/*/*")), ids=lambda p: f"{p.parent.name}-{p.name}"
)
def test_every_stored_result_can_be_labelled(folder, tmp_path):
    result = tg.load(folder)
    ids = result.protein.residues.ids.tolist()
    rows = [(id, f"L{n}", f"G{2 * n // len(ids)}") for n, id in enumerate(ids)]
    labelled = result.labelled(write(tmp_path / "labels.csv", [ROWS[0], *rows]))
    again = tg.load(labelled.save(tmp_path / "again", figures=False))
    assert again.protein.residues[0].label == "L0" and again.findings == labelled.findings


def test_the_text_stays_text(stored, labels, tmp_path):
    for name in "edges.csv", "graph.graphml":
        run("export", stored[0], "--labels", labels, "-o", tmp_path / name)
    with (tmp_path / "edges.csv").open(encoding="utf-8") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert f"'{HOSTILE}" in cells and HOSTILE not in cells
    graph = networkx.read_graphml(tmp_path / "graph.graphml")
    assert graph.nodes["A:38"]["label"] == f"Cys38[{HOSTILE}]"

    network = tg.load(stored[0]).labelled(labels)
    figure = network.plot("groups")
    figure.savefig(tmp_path / "groups.png")
    assert HOSTILE in [tick.get_text() for tick in figure.axes[0].get_xticklabels()]
    assert "<b>[exit]" not in network._repr_html_()


def test_an_edit_of_a_result_takes_its_labels(labelled):
    folder = labelled / "network"
    for structure in folder, tg.load(folder):
        edited = tg.reduce_disulfide(structure, "3.50", "C38")
        assert edited.disulfides == [("A:5", "A:55"), ("A:30", "A:51")]


def test_a_viewer_lists_the_pairs_of_groups_that_pass(plain, labels):
    network = plain[0].labelled(labels)
    listed = listings.of_table(network, "group_edges")
    assert len(listed.rows) == network.tables["group_edges"]["selected"].sum()
    row = [each[:2] for each in listed.rows].index(("binding loop", HOSTILE))
    numbers = [network.protein.residues[index].number for index in listed.residues[row]]
    assert numbers == [*range(11, 18), *range(34, 40)]
