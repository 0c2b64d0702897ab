"""Disulfide edits in real PyMOL, by command and by menu."""

import numpy as np
import pytest

import torsiograph as tg
from tests.support import builders, data
from tests.support.pymol import RefusedError

PDB, RUNS = data.example("oxidized")
NATIVE = {(5, 55), (14, 38), (30, 51)}
IDLE = "not plugin('jobs').running and panel.tabs.currentWidget().isEnabled()"
EVERYTHING = "name, resn, resi, chain, ID, b, q, color, reps, ss"


def bonds(pymol, name="bpti"):
    """As PyMOL itself has them."""
    pairs = pymol(
        """
        model = cmd.get_model(f"{name} and name SG")
        [sorted(int(model.atom[end].resi) for end in bond.index) for bond in model.bond]
        """,
        name=name,
    )
    return set(map(tuple, pairs))


def everything(pymol):
    return pymol(f"atoms('bpti', {EVERYTHING!r}), cmd.get_coords('bpti'), cmd.get_bonds('bpti')")


def test_edit_save_load_and_undo(pymol, tmp_path):
    protonated = builders.protonated_bpti(tmp_path)
    pymol("cmd.load(pdb, 'bpti'); cmd.alter('all', 'b = resv'); cmd.color('blue')", pdb=protonated)
    before = everything(pymol)
    assert pymol.type("tg_disulfide reduce, bpti, A:14, A:38")
    assert bonds(pymol) == NATIVE - {(14, 38)}
    thiols = pymol("atoms('neighbor name SG', 'name, resv, b')")
    assert [row for row in thiols if row[0] == "HG"] == [["HG", 14, 14], ["HG", 38, 38]]

    assert pymol.type("tg_disulfide form, bpti, resi 9, 41")
    assert pymol.type("tg_disulfide form, bpti, 52, 56")
    wanted = {(5, 55), (30, 51), (9, 41), (52, 56)}
    assert bonds(pymol) == wanted
    assert pymol("cmd.count_atoms('not polymer')") == 0
    pymol("cmd.tg_disulfide('save', 'bpti', ours); cmd.save(theirs)", **_files(tmp_path))
    with pytest.raises(RefusedError, match="already exists"):
        pymol("cmd.tg_disulfide('save', 'bpti', ours)")
    for file in _files(tmp_path).values():
        pymol("cmd.load(file, 'again')", file=file)
        assert bonds(pymol, "again") == wanted
        assert pymol("len(cmd.get_bonds('again')) == len(cmd.get_bonds('bpti'))")
        pymol("cmd.delete('again')")
    built, energy = builders.openmm(_files(tmp_path)["ours"], keep_hydrogens=True)
    assert len(built) == 4
    assert np.isfinite(energy)

    pymol("[cmd.tg_undo() for _ in range(3)]")
    assert everything(pymol) == before
    assert pymol("cmd.get_names()") == ["bpti"]
    with pytest.raises(RefusedError, match="no edit to undo"):
        pymol("cmd.tg_undo()")


def _files(folder):
    return {"ours": folder / "my edit é.cif", "theirs": folder / "theirs.pdb"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("'reduce', 'bpti', 'A:14', 'A:55'", "not bonded"),
        ("'form', 'bpti', 'A:1', 'A:17'", "cannot reach"),
        ("'form', 'bpti', 'resi 1-3'", "two residues, not 3"),
        ("'reduce'", "No residue is picked"),
        ("'cut'", "Choose from list"),
    ],
)
def test_a_refusal_changes_nothing(pymol, arguments, message):
    pymol("cmd.load(pdb, 'bpti')", pdb=PDB)
    before = everything(pymol)
    with pytest.raises(RefusedError, match=message):
        pymol(f"cmd.tg_disulfide({arguments})")
    assert everything(pymol) == before


