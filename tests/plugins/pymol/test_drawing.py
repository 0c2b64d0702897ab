"""Cylinders and colours in a real PyMOL, checked against the coordinates of the files."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import torsiograph as tg
from tests.support import data, states
from tests.support.pymol import RefusedError

PDB = data.example("oxidized")[0]
ATOMS = [line for line in PDB.read_text().splitlines() if line.startswith("ATOM")]


def points_in(pdb):
    return {
        (f"A:{int(line[22:26])}", line[12:16].strip()): [
            float(line[at : at + 8]) for at in (30, 38, 46)
        ]
        for line in pdb.read_text().splitlines()
        if line.startswith("ATOM") and line[16] in " A"
    }


POINTS = points_in(PDB)


def expected_ends(edges, points=POINTS):
    def end(edge, side):
        name = "CB" if edge[f"kind_{side}"].startswith("chi") else "CA"
        return points[edge[f"residue_{side}"], name]

    return np.array([[end(edge, "a"), end(edge, "b")] for edge in edges])


def drawn_ends(pymol):
    return np.array(pymol("cylinders()"))[:, :6].reshape(-1, 2, 3)


def relabelled(label):
    """The example's atoms, with each residue's chain, number and insertion code from `label`."""
    return "".join(f"{line[:21]}{label(int(line[22:26]))}{line[27:]}\n" for line in ATOMS)


def test_the_strongest_edges_join_their_atoms(opened, oxidized):
    edges = opened("cmd.tg_draw(top=200, separation=1)")
    wanted = data.drawn_pairs(oxidized, 200, separation=1)
    assert [edge["weight"] for edge in edges] == pytest.approx(wanted["weight"].tolist())
    np.testing.assert_allclose(drawn_ends(opened), expected_ends(edges), atol=1e-3)
    shapes = np.array(opened("cylinders()"))
    assert np.corrcoef(shapes[:, 6], wanted["weight"])[0, 1] > 0.999
    side_chains = [sum(edge[f"kind_{end}"][:3] == "chi" for end in "ab") for edge in edges]
    colors = [tuple(color) for color in shapes[:, 7:10]]
    assert len(set(zip(side_chains, colors, strict=True))) == len(set(colors)) > 1


LABELS = {
    "negative numbers": lambda number: f"A{number - 20:4d} ",
    "insertion codes": lambda number: f"H{number // 3:4d}{' AB'[number % 3]}",
    "blank chain": lambda number: f" {number:4d} ",
    "numbers that wrap": lambda number: f"A{(number + 9970) % 10000:4d} ",
}


@pytest.mark.parametrize("label", LABELS.values(), ids=LABELS)
def test_awkward_ids_in_the_object_or_in_the_result(pymol, results, oxidized, label, tmp_path):
    (pdb := tmp_path / "relabelled.pdb").write_text(relabelled(label))
    own = tg.network(tg.read_angles(pdb, data.example("oxidized")[1]))
    wanted = expected_ends(data.drawn_pairs(oxidized, 300, separation=1).to_dict("records"))
    pymol("cmd.load(pdb, 'bpti')", pdb=pdb)
    for result in results / "oxidized", own.save(tmp_path / "own", figures=False):
        pymol("cmd.tg_load(result, 'bpti'); cmd.tg_draw(300, separation=1)", result=result)
        np.testing.assert_allclose(drawn_ends(pymol), wanted, atol=1e-3)
    first = own.protein.residues.ids[0]
    edges = pymol("cmd.tg_draw(20, source=first)", first=first)
    assert {edge["residue_a"] for edge in edges} == {first}


@pytest.mark.parametrize("moved", ["'bpti'", "object='bpti'"], ids=["atoms", "matrix"])
def test_edges_land_on_an_object_that_was_moved(opened, moved):
    opened(f"cmd.rotate('z', 90, {moved}, camera=0, origin=[0, 0, 0])")
    opened(f"cmd.translate([5, 0, -7], {moved}, camera=0)")
    points = {key: [-y + 5, x, z - 7] for key, (x, y, z) in POINTS.items()}
    edges = opened("cmd.tg_draw()")
    np.testing.assert_allclose(drawn_ends(opened), expected_ends(edges, points), atol=1e-3)


def test_edges_find_their_atoms_after_the_object_is_edited(opened):
    opened("cmd.h_add('bpti'); cmd.alter('bpti', 'resv += 100'); cmd.remove('resi 101-110')")
    edges = opened("cmd.sort(); cmd.tg_draw(top=100)")
    assert 0 < len(edges) < 100
    np.testing.assert_allclose(drawn_ends(opened), expected_ends(edges), atol=1e-3)
    assert "edges end on residues that bpti lacks" in opened.printed


def test_another_protein_is_refused_and_the_drawing_stays(opened, results):
    before = opened("cmd.fab('ACDEFGHIKLMNPQRSTVWY' * 2, 'other'); cylinders()")
    with pytest.raises(RefusedError, match="other"):
        opened("cmd.tg_load(result, 'other')", result=results / "reduced")
    with pytest.raises(RefusedError, match=r"no object typo\. Choose from bpti, other"):
        opened("cmd.tg_load(result, 'typo')")
    assert opened("cmd.tg_draw(); cylinders()") == before


def test_without_an_object_the_results_own_structure_is_loaded(pymol, results):
    pymol("cmd.fab('GGGG', 'other'); cmd.tg_load(result)", result=results / "oxidized")
    assert pymol("cmd.get_names()") == ["other", "oxidized", "tg_edges", "tg_nodes", "tg_legend"]
    wanted = expected_ends(pymol("cmd.tg_draw()"), points_in(results / "oxidized/structure.pdb"))
    np.testing.assert_allclose(drawn_ends(pymol), wanted, atol=1e-3)


@pytest.mark.parametrize("source", ["A:14", "14", "CYS14", "resi 14 and name SG", "pick1"])
def test_a_source_is_an_id_or_a_selection(opened, oxidized, source):
    opened("cmd.select('pick1', 'resi 14 and name N')")
    edges = opened("cmd.tg_draw(top=5, source=source, separation=1)", source=source)
    wanted = data.drawn_pairs(oxidized, 5, source="A:14", separation=1)["weight"].tolist()
    assert [edge["weight"] for edge in edges] == pytest.approx(wanted)


def test_colours_come_back_even_from_a_saved_session(opened, tmp_path):
    state = "atoms('bpti', 'color, b'), cmd.get('cartoon_color', 'bpti')"
    opened("cmd.spectrum('count', 'rainbow', 'bpti'); cmd.set('cartoon_color', 'red', 'bpti')")
    opened("cmd.alter('bpti', 'b = index / 8')")
    before, _ = both = opened(state)
    during, override = opened(f"cmd.tg_color('strength'); cmd.tg_color(); {state}")
    assert override == "default"
    assert all(
        now[0] != then[0] and now[1] == then[1] for now, then in zip(during, before, strict=True)
    )
    drawn = opened("cmd.save(pse); cylinders()", pse=tmp_path / "saved.pse")
    opened("cmd.tg_clear(); cmd.reinitialize(); cmd.load(pse)")
    assert opened("cylinders()") == drawn
    assert opened(state)[0] == during
    assert len(opened("cmd.tg_draw(top=3)")) == 3
    assert opened(f"cmd.tg_clear(); {state}") == both
    assert opened("cmd.get_names('all')") == ["bpti"]


def test_clearing_spares_what_the_user_did_meanwhile(opened):
    before = opened("atoms('bpti and not resi 5', 'color')")
    opened("cmd.tg_color('strength'); cmd.color('yellow', 'resi 5'); cmd.set_name('bpti', 'new')")
    opened("cmd.load_cgo([cgo.SPHERE, 0, 0, 0, 1], 'tg_mine'); cmd.tg_clear()")
    assert opened("atoms('new and not resi 5', 'color')") == before
    assert opened("cmd.count_atoms('resi 5 and not color yellow')") == 0
    assert opened("cmd.get_names()") == ["new", "tg_mine"]


def test_the_legend_is_in_the_corner_and_leaves_the_view_alone(opened, tmp_path):
    opened("cmd.tg_clear(); cmd.orient(); cmd.turn('y', 50); cmd.zoom()")
    view = opened("cmd.get_view()")
    assert opened("cmd.tg_draw(kinds='chi1-chi1'); cmd.get_view()") == view
    assert opened("cmd.delete('tg_edges tg_nodes'); cmd.zoom(); cmd.get_view()") == pytest.approx(
        view
    )
    opened("cmd.disable('bpti'); cmd.png(png, 320, 240, ray=1)", png=tmp_path / "legend.png")
    left, top, right, _ = Image.open(tmp_path / "legend.png").convert("RGB").getbbox()
    assert left < 20 and top > 160 and 50 < right < 160


@pytest.mark.parametrize(
    "case",
    [
        "altlocs-and-microheterogeneity",
        "antibody-insertion-codes",
        "gzipped-mmcif",
        "hybrid-36-numbering",
        "namd-segids",
        "two-chains-in-gro",
    ],
)
def test_real_files_that_pymol_reads_in_its_own_way(pymol, shared, case, tmp_path):
    """Cylinders have the lengths that the backend's reading of the same file gives."""
    folder = shared / "cases" / case
    topology = folder / json.loads((folder / "expect.json").read_text())["topology"]
    protein = tg.read_angles(topology).protein
    noise = np.random.default_rng(0).normal(0, 0.3, (60, len(protein.labels)))
    network = tg.network(tg.Angles.from_arrays([noise], labels=protein.labels), matrix="covariance")
    result = replace(network, protein=protein).save(tmp_path / "noise", figures=False)
    pymol("cmd.load(file, 'real'); cmd.tg_load(result, 'real')", file=topology, result=result)
    edges = pymol("cmd.tg_draw(top=300)")
    points = {
        (residue, name): protein.structure.coordinates[atom]
        for name in ("CA", "CB")
        for residue, atom in zip(protein.residues.ids, protein.atoms_named(name), strict=True)
    }
    assert len(edges) == 300
    np.testing.assert_allclose(
        np.linalg.norm(np.diff(drawn_ends(pymol), axis=1), axis=2),
        np.linalg.norm(np.diff(expected_ends(edges, points), axis=1), axis=2),
        atol=0.01,
    )


