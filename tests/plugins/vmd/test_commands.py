"""The `torsiograph` command in real VMD, in text mode."""

import re

import mdtraj
import numpy as np
import psutil
import pytest

import torsiograph as tg
from tests.support import data, states
from tests.support.pymol import PyMOL, install
from tests.support.tcl import TclError, Vmd, words
from torsiograph.catalogue import served
from torsiograph.cli import main
from torsiograph.model.edges import EdgeFilter
from torsiograph.presenting.coloring import color_by
from torsiograph.presenting.palette import rgb

TOPOLOGY, TRAJECTORIES = data.example("oxidized")


def expected_cylinders(result, coordinates=None, **wanted):
    """The scene that every viewer gets, on the result's own structure or on other coordinates."""
    cylinders = result.scene(EdgeFilter(**wanted)).cylinders
    points = result.protein.structure.coordinates if coordinates is None else coordinates
    ends = points[
        cylinders.atom_indices(result.protein.residues, result.protein.atoms_named)
    ].reshape(-1, 6)
    assert len(ends)
    return np.column_stack([ends, cylinders.radii, [rgb(color) for color in cylinders.colors]])


def assert_on_atoms(vmd, molecule, result, **wanted):
    points = vmd.numbers(f"[atomselect {molecule} all] get {{x y z}}").reshape(-1, 3)
    expected = expected_cylinders(result, points, **wanted)
    np.testing.assert_allclose(vmd.cylinders(), expected, atol=2e-3)


def assert_colored(vmd, expected):
    """As it is rendered: `molinfo` tells only what VMD was asked for."""
    nodes = vmd.list("molinfo list")[vmd.names().index("tg_nodes")]
    vmd(f"""axes location off
        foreach each [molinfo list] {{if {{$each != [molinfo top]}} {{mol off $each}}}}
        mol on {nodes}; graphics {nodes} delete all; mol modstyle 0 {nodes} VDW
        mol modselect 0 {nodes} {{name CA}}; display update; render Tachyon scene.dat""")
    text = (vmd.home / "scene.dat").read_text()
    rendered = re.findall(r"Center (\S+) (\S+) (\S+)\s+Rad.*?Color (\S+) (\S+) (\S+)", text, re.S)
    view = "[lreverse [molinfo top get {center_matrix rotate_matrix scale_matrix global_matrix}]]"
    matrix = vmd.numbers(f"transmult {{*}}{view}").reshape(4, 4)
    alphas = vmd.numbers("[atomselect top {name CA}] get {x y z}").reshape(-1, 3)
    seen = (alphas @ matrix[:3, :3].T + matrix[:3, 3])[:, None, :2]
    spheres = np.array(rendered, float)
    nearest = np.linalg.norm(seen - spheres[:, :2], axis=2).argmin(axis=1)
    np.testing.assert_allclose(spheres[nearest, 3:], list(map(rgb, expected.values())), atol=1e-3)


def test_draw_returns_its_edges_and_puts_them_on_their_atoms(vmd, results, oxidized):
    molecule = vmd.load(TOPOLOGY)
    assert vmd("torsiograph load", results / "oxidized", "-mol", molecule) == str(
        results / "oxidized"
    )
    edges = vmd.list("torsiograph draw -top 20 -kinds chi1-chi1 -separation 2")
    strongest = data.drawn_pairs(oxidized, 20, kinds="chi1-chi1", separation=2)
    assert [vmd("dict get", edge, "residue_b") for edge in edges] == list(strongest["residue_b"])
    assert_on_atoms(vmd, molecule, oxidized, top=20, kinds="chi1-chi1", separation=2)
    assert not [shape for shape in vmd.shapes("tg_legend") if shape.startswith("cylinder")]
    assert len(vmd.list("torsiograph draw -top 10000 -separation 1")) == len(vmd.cylinders())
    assert len(vmd.cylinders()) == 58 * 57 // 2


