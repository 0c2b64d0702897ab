"""The real menu and panel. Only the file dialogs are answered for the user."""

import shutil
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import torsiograph as tg
from tests.support import data
from tests.support.backends import serving

PDB, RUNS = data.example("oxidized")
IDLE = "not plugin('jobs').running and not panel.edges._drawing"
KIND = "plugin('session').view.result.get('kind')"


@pytest.fixture
def shown(window, results):
    window("cmd.load(pdb, 'bpti')", pdb=PDB)
    window("panel.choose_folder = lambda title: result", result=results / "oxidized")
    window("fire('Open a result…')")
    window.until(f"{IDLE} and panel.edges.table.model().rowCount() == 29")
    return window


def compute(window, item, **fields):
    """Fill in the form of a menu item and press Compute. Returns the result that then opens."""
    window("before = plugin('session').view.result; fire(item)", item=item)
    window.until("panel.compute.start.isEnabled()")
    window("form = panel.compute.form; form.fields['no_figures'].editor.setChecked(True)")
    for name, code in fields.items():
        window(f"field = form.fields.get({name!r}); {code}")
    window("panel.compute.start.click()")
    window.until(IDLE)
    assert window("plugin('session').view.result is not before"), window.printed
    return tg.load(window("plugin('session').result()"))


def test_from_files_to_a_drawn_network(window, oxidized):
    window(
        "panel.choose_file = lambda _: pdb; panel.choose_files = lambda _: runs", pdb=PDB, runs=RUNS
    )
    network = compute(
        window, "Network…", topology="field.button.click()", trajectories="field.button.click()"
    )
    np.testing.assert_allclose(network.matrix, oxidized.matrix, atol=1e-3)
    assert len(window("cylinders()")) == 29
    window.until("'Saved in' in panel.message.toPlainText()")


@pytest.mark.parametrize(
    ("item", "kind"),
    [("Mutual information…", "information"), ("Segments…", "segments"), ("Binning…", "binning")],
)
def test_from_a_loaded_object_and_its_states(window, item, kind):
    window("cmd.load(pdb, 'run'); cmd.load_traj(run, 'run', 1)", pdb=PDB, run=RUNS[0])
    result = compute(
        window,
        item,
        source="form.source.setCurrentText('run (700 states)')",
        select="field.editor.setText('A:1-15')",
        stop="field.editor.setText('600')",
    )
    assert (result.kind, result.summary["frames"]) == (kind, 600)


def test_comparing_draws_and_colours(shown, results):
    shown("a, b = folders", folders=[results / "oxidized", results / "reduced"])
    filled = {f"result_{name}": f"field.editor.setText({name})" for name in "ab"}
    assert compute(shown, "Compare states…", **filled).kind == "compare"
    shown.until("panel.edges.column.currentText() == 'stabilization'")
    colored = shown("atoms('bpti', 'color')")
    shown("fire('Clear drawings')")
    shown.until(f"{IDLE} and cmd.get_names() == ['bpti']")
    assert shown("atoms('bpti', 'color')") != colored
    shown("fire('Colour by stabilization')")
    shown.until(f"{IDLE} and atoms('bpti', 'color') == colored", colored=colored)


def test_paths_communities_and_hubs(shown):
    shown("cmd.select('sele', 'resi 14', enable=1); fire('Paths…')")
    shown.until("panel.compute.start.isEnabled()")
    shown("panel.compute.form.fields['from_'].button.click()")
    shown.until("panel.compute.form.fields['from_'].value() == 'A:14'")
    shown("panel.compute.start.click()")
    assert shown("panel.message.toPlainText()").startswith("Fill in to")
    assert compute(shown, "Paths…", to="field.editor.setText('A:55')").kind == "paths"
    for item in "Communities", "Hubs":
        shown("fire(item)", item=item)
        shown.until(IDLE)
        assert shown(KIND) == item.lower()


