"""Scenes land on the right atoms of whatever the viewer has loaded."""

import numpy as np
import pytest

from tests.support import data
from tests.support.backends import register, table_of
from torsiograph.errors import InputError, SelectionError
from torsiograph.model.edges import EdgeFilter
from torsiograph.presenting.palette import rgb
from torsiograph.server.protocol import ExpiredError

COLUMNS, POINTS = table_of(data.example("oxidized")[0])


def changed(rows=slice(None), **columns):
    """The example's atoms, known to the viewer by their row in the file."""
    table = {**COLUMNS, "index": np.arange(len(POINTS))}
    table |= {name: np.broadcast_to(values, len(POINTS)) for name, values in columns.items()}
    return {name: column[rows] for name, column in table.items()}, POINTS[rows]


def drawn(client, saved, atoms, **wanted):
    """The scene, after checking each cylinder against its row of the edge table."""
    scene = client.request("draw", result=saved, atoms=atoms, **wanted).body
    for cylinder, row in zip(scene["cylinders"], scene["edges"]["rows"], strict=True):
        for atom, residue, kind in zip(cylinder, row[0:4:2], row[1:4:2], strict=False):
            assert f"A:{COLUMNS['number'][atom]}" == residue
            assert COLUMNS["name"][atom] == ("CB" if kind.startswith("chi") else "CA")
    return scene


@pytest.mark.parametrize(
    ("viewer", "columns"),
    [
        ("pymol", {}),
        ("pymol", {"chain": ""}),
        ("pymol", {"chain": "Q", "number": COLUMNS["number"] - 20}),
        ("pymol", {"number": COLUMNS["number"] + 1}),
        ("vmd", {"chain": "X"}),
        ("vmd", {"chain": "P", "segment": "PROA"}),
    ],
)
def test_edges_find_their_atoms_under_any_numbering(client, saved, oxidized, viewer, columns):
    scene = drawn(client, saved, register(client, *changed(**columns), viewer), top="40")
    expected = oxidized.scene(EdgeFilter(top=40)).edges
    assert [row[0] for row in scene["edges"]["rows"]] == list(expected["residue_a"])
    assert [row[4] for row in scene["edges"]["rows"]] == pytest.approx(list(expected["weight"]))


def test_edges_on_missing_residues_are_counted(client, saved):
    atoms = register(client, *changed(COLUMNS["number"] > 15))
    scene = drawn(client, saved, atoms, top=60)
    lost = 60 - len(scene["cylinders"])
    assert scene["notes"] == [f"{lost} edges end on residues that object lacks."]
    assert client.request("match", result=saved, atoms=atoms).body["matched"] == 58 - 15


def test_an_unrelated_or_ambiguous_object_is_refused(client, saved):
    atoms = register(client, *changed(residue_name="TRP"))
    with pytest.raises(InputError, match="unrelated"):
        drawn(client, saved, atoms)
    copies = [changed(chain=chain)[0] for chain in "BC"]
    dimer = {name: np.concatenate([copy[name] for copy in copies]) for name in copies[0]}
    with pytest.raises(InputError, match="ambiguous"):
        drawn(client, saved, register(client, dimer, np.r_[POINTS, POINTS + 50]))
    with pytest.raises(ExpiredError):
        drawn(client, saved, "unknown")


def test_a_viewers_selection_becomes_the_results_ids(client, saved):
    atoms = register(client, *changed(number=COLUMNS["number"] + 100))
    indices = np.flatnonzero(np.isin(COLUMNS["number"], [14, 38]))[::3]
    own = client.request("residues", atoms=atoms, indices=indices).body
    theirs = client.request("residues", atoms=atoms, indices=indices, result=saved).body
    assert (own["selection"], theirs["selection"]) == ("A:114,A:138", "A:14,A:38")
    rows = drawn(client, saved, atoms, source=theirs["selection"])["edges"]["rows"]
    assert rows
    assert all({row[0], row[2]} & {"A:14", "A:38"} for row in rows)
    with pytest.raises(SelectionError):
        client.request("residues", atoms=atoms, indices=[])


def test_colours_cover_each_residue_once_and_follow_its_value(client, saved, oxidized):
    atoms = register(client, *changed())
    scene = client.request("color", result=saved, atoms=atoms, column="strength").body
    assert sorted(atom for _, some in scene["colors"] for atom in some) == list(range(len(POINTS)))
    table = oxidized.table("residues")
    strongest = table["residue"][table["strength"].idxmax()]
    darkest = min(scene["colors"], key=lambda pair: sum(rgb(pair[0])))[1]
    assert strongest in {f"A:{number}" for number in COLUMNS["number"][darkest]}


@pytest.mark.parametrize(
    ("viewer", "chain", "segment", "named"),
    [
        ("vmd", "X", "", "A"),
        ("pymol", "X", "", "X"),
        ("vmd", "P", "PROA", "PROA"),
        ("pymol", "4", "4AKE", "4AKE"),
        ("pymol", "B", "PROA", "B"),
    ],
)
def test_chains_that_a_viewer_invents_give_way(client, viewer, chain, segment, named):
    atoms = register(client, *changed(chain=chain, segment=segment), viewer)
    assert client.request("residues", atoms=atoms, indices=[0]).body["residues"] == [f"{named}:1"]


def test_an_empty_view_says_when_neighbours_would_fill_it(client, saved):
    atoms, wanted = register(client, *changed()), {"kinds": "phi-psi", "percentile": 99.9}
    scene = drawn(client, saved, atoms, **wanted)
    assert not scene["cylinders"] and "separation to 1" in scene["notes"][0]
    assert drawn(client, saved, atoms, separation=1, **wanted)["cylinders"]
