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


# Every text of the window and the console that has a letter for which Tk would print a code.
ILLEGIBLE = r"""
proc texts {widget} {
    set found {}
    catch {lappend found [$widget cget -text]}
    catch {lappend found [$widget cget -values]}
    if {[winfo class $widget] eq "Text"} {lappend found [$widget get 1.0 end]}
    if {[winfo class $widget] eq "Treeview"} {
        foreach column [$widget cget -columns] {lappend found [$widget heading $column -text]}
        foreach row [$widget children {}] {lappend found [$widget item $row -values]}
    }
    foreach child [winfo children $widget] {lappend found {*}[texts $child]}
    return $found
}
set all [join [concat [texts .torsiograph] [texts $::tkcon::PRIV(console)]]]
set lacking {}
foreach letter [regexp -all -inline {[^\u0000-\u007f]} $all] {
    if {[font measure TkDefaultFont $letter] > 3 * [font measure TkDefaultFont x]} {
        lappend lacking $letter
    }
}
set lacking"""


def choose(vmd, box, label):
    vmd(f"{box} set {words(label)}; event generate {box} <<ComboboxSelected>>; update")


def test_no_text_has_a_letter_that_the_fonts_lack(vmd_window, turned):
    vmd = vmd_window
    vmd("menu tkcon on; display update ui; update; torsiograph load", turned)
    vmd("torsiograph draw -top 20; .torsiograph.tabs.disulfides.find.list invoke")
    assert not vmd(ILLEGIBLE)
    assert re.search(r"Phe22 (χ|chi)1 goes from g\+", vmd("set all"))
    assert re.search("S[–-]S", vmd("set all"))
    choose(vmd, f"{EDGES}.listing", "Changed dihedrals")
    assert re.search("Phe22 (χ|chi)1", vmd(f"{TABLE} item row0 -values"))
    for title in vmd.list(f"{COMPUTE}.run.operation cget -values"):
        choose(vmd, f"{COMPUTE}.run.operation", title)
        assert not vmd(ILLEGIBLE), title
    choose(vmd, f"{EDGES}.listing", "Edges that are drawn")


def test_the_controls_follow_the_console_and_move_the_picture(opened, results):
    def controls():
        names = "result", "molecule", "column", "kinds"
        return [opened(f"{EDGES}.{name} get") for name in names]

    first, second = opened("molinfo top"), opened.load(TOPOLOGY)
    opened("torsiograph draw -top 7 -kinds backbone; torsiograph color strength")
    assert controls()[1:] == [f"{first}: oxidized.pdb", "strength", "backbone"]
    assert opened(".torsiograph.verdict cget -text") == "oxidized: the sampling is partly enough."
    label = controls()[0]
    opened(f"eval [{EDGES}.molecule cget -postcommand]")
    choose(opened, f"{EDGES}.molecule", f"{second}: oxidized.pdb")
    assert controls() == [label, f"{second}: oxidized.pdb", "strength", "backbone"]
    assert len(opened.cylinders()) == 7 and opened.names().count("tg_edges") == 1
    opened("torsiograph load", results / "reduced")
    assert controls()[2] == "nothing"
    choose(opened, f"{EDGES}.result", label)
    assert opened("dict get [torsiograph info] name") == "oxidized"


def test_sites_are_picked_and_further_states_are_added(opened, results):
    choose(opened, f"{COMPUTE}.run.operation", "Paths")
    for site, number in ("from_", 14), ("to", 55):
        opened(f"""set vmd_pick_mol [molinfo top]
            set vmd_pick_atom [[atomselect top {{resid {number} and name CA}}] list]""")
        opened(f"{COMPUTE}.run.form.{site}_picked invoke")
        assert opened(f"{COMPUTE}.run.form.{site} get") == f"A:{number}"
        fill(opened, f"{COMPUTE}.run.form.{site}", "")
    choose(opened, f"{COMPUTE}.run.operation", "Hubs")
    fill(opened, f"{COMPUTE}.run.form.more", words(results / "reduced"))
    typed = opened.list("::torsiograph::window::compute::Words")
    assert typed[-2:] == [str(results / "oxidized"), str(results / "reduced")]
    fill(opened, f"{COMPUTE}.run.form.more", "")
    choose(opened, f"{COMPUTE}.run.operation", "Compare states")
    folders = [str(results / name) for name in ("reduced", "oxidized")]
    for folder in folders:
        opened(f"proc tk_chooseDirectory args {{set ::asked $args; return {words(folder)}}}")
        opened(f"{COMPUTE}.run.form.more_browse invoke")
    assert opened.list(f"{COMPUTE}.run.form.more get") == folders
    assert opened("dict get $::asked -initialdir") == str(results)
    fill(opened, f"{COMPUTE}.run.form.more", "")