@pytest.mark.parametrize(
    "source", ["A:14", "CYS14", "resid 114", "resname CYS and resid 110 to 120"]
)
def test_a_source_is_an_id_or_atomselect_text_on_a_renumbered_copy(vmd, results, oxidized, source):
    molecule = vmd.load(TOPOLOGY)
    vmd(f"""set all [atomselect {molecule} all]
        $all set resid [vecadd [$all get resid] [lrepeat [$all num] 100]]""")
    vmd("torsiograph load", results / "oxidized")
    vmd("torsiograph draw -source", source)
    assert_on_atoms(vmd, molecule, oxidized, source="A:14")


def test_cylinders_follow_frames_moves_and_the_view(vmd, results, oxidized):
    molecule = vmd.load(TOPOLOGY, TRAJECTORIES[0])
    vmd("torsiograph load", results / "oxidized")
    changes = [
        "animate goto 100",
        f"molinfo {molecule} set frame 200",
        "[atomselect top all] move [transaxis z 40]; display update",
        "[atomselect top all] moveby {5 0 0}; after 500 {set woke 1}; vwait woke",
    ]
    for change in changes:
        before = vmd.cylinders()
        vmd(change)
        assert not np.allclose(vmd.cylinders(), before), change
        assert_on_atoms(vmd, molecule, oxidized)
    vmd(f"mol fix {molecule}; rotate x by 30; display update")
    canvas = vmd.list("molinfo list")[vmd.names().index("tg_edges")]
    assert vmd(f"molinfo {canvas} get rotate_matrix") == vmd("molinfo top get rotate_matrix")
    vmd(f"mol delete {molecule}; display update")
    assert vmd.names() == []


def test_the_users_own_things_are_left_alone(vmd, results):
    vmd.load(TOPOLOGY)
    vmd("""draw sphere {0 0 0}; mol addrep top; mol modstyle 1 top VDW; mol modcolor 1 top Beta
        [atomselect top all] set beta [[atomselect top all] get index]""")
    own = """list [molinfo top] [graphics top list] [[atomselect top all] get {beta user}] \
        [molinfo top get {{rep 0} {color 0} {rep 1} {color 1} center_matrix scale_matrix}]"""
    scale = """set scale {}; for {set id 0} {$id < [colorinfo max]} {incr id} {
        lappend scale [colorinfo rgb $id]}; set scale"""
    before, colors = vmd(own), vmd(scale)
    vmd("torsiograph load", results / "oxidized")
    vmd("torsiograph color strength")
    assert vmd(own) == before
    vmd("mol addrep top; mol modstyle [expr {[molinfo top get numreps] - 1}] top CPK")
    vmd("torsiograph clear")
    assert (vmd(own), vmd(scale), vmd.names()) == (before, colors, ["oxidized.pdb"])
    assert vmd("molinfo top get {numreps {rep 2}}") == "3 CPK"


def test_residues_get_the_colours_of_the_scene(vmd, results, oxidized):
    vmd("torsiograph load", results / "oxidized")
    vmd("torsiograph color")
    assert_colored(vmd, color_by(oxidized, "strength").residue_colors)


def test_compare_draws_changed_edges_and_colours_by_stabilization(vmd, results):
    molecule = vmd.load(TOPOLOGY)
    folder = vmd("torsiograph compare", results / "oxidized", results / "reduced", "-no-figures")
    assert folder.startswith(str(vmd.home / "torsiograph-results"))
    change = tg.load(folder)
    assert_on_atoms(vmd, molecule, change)
    legend = vmd("torsiograph color stabilization")
    assert "more rigid" in legend
    assert "more rigid" in vmd("::torsiograph::session::drawn scene")
    assert_colored(vmd, color_by(change, "stabilization").residue_colors)


def test_divergence_shows_the_side_chain_in_both_states_in_any_frame(vmd, turned):
    molecule = vmd.load(TOPOLOGY, TRAJECTORIES[1])
    vmd("torsiograph load", turned)
    assert "side chain in turned" in vmd("torsiograph color divergence")
    for frame in 0, 250:
        vmd(f"animate goto {frame}")
        atoms = vmd.numbers(f"[atomselect {molecule} {{resid 22 and name N CA CB}}] get {{x y z}}")
        states.assert_side_chains(np.array(vmd.cylinders())[-16:, :6], atoms.reshape(3, 3), turned)
    shown = len(vmd.cylinders())
    vmd("torsiograph color stabilization")
    assert len(vmd.cylinders()) == shown - 16


