"""Pictures stay true through movies, scenes and new names, and become figures."""

import subprocess

import numpy as np
import pytest
from PIL import Image

from tests.support import data, images
from tests.support.pymol import RefusedError, environment
from torsiograph.cli import main
from torsiograph.presenting import palette

PDB, RUNS = data.example("oxidized")
LOOK = "atoms('bpti', 'color, label, reps'), cmd.get_object_settings('bpti') or None"
LOOK += ", cmd.get('ray_transparency_shadows')"


def traced(pymol, file):
    pymol("cmd.png(file, 120, 90, ray=1)", file=file)
    return images.pixels(file)


def test_a_movie_has_each_frames_own_cylinders(opened, tmp_path):
    opened("cmd.load_traj(run, 'bpti', 1, interval=200); cmd.hide('cartoon')", run=RUNS[0])
    opened("cmd.disable('tg_legend')")
    opened("cmd.mpng(prefix, mode=2, width=120, height=90)", prefix=f"{tmp_path}/movie")
    assert opened("cmd.get_movie_length(), cmd.count_frames()") == [0, 3]
    frames = [images.pixels(file) for file in sorted(tmp_path.glob("movie*.png"))]
    assert (frames[0] != frames[2]).any(axis=2).sum() > 200
    for number, frame in enumerate(frames, 1):
        opened(f"cmd.frame({number}); cmd.tg_draw(); cmd.disable('tg_legend')")
        assert (frame != traced(opened, tmp_path / "still.png")).any(axis=2).sum() < 10


def test_the_legend_stays_in_a_movie_that_turns_and_its_commands_are_kept(opened, tmp_path):
    opened("cmd.mset('1 x3'); [cmd.mdo(frame, 'turn y, 40') for frame in (1, 2, 3)]")
    try:
        opened("cmd.disable('bpti tg_edges tg_nodes')")
        opened("cmd.mpng(prefix, mode=2, width=160, height=90)", prefix=f"{tmp_path}/movie")
        assert opened("cmd.get_session('none')['movie'][5]") == ["turn y, 40"] * 3
    finally:
        opened("cmd.mset()")
    boxes = [Image.open(file).convert("RGB").getbbox() for file in tmp_path.glob("movie*.png")]
    assert len(boxes) == 3 and np.ptp(boxes, axis=0).max() <= 1 and boxes[0][0] < 5


def test_a_picture_on_the_same_line_as_its_frame(opened, tmp_path):
    opened("cmd.load_traj(run, 'bpti', 1, interval=100)", run=RUNS[0])
    assert opened.type(f"frame 5; turn y, 70; png {tmp_path}/x.png, 120, 90, ray=1")
    opened("cmd.tg_clear(); cmd.tg_draw()")
    np.testing.assert_array_equal(
        images.pixels(tmp_path / "x.png"), traced(opened, tmp_path / "y.png")
    )


def test_cylinders_that_cannot_follow_are_hidden(opened):
    opened("cmd.remove('resi 1'); cmd.ray(8, 8)")
    assert "tg_edges" in opened("cmd.get_names(enabled_only=1)")
    opened("cmd.rotate('x', 40, 'bpti'); cmd.ray(8, 8)")
    assert "tg_edges" not in opened("cmd.get_names(enabled_only=1)")
    assert "tg_edges" in opened("cmd.tg_draw(); cmd.get_names(enabled_only=1)")


def test_the_legend_casts_no_shadow(opened, tmp_path):
    """On a surface that fills the view, lit from the lower left."""
    opened("cmd.reset(); cmd.show_as('surface', 'bpti')")
    opened("cmd.zoom('resi 30', 3); cmd.clip('slab', 40)")
    opened("cmd.set('orthoscopic', 1); cmd.set('light', [0.6, 0.6, -1])")
    try:
        with_legend = traced(opened, tmp_path / "with.png")
        opened("cmd.set('ray_transparency_shadows', 1)")
        shadowed = traced(opened, tmp_path / "shadowed.png")
        opened("cmd.set('ray_transparency_shadows', 0); cmd.disable('tg_legend')")
        without = traced(opened, tmp_path / "without.png")
    finally:
        opened("cmd.set('orthoscopic', 0); cmd.set('light', [-0.4, -0.4, -1])")
    assert np.abs(with_legend - without)[-30:, :40].max() > 30
    darkened = [((without - each)[:55].max(axis=2) > 12).sum() for each in (with_legend, shadowed)]
    assert darkened[0] == 0 and darkened[1] > 10


