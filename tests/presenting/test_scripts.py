"""Exported scripts, run in the real viewers."""

import json
import subprocess

import numpy as np
import pytest

import torsiograph as tg
from tests.support import molecules
from tests.support.data import drawn_pairs
from torsiograph.cli import main
from torsiograph.presenting.scripts import tcl_word

# Each would end the viewer, or the script, if it ran.
HOSTILE_CHAIN = "}[exit]\"\\$x;'é{"


@pytest.fixture
def exported(tmp_path):
    """Writes a script, and returns where its cylinders must end, by MDTraj's coordinates."""

    def export(name):
        frames = molecules.bpti(700)
        frames.topology.chain(0).chain_id = HOSTILE_CHAIN
        network = tg.network(tg.read_angles(frames))
        network.save(tmp_path / "result", figures=False)
        options = "--top", "40", "--separation", "3", "--column", "strength"
        assert not main(["export", f"{tmp_path}/result", "-o", f"{tmp_path}/{name}", *options])

        def point(residue, kind):
            name = "CB" if kind.startswith("chi") else "CA"
            (atom,) = frames.topology.select(f"resSeq {residue.rpartition(':')[2]} and name {name}")
            return 10 * frames.xyz[0, atom]

        edges = drawn_pairs(network, 40, separation=3).itertuples()
        return [[*point(e.residue_a, e.kind_a), *point(e.residue_b, e.kind_b)] for e in edges]

    return export


def test_pymol(tmp_path, program, exported):
    expected = exported("scene.pml")
    (tmp_path / "probe.py").write_text(
        "import json\nfrom pymol import cmd\n"
        "(edges,) = [e for e in cmd.get_session()['names'] if e and e[0] == 'tg_edges']\n"
        "colors = set()\ncmd.iterate('tg_structure', 'colors.add(color)', space=locals())\n"
        "json.dump([edges[5][2][0][0][1], cmd.count_atoms(), len(colors)], open('seen.json', 'w'))"
    )
    command = [program("pymol"), "-cqky", "scene.pml", "probe.py"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert printed.count("\n") < 30  # no echo of the script
    drawn, atoms, colors = json.loads((tmp_path / "seen.json").read_text())
    np.testing.assert_allclose(np.reshape(drawn[: 40 * 14], (40, 14))[:, 1:7], expected, atol=2e-3)
    assert atoms == 454
    assert colors > 5


def test_vmd(tmp_path, program, exported):
    expected = exported("scene.tcl")
    (tmp_path / "probe.tcl").write_text(
        "source scene.tcl\nset ours [lindex [molinfo list] 1]\n"
        'foreach id [graphics $ours list] {puts "DRAWN [join [join [graphics $ours info $id]]]"}\n'
        'puts "ALPHAS [[atomselect top {protein and name CA}] num]"\n'
    )
    printed = subprocess.check_output(
        [program("vmd"), "-dispdev", "text", "-e", "probe.tcl"],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        text=True,
        errors="replace",
    )
    drawn = [
        line.split()[2:8] for line in printed.splitlines() if line.startswith("DRAWN cylinder")
    ]
    np.testing.assert_allclose(np.array(drawn, float), expected, atol=2e-3)
    assert "ALPHAS 58" in printed


@pytest.mark.parametrize("text", ["", "a b", HOSTILE_CHAIN, "#\n\\\n", "蛋白"])
def test_a_tcl_word_is_its_text(program, text):
    script = f"puts [binary encode hex [encoding convertto utf-8 [lindex {{{tcl_word(text)}}} 0]]]"
    assert (
        subprocess.check_output([program("tclsh")], input=script, text=True).strip()
        == text.encode().hex()
    )