def test_loaded_molecules_are_replicates_like_their_files(vmd):
    molecules = " ".join(vmd.load(TOPOLOGY, trajectory) for trajectory in TRAJECTORIES[:2])
    vmd("animate goto 5")
    folder = vmd("torsiograph network -start 1 -no-figures -select {resid 5 to 40} -mol", molecules)
    local = tg.network(tg.read_angles(TOPOLOGY, TRAJECTORIES[:2], select="A:5-40"))
    assert tg.load(folder).labels == local.labels
    np.testing.assert_allclose(tg.load(folder).matrix, local.matrix, rtol=1e-2, atol=0.05)
    assert vmd("molinfo top get frame") == "5"


def test_a_trajectory_that_is_still_loading_is_read_whole(vmd):
    vmd.load(TOPOLOGY)
    folder = vmd(f"mol addfile {words(TRAJECTORIES[0])}; torsiograph angles -start 1 -no-figures")
    assert tg.load(folder).summary["replicates"] == [700]


def test_information_from_files_brings_its_structure_and_triples(vmd):
    options = "-select A:20-35 -no-figures -o pairs"
    result = tg.load(vmd(f"torsiograph information {options}", TOPOLOGY, TRAJECTORIES[0]))
    assert vmd.names()[0] == "pairs"
    vmd("torsiograph draw -kinds triples -top 3 -separation 1")
    expected = expected_cylinders(result, kinds="triples", top=3, separation=1)
    np.testing.assert_allclose(vmd.cylinders(), expected, atol=2e-3)


def test_graph_analyses_start_from_the_open_network(vmd, results, tmp_path):
    molecule = vmd.load(TOPOLOGY)
    vmd("torsiograph load", results / "oxidized")
    for command in "paths -from A:14 -to {resid 55}", "communities", "hubs":
        result = tg.load(vmd(f"torsiograph {command} -no-figures"))
        assert result.kind == command.split()[0] == vmd("dict get [torsiograph info] kind")
        assert_on_atoms(vmd, molecule, result)
        assert vmd("molinfo top get numreps") == "1"
    vmd("torsiograph export -o", tmp_path / "hubs.tcl")
    assert "graphics" in (tmp_path / "hubs.tcl").read_text()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("dance", "no subcommand"),
        ("draw -tip 3", "no option -tip"),
        ("draw -top", "needs a value"),
        ("draw -top many", "top"),
        ("draw -top -3", "1 edge or more"),
        ("draw -source {resid and}", "atomselect"),
        ("draw -source water", "no residue of the result"),
        ("draw -mol 9999", "no molecule 9999"),
        ("color stabilization", "comes from compare"),
        ("load", "usage: torsiograph load DIR"),
        ("load {[exit]}", r"\[exit\] does not exist"),
        ("load ~nouser/x", "no user"),
        ("connect ~nouser/x", "path in full"),
        ("disulfide save ~nouser/x.pdb", "path in full"),
        ("network absent.pdb", "absent.pdb"),
        ("paths -from A:14", "needs to"),
        ("window", "text mode"),
    ],
)
def test_mistakes_are_tcl_errors_and_keep_the_drawing(vmd, results, command, message):
    vmd("torsiograph load", results / "oxidized")
    drawn = vmd.shapes("tg_edges")
    with pytest.raises(TclError, match=message):
        vmd(f"torsiograph {command}")
    assert vmd.shapes("tg_edges") == drawn


def test_a_molecule_that_does_not_match_is_refused(vmd, results):
    molecule = vmd.load(TOPOLOGY)
    vmd("[atomselect top all] set resname TRP")
    with pytest.raises(TclError, match="unrelated"):
        vmd("torsiograph load", results / "oxidized", "-mol", molecule)