def test_a_scene_brings_back_its_own_edges_legend_and_result(opened, results, turned):
    before = opened(f"cmd.tg_clear(); cmd.scene('plain', 'store'); {LOOK}")
    shown = f"{LOOK}, cylinders(), plugin('canvas.stored').stored('legend')['letterings']"
    first = opened(f"cmd.tg_draw(7); cmd.tg_color(); cmd.scene('first', 'store'); {shown}")
    opened("cmd.tg_load(result, 'bpti'); cmd.tg_draw(3); cmd.tg_color()", result=turned)
    second = opened(f"cmd.scene('new', 'store'); {shown}")
    try:
        assert opened(f"cmd.scene('first'); {shown}") == first != second
        assert opened("plugin('session').result()") == str(results / "oxidized")
        assert opened(f"cmd.tg_clear(); cmd.scene('', 'next'); {shown}") == second
        assert opened(f"cmd.scene('plain'); {LOOK}") == before
        assert opened("cmd.get_names()") == ["bpti"]
        assert opened(f"cmd.scene('first'); cmd.tg_clear(); {LOOK}") == before
    finally:
        opened("cmd.scene('*', 'clear')")


def test_the_backbone_is_thinned_and_named_until_cleared(opened):
    opened("cmd.tg_clear(); cmd.set('cartoon_loop_radius', 0.7, 'bpti')")
    before = opened(f"cmd.label('resi 16 and name CA', '\"mine\"'); {LOOK}")
    opened("cmd.tg_draw()")
    assert opened("cmd.get_setting_float('cartoon_loop_radius', 'bpti')") < 0.2
    labels = dict(opened("atoms('rep labels', 'resv, label')"))
    assert (labels[16], labels[30], labels[51]) == ("mine", "Cys30", "Cys51")
    assert opened(f"cmd.tg_clear(); {LOOK}") == before


def test_two_results_stand_side_by_side(opened, results):
    first = opened("cmd.tg_draw(5); cmd.tg_color(); cylinders(), atoms('bpti', 'color')")
    opened("cmd.load(pdb, 'other'); cmd.translate([40, 0, 0], 'other')", pdb=PDB)
    opened("cmd.tg_load(result, 'other'); cmd.tg_draw(9)", result=results / "reduced")
    assert opened("cylinders('tg_edges_bpti'), atoms('bpti', 'color')") == first
    assert opened("len(plugin('canvas.stored').stored('legend')['letterings'])") == 2
    counts = "len(cylinders()), len(cylinders('tg_edges_other'))"
    assert opened(f"cmd.tg_draw(top=3, object='bpti'); {counts}") == [3, 9]
    assert "tg_edges_other" not in opened("cmd.disable('other'); cmd.tg_load(); cmd.get_names()")
    assert opened("cmd.tg_clear(); cmd.get_names()") == ["bpti", "other"]


def test_a_figure_has_its_size_and_names_and_leaves_the_session_alone(opened, tmp_path):
    state = f"{LOOK}, cmd.get('bg_rgb'), cmd.get_names(enabled_only=1)"
    before = opened(f"cmd.tg_draw(1); cmd.disable('tg_nodes'); {state}")
    opened("cmd.tg_figure(file, 451, 303)", file=tmp_path / "view.png")
    assert opened(state) == before
    assert Image.open(tmp_path / "view.png").size == (451, 303)
    opened("cmd.tg_figure(file, 450)", file=tmp_path / "view.svg")
    images.assert_names_point_at(tmp_path / "view.svg", ["Ala16", "Gly37"], palette.BACKBONE)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("tg_figure('bpti.pdb')", r"End its name in \.png"),
        ("tg_figure('x.png', 90000)", "from 100 to 8,000"),
        ("tg_figure('absent/x.png')", "no folder absent"),
        ("tg_figure('x.png', background='plaid')", "no colour plaid"),
        ("tg_draw(width_range='30-10')", "such as 10-30"),
        ("tg_color('strength', 0)", "above 0"),
        ("tg_draw(object='tg_edges')", "no object tg_edges"),
    ],
)
def test_refusals(opened, call, words):
    with pytest.raises(RefusedError, match=words):
        opened(f"cmd.{call}")


def test_an_exported_script_draws_the_same_picture(pymol, program, turned, tmp_path):
    options = "--top", "9", "--column", "divergence", "--color-limit", "1"
    assert not main(["export", str(turned), "-o", f"{tmp_path}/view.pml", *options])
    line = "png script.png, 120, 90, ray=1"
    command = program("pymol"), "-cqky", "view.pml", "-d", line
    subprocess.run(command, cwd=tmp_path, env=environment(tmp_path), check=True)
    pymol("cmd.reset(); cmd.tg_load(result); cmd.tg_draw(9)", result=turned)
    pymol("cmd.tg_color('divergence', 1)")
    ours = traced(pymol, tmp_path / "plugin.png")
    assert ours.std() > 10
    assert np.abs(ours - images.pixels(tmp_path / "script.png")).mean() < 0.2