def test_the_slider_and_filters_redraw(shown, oxidized):
    shown("for step in range(180, 301): panel.edges.slider.setValue(step)")
    shown.until(f"{IDLE} and len(cylinders()) == 1000")
    shown(
        """
        tab = panel.edges
        tab.slider.setValue(100)
        tab.separation.setValue(7)
        tab.kinds.setCurrentText("chi1-chi1")
        tab.kinds.activated.emit(tab.kinds.currentIndex())
        tab.source.setText("resi 1-20")
        tab.source.returnPressed.emit()
        """
    )
    shown.until(IDLE)
    wanted = data.drawn_pairs(oxidized, 10, separation=7, kinds="chi1-chi1", source="A:1-20")
    rows = shown("plugin('session').view.edges['rows']")
    assert [row[:4] for row in rows] == wanted.iloc[:, :4].to_numpy().tolist()
    shown("fire('Draw the strongest edges')")
    shown.until("panel.edges.source.text() == '' and panel.edges.separation.value() == 0")


def test_a_row_of_the_sorted_table_shows_its_edge(shown):
    shown("table = panel.edges.table; table.sortByColumn(1, QtCore.Qt.SortOrder.AscendingOrder)")
    names = shown("[[table.model().index(r, c).data() for c in (0, 1)] for r in range(29)]")
    assert ["Cys30 χ1", "Cys51 χ1"] in names
    rows = [[int(name.split()[0][3:]) for name in row] for row in names]
    assert [second for _, second in rows] == sorted(second for _, second in rows)
    shown("table.selectRow(row)", row=rows.index([30, 51]))
    assert shown.until("atoms('?tg_chosen and name CA', 'resv')") == [30, 51]
    ends = shown("cmd.get_coords('resi 30+51 and name CB').ravel()")
    assert shown("shapes('tg_highlight')[1:7]") == pytest.approx(ends)
    centre = shown("cmd.get_coords('tg_chosen').mean(axis=0)")
    shown.until("abs(cmd.get_coords('tg_chosen').mean(axis=0) - cmd.get_position()).max() < 0.5")
    assert shown("cmd.get_position()") == pytest.approx(centre, abs=0.5)


def test_edges_from_the_picked_residue(shown):
    shown("fire('Edges from the picked residue')")
    shown.until("'No residue is picked' in panel.message.toPlainText()")
    shown("cmd.edit('bpti and resi 30 and name CB'); fire('Edges from the picked residue')")
    shown.until(IDLE)
    assert all("A:30" in row for row in shown("plugin('session').view.edges['rows']"))


def test_cylinders_follow_the_state_and_the_object(shown):
    shown("cmd.load_traj(run, 'bpti', 1, stop=9); cmd.frame(9)", run=RUNS[0])
    shown("cmd.translate([9, 0, 0], object='bpti')")
    shown("first = plugin('session').view.scene['cylinders'][0][0]")
    shown.until(
        "abs(cmd.get_coords(f'bpti and index {first}', 9) - cylinders()[0][:3]).max() < 1e-3"
    )


def test_figures_report_and_export(shown, tmp_path):
    shown("fire('Figures')")
    assert shown.until("panel.figures.picture.image.width()") > 500
    shown("visited = []; panel.browse = visited.append; fire('Report in a browser')")
    assert Path(shown.until("visited")[0]).read_text().lower().startswith("<!doctype html")
    shown("panel.choose_new_file = lambda _, kinds: (file, kinds[2])", file=tmp_path / "graph")
    shown("fire('Export…')")
    shown.until(IDLE)
    assert "<graphml" in (tmp_path / "graph.graphml").read_text()


