"""Whether the selected edges are real, and real ones are selected."""

from functools import partial
from itertools import permutations

import numpy as np

import torsiograph as tg
from validation import controls, data
from validation.check import ANALYSES, Check, named_by_graphs, selected_ends


def checks():
    for name, analysis in ANALYSES.items():
        for runs in 1, 3:
            synthetic = f"synthetic, {runs} × 2,000"
            seeds = [partial(data.synthetic, seed) for seed in range(10)]
            states = [partial(data.bpti, state) for state in ("oxidized", "reduced")]
            slow = name != "network"
            yield Check("splice", name, synthetic, partial(splice, analysis, seeds, runs), slow)
            yield Check(
                "splice", name, f"BPTI, {runs} × 2,001", partial(splice, analysis, states, runs)
            )
            if name != "information":
                run = partial(false_discoveries, analysis, runs)
                yield Check("known springs", name, synthetic, run, slow)
        for runs in (15, 3) if name == "network" else (15,):
            run = partial(splice, analysis, [data.trypsin], runs)
            yield Check("splice", name, f"trypsin, {runs} × 200", run)
    yield Check("unspliced", "network", "BPTI", partial(enough_edges, data.bpti, 150))
    yield Check("halves", "network", "synthetic", partial(halves, partial(data.synthetic, 0, 4)))
    yield Check("halves", "network", "trypsin", partial(halves, data.trypsin))
    for source, make in ("example", data.example), ("BPTI", data.bpti), ("trypsin", data.trypsin):
        yield Check("scramble", "segments", source, partial(scrambled_segments, make), slow=True)
    for name in "network", "information":
        analysis, label = ANALYSES[name], f"{name}, graphs"
        for source, make in ("synthetic", partial(data.synthetic, 0)), ("BPTI", data.bpti):
            run = partial(scramble, analysis, make, controls.scrambled)
            yield Check("scramble", label, source, run, slow=name != "network")
        for source, make in ("trypsin", data.trypsin), ("receptor, 30 frames", data.receptor):
            run = partial(scramble, analysis, make, controls.shuffled)
            yield Check("shuffle", label, source, run)
        for source, make in ("example", data.example), ("BPTI", data.bpti):
            yield Check("planted spring", name, source, partial(planted_spring, analysis, make))


def splice(analysis, sources, runs, separation=5):
    found = across = 0
    for angles in (each for make in sources for each in _splices(make(), runs)):
        left = selected_ends(analysis(angles), separation) < len(angles.protein.residues) // 2
        found += left.shape[1]
        across += (left[0] != left[1]).sum()
    words = f"{across} of {found:,} distant edges cross ({across / max(1, found):.1%})"
    return words, across <= max(1, 0.05 * found)


def _splices(angles, runs):
    count = len(angles.replicates)
    if runs == 1:
        pairings = [[pair] for pair in permutations(range(3), 2)]
    else:
        pairings = [[(n, (n + shift) % count) for n in range(runs)] for shift in (1, 2)]
    return (controls.spliced(angles, pairs) for pairs in pairings)


def false_discoveries(analysis, runs):
    """Without the inverse, what a chain of springs passes on is real too; so only χ1 is judged."""
    shares, found = [], 0
    for seed in range(10):
        result = analysis(data.synthetic(seed, runs))
        nodes, pairs = result.protein.nodes, np.array(result.tests.selected_pairs)
        pairs = pairs[:, nodes.residue[pairs[0]] != nodes.residue[pairs[1]]]
        if result.matrix_kind == "inverse":
            wrong = [pair not in data.springs() for pair in zip(*pairs, strict=True)]
        else:
            wrong = ~nodes.is_backbone[pairs].all(axis=0)
        shares.append(np.mean(wrong))
        found += len(wrong)
    return f"{np.mean(shares):.1%} of {found:,} selected edges are false", np.mean(shares) <= 0.05


def scramble(analysis, make, control, trials=10):
    """With two families of distant and near pairs at 5% each, a tenth of trials may select one."""
    edges = graphs = 0
    for seed in range(trials):
        result = analysis(control(make(), seed))
        edges += selected_ends(result, 1).shape[1] > 0
        graphs += named_by_graphs(result) > 0
    words = f"{edges} of {trials} trials select any edge; {graphs} name a hub, path or community"
    return words, edges <= max(1, 0.3 * trials) and not graphs


def scrambled_segments(make, trials=10):
    """Each torsion has an offset of its own, so that no order has anything beyond sampling."""
    angles, named = make(), 0
    for seed in range(trials):
        apart = controls.scrambled(angles, seed, np.arange(len(angles.labels)))
        # The structure is the first frame's, and no torsion is left out for its drift.
        q = tg.segments(apart, block_kl=1000).table("segments").filter(like="_q")
        named += (q <= 0.05).any(axis=None)
    return f"{named} of {trials} trials find any excess", named <= trials / 5


def planted_spring(analysis, make):
    """Across a splice, where nothing else is."""
    angles = controls.spliced(make(), [(0, 1), (1, 2), (2, 0)])
    psi = angles.protein.nodes_of_kind("psi")
    ends = [5, len(psi) - 8]
    found = selected_ends(analysis(controls.with_spring(angles, *psi[ends], 0.4)), 5)
    is_found = bool((ends == found.T).all(axis=1).any())
    return "found" if is_found else "missed", is_found


def halves(make):
    angles = make()
    count = len(angles.replicates)
    a, b = (tg.network(controls.chosen(angles, range(start, count, 2))) for start in (0, 1))
    first, second = a.tests.selected_pairs
    owners = angles.protein.nodes.residue
    distant = angles.protein.residues.separation(owners[first], owners[second]) >= 5
    agree = np.sign(a.matrix[first, second]) == np.sign(b.matrix[first, second])
    words = (
        f"{agree[distant].mean():.1%} of {distant.sum():,} distant edges have their sign in the "
        f"other half"
    )
    return words, agree[distant].mean() >= 0.95


def enough_edges(make, least):
    count = selected_ends(tg.network(make()), 5).shape[1]
    return f"{count:,} distant edges are selected", count >= least
