"""Whether networks of positions and contacts say no when they should."""

from functools import cache, partial

import numpy as np
from scipy.spatial.transform import Rotation

import torsiograph as tg
from torsiograph.analyses.angles.rereading import tracked
from torsiograph.analyses.angles.tracking import with_track
from torsiograph.analyses.network.residues.estimator import estimator_of
from validation import data
from validation.check import Check, selected_ends

MATRICES = ("correlation", "inverse", "lmi")
_PULLED = [8, 49]


def checks():
    for matrix in MATRICES:
        name = f"network, positions, {matrix}"
        for label, memory, fit in (
            ("fast", 0, None),
            ("slow", 0.99, None),
            ("fitted by 12 residues", 0.5, "A:18-29"),
        ):
            run = partial(independent, matrix, memory, fit)
            yield Check("independent jitter", name, f"synthetic, {label}", run, slow=memory == 0)
        yield Check("planted spring", name, "synthetic", partial(planted_spring, matrix))
        for source, make in (
            ("BPTI", data.bpti),
            ("trypsin", data.trypsin),
            ("receptor, 30 frames", data.receptor),
        ):
            yield Check("scramble", name, source, partial(scramble, matrix, make))
    for features, matrix in (
        ("rotamers", "inverse"),
        ("contacts", "inverse"),
        *(("positions", each) for each in MATRICES),
    ):
        name = f"compare, {features}" + f", {matrix}" * (features == "positions")
        yield Check(
            "same state", name, "trypsin, 3 against 3", partial(same_state, features, matrix)
        )
        yield Check("the cut", name, "BPTI", partial(the_cut, features, matrix))


@cache
def _alphas():
    return data.example().protein.structure.coordinates[data.example().protein.anchor_atoms]


def jittering(seed, memory, pull=0.0):
    """A tumbling rigid protein whose residues jitter by themselves, unequally and unevenly."""
    angles, random, runs = data.example(), np.random.default_rng(seed), []
    shapes = Rotation.random(58, random).as_matrix() * random.lognormal(-1, 0.4, (58, 1, 3))
    shapes *= random.lognormal(0, 0.4, (58, 1, 1))
    for frames in angles.meta.replicates:
        noise = data.drifting(random.standard_normal((frames + 500, 58, 3)), memory)[500:]
        offsets = np.einsum("iab,tib->tia", shapes, noise)
        offsets[:, _PULLED] += pull * random.standard_normal((frames, 1, 3))
        turned = (_alphas() + offsets) @ Rotation.random(frames, random).as_matrix()
        runs.append(np.ascontiguousarray(turned.mT, np.float32))
    return with_track(angles, "positions", runs, {})


def independent(matrix, memory, fit, trials=10):
    options = {"features": "positions", "matrix": matrix, "fit": fit}
    counts = [
        len(tg.network(jittering(n, memory), **options).tests.selected) for n in range(trials)
    ]
    return _seldom(counts)


def _seldom(counts):
    """The rule of the same control on dihedrals."""
    some = np.count_nonzero(counts)
    return (
        f"{some} of {len(counts)} trials select any edge, {sum(counts)} in all",
        some <= 0.3 * len(counts),
    )


def planted_spring(matrix):
    network = tg.network(jittering(0, 0.5, pull=0.5), features="positions", matrix=matrix)
    found = selected_ends(network, 1).T.tolist()
    return "found, alone" if found == [_PULLED] else f"{len(found)} edges", found == [_PULLED]


def scramble(matrix, make, trials=10):
    """Each residue's fitted path is turned in time by its own offset, or shuffled if the offsets
    would be too close. Then all are fitted again."""
    angles, counts = tracked(make(), "positions"), []
    fitted = estimator_of(angles, {"features": "positions", "matrix": matrix}).runs
    # What the means of runs do together is a real correlation, which no turn within a run undoes.
    fitted = [run - run.mean(axis=0) + fitted[0].mean(axis=0) for run in fitted]
    for seed in range(trials):
        random, (frames, _, size), runs = np.random.default_rng(seed), fitted[0].shape, []
        for run in fitted:
            if frames > 2 * size:
                rows = np.arange(frames)[:, None] + random.permutation(size) * frames // size
            else:
                rows = random.random((frames, size)).argsort(axis=0)
            runs.append(np.take_along_axis(run, rows[:, None] % frames, axis=0))
        network = tg.network(
            with_track(angles, "positions", runs, {}), features="positions", matrix=matrix
        )
        counts.append(len(network.tests.selected))
    return _seldom(counts)


def same_state(features, matrix, trials=10):
    data.trypsin()
    folder, named = data.SHARED / "public/trypsin", 0
    for seed in range(trials):
        order = 1 + np.random.default_rng(seed).permutation(15)
        states = (
            tg.read_angles(
                folder / "trypsin.pdb", [folder / f"a{n:02}.xtc" for n in own], features=features
            )
            for own in (order[:3], order[3:6])
        )
        change = tg.compare(
            *(tg.network(each, features=features, matrix=matrix) for each in states)
        )
        named += change.meta.changed > 0
    return f"{named} of {trials} groupings have any changed edge", named <= trials / 5


def the_cut(features, matrix):
    states = (data.bpti(state) for state in ("oxidized", "reduced"))
    change = tg.compare(*(tg.network(each, features=features, matrix=matrix) for each in states))
    edges, protein = change.tables["edges"], change.protein
    away = protein.residue_distances()[[13, 37]].min(axis=0)
    near = away[np.array(protein.residues.ends(edges))].min(axis=0)[edges["changed"]] <= 8
    return f"{near.sum()} of {len(near)} changed edges end within 8 Å of it", (~near).sum() <= max(
        1, len(near) / 10
    )
