"""Figures as a referee sees them, and `plot` with a selection, a size and an ax."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

import torsiograph as tg
from tests.support import states
from torsiograph.errors import ArgumentError, SelectionError
from torsiograph.model.residues import Residue, Residues
from torsiograph.presenting.residue_axes import ShownResidues

TWO_LOOPS = "A:12-16,A:35-39"
THEIR_NAMES = [
    "Gly12",
    "Pro13",
    "Cys14",
    "Lys15",
    "Ala16",
    "Tyr35",
    "Gly36",
    "Gly37",
    "Cys38",
    "Arg39",
]


def ticks(axis):
    return dict(
        zip(axis.get_ticklocs(), (t.get_text() for t in axis.get_ticklabels()), strict=True)
    )


@pytest.mark.parametrize("seed", range(12))
def test_ticks_are_round_name_their_residue_and_never_touch(seed):
    random = np.random.default_rng(seed)
    first, count = int(random.integers(-5, 900)), int(random.choice([3, 20, 58, 300, 1500]))
    residues = Residues(
        Residue(chain, number, "", "ALA", "A", number)
        for chain in "ABC"[: 1 + seed % 3]
        for number in range(first, first + count)
    )
    figure = Figure(figsize=random.uniform(3, 9, 2))
    axes = figure.subplots()
    ShownResidues(residues, np.arange(len(residues))).label_map(axes)
    for axis in axes.xaxis, axes.yaxis:
        boxes = [label.get_window_extent() for label in axis.get_ticklabels()]
        assert boxes and not any(a.overlaps(b) for a, b in pairwise(boxes))
        if axis.get_label_text() == "Residue":
            shown = {int(place): text for place, text in ticks(axis).items()}
            assert shown == {place: residues.spoken[place] for place in shown}
            assert count < 300 or all(residues[place].number % 10 == 0 for place in shown)


def test_the_matrix_names_the_residue_of_each_ticked_row(oxidized):
    axes = oxidized.plot("matrix", select=TWO_LOOPS).axes[0]
    protein = oxidized.protein
    rows = [
        node
        for kind in protein.nodes.symbols
        for node in protein.nodes.of_kind(kind)
        if protein.residues.spoken[protein.nodes.residue[node]] in THEIR_NAMES
    ]
    expected = oxidized.weights[np.ix_(rows, rows)]
    np.testing.assert_allclose(axes.images[0].get_array().filled(0), np.triu(expected, 1))
    owners = protein.residues.spoken[protein.nodes.residue[rows]]
    assert len(ticks(axes.yaxis)) > 10
    assert all(owners[int(place)] == text for place, text in ticks(axes.yaxis).items())


def test_a_selection_shows_its_own_values(change):
    axes = change.plot("stabilization", select=TWO_LOOPS).axes
    assert list(ticks(axes[-1].xaxis).values()) == THEIR_NAMES
    expected = change.residues.set_index("residue")["stabilization"]
    ids = [f"A:{name[3:]}" for name in THEIR_NAMES]
    np.testing.assert_allclose(axes[0].patches[0].get_data().values, expected[ids])
    assert [text.get_text() for text in axes[0].texts] == ["Gly36"]


def test_a_map_of_a_selection_keeps_each_edge_on_its_residues(oxidized):
    axes = oxidized.plot("contacts", select=TWO_LOOPS).axes[0]
    drawn = {
        (THEIR_NAMES[int(y)], THEIR_NAMES[int(x)]) for x, y in axes.collections[0].get_offsets()
    }
    edges = oxidized.edges(kinds="backbone", separation=5).query("selected")
    ends = (oxidized.protein.residues.spoken_of(edges[end]) for end in ("residue_a", "residue_b"))
    assert drawn == {pair for pair in zip(*ends, strict=True) if set(pair) <= set(THEIR_NAMES)}
    assert len(drawn) > 5


def test_a_route_is_as_long_as_its_path(oxidized):
    paths = tg.paths(oxidized, "A:14", "A:55")
    drawn = paths.plot("routes").axes[0].findobj(LineCollection)
    ends = [lines.get_segments()[-1][1, 0] for lines in drawn]
    np.testing.assert_allclose(ends, paths.paths["length"], rtol=1e-5)
    best, last = ({tuple(color) for color in lines.get_colors()} for lines in (drawn[0], drawn[-1]))
    assert len(best) == 1 and last - best


def test_no_legend_hides_data_and_states_go_by_name(oxidized, change):
    graphs = tg.hubs(change), tg.paths(change, "A:14", "A:55")
    for result in tg.network(tg.read_angles(oxidized, select="A:10-40")), change, *graphs:
        for name in result.figures():
            figure = result.plot(name)
            figure.draw_without_rendering()
            parts = [*figure.legends, *figure.axes]
            for first, second in combinations(parts, 2):
                assert not first.get_window_extent().overlaps(second.get_window_extent()), name
            assert not any(axes.get_legend() for axes in figure.axes), name
            words = " ".join(
                text.get_text() for text in figure.findobj(lambda x: hasattr(x, "get_text"))
            )
            assert result.kind == "network" or ("intact" in words and "cut" in words), name


def test_a_label_stays_text_and_within_the_figure(oxidized):
    label = r"$\frac{$ " + "long " * 30
    angles = states.with_residues(oxidized, lambda residue: replace(residue, label=label))
    figure = angles.plot(select="A:14-16")
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert ticks(figure.axes[1].xaxis)[0].startswith(r"Cys14[$\frac{$")


def test_a_long_label_that_is_not_ticked_takes_no_room(oxidized):
    def labelled(residue):
        return replace(residue, label="a rather long label" * (residue.number == 14))

    plain, long = (
        each.plot().axes[1] for each in (oxidized.angles, states.with_residues(oxidized, labelled))
    )
    assert ticks(long.xaxis) == ticks(plain.xaxis) and len(ticks(plain.xaxis)) > 3


def test_a_figure_takes_a_size_or_a_place(oxidized, change):
    assert tuple(change.plot(size=(3.5, 6)).get_size_inches()) == (3.5, 6)
    figure = Figure(figsize=(12, 7), layout="constrained")
    left, right = figure.subplots(1, 2)
    assert oxidized.plot("contacts", ax=left) is change.plot(ax=right) is figure
    figure.draw_without_rendering()
    panels = [axes for axes in figure.axes if axes is not left]
    assert left.images and len(panels) == 5
    assert all(axes.bbox.x0 > left.bbox.x1 for axes in panels)
    assert left.get_legend().get_window_extent().y1 < left.xaxis.label.get_window_extent().y0


def test_what_cannot_be_drawn_is_refused_before_the_ax_is_touched(oxidized):
    figure = Figure()
    ax = figure.subplots()
    for name, wishes, words in (
        ("couplings", {"select": "A:14", "ax": ax}, "no residues to select"),
        ("profile", {"select": "A:99", "ax": ax}, "no residue A:99"),
        ("profile", {"size": (4, 4), "ax": ax}, "size or ax"),
        ("profile", {"size": 7}, "width and a height"),
        ("profile", {"size": (800, 600)}, "in inches"),
        ("profile", {"ax": [ax]}, "one Matplotlib Axes"),
    ):
        with pytest.raises((ArgumentError, SelectionError), match=words):
            oxidized.plot(name, **wishes)
    assert figure.axes == [ax] and not ax.has_data()
