"""Every operation through every interface, on a small and a large input, without figures.

The shell's times include start-up. The others are warm, and the viewers' include drawing. A warm
process remembers a network's replicates, so only the first of its graphs pays for their support.
"""

import subprocess
from functools import cache, partial

import torsiograph as tg
from benchmarks import inputs
from benchmarks.assemblies import assembly
from benchmarks.harness import PROGRAM, process, warm
from benchmarks.viewers import OPERATIONS, REDRAW, Step, flags, in_pymol, in_vmd

# An interface adds too little to see in a longer job, so only the shell runs one.
LONGEST_SECONDS = 8


def run(folder):
    small = [inputs.example(state) for state in ("oxidized", "reduced")]
    _measure("BPTI: 225 dihedrals, 3 × 700 frames", folder / "small-steps", *small, repeats=2)
    large = [assembly(folder, 18, frames) for frames in (13_000, 12_500)]
    large = [(topology, [trajectory]) for topology, trajectory in large]
    title = "1,044 residues: 4,050 dihedrals, 13,000 frames"
    _measure(title, folder / "large-steps", *large, repeats=1)


def steps_of(state, folder):
    """In an order in which each finds its input. In Python, results stay in memory."""
    structure, files, a = state[0], (state[0], *state[1]), folder / "a"
    labels = str(folder / "labels.csv")

    @cache
    def stored(name):
        return tg.load(folder / name)

    def of_frames(name, output, **options):
        detail = "".join(f" of {value}" for value in options.values())

        def call():
            return getattr(tg, name)(tg.read_angles(*state), **options)

        return Step(name, files, output, options, in_python=call, detail=detail)

    def of_results(name, results, output, **options):
        def call():
            return getattr(tg, name)(*map(stored, results), **options)

        return Step(name, tuple(folder / each for each in results), output, options, in_python=call)

    def of_structure(name, function, *words):
        call = partial(function, structure, *words)
        return Step(name, (structure,), "edited.pdb" if words else None, {}, words, call)

    def contrast():
        tg.contrast(stored("a"), stored("contacts")).savefig(folder / "contrast.png")

    return [
        Step("angles", files, "angles", in_python=partial(tg.read_angles, *state)),
        *(
            of_frames(name, name)
            for name in ("information", "conformations", "segments", "binning")
        ),
        of_results("pool", ["segments", "b-segments"], "pool"),
        *(
            of_frames("network", each, features=each)
            for each in ("rotamers", "positions", "contacts")
        ),
        of_frames("network", "a"),
        of_results("compare", ["a", "b"], "change"),
        Step("contrast", (a, folder / "contacts"), "contrast.png", in_python=contrast),
        Step("load", (a,), detail=" and draw"),
        Step("figure", words=("figure.png",), options={"overwrite": True}),
        REDRAW,
        Step("export", (a,), "a.pml"),
        Step("report", (a,), "a.html"),
        of_results("paths", ["a"], "paths", from_="A:14", to="A:55"),
        of_results("communities", ["a"], "communities"),
        of_results("hubs", ["a"], "hubs"),
        Step(
            "label", (a,), "labelled", {"labels": labels}, (), lambda: stored("a").labelled(labels)
        ),
        of_structure("disulfide list", tg.list_disulfides),
        of_structure("disulfide scan", tg.scan_disulfides),
        of_structure("disulfide reduce", tg.reduce_disulfide, "A:14", "A:38"),
        of_structure("disulfide form", tg.form_disulfide, "A:20", "A:35"),
        of_structure("mutate", tg.mutate, "A:23=TRP"),
    ]


def _measure(title, folder, state, other_state, repeats):
    folder.mkdir(exist_ok=True)
    (folder / "labels.csv").write_text("residue,label,group\nA:15,P1,\nA:11-17,,loop\n", "utf-8")
    other = tg.read_angles(*other_state)
    for name, analysis in ("b", tg.network), ("b-segments", tg.segments):
        analysis(other).save(folder / name, overwrite=True, figures=False)
    steps = steps_of(state, folder)
    served = [step for step in steps if step.operation in OPERATIONS]
    shell = {step.title: _in_shell(step, folder, repeats) for step in served}
    slow = {name for name, cost in shell.items() if cost.seconds > LONGEST_SECONDS}
    quick = [step for step in steps if step.title not in slow]
    columns = {
        "shell": {name: cost.seconds for name, cost in shell.items()},
        "Python": {
            step.title: warm(step.in_python, repeats)[0].seconds for step in quick if step.in_python
        },
        "ZeroMQ": _over_zeromq([step for step in quick if step in served], folder, repeats),
        "PyMOL": in_pymol(quick * repeats, state[0], folder),
        "VMD": in_vmd(quick * repeats, state[0], folder),
    }
    print(f"\n## {title}, in seconds\n\n| operation | {' | '.join(columns)} | peak MiB, shell |")
    print("|---" * (len(columns) + 2) + "|")
    for name in (step.title for step in steps):
        cells = [f"{times[name]:.2f}" if name in times else "" for times in columns.values()]
        peak = f"{shell[name].peak_bytes / 2**20:,.0f}" if name in shell else ""
        print(f"| {name} | {' | '.join(cells)} | {peak} |", flush=True)


def _in_shell(step, folder, repeats):
    words = *step.operation.split(), *step.inputs, *step.words, *flags(step.named(folder), "--")
    return process(PROGRAM, *words, repeats=repeats)


def _over_zeromq(steps, folder, repeats):
    file, times = folder / "connection", {}
    with subprocess.Popen([PROGRAM, "serve", "--child"], stdin=-1, stdout=-1) as server:
        file.write_bytes(server.stdout.readline())
        with tg.connect(file) as backend:
            for step in steps:
                words = step.operation, *step.inputs, *step.words
                call = partial(backend.run, *words, **step.named(folder))
                times[step.title] = warm(call, repeats)[0].seconds
    return times
