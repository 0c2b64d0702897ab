"""Whether paths, communities and hubs find what was planted, with the support that it has."""

from functools import partial

import numpy as np

import torsiograph as tg
from torsiograph.errors import InputError
from validation import controls, data, planted
from validation.check import ANALYSES, Check

SEEDS = 50
FRAMES = 6000


def checks():
    # Twelve runs are pooled into three groups for their support.
    for runs in 3, 12:
        made = f"synthetic, {runs} × {FRAMES // runs:,}, autocorrelation 0.7"
        for control, analysis, case, least in (
            ("planted pathway", "paths", pathway_found, 0.9),
            ("planted modules", "communities", modules_found, 0.9),
            ("edge in a third of the runs", "paths", third_of_the_runs, 0.9),
            ("pure noise", "hubs", noise_names_no_hub, 0.95),
        ):
            yield Check(control, analysis, made, partial(recovery, case, runs, least), slow=True)
    for name in "network", "information":
        run = partial(hub_support, ANALYSES[name], data.example)
        yield Check("support of hubs", f"{name}, hubs", "example", run)


def recovery(case, runs, least):
    count = sum(case(runs, seed) for seed in range(SEEDS))
    return f"right in {count} of {SEEDS} trials", count >= least * SEEDS


def _network(size, couplings, seed):
    frames = FRAMES // len(couplings)
    return tg.network(planted.angles(size, couplings, frames, seed, autocorrelation=0.7))


def pathway_found(runs, seed):
    route = [planted.name(node) for node in planted.PATHWAY]
    network = _network(44, [planted.pathway()] * runs, seed)
    return tg.paths(network, route[0], route[-1]).routes[0] == route


def modules_found(runs, seed):
    couplings, labels = planted.modules(seed=seed)
    network = _network(48, [planted.along(range(48), 0.3) | couplings] * runs, seed)
    community = tg.communities(network).tables["communities"]["community"]
    return len(set(zip(community, labels, strict=True))) == len(set(community)) == 4


def third_of_the_runs(runs, seed):
    """The runs that have the edge are any, since users do not sort theirs."""
    always = planted.along([0, 10, 20], 0.25)
    has_edge = np.random.default_rng(seed).permutation(runs) < runs // 3
    network = _network(40, [always | {(20, 30): 0.5 * each} for each in has_edge], seed)
    return tg.paths(network, "A:1", "A:31").tables["paths"]["support"][0] == 1


def noise_names_no_hub(runs, seed):
    try:
        found = tg.hubs(_network(60, [{}] * runs, seed))
    except InputError:
        return True
    return not any(each.residues for each in found.findings)


def hub_support(analysis, make):
    angles = make()
    support = tg.hubs(analysis(angles)).table("residues").support
    alone = 0
    for number in range(3):
        flow = tg.hubs(analysis(controls.chosen(angles, [number]))).table("residues").current_flow
        alone = alone + (flow >= flow.nlargest(-(-len(flow) // 10)).min())
    return (
        f"equals that of separate runs for {(support == alone).sum()} of {len(support)} residues",
        (support == alone).all(),
    )
