"""What a picture holds, before any viewer draws it."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.path import Path

import torsiograph as tg
from tests.support import data, states
from torsiograph.model.edges import EdgeFilter
from torsiograph.presenting import listings, palette
from torsiograph.presenting.legend import laid_out
from torsiograph.presenting.lettering import triangles
from torsiograph.presenting.picture import picture_of
from torsiograph.presenting.round_numbers import number_in_words, round_values, rounded_up

QUICK = settings(derandomize=True, deadline=None, max_examples=200)


def picture(result, column=None, wanted=None, **scales):
    return picture_of(result, "name", result.scene(wanted or EdgeFilter()), column, **scales)


def words(shown):
    return [text.words for text in laid_out(shown).texts]


def test_the_default_is_one_cylinder_for_each_significant_tertiary_pair(oxidized):
    scene = oxidized.scene(EdgeFilter())
    wanted = data.drawn_pairs(oxidized, 29, separation=8)
    assert wanted["selected"].all()
    for name in "residue_a", "kind_a", "residue_b", "kind_b", "weight":
        assert scene.edges[name].tolist() == wanted[name].tolist()
    assert scene.cylinders.radii.max() > 3 * scene.cylinders.radii.min()
    assert oxidized.scene(EdgeFilter(source="A:14")).separation == 5  # too few are tertiary


def test_nodes_side_chains_and_names_lie_where_edges_end(oxidized):
    shown, edges = picture(oxidized), data.drawn_pairs(oxidized, 29, separation=8)
    ends = {
        (int(residue[2:]) - 1, "CB" if kind.startswith("chi") else "CA")
        for end in "ab"
        for residue, kind in zip(edges[f"residue_{end}"], edges[f"kind_{end}"], strict=True)
    }
    assert ends <= set(zip(shown.spheres.residues, shown.spheres.atoms, strict=True))
    assert set(shown.side_chains) == {residue for residue, atom in ends if atom == "CB"}
    assert list(shown.names.values())[:4] == ["Ala16", "Gly37", "Cys30", "Cys51"]


def test_a_comparison_points_out_its_bond_and_keeps_its_colours_apart(oxidized, reduced):
    shown = picture(tg.compare(oxidized, reduced, names=["wild", "cut"]), "stabilization")
    assert (shown.bonds.residues.tolist(), shown.bonds.atoms.tolist()) == ([[13, 37]], [["SG"] * 2])
    assert {"Cys14", "Cys38", "Gly36"} <= set(shown.names.values())
    assert "disulfide only in wild" in " ".join(words(shown))
    edges, residues = set(shown.cylinders.colors), set(shown.residue_colors.values())
    gaps = [np.subtract(palette.rgb(a), palette.rgb(b)) for a in edges for b in residues]
    assert np.linalg.norm(gaps, axis=1).min() > 0.25


def test_a_comparison_points_out_its_mutation(oxidized):
    def mutated(residue):
        return replace(residue, name="ALA", code="A") if residue.number == 23 else residue

    shown = picture(tg.compare(oxidized, states.with_residues(oxidized, mutated)))
    assert (shown.names[22], shown.side_chains[22]) == ("Tyr23→Ala", palette.EDITED)


def test_fixed_scales_give_a_value_the_same_width_and_colour(oxidized):
    few, many = (
        picture(oxidized, "strength", EdgeFilter(top), width_range="15-20", color_limit=100)
        for top in (5, 40)
    )
    assert few.cylinders.radii.tolist() == many.cylinders.radii[:5].tolist()
    assert {"≥ 20", "≤ 15", "0", "50", "≥ 100"} <= set(words(many))
    strength = oxidized.tables["residues"]["strength"]
    darkest = [few.residue_colors[each] == palette.ON_PROTEIN[-1].lower() for each in range(58)]
    assert darkest == (strength > 97.5).tolist()


@QUICK
@given(st.floats(1e-6, 1e6), st.floats(0, 0.75))
def test_ticks_are_round_and_written_out(high, share):
    assert high <= rounded_up(high) * (1 + 1e-8) <= 1.51 * high
    values = round_values(share * high, high)
    assert high * (1 + 1e-8) >= values[0] > values[1] > values[2] >= share * high - 1e-8 * high
    for value in (*values, rounded_up(high), rounded_up(high) / 2):
        text = number_in_words(value).replace(",", "")
        assert float(text) == pytest.approx(value) and len(text.replace(".", "").strip("0")) <= 3


def test_triangles_fill_an_outline_and_spare_its_hole():
    rng = np.random.default_rng(0)
    turns = np.exp(2j * np.pi * np.arange(15) / 15)
    rings = [turns * rng.uniform(*radii, 15) for radii in ((0.6, 1), (0.2, 0.5))]
    rings = [np.column_stack([ring.real, ring.imag])[[*range(15), 0]] for ring in rings]
    points = rng.uniform(-1, 1, (2000, 2))
    outer, inner = (Path(ring).contains_points(points) for ring in rings)
    covers = sum(Path(corners).contains_points(points).astype(int) for corners in triangles(rings))
    assert covers.tolist() == (outer & ~inner).tolist()


def test_tables_lead_with_names_and_the_column_that_matters(oxidized):
    hubs, paths = tg.hubs(oxidized), tg.paths(oxidized, "A:14", "A:55")
    listed = listings.of_table(hubs, "hubs")
    assert listed.columns[:2] == ["residue", "current flow"]
    assert [row[1] for row in listed.rows] == pytest.approx(hubs.hubs["current_flow"].tolist())
    listed = listings.of_table(paths, "paths")
    assert listed.rows[0][0].startswith("Cys14 ")
    assert [f"A:{each + 1}" for each in listed.residues[0]] == paths.routes[0]
    strengths = [row[1] for row in listings.of_table(oxidized, "residues").rows]
    assert strengths == sorted(strengths, reverse=True)


@pytest.mark.parametrize(
    ("features", "matrix", "said"),
    [("contacts", "inverse", "Occupancy"), ("positions", "correlation", "negative")],
)
def test_networks_of_whole_residues_are_drawn_too(features, matrix, said):
    topology, runs = data.example("oxidized")
    network = tg.network(tg.read_angles(topology, runs[:1]), features=features, matrix=matrix)
    shown = picture(network)
    assert said in words(shown) and len(shown.cylinders) >= 20
    edges = network.scene(EdgeFilter()).edges
    assert listings.of_edges(network.protein, edges).rows[0][0] in network.protein.residues.spoken