def test_edges_land_on_a_crystal_structure(pymol, results, crystal):
    pymol("cmd.load(pdb, 'xray'); cmd.tg_load(net, 'xray')", pdb=crystal, net=results / "oxidized")
    edges = pymol("cmd.tg_draw(top=100)")
    assert len(edges) == 100
    np.testing.assert_allclose(
        drawn_ends(pymol), expected_ends(edges, points_in(crystal)), atol=1e-3
    )


def test_edges_keep_to_the_chosen_chain_of_an_oligomer(pymol, results, homodimer):
    pymol("cmd.load(pdb, 'two')", pdb=homodimer, net=results / "oxidized")
    with pytest.raises(RefusedError, match=r"chain C, D of two .* chain="):
        pymol("cmd.tg_load(net, 'two')")
    with pytest.raises(RefusedError, match=r"no chain A\. Choose from C, D"):
        pymol("cmd.tg_load(net, 'two', 'A')")
    pymol("cmd.tg_load(net, 'two', chain='D'); cmd.tg_hubs(no_figures=1); cmd.tg_load()")
    edges = pymol("cmd.tg_draw(top=9, source='chain D and resi 30')")
    assert all("A:30" in (edge["residue_a"], edge["residue_b"]) for edge in edges)
    np.testing.assert_allclose(drawn_ends(pymol) - [60, 0, 0], expected_ends(edges), atol=1e-3)


def test_divergence_shows_the_side_chain_in_both_states_in_any_frame(pymol, turned):
    code = (
        "cmd.load(pdb, 'bpti'); cmd.load_traj(xtc, 'bpti', stop=300); cmd.tg_load(result, 'bpti')"
    )
    pymol(code, pdb=PDB, xtc=data.example("oxidized")[1][1], result=turned)
    pymol("cmd.tg_color('divergence')")
    for state in 1, 250:
        pymol(f"cmd.frame({state}); cmd.ray(8, 8)")
        atoms = pymol(f"cmd.get_coords('bpti and resi 22 and name N+CA+CB', {state}).tolist()")
        sticks = np.array(pymol("cylinders('tg_side_chains')"))[:, :6]
        states.assert_side_chains(sticks, atoms, turned)
    pymol("cmd.tg_color('stabilization')")
    assert "tg_side_chains" not in pymol("cmd.get_names()")
