"""Pictures in real VMD: saved states, results side by side, figures and exported scripts."""

import numpy as np
import pytest
from PIL import Image

from tests.support import data, images
from tests.support.tcl import TclError, Vmd
from torsiograph.cli import main
from torsiograph.presenting import palette

TOPOLOGY, TRAJECTORIES = data.example("oxidized")
SELECTION = "molinfo top get {numreps {selection 0}}"
SCALE = "for {set id 0} {$id < [colorinfo max]} {incr id} {lappend s [colorinfo rgb $id]}; set s"


@pytest.fixture(scope="module")
def bare(program, tmp_path_factory):
    """A VMD that has never heard of the package."""
    command = [program("vmd"), "-dispdev", "text"]
    with Vmd(command, tmp_path_factory.mktemp("bare"), load=False) as vmd:
        yield vmd


def picture(vmd):
    """Every cylinder with its colour, and the colour of each atom of the backbone."""
    nodes = vmd.list("molinfo list")[vmd.names().index("tg_nodes")]
    backbone = vmd.numbers(f"""set colors {{}}
        foreach id [[atomselect {nodes} all] get beta] {{
            lappend colors [colorinfo rgb [expr {{int($id)}}]]
        }}
        set colors""")
    return np.concatenate([vmd.cylinders().ravel(), vmd.cylinders("tg_nodes").ravel(), backbone])


def empty(vmd):
    vmd("foreach each [molinfo list] {mol delete $each}; display update")
    vmd.output.clear()


@pytest.mark.parametrize("own_molecule", [False, True])
def test_a_saved_state_comes_back_whole(vmd, bare, results, tmp_path, own_molecule):
    if own_molecule:
        vmd.load(TOPOLOGY)
    scale = vmd(f"set s {{}}; {SCALE}")
    vmd("torsiograph load", results / "oxidized")
    vmd("torsiograph draw -top 7; torsiograph color strength")
    before, name = picture(vmd), vmd("molinfo top get name")
    vmd("save_state", tmp_path / "saved.vmd")
    np.testing.assert_allclose(picture(vmd), before)
    vmd("torsiograph load", results / "reduced")
    for viewer in vmd, bare:
        empty(viewer)
        viewer("play", tmp_path / "saved.vmd")
        assert not [line for line in viewer.output if "ERROR" in line or "invalid" in line]
        np.testing.assert_allclose(picture(viewer), before, atol=2e-3)
        assert viewer("molinfo top get name") == name
    assert len(vmd.list("torsiograph draw -top 3")) == 3
    assert vmd("dict get [torsiograph info] name") == "oxidized"
    vmd("torsiograph clear")
    assert len(vmd.names()) == 1
    assert "fragment" not in vmd(SELECTION)
    assert vmd(f"set s {{}}; {SCALE}") == scale


def test_a_saved_state_keeps_an_edit(vmd, tmp_path):
    vmd.load(TOPOLOGY)
    vmd("torsiograph disulfide reduce A:14 A:38; save_state", tmp_path / "edited.vmd")
    atoms = "[atomselect top all] get {name resid chain x y z}"
    before = vmd(atoms)
    empty(vmd)
    vmd("play", tmp_path / "edited.vmd")
    assert vmd(atoms) == before


def test_a_colouring_adds_no_representation_and_the_users_gives_way(vmd, results):
    vmd.load(TOPOLOGY)
    vmd("mol addrep top; mol modselect 1 top {resid 14}")
    before = vmd(SELECTION)
    vmd("torsiograph load", results / "oxidized")
    vmd("torsiograph color strength")
    counts = "[atomselect top [lindex [molinfo top get {{selection %d}}] 0]] num"
    assert [vmd("molinfo top get numreps"), vmd(counts % 0), vmd(counts % 1)] == ["2", "0", "6"]
    vmd("torsiograph clear")
    assert vmd(SELECTION) == before


def test_two_results_stand_side_by_side(vmd, results):
    first, second = vmd.load(TOPOLOGY), vmd.load(TOPOLOGY)
    vmd(f"[atomselect {second} all] moveby {{40 0 0}}")
    vmd("torsiograph load", results / "oxidized", "-mol", first)
    vmd("torsiograph draw -top 5")
    drawn = vmd.cylinders()
    vmd("torsiograph load", results / "reduced", "-mol", second)
    vmd("torsiograph draw -top 9 -width-range 0-100")
    np.testing.assert_allclose(vmd.cylinders(f"tg_edges_{first}"), drawn)
    assert len(vmd.cylinders()) == 9 and vmd.cylinders()[:, 6].max() < 0.25
    vmd(f"torsiograph draw -top 3 -mol {first}")
    assert (len(vmd.cylinders()), len(vmd.cylinders(f"tg_edges_{second}"))) == (3, 9)
    assert vmd("dict get [torsiograph info] name") == "oxidized"


@pytest.mark.parametrize("projection", ["Orthographic", "Perspective"])
def test_a_figure_has_its_size_and_names(vmd, results, tmp_path, projection):
    vmd("torsiograph load", results / "oxidized")
    vmd(f"display projection {projection}; rotate y by 90; torsiograph draw -top 1")
    state = "list [colorinfo category Display Background] [axes location] [display get depthcue]"
    before = vmd(state), vmd.shapes("tg_nodes")
    vmd("torsiograph figure -width 450", tmp_path / "view.svg")
    images.assert_names_point_at(tmp_path / "view.svg", ["Ala16", "Gly37"], palette.BACKBONE)
    assert (vmd(state), vmd.shapes("tg_nodes")) == before
    vmd("torsiograph figure -width 151 -height 201", tmp_path / "view.png")
    assert Image.open(tmp_path / "view.png").size == (151, 201)
    with pytest.raises(TclError, match="add -overwrite"):
        vmd("torsiograph figure", tmp_path / "view.png")


def test_an_exported_script_draws_the_same_picture(vmd, bare, turned, tmp_path):
    options = "--top", "9", "--column", "divergence", "--color-limit", "1"
    assert not main(["export", str(turned), "-o", f"{tmp_path}/view.tcl", *options])
    vmd("torsiograph load", turned)
    vmd("torsiograph draw -top 9; torsiograph color divergence -color-limit 1")
    empty(bare)
    bare("source", tmp_path / "view.tcl")
    np.testing.assert_allclose(picture(bare), picture(vmd), atol=2e-3)
    assert len(bare.shapes("tg_legend")) == len(vmd.shapes("tg_legend")) > 1000
