"""From the command to the folder, its figures and its scenes."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import torsiograph as tg
from tests.support import data
from tests.support import plain_information as plain
from torsiograph.catalogue import catalogue
from torsiograph.errors import TooLargeError
from torsiograph.model.edges import EdgeFilter


def call(name, output, **arguments):
    topology, runs = data.example("oxidized")
    if name != "pool":
        arguments |= {"topology": topology, "trajectories": runs}
    catalogue()[name].call({"output": output, **arguments})
    return {path.stem for path in output.glob("figures/*.png")}


def test_information_is_saved_with_the_fixed_columns(bpti, tmp_path):
    figures = call("information", tmp_path / "mi")
    assert figures >= {"map", "errors", "largest-errors", "triples", "entropy"}
    header = (tmp_path / "mi" / "pairs.csv").read_text().partition("\n")[0]
    assert header.startswith(
        "residue_a,residue_b,mi,mi2,mi3,mi_lr,mi_permuted,mi_diff,paper_selected,selected,"
    )
    pd.testing.assert_frame_equal(tg.load(tmp_path / "mi").pairs, bpti.pairs, atol=1e-8)
    results = [tmp_path / "mi", bpti.save(tmp_path / "again", figures=False)]
    assert "regression" in call("pool", tmp_path / "pooled", results=results)
    with pytest.raises(tg.TorsiographError, match="twice"):
        tg.pool(bpti, bpti)


def test_segments_and_binning_draw_their_figures(tmp_path):
    assert call("segments", tmp_path / "kl", block_kl=20) == {"divergence", "excess"}
    results = [tmp_path / "kl", tg.load(tmp_path / "kl").save(tmp_path / "again", figures=False)]
    assert call("pool", tmp_path / "all", results=results) == {"divergence", "excess"}
    assert call("segments", tmp_path / "none", block_kl=1e-9) == set()
    assert tg.load(tmp_path / "none").segments.empty
    assert call("binning", tmp_path / "bins", select="A:1-6") == {"binning"}


def test_too_many_bins_are_refused_before_a_file_is_opened(tmp_path):
    with pytest.raises(TooLargeError, match="would fit"):
        catalogue()["information"].call(
            {"topology": tmp_path / "absent.pdb", "output": tmp_path / "mi", "bins": 10_000}
        )


def test_a_result_with_nothing_selected_still_shows(tmp_path):
    states = np.random.default_rng(0).integers(3, size=(6, 200))
    result = tg.load(tg.information(plain.angles_of(states, [2, 2, 2])).save(tmp_path / "mi"))
    assert list(result.figures()) == ["map", "entropy"]
    assert not result.residue_weights(0).any()
    for kinds in None, "backbone", "triples":
        assert len(result.scene(EdgeFilter(kinds=kinds)).cylinders) == 0


def test_scenes_draw_what_they_list(bpti):
    protein, ids = bpti.protein, bpti.protein.residues.ids
    for kinds, atoms in (None, {"CA"}), ("chi1-chi1", {"CB"}), ("triples", {"CA", "CB"}):
        scene = bpti.scene(EdgeFilter(top=30, kinds=kinds, separation=1))
        listed = bpti.edges(kinds=kinds, separation=1)
        listed = listed[~listed[["residue_a", "residue_b"]].apply(frozenset, axis=1).duplicated()][
            :30
        ]
        assert len(listed) > 5
        assert ids[scene.cylinders.residues].tolist() == [
            list(ends) for ends in zip(listed.residue_a, listed.residue_b, strict=True)
        ]
        ends = scene.cylinders.atom_indices(protein.residues, protein.atoms_named)
        assert set(protein.structure.atoms.name[ends].ravel()) == atoms
        assert (np.diff(scene.cylinders.radii) <= 0).all()


@pytest.mark.parametrize("scale", np.geomspace(0.01, 0.1, 5, endpoint=False))
def test_the_numbers_on_the_maps_colour_bars_never_touch(bpti, scale):
    scaled = replace(bpti, arrays={**bpti.arrays, "matrix": scale * bpti.matrix})
    figure = scaled.plot("map")
    figure.draw_without_rendering()
    for image in figure.axes[0].images:
        labels = image.colorbar.ax.get_xticklabels() or image.colorbar.ax.get_yticklabels()
        boxes = [label.get_window_extent() for label in labels]
        assert len(boxes) >= 3 and not any(a.overlaps(b) for a, b in pairwise(boxes))
        shown = [float(label.get_text()) for label in labels]
        np.testing.assert_allclose(shown, image.colorbar.get_ticks())
