"""Networks of residues at the size of the SARS-CoV-2 spike: whether they fit in 8 GiB."""

import shutil

from benchmarks.assemblies import assembly
from benchmarks.harness import PROGRAM, heading, process, row
from benchmarks.spike import COPIES, FRAMES


def run(folder):
    heading("3,364 residues × 100,000 frames, as whole commands with their figures")
    files, kept = assembly(folder, COPIES, FRAMES), folder / "spike-positions"
    result = folder / "spike-residues"
    for options, inputs, output in (
        ("positions --matrix correlation", files, kept),
        ("positions --matrix lmi", [kept], result),
        ("positions --matrix inverse", [kept], result),
        ("rotamers", [kept], result),
        ("contacts", files, result),
    ):
        shutil.rmtree(output, ignore_errors=True)
        command = "network", *inputs, "--features", *options.split(), "-o", output
        cost = process(PROGRAM, *command, repeats=1)
        row(
            f"`--features {options}`, from {'XTC' if inputs is files else 'the first result'}", cost
        )
        assert cost.peak_bytes < 8 << 30
    for each in kept, result:
        shutil.rmtree(each)
