"""Networks of residues in VMD."""

import torsiograph as tg
from tests.plugins.vmd.test_commands import assert_on_atoms
from tests.support.data import example


def test_positions_are_drawn_and_join_another_network(vmd, results):
    molecule = vmd.load(example("oxidized")[0])
    options = "-features positions -matrix correlation -no-figures"
    dccm = vmd(f"torsiograph network {options}", results / "oxidized")
    assert_on_atoms(vmd, molecule, tg.load(dccm))
    both = vmd("torsiograph hubs -no-figures", results / "oxidized", dccm)
    assert tg.load(both).settings["networks"] == ["dihedrals", "positions (correlation)"]
