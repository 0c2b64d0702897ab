"""Disulfide edits in real VMD."""

import numpy as np
import pytest

import torsiograph as tg
from tests.support import builders, data
from tests.support.tcl import TclError, words

OXIDIZED, TRAJECTORIES = data.example("oxidized")
NATIVE = {(5, 55), (14, 38), (30, 51)}
TABLE = ".torsiograph.tabs.disulfides.list.table"
TAB = ".torsiograph.tabs.disulfides"


def bonds(vmd, molecule="top"):
    """As VMD itself has them."""
    found = vmd.numbers(f"""
        set pairs {{}}
        set sulfurs [atomselect {molecule} "name SG"]
        set numbers [join [$sulfurs get {{index resid}}]]
        foreach number [$sulfurs get resid] partners [$sulfurs getbonds] {{
            foreach partner $partners {{
                if {{[dict exists $numbers $partner]}} {{
                    lappend pairs $number [dict get $numbers $partner]
                }}
            }}
        }}
        set pairs""")
    return {(min(pair), max(pair)) for pair in found.reshape(-1, 2).astype(int).tolist()}


def test_edit_save_load_and_undo(vmd, tmp_path):
    protonated = builders.protonated_bpti(tmp_path)
    original = vmd.load(protonated)
    vmd(f"mol modstyle 0 {original} NewCartoon; [atomselect top all] set beta 7; rotate x by 40")
    vmd('mol addrep top; mol modselect 1 top "index [[atomselect top "resid 45"] list]"')
    view = vmd("molinfo top get rotate_matrix")
    reduced = vmd(f"torsiograph disulfide reduce A:14 A:38 -mol {original}")
    assert bonds(vmd) == NATIVE - {(14, 38)}
    assert vmd('[atomselect top "resname CYS and name HG"] get resid') == "14 38"
    assert vmd("lsort -unique [[atomselect top all] get beta]") == "7.0"
    shown = "[atomselect top [lindex [molinfo top get {{selection 1}}] 0]] list"
    assert vmd(shown) == vmd('[atomselect top "resid 45"] list')
    assert "NewCartoon" in vmd("molinfo top get {{rep 0}}")
    assert vmd("molinfo top get rotate_matrix") == view

    vmd(f'torsiograph disulfide form 52 "resid 56" -mol {original}')
    wanted = {(5, 55), (30, 51), (52, 56)}
    assert bonds(vmd) == wanted
    saved = tmp_path / "my [edit] é.pdb"
    vmd("torsiograph disulfide save", saved)
    assert saved.with_suffix(".psfgen.tcl").read_text().count("patch DISU") == 3
    with pytest.raises(TclError, match="already exists"):
        vmd("torsiograph disulfide save", saved)
    with pytest.raises(TclError, match="is the input"):
        vmd(f"torsiograph disulfide save {words(protonated)} -overwrite")
    again = vmd.load(saved)
    assert bonds(vmd, again) == wanted
    vmd("mol delete", again)

    assert vmd("torsiograph undo") == reduced
    assert vmd("torsiograph undo") == vmd("molinfo list") == original
    assert bonds(vmd) == NATIVE
    assert vmd("molinfo top get displayed") == "1"
    with pytest.raises(TclError, match="no edit to undo"):
        vmd("torsiograph undo")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("reduce A:14 A:55", "not bonded"),
        ("form A:1 A:17", "cannot reach"),
        ("form A:14", "usage"),
        ("cut A:14 A:38", "Choose from list"),
        ("list -top 3", "no option -top"),
    ],
)
def test_a_refusal_changes_nothing(vmd, command, message):
    molecule = vmd.load(OXIDIZED)
    with pytest.raises(TclError, match=message):
        vmd(f"torsiograph disulfide {command}")
    assert vmd("molinfo list") == molecule


def test_candidates_lie_on_their_atoms(vmd):
    vmd.load(OXIDIZED)
    first = vmd("dict get [lindex [torsiograph disulfide scan -top 4] 0] residue_a")
    expected = tg.scan_disulfides(OXIDIZED, top=4)
    assert first == expected.residue_a[0]
    beta = vmd.numbers(f'[atomselect top "resid {first[2:]} and name CB"] get {{x y z}}')
    cylinders = vmd.cylinders()
    assert len(cylinders) == 4
    assert np.allclose(cylinders[0, :3], beta, atol=1e-3)


def test_loaded_frames_are_scanned_and_the_shown_one_is_edited(vmd):
    vmd.load(OXIDIZED, TRAJECTORIES[0])
    assert 0 < float(vmd("dict get [lindex [torsiograph disulfide scan] 0] share")) <= 1
    vmd("animate goto 100")
    before = vmd.numbers('[atomselect top "name CA"] get {x y z}')
    vmd("torsiograph disulfide reduce 5 55")
    assert np.allclose(vmd.numbers('[atomselect top "name CA"] get {x y z}'), before, atol=1e-3)
    vmd("torsiograph undo")


def test_the_tab(vmd_window):
    vmd = vmd_window
    vmd.load(OXIDIZED)

    def choose(row):
        vmd(f"{TABLE} selection set [lindex [{TABLE} children {{}}] {row}]; update")

    vmd(f"{TAB}.find.list invoke")
    choose(1)
    vmd(f"{TAB}.edit.reduce invoke")
    assert bonds(vmd) == NATIVE - {(14, 38)}
    vmd(f"{TAB}.find.scan invoke")
    choose(0)
    vmd(f"{TAB}.edit.form invoke")
    assert bonds(vmd) == NATIVE
    for field, number in ("first", 52), ("second", 56):
        vmd(f'set vmd_pick_atom [[atomselect top "resid {number} and name CA"] list]')
        vmd(f"set vmd_pick_mol [molinfo top]; {TAB}.pick_{field} invoke")
    vmd(f"{TAB}.edit.form invoke")
    assert bonds(vmd) == NATIVE | {(52, 56)}
    for _ in range(3):
        vmd(f"{TAB}.after.undo invoke")
    assert len(vmd.list(f"{TABLE} children {{}}")) == 3


def test_mutations_give_a_new_molecule(vmd):
    original = vmd.load(OXIDIZED)
    vmd("torsiograph mutate A:14=SER Y23W")
    assert vmd('[atomselect top "name CA and resid 14 23"] get resname') == "SER TRP"
    assert bonds(vmd) == NATIVE - {(14, 38)}
    ours = vmd.numbers('join [[atomselect top "resid 23"] get {x y z}]').reshape(-1, 3)
    expected = tg.mutate(OXIDIZED, "C14S", "Y23W")
    np.testing.assert_allclose(ours, expected.points[expected.residue_of_atom == 22], atol=2e-3)
    assert vmd("torsiograph undo") == str(original)


def test_the_tab_fills_in_the_form_of_a_simulation(vmd_window):
    vmd = vmd_window
    vmd.load(OXIDIZED)
    for pair, edit in ("14,38", "-reduce"), ("20,35", "-form"):
        for field, number in zip(("first", "second"), pair.split(","), strict=True):
            vmd(f"{TAB}.{field} delete 0 end; {TAB}.{field} insert 0 {number}")
        vmd(f"{TAB}.after.simulate invoke")
        assert vmd.list("::torsiograph::window::compute::Words")[:3] == ["simulate", edit, pair]
    vmd("::torsiograph::window::compute::choose network")
