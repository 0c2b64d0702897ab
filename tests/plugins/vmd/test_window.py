"""The window and the Tk console, in real VMD on a virtual screen."""

import re
import shutil

import numpy as np
import pytest

import torsiograph as tg
from tests.support import data
from tests.support.tcl import Vmd, words

TOPOLOGY, TRAJECTORIES = data.example("oxidized")
COMPUTE, EDGES, RESULT = (f".torsiograph.tabs.{tab}" for tab in ("compute", "edges", "result"))
TABLE = f"{EDGES}.list.table"


def fill(vmd, entry, text):
    vmd(f"{entry} delete 0 end; {entry} insert 0", text)


def status(vmd):
    return vmd(".torsiograph.status.text cget -text")


def compute(vmd, title, **fields):
    chooser = f"{COMPUTE}.run.operation"
    vmd(f"{chooser} set {words(title)}; event generate {chooser} <<ComboboxSelected>>")
    for name, text in fields.items():
        fill(vmd, f"{COMPUTE}.run.form.{name}", text)
    vmd(f"{COMPUTE}.run.go invoke")


@pytest.fixture
def opened(vmd_window, results):
    vmd_window.load(TOPOLOGY)
    fill(vmd_window, f"{COMPUTE}.results.first", results / "oxidized")
    vmd_window(f"{COMPUTE}.results.go.load invoke")
    return vmd_window


def test_a_command_typed_in_the_tk_console(opened):
    opened("menu tkcon on; display update ui; update")
    text = opened("""set console $::tkcon::PRIV(console)
        $console insert end {llength [torsiograph draw -top 12]}
        ::tkcon::Eval $console
        $console get 1.0 end""")
    assert "\n12\n" in text
    assert len(opened.cylinders()) == len(opened.list(f"{TABLE} children {{}}")) == 12


def test_files_to_network_to_comparison_by_buttons(vmd_window):
    vmd = vmd_window
    for state in "oxidized", "reduced":
        topology, trajectories = data.example(state)
        compute(
            vmd, "Network", topology=topology, trajectories=words(*trajectories), select="A:10-40"
        )
        assert status(vmd) == f"Done. Saved in {vmd.home}/torsiograph-results/{state}-network"
    compute(vmd, "Compare states")
    assert vmd("dict get [torsiograph info] kind") == "compare"
    vmd(f"{EDGES}.column set stabilization; event generate {EDGES}.column <<ComboboxSelected>>")
    assert "more rigid" in vmd("::torsiograph::session::drawn scene")


def test_the_slider_works_during_a_job_and_cancel_ends_it(opened):
    opened(f"""
        after 700 {{
            {EDGES}.slider set 1
            set during [list [llength [{TABLE} children {{}}]] $::torsiograph::window::share]
            .torsiograph.status.cancel invoke
        }}
        ::torsiograph::window::run ::torsiograph::backend::request run {{operation wait}} \\
            {{arguments {{{{"gate": "never"}}}}}}""")
    assert opened("set during") == "10 0.25"
    assert status(opened).startswith("Cancelled")
    assert len(opened.cylinders()) == 10


def test_the_table_sorts_and_its_rows_zoom(opened):
    cylinders = opened.cylinders()
    opened(f"eval [{TABLE} heading 4 -command]")
    rows = opened.list(f"{TABLE} children {{}}")
    distances = [float(opened(f"{TABLE} set {row} 4")) for row in rows]
    assert len(rows) == len(cylinders)
    assert distances == sorted(distances)
    opened(f"{TABLE} selection set {rows[0]}; update")
    middle = cylinders[int(rows[0][3:]), :6].reshape(2, 3).mean(axis=0)
    centre = -opened.numbers("molinfo top get center_matrix").reshape(4, 4)[:3, 3]
    np.testing.assert_allclose(centre, middle, atol=1e-3)
    shown = opened.cylinders("tg_nodes")[:, :6]
    assert np.isclose(shown, cylinders[int(rows[0][3:]), :6]).all(axis=1).any()


