"""Paths, communities, hubs and the report: how often they are right, and how fast."""

import torsiograph as tg
from benchmarks import harness
from benchmarks.assemblies import assembly
from benchmarks.harness import PROGRAM
from tests.support import planted
from torsiograph.errors import InputError

ANALYSES = (("paths", "--from", "A:14", "--to", "A:55"), ("communities",), ("hubs",))


def run(folder):
    recovery()
    for copies, runs, frames in (18, 3, 3000), (18, 1, 3000), (52, 3, 1000):
        source = folder / f"graphs-{copies}-{runs}"
        if not source.exists():
            network(folder, copies, runs, frames).save(source)
        harness.heading(f"Graphs of {58 * copies:,} residues, {runs} × {frames:,} frames")
        for name, *options in ANALYSES:
            command = name, source, *options, "-o", folder / name, "--overwrite"
            harness.row(name, harness.process(PROGRAM, *command, repeats=1))
        harness.row("report", harness.process(PROGRAM, "report", source, repeats=1))


def network(folder, copies, runs, frames):
    """The frames of an assembly are independent, so its parts serve as replicates."""
    angles = tg.read_angles(*assembly(folder, copies, 3 * frames))
    parts = [angles.replicates[0][run * frames : (run + 1) * frames] for run in range(runs)]
    inputs, settings = angles.summary["inputs"], angles.settings
    return tg.network(tg.Angles.assemble(angles.protein, parts, inputs=inputs, settings=settings))


def recovery(seeds=100):
    """Three replicates of 2,000 Gaussian frames, either independent or with a memory."""
    print(f"\n## Planted graphs, of {seeds} seeds\n")
    print("| case | independent frames | correlation of 0.7 between frames |\n|---|---|---|")
    for case in pathway_found, modules_found, one_run_of_three, noise_refused:
        counts = [sum(case(seed, memory) for seed in range(seeds)) for memory in (0, 0.7)]
        print(f"| {case.__name__.replace('_', ' ')} | {counts[0]} | {counts[1]} |", flush=True)


def pathway_found(seed, memory):
    route = [planted.name(node) for node in planted.PATHWAY]
    angles = planted.angles(44, [planted.pathway()] * 3, seed=seed, memory=memory)
    return tg.paths(tg.network(angles), route[0], route[-1]).routes[0] == route


def modules_found(seed, memory):
    couplings, labels = planted.modules(seed=seed)
    runs = [planted.along(range(48), 0.3) | couplings] * 3
    found = tg.communities(tg.network(planted.angles(48, runs, seed=seed, memory=memory)))
    community = found.tables["communities"]["community"]
    return len(set(zip(community, labels, strict=True))) == len(set(community)) == 4


def one_run_of_three(seed, memory):
    always = planted.along([0, 10, 20], 0.25)
    angles = planted.angles(
        40, [always | {(20, 30): 0.5}, always, always], seed=seed, memory=memory
    )
    return tg.paths(tg.network(angles), "A:1", "A:31").tables["paths"]["support"][0] == 1


def noise_refused(seed, memory):
    try:
        tg.hubs(tg.network(planted.angles(60, [{}] * 3, seed=seed, memory=memory)))
    except InputError:
        return True
    return False