def test_drawing_goes_on_after_the_backend_was_killed(vmd, results):
    vmd("torsiograph load", results / "oxidized")
    vmd("exec kill -KILL [dict get [::torsiograph::backend::request ping] pid]")
    vmd("until {$::torsiograph::backend::socket eq {}}")
    assert len(vmd.list("torsiograph draw -top 7")) == 7


def test_help_covers_every_subcommand(vmd):
    for name in [*served(), *vmd.list("dict keys $::torsiograph::subcommands")]:
        assert f"\n  {name} " in vmd("torsiograph help")
        assert vmd("torsiograph help", name).startswith(f"usage: torsiograph {name}")
    assert "-estimator" in vmd("torsiograph network -help")
    assert "-percentile" in vmd("torsiograph help draw")
    assert served()["hubs"].help in vmd("torsiograph help")
    assert vmd("torsiograph help disulfide").count("usage: ") == 5


def test_options_in_sentences_are_spelled_for_vmd(vmd, results, tmp_path):
    vmd("torsiograph load", results / "oxidized")
    vmd("torsiograph export -o", tmp_path / "edges.csv")
    assert "; -table can choose" in "".join(vmd.output)
    with pytest.raises(TclError, match="replace it with -overwrite"):
        vmd("torsiograph export -o", tmp_path / "edges.csv")


def test_loading_starts_no_backend(tclsh):
    tclsh("torsiograph cancel; torsiograph help connect")
    assert psutil.Process(tclsh.process.pid).children() == []


def awkward_dimer(path):
    """Two copies of the example as segments PROA and PROB, numbered -3 ... 9, 9A, 9B, 10 ..."""
    lines = []
    for shift, segment in (0, "PROA"), (40, "PROB"):
        for line in TOPOLOGY.read_text().splitlines():
            if line.startswith("ATOM"):
                old = int(line[22:26])
                number = old - 4 if old < 14 else max(9, old - 6)
                icode, x = {14: "A", 15: "B"}.get(old, " "), float(line[30:38]) + shift
                lines.append(f"{line[:21]} {number:4}{icode}   {x:8.3f}{line[38:72]}{segment}")
    path.write_text("\n".join([*lines, "END", ""]))
    return path


@pytest.fixture(scope="module")
def dimer(tmp_path_factory):
    """A folder with dimer.pdb and its network, `net`."""
    folder = tmp_path_factory.mktemp("dimer")
    runs = [mdtraj.load(each, top=TOPOLOGY) for each in TRAJECTORIES[:2]]
    runs[1].xyz[..., 0] += 4
    with mdtraj.formats.DCDTrajectoryFile(str(folder / "dimer.dcd"), "w") as file:
        file.write(10 * np.concatenate([run.xyz for run in runs], axis=1))
    angles = tg.read_angles(awkward_dimer(folder / "dimer.pdb"), folder / "dimer.dcd")
    tg.network(angles).save(folder / "net", figures=False)
    return folder


def load_dimer(vmd, folder, as_psf):
    molecule = vmd.load(folder / "dimer.pdb")
    if as_psf:
        vmd("[atomselect top all] writepsf", folder / "dimer.psf")
        molecule = vmd.load(folder / "dimer.psf", folder / "dimer.pdb")
    vmd("torsiograph load", folder / "net", "-mol", molecule)
    return molecule


@pytest.mark.parametrize("as_psf", [False, True])
def test_segments_insertion_codes_and_negative_numbers(vmd, dimer, as_psf):
    molecule = load_dimer(vmd, dimer, as_psf)
    for text, ids in ('segname PROB and resid "-2"', "PROB:-2"), ("PROA:9A", "PROA:9A"):
        vmd("torsiograph draw -top 20 -source", text)
        assert_on_atoms(vmd, molecule, tg.load(dimer / "net"), source=ids, top=20)