def test_the_window_lives_during_a_long_job_and_can_cancel_it(shown, tmp_path):
    with serving(tmp_path / "connection"):
        shown("panel.choose_file = lambda _: file", file=tmp_path / "connection")
        shown("fire('Backend', 'Attach to a running one…'); backend = plugin('backend').backend")
        shown.until(f"{IDLE} and backend.connection_file is not None")
        shown("panel.run('Waiting', lambda: plugin('operations').perform('wait', 'never'))")
        shown.until("panel.progress.text() == 'Waiting: 25%'")
        assert len(shown("cmd.tg_draw(top=3)")) == 3
        shown("panel.cancel.click()")
        shown.until(f"{IDLE} and panel.message.toPlainText() == 'Cancelled.'")

        # Typed lines keep their order, and the window still answers while the first one waits.
        shown("typed = 'tg_wait gate\\ntg_draw 7'")
        shown("panel.hide(); QtCore.QTimer.singleShot(0, lambda: cmd.do(typed))")
        shown.until("panel._notice.isVisible() and panel._notice.labelText() == 'Waiting: 25%'")
        assert len(shown("cylinders()")) == 3
        (tmp_path / "gate").touch()
        shown.until("len(cylinders()) == 7")
        shown("fire('Backend', 'Use one on this machine')")
        shown.until(f"{IDLE} and not backend.connection_file")


def test_the_example_ends_in_colours_and_a_saved_result(window):
    window("fire('Run the example')")
    window.until(IDLE)
    assert window(f"{KIND}, plugin('session').view.column") == ["compare", "stabilization"]
    assert window.home / "torsiograph-results" in Path(window("plugin('session').result()")).parents


def test_a_backend_that_dies_during_a_job_is_reported(shown, tmp_path):
    with serving(tmp_path / "connection") as process:
        shown("cmd.tg_connect(file)", file=tmp_path / "connection")
        shown("panel.run('Waiting', lambda: plugin('operations').perform('wait', 'never'))")
        shown.until("panel.progress.text() == 'Waiting: 25%'")
        process.kill()
        shown.until(f"{IDLE} and 'stopped before it answered' in panel.message.toPlainText()")
    assert len(shown("cmd.tg_disconnect(); cmd.tg_draw(top=4)")) == 4


def test_a_ray_traced_picture_stays_on_the_screen(shown, tmp_path):
    """PyMOL drops it whenever a selection is evaluated, so our timers must evaluate none."""
    wait = "ticks = []; QtCore.QTimer.singleShot(500, lambda: ticks.append(1))"
    shown(wait)
    shown.until("ticks")
    shown(f"cmd.ray(64, 48); {wait}")
    shown.until("ticks")
    shown("cmd.png(png, prior=1)", png=tmp_path / "prior.png")
    assert Image.open(tmp_path / "prior.png").size == (64, 48)


def test_weights_for_a_loaded_objects_states(window, tmp_path):
    np.savetxt(mask := tmp_path / "my mask.txt", np.arange(700) % 2)
    window("cmd.load(pdb, 'run'); cmd.load_traj(run, 'run', 1)", pdb=PDB, run=RUNS[0])
    window("panel.choose_files = lambda _: [mask]", mask=mask)
    source = "form.source.setCurrentText('run (700 states)')"
    try:
        result = compute(window, "Network…", source=source, weights="field.button.click()")
    finally:
        window("form.fields['weights'].editor.clear(); form.source.setCurrentIndex(0)")
    np.testing.assert_array_equal(result.angles.frame_numbers, [range(1, 700, 2)])


def click_on(window, residue):
    """With the mouse, on a sphere that fills the middle of the view."""
    window(
        """
        from importlib import import_module
        atom = f"bpti and resi {residue} and name CA"
        cmd.hide("everything", "bpti"); cmd.show("spheres", atom); cmd.disable("tg_*")
        cmd.zoom(atom, 3); cmd.refresh()
        QTest = import_module(QtCore.__name__.replace("QtCore", "QtTest")).QTest
        window.pymolwidget.repaint()
        middle = QtCore.QPoint(*(side // 2 for side in cmd.get_viewport()))
        QTest.mouseClick(window.pymolwidget, QtCore.Qt.MouseButton.LeftButton, pos=middle)
        """,
        residue=residue,
    )
    window.until("cmd.count_atoms(f'?sele and {atom}')")


