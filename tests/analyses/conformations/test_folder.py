"""From the shell, on the loop of the reduced example that its first run opens."""

import mdtraj
import numpy as np
import pytest

import torsiograph as tg
from tests.support.data import example
from torsiograph.cli import main
from torsiograph.model.edges import EdgeFilter
from torsiograph.numerics.geometry.superposition import rmsd

TOPOLOGY, RUNS = example("reduced")


def search(folder, *options):
    words = ["conformations", TOPOLOGY, *RUNS, "--select", "A:12-19", "-o", folder, *options]
    assert not main(list(map(str, words)))
    return tg.load(folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("conformations") / "loop"
    search(folder, "--count", 2)
    return folder


def test_each_pdb_file_is_the_frame_that_the_table_names(folder):
    found = tg.load(folder)
    for row in found.conformations.itertuples():
        assert found.conformation_masks(row.conformation)[row.replicate - 1][row.frame]
        written = mdtraj.load(folder / row.structure)
        frame = mdtraj.load_frame(RUNS[row.replicate - 1], row.frame, top=TOPOLOGY)
        original = frame.xyz[0, frame.topology.select("resSeq 12 to 19")]
        assert rmsd(written.xyz[0], original) < 0.001
        first = mdtraj.load(folder / "structure.pdb")
        alphas = first.topology.select("name CA")
        as_written = np.sqrt(np.square(written.xyz - first.xyz)[0, alphas].sum(axis=1).mean())
        assert as_written == pytest.approx(
            mdtraj.rmsd(written, first, atom_indices=alphas)[0], abs=0.001
        )


def test_only_residues_that_pass_are_coloured(folder):
    found = tg.load(folder)
    colors = found.scene(EdgeFilter()).residue_colors
    ids = found.protein.residues.ids
    coloured = {ids[index] for index, color in colors.items() if color != "#BBBBBB"}
    assert "A:16" in coloured
    assert coloured == set(found.table("dihedrals")["residue"])
    assert {path.stem for path in folder.glob("figures/*")} == {"landscape", "timeline"}


def test_replacing_it_leaves_no_stale_structure(tmp_path):
    search(tmp_path / "loop", "--count", 2, "--no-figures")
    search(tmp_path / "loop", "--count", 1, "--no-figures", "--overwrite")
    assert [path.name for path in tmp_path.glob("loop/conformation-*")] == ["conformation-1.pdb"]


def test_two_conformations_can_be_analysed_and_compared(folder, tmp_path):
    found = tg.load(folder)
    for number in 1, 2:
        words = ["network", folder, "--conformation", number, "-o", tmp_path / str(number)]
        assert not main([*map(str, words), "--no-figures"])
        taken = np.concatenate(tg.load(tmp_path / str(number)).angles.replicates)
        labels = found.table("frames")["conformation"]
        np.testing.assert_array_equal(
            taken, np.concatenate(found.angles.replicates)[labels == number]
        )
    change = tg.compare(tg.load(tmp_path / "1"), tg.load(tmp_path / "2"))
    frames = [sum(state) for state in change.meta.runs_of_states]
    assert frames == found.conformations["frames"].tolist()