def test_pymol_draws_the_same_cylinders(vmd, dimer, program, tmp_path):
    install(tmp_path)
    with PyMOL(program("pymol"), tmp_path) as pymol:
        code = "cmd.load(pdb, 'dimer'); cmd.tg_load(net, 'dimer'); cmd.tg_draw(top=2000)"
        pymol(code, pdb=dimer / "dimer.pdb", net=dimer / "net")
        theirs = np.array(pymol("cylinders()"))[:, :10]
    load_dimer(vmd, dimer, as_psf=True)
    edges = vmd("torsiograph draw -top 2000")
    assert {"PROA:-2", "PROB:9A", "PROB:9B"} <= set(edges.split())
    np.testing.assert_allclose(vmd.cylinders(), theirs, atol=2e-3)


@pytest.mark.parametrize(
    ("case", "structure", "trajectory"),
    [
        ("psf-insertion-codes", "*.psf", "*.dcd"),
        ("namd-segids", "*.pdb", None),
        ("two-chains-in-gro", "*.gro", None),
        ("antibody-insertion-codes", "*.pdb", None),
        ("altlocs-and-microheterogeneity", "*.pdb", None),
    ],
)
def test_vmd_names_residues_as_the_files_do(vmd, shared, case, structure, trajectory):
    files = [next((shared / "cases" / case).glob(each)) for each in (structure, trajectory) if each]
    molecule = vmd.load(*files)
    ids = vmd(f"::torsiograph::molecules::residue_ids {molecule} all")
    assert ids.split(",") == list(tg.read_angles(files[0], files[1:]).protein.residues.ids)


def test_install_sets_up_a_fresh_vmd(program, screen, results, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert main(["install", "vmd"]) == 0
    with Vmd([program("vmd")], tmp_path, load=False, DISPLAY=screen) as vmd:
        assert vmd("menu main status") == "on"
        assert "torsiograph" in vmd.list("menu list")
        assert (
            vmd(f"torsiograph load {words(results / 'reduced')}; llength [torsiograph draw -top 3]")
            == "3"
        )


def test_edges_land_on_a_crystal_structure(vmd, results, crystal):
    molecule = vmd.load(crystal)
    vmd("torsiograph load", results / "oxidized", "-mol", molecule)
    ends = []
    for edge in vmd.list("torsiograph draw -top 30 -kinds chi1-chi1"):
        for number in re.findall(r"residue_[ab] A:(\d+)", edge):
            atoms = f"[atomselect {molecule} {{name CB and resid {number}}}]"
            ends.append(vmd.numbers(f"{atoms} get {{x y z}}")[:3])
    np.testing.assert_allclose(vmd.cylinders()[:, :6], np.reshape(ends, (30, 6)), atol=2e-3)


def test_edges_keep_to_the_chosen_chain_of_an_oligomer(vmd, results, oxidized, homodimer):
    molecule = vmd.load(homodimer)
    load = "torsiograph load", results / "oxidized", "-mol", molecule
    with pytest.raises(TclError, match=r"chain C, D .* -chain"):
        vmd(*load)
    vmd(*load, "-chain", "D")
    vmd("torsiograph hubs -no-figures")
    vmd(*load)
    vmd("torsiograph draw -top 9 -source {chain D and resid 30}")
    points = vmd.numbers(f"[atomselect {molecule} {{chain D}}] get {{x y z}}").reshape(-1, 3)
    expected = expected_cylinders(oxidized, points, top=9, source="A:30")
    np.testing.assert_allclose(vmd.cylinders(), expected, atol=2e-3)


def test_hubs_follow_a_comparison_whose_name_looks_like_a_number(vmd, results):
    states = results / "oxidized", results / "reduced"
    assert vmd("torsiograph compare -no-figures -o 010", *states) == str(vmd.home / "010")
    assert vmd("torsiograph hubs -no-figures").endswith("010-hubs")


def test_a_results_own_structure_is_seen_at_its_widest(vmd, results):
    vmd("torsiograph load", results / "oxidized")
    turn = vmd.numbers("molinfo top get rotate_matrix").reshape(4, 4)[:3, :3]
    points = vmd.numbers("[atomselect top all] get {x y z}").reshape(-1, 3)
    width, height, depth = (points @ turn.T).std(axis=0)
    assert width > height > depth
    assert np.linalg.det(turn) == pytest.approx(1, abs=1e-3)
