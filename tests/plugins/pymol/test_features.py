"""Networks of residues in PyMOL."""

import torsiograph as tg
from tests.support.data import example


def test_contacts_of_an_objects_own_frames_join_the_open_network(opened, results):
    topology, runs = example("oxidized")
    opened("cmd.load(pdb, 'run'); cmd.load_traj(xtc, 'run', 1, stop=40)", pdb=topology, xtc=runs[0])
    contacts = tg.load(opened("cmd.tg_network('run', features='contacts', no_figures=1)"))
    expected = tg.network(tg.read_angles(topology, runs[0], stop=40), features="contacts")
    assert abs(contacts.matrix - expected.matrix).max() < 0.03
    assert len(opened("cmd.tg_draw(top=7)")) == 7

    code = "cmd.tg_network(result, features='rotamers', no_figures=1)"
    rotamers = opened(code, result=results / "oxidized")
    drawn = opened("cmd.tg_draw()")
    assert {"A:30", "A:51"} in [{edge["residue_a"], edge["residue_b"]} for edge in drawn]
    both = opened("cmd.tg_hubs(a, b, no_figures=1)", a=results / "oxidized", b=rotamers)
    assert tg.load(both).settings["networks"] == ["dihedrals", "rotamers"]