def test_each_site_gets_only_its_own_pick(shown):
    shown("fire('Paths…')")
    shown.until("panel.compute.start.isEnabled()")
    for site, residue in ("from_", 14), ("to", 55):
        time.sleep(0.4)  # or it would be a double click
        click_on(shown, residue)
        shown("field = panel.compute.form.fields[site]; field.editor.clear()", site=site)
        shown("field.button.click()")
        assert shown.until("field.value()") == f"A:{residue}"
    shown("field.editor.clear()")


CONTROLS = """
tab = panel.edges
[box.currentText() for box in (tab.result, tab.molecule, tab.column)] + [
    tab.table.model().rowCount(), panel.verdict.text(), tab.count.text()
]"""


def test_the_panel_says_what_is_shown(shown, tmp_path):
    wanted = ["oxidized (network)", "bpti", "strength", 7]
    wanted += ["oxidized: the sampling is partly enough.", "7 pairs of residues, 8 or more apart"]
    shown("cmd.tg_draw(7); cmd.tg_color(); cmd.save(file)", file=tmp_path / "saved.pse")
    shown("cmd.reinitialize(); __import__('pymol').session.torsiograph.clear()")
    shown.until("panel.edges.table.model().rowCount() == 0 and not panel.verdict.text()")
    shown("cmd.load(file)")
    shown.until(f"{CONTROLS} == wanted", wanted=wanted)

    colors = shown("cmd.load(pdb, 'a_copy'); atoms('bpti', 'color')")
    own = shown(
        "cmd.order('a_copy bpti'); cmd.set_name('bpti', 'renamed'); atoms('a_copy', 'color')"
    )
    shown.until(f"{CONTROLS} == wanted", wanted=[wanted[0], "renamed", *wanted[2:]])

    shown("tab.molecule.setCurrentText('a_copy'); tab.molecule.activated.emit(0)")
    shown.until(f"{IDLE} and atoms('a_copy', 'color') == colors", colors=colors)
    shown.until(f"{CONTROLS} == wanted", wanted=[wanted[0], "a_copy", *wanted[2:]])
    assert not shown("cmd.count_atoms('renamed and rep labels')") and own != colors


def test_changed_dihedrals_have_a_table_whose_rows_show_them(shown, turned):
    shown("cmd.tg_load(folder); tab = panel.edges", folder=turned)
    shown.until("tab.listing.findText('Changed dihedrals') > 0")
    assert "weight" not in shown("tab.count.text()")
    shown("tab.listing.setCurrentText('Changed dihedrals'); tab.listing.activated.emit(0)")
    try:
        shown.until(
            "tab.table.model().rowCount() and tab.table.model().index(0, 0).data() == 'Phe22 χ1'"
        )
        shown("tab.table.selectRow(0)")
        assert shown.until("atoms('?tg_chosen and name CA', 'resv')") == [22]
    finally:
        shown("tab.listing.setCurrentIndex(0)")


def test_forms_offer_earlier_files_and_results(shown, results, tmp_path):
    namesake = shutil.copytree(results / "oxidized", tmp_path / "mutant" / "oxidized")
    shown("cmd.tg_load(folder); panel.compute._forms.clear()", folder=namesake)
    shown("fire('Compare states…')")
    shown.until("panel.compute.start.isEnabled()")
    shown("fields = panel.compute.form.fields; menu = fields['more'].recent")
    assert shown("fields['result_a'].value(), fields['result_b'].value()") == [
        str(results / "oxidized"),
        str(namesake),
    ]
    assert shown("menu.aboutToShow.emit(); menu.actions()[0].text()") == "mutant/oxidized (network)"
    assert shown("menu.actions()[0].trigger(); fields['more'].value()") == [str(namesake)]
    shown("fire('Angles…')")
    shown.until("panel.compute.start.isEnabled()")
    shown(
        "panel.compute.form.fields['topology'].editor.setText(pdb); _ = panel.compute.form.work()"
    )
    shown("fire('Binning…')")
    shown.until("panel.compute.start.isEnabled()")
    assert shown("panel.compute.form.fields['topology'].value()") == str(PDB)
    shown("panel.compute._forms.clear()")
