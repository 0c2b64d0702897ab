import numpy as np
import pytest

import torsiograph as tg
from torsiograph.analyses.graphs import couplings
from torsiograph.model.edges import EdgeFilter
from validation import planted
from validation.planted import PATHWAY, along, name

ROUTE = [name(node) for node in PATHWAY]
SOURCES = {
    "inverse": tg.network,
    "partial": lambda angles: tg.network(angles, matrix="partial"),
    "regularized": lambda angles: tg.network(angles, estimator="regularized"),
}


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in np.unique(labels)}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("runs", [1, 3])
def test_a_pathway_is_found_under_a_stronger_chain(source, runs):
    angles = planted.angles(44, [planted.pathway()] * runs, 6000 // runs)
    found = tg.paths(SOURCES[source](angles), ROUTE[0], ROUTE[-1])
    assert found.routes[0] == ROUTE
    assert found.paths.loc[0, ["support", "best_in"]].tolist() == [3, 3]
    assert f"in 3 of 3 {'replicates' if runs > 1 else 'time blocks'}" in found.findings[1]


@pytest.mark.parametrize("source", [tg.information, lambda a: tg.network(a, matrix="mi")])
@pytest.mark.parametrize("runs", [1, 3])
def test_a_pathway_is_found_in_mutual_information(source, runs):
    angles = planted.angles(44, [along(PATHWAY, 0.15)] * runs, 9000 // runs)
    found = tg.paths(source(angles), ROUTE[0], ROUTE[-1])
    assert found.routes[0] == ROUTE
    assert found.paths["support"][0] >= 2


def test_a_coupling_is_the_partial_correlation_and_its_length_the_reciprocal():
    network = tg.network(planted.angles(40, [{(0, 10): 0.5, (10, 20): -0.25}], 40_000))
    found = tg.paths(network, "A:1", "A:21")
    assert found.tables["residue_edges"]["weight"] == pytest.approx([0.5, 0.25], abs=0.015)
    assert found.paths["length"].tolist() == pytest.approx([6], rel=0.05)


def test_neighbours_are_damped_kept_or_dropped():
    network = tg.network(planted.angles(20, [along(range(20), 0.4) | {(4, 10): 0.05}], 40_000))
    chain, contact = [name(node) for node in range(4, 11)], ["A:5", "A:11"]
    assert tg.paths(network, *contact, neighbours="keep").routes == [chain, contact]
    assert tg.paths(network, *contact, neighbours="damp").routes == [contact, chain]
    assert tg.paths(network, *contact, neighbours="drop").routes == [contact]


@pytest.mark.parametrize("source", [tg.network, tg.information])
def test_a_path_seen_in_one_run_of_three_says_so(source):
    always = along([0, 10, 20], 0.25)
    runs = [always | {(20, 30): 0.5}, always, always]
    found = tg.paths(source(planted.angles(40, runs, 3000)), "A:1", "A:31")
    assert found.paths.loc[0, ["path", "support"]].tolist() == ["A:1 A:11 A:21 A:31", 1]
    assert "in 1 of 3 replicates" in found.findings[1]


@pytest.mark.parametrize("autocorrelation", [0, 0.9])
def test_noise_makes_no_path_between_uncoupled_halves(autocorrelation):
    halves = along(range(30), 0.3) | along(range(30, 60), 0.3)
    network = tg.network(planted.angles(60, [halves] * 3, 3000, autocorrelation=autocorrelation))
    with pytest.raises(tg.TorsiographError, match="no path from A:1 to A:60"):
        tg.paths(network, "A:1", "A:60")


def test_noise_alone_makes_no_graph():
    with pytest.raises(tg.TorsiographError, match="No two residues are coupled"):
        tg.hubs(tg.network(planted.angles(40, [{}] * 3)))


@pytest.mark.parametrize("seed", range(4))
def test_scattered_modules_are_found_under_the_chain(seed):
    couplings, labels = planted.modules(seed=seed)
    angles = planted.angles(48, [along(range(48), 0.3) | couplings] * 3, seed=seed)
    found = tg.communities(tg.network(angles))
    assert groups(found.communities["community"]) == groups(labels)
    assert set(found.communities["support"]) == set(found.groups["support"]) == {3}
    for row in found.groups.itertuples():
        members = np.flatnonzero(found.communities["community"] == row.community)
        assert angles.protein.residues.select(row.residues).tolist() == members.tolist()


@pytest.mark.parametrize("by", ["strength", "betweenness", "current_flow", "eigenvector"])
def test_the_centre_of_a_star_is_the_hub(by):
    star = {(20, node): 0.15 for node in (0, 5, 10, 15, 25, 30, 35, 39)}
    found = tg.hubs(tg.network(planted.angles(40, [along(range(40), 0.25) | star] * 3)), by=by)
    assert found.hubs.loc[0, ["residue", "support"]].tolist() == ["A:21", 3]
    assert 0 < found.hubs[f"{by}_spread"][0] < 0.2 * found.hubs[by][0]


@pytest.fixture(scope="module", params=["network", "information"])
def rerouted(request):
    """The route from A:1 to A:31 runs through A:11 in a, and through A:21 in b."""
    clusters = along([0, 5, 35, 0], 0.25) | along([30, 15, 25, 30], 0.25)
    states = (
        getattr(tg, request.param)(planted.angles(40, [clusters | route] * 3, seed=seed))
        for seed, route in enumerate([along([0, 10, 30], 0.3), along([0, 20, 30], 0.3)])
    )
    return tg.compare(*states)


def test_a_comparison_gives_the_change_of_route(rerouted):
    found = tg.paths(rerouted, "A:1", "A:31")
    table = found.paths.set_index("path")
    assert table.loc["A:1 A:11 A:31", ["rank_a", "support_a", "support_b"]].tolist() == [1, 3, 0]
    assert table.loc["A:1 A:21 A:31", ["rank_b", "support_a", "support_b"]].tolist() == [1, 0, 3]
    change = found.table("residues").set_index("residue")["usage_change"]
    # Information also sees the indirect coupling of the two ends, which makes one path in ten.
    assert change[change != 0].to_dict() == pytest.approx({"A:11": -1, "A:21": 1}, abs=0.11)


def test_a_comparison_gives_the_change_of_hubs(rerouted):
    top = tg.hubs(rerouted, by="betweenness").hubs.head(2).set_index("residue")
    assert top["betweenness_change"]["A:21"] > 0 > top["betweenness_change"]["A:11"]
    assert top["consistent"].all()


def test_a_comparison_names_the_residue_that_changes_community():
    couplings, labels = planted.modules()
    moved = {pair: value for pair, value in couplings.items() if 7 not in pair}
    moved |= {(7, node): -0.2 for node in np.flatnonzero(labels == (labels[7] + 1) % 4)}
    a, b = (tg.network(planted.angles(48, [each] * 3)) for each in (couplings, moved))
    found = tg.communities(tg.compare(a, b))
    assert found.communities.query("moved")["residue"].tolist() == ["A:8"]
    assert [finding.residues for finding in found.findings if finding.residues] == [["A:8"]]


def test_many_short_runs_are_pooled_until_they_can_confirm_a_path():
    network = tg.network(planted.angles(40, [along([0, 10, 20, 30], 0.2)] * 12, 200))
    found = tg.paths(network, "A:1", "A:31")
    assert found.routes[0] == ["A:1", "A:11", "A:21", "A:31"]
    assert "among the best paths in 3 of 3 groups of runs" in found.findings[1]


def test_a_broken_path_names_its_least_sure_step():
    always = along([0, 10, 20], 0.25)
    network = tg.network(planted.angles(40, [always | {(20, 30): 0.5}, always, always], 3000))
    steps = tg.paths(network, "A:1", "A:31").findings[2]
    assert "seen in 3, 3 and 1 of them" in steps and steps.residues == ["A:21", "A:31"]
    with pytest.raises(tg.TorsiographError, match="no coupling of A:5 stands out"):
        tg.paths(network, "A:1", "A:5")


def test_replicates_are_estimated_once_for_each_network(monkeypatch):
    link = along([0, 10, 20], 0.25)
    full, partly = (tg.network(planted.angles(40, [link, link, last], 2999)) for last in (link, {}))
    estimated, estimate = [], couplings._of_angles
    monkeypatch.setattr(
        couplings, "_of_angles", lambda *given: estimated.append(given) or estimate(*given)
    )
    asked = (tg.paths(each, "A:1", "A:21") for each in (full, partly, full, partly))
    assert [found.paths["support"][0] for found in asked] == [3, 2, 3, 2]
    assert len(estimated) == 6


def test_every_community_has_a_colour_of_its_own():
    pairs = {(first, first + 30): 0.5 for first in range(30)}
    found = tg.communities(tg.network(planted.angles(60, [pairs] * 3, 1000)))
    scene, numbers = found.scene(EdgeFilter()), found.table("residues")["community"].dropna()
    colors = {number: scene.residue_colors[index] for index, number in numbers.items()}
    assert len(set(colors.values())) == len(colors) > 24
    assert scene.legend.entries[-2][0].endswith(f"to {numbers.max():g}: other shades")