def test_candidates_lie_on_their_atoms_until_cleared(pymol):
    pymol("cmd.load(pdb, 'bpti')", pdb=PDB)
    found = pymol("cmd.tg_disulfide('scan', 'bpti', top=4)")
    assert [row["residue_a"] for row in found] == list(tg.scan_disulfides(PDB, top=4).residue_a)
    beta = pymol(f"cmd.get_coords('resi {found[0]['residue_a'][2:]} and name CB')[0]")
    assert np.allclose(pymol("cylinders('tg_candidates')")[0][:3], beta, atol=1e-3)
    pymol("cmd.tg_clear()")
    assert pymol("cmd.get_names()") == ["bpti"]


def test_states_are_scanned_and_the_shown_one_is_edited_in_a_copy(pymol):
    pymol("cmd.load(pdb, 'bpti'); cmd.load_traj(run, 'bpti', stop=20)", pdb=PDB, run=RUNS[0])
    assert 0 < pymol("cmd.tg_disulfide('scan')[0]['share']") <= 1
    assert pymol("cmd.frame(9); cmd.tg_disulfide('reduce', 'bpti', '5', '55')") == "bpti_edited"
    assert bonds(pymol, "bpti_edited") == NATIVE - {(5, 55)}
    edited = pymol("cmd.get_coords('bpti_edited and name CA', 1)")
    assert edited == pymol("cmd.get_coords('bpti and name CA', 9)")
    pymol("cmd.tg_undo()")
    assert pymol("cmd.get_names(enabled_only=1)") == ["bpti"]


def test_a_moved_object_is_edited_where_it_is(pymol):
    pymol("cmd.load(pdb, 'bpti'); cmd.rotate('x', 70, object='bpti')", pdb=PDB)
    before = pymol("cmd.get_coords('name CA')")
    pymol("cmd.tg_disulfide('form', 'bpti', '52', '56')")
    assert np.allclose(pymol("cmd.get_coords('name CA')"), before)
    sulfurs = np.array(pymol("cmd.get_coords('resi 52+56 and name SG')"))
    assert np.linalg.norm(sulfurs[0] - sulfurs[1]) == pytest.approx(2.04, abs=0.01)
    pymol("cmd.tg_undo()")


def test_an_undo_spares_another_object_of_the_same_name(pymol):
    pymol("cmd.load(pdb, 'bpti'); cmd.tg_disulfide('reduce', 'bpti', '14', '38')", pdb=PDB)
    pymol("cmd.rotate('x', 70, 'bpti'); cmd.tg_undo()")
    assert bonds(pymol) == NATIVE
    pymol("cmd.tg_disulfide('reduce', 'bpti', '14', '38'); cmd.delete('all')")
    pymol("cmd.load(pdb, 'bpti')", pdb=data.example("reduced")[0])
    before = everything(pymol)
    with pytest.raises(RefusedError, match="replaced"):
        pymol("cmd.tg_undo()")
    assert everything(pymol) == before


def test_the_menu(window, tmp_path):
    window("cmd.load(pdb, 'bpti'); fire('Disulfides', 'List the bonds')", pdb=PDB)
    window("tab = panel.tabs.currentWidget()")
    window.until(f"{IDLE} and tab.table.model().rowCount() == 3")
    window("tab.table.selectRow(1); tab.buttons['Reduce'].click()")
    window.until(f"{IDLE} and tab.table.model().rowCount() == 2")
    assert bonds(window) == NATIVE - {(14, 38)}
    window.until("'Reduced Cys14' in panel.message.toPlainText()")

    window("fire('Disulfides', 'Scan for new ones')")
    window.until(f"{IDLE} and tab.table.model().rowCount() == 10")
    window("cmd.edit('resi 52 and name CA', 'resi 56 and name CA')")
    window("fire('Disulfides', 'Bond the picked pair')")
    window.until(f"{IDLE} and tab.table.model().rowCount() == 3")
    window("panel.choose_new_file = lambda *_: (file, '')", file=tmp_path / "saved")
    window("fire('Disulfides', 'Save the structure…')")
    window.until(IDLE)
    assert list(tg.list_disulfides(tmp_path / "saved.pdb").residue_a) == ["A:5", "A:30", "A:52"]
    window("cmd.tg_undo()")
    window.until("tab.table.model().rowCount() == 0")
    window("fire('Disulfides', 'Undo the last edit')")
    window.until(f"{IDLE} and tab.table.model().rowCount() == 3")
    assert bonds(window) == NATIVE


