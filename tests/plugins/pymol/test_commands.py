"""The tg_* commands, as a user types them."""

import ast
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

import torsiograph as tg
from tests.support import data
from tests.support.pymol import RefusedError, environment
from torsiograph.catalogue import served

PDB, RUNS = data.example("oxidized")


def test_files_with_spaces_commas_and_accents(pymol, oxidized, tmp_path):
    folder = shutil.copytree(data.EXAMPLE, tmp_path / "été, new")
    assert pymol.type(
        f'tg_network "{folder}/oxidized.pdb", "{folder}/oxidized-*.xtc", '
        f'output="{folder}/my, résult", no_figures=1'
    )
    np.testing.assert_allclose(tg.load(folder / "my, résult").matrix, oxidized.matrix, atol=1e-3)
    assert pymol.type("tg_draw top=7, kinds=chi1-chi1")
    assert len(pymol("cylinders()")) == 7


def test_the_states_of_loaded_objects_give_what_their_files_give(pymol):
    for name, run in zip(("one", "two"), RUNS, strict=False):
        pymol("cmd.load(pdb, name); cmd.load_traj(run, name, 1)", pdb=PDB, name=name, run=run)
    folder = pymol("cmd.tg_network('one', 'two', select='resi 1-30', no_figures=1)")
    assert Path(folder).parent == pymol.home / "torsiograph-results"
    assert f"Saved in {folder}" in pymol.printed
    wanted = tg.network(tg.read_angles(PDB, RUNS[:2], select="A:1-30"))
    assert tg.load(folder).labels == wanted.labels
    np.testing.assert_allclose(tg.load(folder).matrix, wanted.matrix, atol=0.2)


def test_compare_and_colour_by_stabilization(opened, results):
    change = tg.load(
        opened("cmd.tg_compare(a, b, no_figures=1)", a=results / "oxidized", b=results / "reduced")
    )
    assert opened.type("tg_color stabilization")
    colors = opened("[cmd.get_color_tuple(each) for each in atoms('bpti and name CA', 'color')]")
    blueness = np.array([blue - red for red, _, blue in colors])
    values = change.table("residues")["stabilization"].to_numpy()
    clear = change.residues.stabilization_q.to_numpy() <= 0.05
    assert np.allclose(blueness[~clear], 0, atol=0.01)
    assert clear.any() and (np.sign(blueness[clear]) == np.sign(values[clear])).all()
    words = opened("plugin('session').view.scene['layout']")
    assert "weaker in reduced" in words and "more rigid" in words


def test_information_and_its_triples(pymol):
    pymol("cmd.tg_information(pdb, runs, select='A:1-25', no_figures=1)", pdb=PDB, runs=RUNS)
    assert len(pymol("cmd.tg_draw(top=2)")) == len(pymol("cylinders()")) == 2
    triples = pymol("cmd.tg_draw(top=2, kinds='triples', separation=1)")
    assert len(triples) == len(pymol("cylinders()")) == 2
    assert "kind_c" in triples[0]


def test_paths_communities_and_hubs_are_all_asked_of_the_network(opened, oxidized):
    before = opened("atoms('bpti', 'color')")
    folder = opened("cmd.tg_paths('resi 14', 'A:55', count=2, no_figures=1)")
    assert tg.load(folder).findings == tg.paths(oxidized, "A:14", "A:55", count=2).findings
    assert opened.type("tg_paths from=A:14, to=A:55, no_figures=1")
    for name in "communities", "hubs":
        assert opened.type(f"tg_{name} no_figures=1")
        assert opened("plugin('session').view.result['kind']") == name
        assert opened("atoms('bpti', 'color')") != before
    assert opened.type("tg_load")
    assert opened("plugin('session').view.result['kind']") == "network"
    assert opened("atoms('bpti', 'color')") == before


def test_export_writes_what_is_drawn_and_replaces_nothing(opened, tmp_path):
    edges = opened("cmd.tg_draw(top=5, source='resi 30', kinds='psi-psi')")
    opened("cmd.tg_export(file)", file=tmp_path / "edges.csv")
    rows = [line.split(",") for line in (tmp_path / "edges.csv").read_text().splitlines()[1:]]
    assert [row[:4] for row in rows] == [list(edge.values())[:4] for edge in edges]
    opened("cmd.tg_draw(); cmd.tg_export(file, overwrite=1)")
    assert "; table can choose" in opened.printed
    with pytest.raises(RefusedError, match="replace it with overwrite=1"):
        opened("cmd.tg_export(file)")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("tg_load('absent')", "does not exist"),
        ("tg_load('~nouser/x')", "no user"),
        ("tg_connect('~nouser/x')", "Cannot read"),
        ("tg_program('~nouser/x')", "did not start"),
        ("tg_disulfide('save', 'bpti', '~nouser/x.pdb')", "~nouser"),
        ("tg_draw(top='many')", "top"),
        ("tg_draw(kinds='omega')", "not a kind of edge"),
        ("tg_draw(source='A:99')", "no residue A:99"),
        ("tg_draw(source='nonsense')", "neither a residue"),
        ("tg_color('stabilization')", "Stabilization comes from compare"),
        ("tg_network()", "Give a topology"),
        ("tg_network('bpti')", "frame"),
        ("tg_network('bpti', 'run.xtc')", "only files, or only objects"),
        ("tg_network('a.pdb', colour='red')", "no argument colour"),
        ("tg_paths('A:14')", "needs to"),
    ],
)
def test_refusals_name_their_cause(opened, call, words):
    with pytest.raises(RefusedError, match=words):
        opened(f"cmd.{call}")


