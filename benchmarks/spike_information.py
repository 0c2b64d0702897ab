"""All of `information` for a protein of the size of the spike, beside an earlier commit."""

import torsiograph as tg
from benchmarks.assemblies import assembly, planted_edges
from benchmarks.harness import heading, process, row
from benchmarks.release import COMMIT, MODULE, earlier_environment
from benchmarks.spike import COPIES, FRAMES, show


def run(folder):
    heading(f"3,364 residues, 13,050 dihedrals × 100,000 frames, against commit {COMMIT}")
    result, files = folder / "spike-information", assembly(folder, COPIES, FRAMES)
    command = *MODULE, "information", *files, "--overwrite", "-o"
    cost = process(*command, result, repeats=1)
    selected = tg.load(result).edges(separation=1000)
    found = set(zip(selected.residue_a, selected.residue_b, strict=True))
    assert found >= {(first, second) for first, _, second, _ in planted_edges(COPIES)}
    earlier = process(*command, f"{result}-earlier", repeats=1, **earlier_environment(folder))
    row(f"`information` (earlier {earlier.peak_bytes / 2**20:,.0f} MiB)", cost, earlier, 2)
    show(result, folder)