def test_edges_from_the_picked_atom(opened):
    opened("""set vmd_pick_mol [molinfo top]
        set vmd_pick_atom [[atomselect top {resid 14 and name SG}] list]""")
    opened(f"{EDGES}.picked invoke")
    rows = opened.list(f"{TABLE} children {{}}")
    assert rows
    assert all("Cys14" in opened(f"{TABLE} item {row} -values") for row in rows)


def test_findings_and_figures_are_shown(opened, oxidized):
    assert oxidized.notes[-1] in opened(f"{RESULT}.words get 1.0 end")
    opened(f"{RESULT}.show invoke")
    assert int(opened("image width [.torsiograph.figure.image cget -image]")) > 400
    assert opened(".torsiograph.figure.caption cget -text")


def test_questions_about_the_open_result(opened, tmp_path):
    opened(f"{RESULT}.result.hubs invoke")
    assert opened("dict get [torsiograph info] kind") == "hubs"
    opened(f"{RESULT}.result.paths invoke; {COMPUTE}.run.go invoke")
    assert status(opened).startswith("Fill in from")
    opened(f"{COMPUTE}.run.form._more.no_figures invoke")
    compute(opened, "Paths", from_="A:14", to="resid 55", **{"_more.count": "2"})
    paths = tg.load(opened("dict get [torsiograph info] result"))
    assert len(paths.table("paths")) == 2
    assert opened("glob -nocomplain [dict get [torsiograph info] result]/figures") == ""
    opened(f"proc tk_getSaveFile args {{return {words(tmp_path / 'paths.pml')}}}")
    opened(f"{RESULT}.file.export invoke")
    assert status(opened) == f"Done. Wrote {tmp_path / 'paths.pml'}"


def test_forms_come_back_after_the_backend_has_died(opened):
    opened("exec kill -KILL [dict get [::torsiograph::backend::request ping] pid]")
    opened("until {$::torsiograph::backend::socket eq {}}")
    compute(opened, "Communities")
    assert opened("dict get [torsiograph info] kind") == "communities"


def test_a_refusal_appears_in_the_status_line(vmd_window):
    fill(vmd_window, f"{COMPUTE}.results.first", "absent")
    vmd_window(f"{COMPUTE}.results.go.load invoke")
    assert "absent does not exist" in status(vmd_window)


def test_the_manuals_script_runs(program, screen, tmp_path):
    [script] = re.findall(r"```tcl\n(.*?)```", (data.ROOT / "docs" / "vmd.md").read_text(), re.S)
    shutil.copytree(data.EXAMPLE, tmp_path, dirs_exist_ok=True)
    with Vmd([program("vmd")], tmp_path, DISPLAY=screen) as vmd:
        assert "more rigid" in vmd(script)


def test_a_file_of_weights_for_each_trajectory(vmd_window, tmp_path):
    masks = [tmp_path / f"mask {count}.txt" for count in (300, 400)]
    for mask, count in zip(masks, (300, 400), strict=True):
        np.savetxt(mask, np.arange(700) < count)
    files = {"topology": TOPOLOGY, "trajectories": words(*TRAJECTORIES[:2])}
    try:
        compute(vmd_window, "Angles", **files, **{"_more.weights": words(*masks)})
    finally:
        fill(vmd_window, f"{COMPUTE}.run.form._more.weights", "")
    assert tg.load(status(vmd_window).partition("Saved in ")[2]).meta.replicates == [300, 400]


def test_the_findings_have_no_letter_that_the_fonts_lack(vmd_window, turned):
    vmd_window("torsiograph load", turned)
    shown = vmd_window(f"{RESULT}.words get 1.0 end")
    symbol = re.search(r"Phe22 (χ|chi)1 goes from g\+", shown)[1]
    width = float(vmd_window("font measure TkDefaultFont", symbol))
    assert width <= 1.5 * len(symbol) * float(vmd_window("font measure TkDefaultFont x"))
