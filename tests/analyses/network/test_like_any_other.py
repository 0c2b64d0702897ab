"""Networks of residues go wherever a network of dihedrals goes, alone and together."""

import numpy as np
import pytest

import torsiograph as tg
from tests.support import shell
from tests.support.data import example
from torsiograph.analyses.contrast.panels import panels_of
from torsiograph.analyses.network.kinds import KINDS
from torsiograph.presenting.methods.text import UNWORDED, methods
from validation import side_chains

PART = "A:9-40"


def made(state, features, matrix="inverse", select=PART, **options):
    stride = 4 if matrix == "mi" else 1
    angles = tg.read_angles(*example(state), select=select, features=features, stride=stride)
    matrix = "inverse" if matrix == "occupancy" else matrix
    return tg.network(angles, features=features, matrix=matrix, **options)


@pytest.mark.parametrize(("features", "matrix"), KINDS)
def test_each_is_stored_compared_graphed_and_drawn(features, matrix, tmp_path):
    first = made("oxidized", features, matrix)
    a = tg.load(first.save(tmp_path / "a", figures=False))
    assert a.matrix.shape == (32, 32) and (a.matrix == first.matrix).all()
    assert [id for id, _ in a.labels] == a.table("residues")["residue"].tolist()
    assert len(a.replicate_matrices) == 3 and a.meta.verdict != "unknown"
    assert a.table("edges")["selected"].sum() == len(a.tests.selected) > 0
    assert len(a.scene(tg.EdgeFilter(top=4)).cylinders) == 4
    assert a.to_networkx().number_of_edges() == len(a.tests.selected)

    change = tg.compare(a, made("reduced", features, matrix, select="A:11-42"))
    assert [state.matrix.shape for state in change.states] == [(30, 30)] * 2
    changed = change.edges.query("changed")[["residue_a", "residue_b"]].to_numpy()
    at_the_cut = {f"A:{number}" for number in (*range(11, 18), *range(34, 41))}
    assert sum(not at_the_cut & set(pair) for pair in changed) <= 1 + len(changed) / 20
    hubs = tg.hubs(change, within=0)
    assert hubs.meta.samples == [3, 3]
    for result in a, change, hubs:
        assert UNWORDED not in str(methods(result))
    if matrix not in ("lmi", "mi"):
        assert "<html" in a.report(tmp_path / "a.html").read_text()


def test_states_must_be_made_alike(reduced):
    contacts, positions = made("oxidized", "contacts"), made("reduced", "positions")
    for other in reduced, positions:
        with pytest.raises(tg.TorsiographError, match="same --features"):
            tg.compare(contacts, other)
    with pytest.raises(tg.TorsiographError, match="fitted by different residues"):
        tg.compare(positions, made("oxidized", "positions", fit="A:18-35"))
    assert tg.compare(contacts, reduced.angles).states[1].features == "contacts"


def test_a_path_crosses_from_the_backbone_into_side_chains():
    """Two halves with no backbone between them, and one pair of side chains that switch."""
    angles = side_chains.switching(1, broken=True)
    backbone, rotamers = _without_side_chains(angles), tg.network(angles, features="rotamers")
    for alone in backbone, rotamers:
        with pytest.raises(tg.TorsiographError, match="no path"):
            tg.paths(alone, "A:1", "A:18")
    found = tg.paths([backbone, rotamers], "A:1", "A:18", count=1)
    assert list(found.routes[0]) == [f"A:{n}" for n in (1, 2, 3, 4, 15, 16, 17, 18)]
    edges = found.table("residue_edges").set_index(["residue_a", "residue_b"])
    assert edges.loc["A:4", "A:15"]["network"] == "rotamers"
    assert edges.loc["A:1", "A:2"]["network"] == "dihedrals"
    text = str(methods(found))
    assert (
        "joined side chains" in text and "dihedrals and rotamers" in text and UNWORDED not in text
    )


def _without_side_chains(angles):
    return tg.network(angles.take(np.flatnonzero(angles.protein.nodes.is_backbone)))


def test_networks_that_make_no_graph_together_are_refused(oxidized, reduced):
    for other, words in (
        (made("oxidized", "contacts"), "different residues"),
        (tg.network(tg.read_angles(oxidized, stop=300), features="rotamers"), "different runs"),
        (reduced, "compare them first"),
    ):
        with pytest.raises(tg.TorsiographError, match=words):
            tg.hubs([oxidized, other])


def test_side_by_side_gives_the_strongest_distant_pairs(oxidized):
    inverse, correlation = panels_of([oxidized], None)
    assert correlation.network.matrix_kind == "correlation"
    strongest = oxidized.residue_weights(backbone=True) * np.tri(58, k=-5).T
    assert set(np.argsort(-strongest, axis=None)[:29]) == set(inverse.pairs)
    assert (
        inverse.in_contact
        == (oxidized.protein.residue_distances().ravel()[inverse.pairs] <= 12).mean()
    )
    sets = [set(each.tolist()) for each in inverse.of_replicates]
    indices = [len(sets[a] & sets[b]) / len(sets[a] | sets[b]) for a, b in ((0, 1), (0, 2), (1, 2))]
    assert inverse.agreement == pytest.approx(np.mean(indices), abs=1e-4)


def test_the_shell_joins_networks_and_sets_them_side_by_side(tmp_path):
    folders = [
        made("oxidized", features).save(tmp_path / features, figures=False)
        for features in ("dihedrals", "contacts")
    ]
    shell.run("communities", *folders, "-o", tmp_path / "both", "--no-figures", check=True)
    assert tg.load(tmp_path / "both").settings["networks"] == ["dihedrals", "contacts"]
    drawn = shell.run("contrast", *folders, "-o", tmp_path / "networks.svg", check=True)
    assert "Contact network: of its" in drawn.stdout
    assert "Backbone correlation" in (tmp_path / "networks.svg").read_text()
