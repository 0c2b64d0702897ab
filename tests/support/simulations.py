"""A peptide that is small enough to simulate in a test."""

import torsiograph as tg
from tests.support import data, shell

BOND = "A:24,A:27"
# Each run has 25 steps of equilibration, and 5 steps a frame.
BRIEF = {"save_every": 0.02, "equilibrate": 0.1, "replicates": 2}
ONE_THREAD = {"OPENMM_CPU_THREADS": "1"}


def peptide(folder):
    """Five residues of a turn of BPTI, closed by a new disulfide."""
    whole = tg.form_disulfide(data.example("oxidized")[0], *BOND.split(","))
    lines = whole.save(folder / "whole.pdb")[0].read_text().splitlines(keepends=True)
    kept = (line for line in lines if line.startswith("ATOM") and 24 <= int(line[22:26]) <= 28)
    (folder / "peptide.pdb").write_text("".join(kept))
    return folder / "peptide.pdb"


def command(structure, output, ns):
    options = (f"--{name.replace('_', '-')}={value}" for name, value in BRIEF.items())
    words = "simulate", structure, "--reduce", BOND, "--ns", ns, "-o", output, "--no-figures"
    return [*shell.COMMAND, *map(str, words), *options]