def test_a_session_is_saved_after_colouring_and_an_undo(opened, tmp_path):
    opened("cmd.tg_color('strength'); cmd.tg_disulfide('reduce', 'bpti', '14', '38')")
    opened("cmd.tg_undo(); cmd.save(file); cmd.delete('all')", file=tmp_path / "undone.pse")
    opened("cmd.load(file)")
    assert bonds(opened) == NATIVE


def test_a_double_click_edits_once(window):
    window("cmd.load(pdb, 'bpti'); fire('Disulfides', 'Scan for new ones')", pdb=PDB)
    window("tab = panel.tabs.currentWidget(); before = len(plugin('structures').edits)")
    window.until(f"{IDLE} and tab.table.model().rowCount() == 10")
    window("tab.table.selectRow(0); tab.buttons['Form'].click(); tab.buttons['Form'].click()")
    window.until(IDLE)
    assert window("cmd.count_atoms('name N+CA+C'), len(plugin('structures').edits) - before") == [
        3 * 58,
        1,
    ]
    assert len(bonds(window)) == 4
    window("cmd.tg_undo()")
    assert bonds(window) == NATIVE


@pytest.mark.parametrize(
    "meanwhile",
    ["cmd.tg_disulfide('form', 'bpti', '52', '56')", "cmd.remove('resi 1')", "cmd.rotate('x', 9)"],
)
def test_an_edit_applies_only_to_the_atoms_that_it_was_computed_from(pymol, meanwhile):
    pymol("cmd.load(pdb, 'bpti')", pdb=PDB)
    pymol("_, patch = plugin('operations').ask('disulfide form', 'bpti', '52', '56')")
    pymol(meanwhile)
    before = everything(pymol)
    with pytest.raises(RefusedError, match="changed while this edit was computed"):
        pymol("plugin('structures').edit('bpti', patch)")
    assert everything(pymol) == before


def test_mutations_leave_the_object_as_its_file_would_load(pymol, tmp_path):
    protonated = builders.protonated_bpti(tmp_path)
    pymol("cmd.load(pdb, 'bpti')", pdb=protonated)
    before = everything(pymol)
    asked = "A:14=SER", "P2W", "A25P", "Y23G", "G28H"
    assert pymol.type(f"tg_mutate bpti, {', '.join(asked)}")
    pymol("cmd.load(file, 'saved')", file=tg.mutate(protonated, asked).save(tmp_path / "m.pdb")[0])
    linked = """
        model = cmd.get_model(name)
        names = [f"{atom.resi} {atom.resn} {atom.name} {atom.symbol}" for atom in model.atom]
        sorted(sorted(names[end] for end in bond.index) for bond in model.bond)
        """
    assert pymol(linked, name="bpti") == pymol(linked, name="saved")
    assert bonds(pymol) == NATIVE - {(14, 38)}
    pymol("cmd.delete('saved'); cmd.tg_undo()")
    assert everything(pymol) == before


def test_what_is_picked_is_mutated_or_cut(pymol, tmp_path):
    pymol("cmd.load(pdb, 'bpti'); cmd.select('sele', 'resi 15+17')", pdb=PDB)
    assert pymol.type("tg_mutate bpti, ALA")
    assert pymol("atoms('name CA and resi 15+17', 'resn')") == ["ALA", "ALA"]
    for name, picked, edit in (
        ("cut", "5+55", "state: A:14–A:38, A:30–A:51"),
        ("none", "4+42", "Disulfides:"),
    ):
        pymol("cmd.select('sele', f'resi {picked}')", picked=picked)
        folder = pymol("cmd.tg_simulate(output=to, prepare_only=1)", to=tmp_path / name)
        assert edit in tg.Simulation(folder).notes[-1]