def test_drawing_needs_a_result_and_its_object(opened):
    with pytest.raises(RefusedError, match="bpti is gone"):
        opened("cmd.delete('bpti'); cmd.tg_draw()")
    with pytest.raises(RefusedError, match="No result is open"):
        opened("plugin('canvas.stored').stored('open').clear(); cmd.tg_draw()")


def test_help_and_completion(opened):
    for name in opened("[name for name in cmd.keyword if name.startswith('tg_')]"):
        assert "DESCRIPTION" in opened("cmd.keyword[name][0].__doc__", name=name)
    for typed, completed in {
        "tg_commu": "tg_communities ",
        "tg_load folder, bp": "tg_load folder, bpti",
        "tg_color stre": "tg_color strength",
        "tg_draw top=5, sep": "tg_draw top=5, separation=",
    }.items():
        assert opened("cmd._parser.complete(typed)", typed=typed) == completed


def test_the_copy_of_the_catalogue_is_current():
    code = "from torsiograph import catalogue; print(ascii(catalogue.as_text()))"
    current = ast.literal_eval(subprocess.check_output([sys.executable, "-c", code], text=True))
    copy = (data.ROOT / "plugins" / "torsiograph_pymol" / "catalogue.json").read_bytes().decode()
    assert json.loads(copy) == json.loads(current), "run scripts/catalogue"


def test_every_operation_has_its_help_before_any_backend_runs(start_pymol):
    with start_pymol() as pymol:
        for name, operation in served().items():
            text = pymol(f"cmd.tg_{name.split()[0]}.__doc__")
            assert operation.help.splitlines()[0] in text
        assert "stride: use every Nth frame {default: 1}" in pymol("cmd.tg_network.__doc__")
        assert psutil.Process(pymol("os.getpid()")).children() == []


def test_angles_and_pooling(pymol):
    angles = pymol("cmd.tg_angles(pdb, runs, select='A:1-15', no_figures=1)", pdb=PDB, runs=RUNS)
    found = [pymol("cmd.tg_segments(angles, no_figures=1)", angles=angles) for _ in range(2)]
    assert tg.load(pymol("cmd.tg_pool(*found, no_figures=1)", found=found)).kind == "pooled"


def test_a_script_stops_at_a_refusal_without_a_traceback(pymol, program, tmp_path):
    (tmp_path / "script.pml").write_text("tg_draw\nprint('went ' + 'on')\n")
    command = [program("pymol"), "-cqy", tmp_path / "script.pml"]
    # With -y, PyMOL exits without flushing what it has printed into a pipe.
    unbuffered = environment(pymol.home, PYTHONUNBUFFERED="1")
    ended = subprocess.run(command, env=unbuffered, capture_output=True, text=True)
    assert ended.returncode == 1
    assert "No result is open" in ended.stdout
    assert "went on" not in ended.stdout and "Traceback" not in ended.stdout + ended.stderr


def test_the_only_object_with_states_needs_no_name(pymol):
    pymol("cmd.load(pdb, 'still'); cmd.load(pdb, 'run')", pdb=PDB)
    with pytest.raises(RefusedError, match="with the simulate command"):
        pymol("cmd.tg_network('still')")
    pymol("cmd.load_traj(run, 'run', 1, stop=50)", run=RUNS[0])
    with pytest.raises(RefusedError, match="or join=1"):
        pymol("cmd.tg_network(stop=2)")
    assert tg.load(pymol("cmd.tg_network(no_figures=1)")).summary["frames"] == 50


@pytest.mark.parametrize("typed", ["mask-?.txt", "[mask-1.txt, 'mask-2.txt']"])
def test_weights_are_typed_as_a_pattern_or_a_list(pymol, typed):
    topology, runs = data.example("oxidized")
    for number in 1, 2:
        (pymol.home / f"mask-{number}.txt").write_text(
            "1\n" * 200 * number + "0\n" * (700 - 200 * number)
        )
    assert pymol.type(f"tg_angles {topology}, {runs[0]}, {runs[1]}, weights={typed}, no_figures=1")
    assert tg.load(pymol("plugin('session').result()")).meta.replicates == [200, 400]
