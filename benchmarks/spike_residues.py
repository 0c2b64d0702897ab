"""Networks of residues at the size of the SARS-CoV-2 spike: whether they fit in 8 GiB."""

import shutil

from benchmarks.assemblies import assembly
from benchmarks.harness import PROGRAM, heading, process, row
from benchmarks.spike import COPIES, FRAMES


def run(folder):
    heading("3,364 residues × 100,000 frames, as whole commands with their figures")
    files, result = assembly(folder, COPIES, FRAMES), folder / "spike-residues"
    for options in (
        "contacts",
        "positions --matrix correlation",
        "positions --matrix inverse",
        "positions --matrix lmi",
        "rotamers",
    ):
        shutil.rmtree(result, ignore_errors=True)
        cost = process(
            PROGRAM, "network", *files, "--features", *options.split(), "-o", result, repeats=1
        )
        assert cost.peak_bytes < 8 << 30
        row(f"`--features {options}`", cost)
    shutil.rmtree(result)
