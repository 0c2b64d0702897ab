import numpy as np
import pandas as pd
import pytest

import torsiograph as tg
from tests.support import plain_information as plain
from torsiograph.analyses.pooled.compute import pool
from torsiograph.errors import InputError
from torsiograph.features.sampling import Assessment
from torsiograph.numerics.information.bins import cut
from torsiograph.runtime import parallel


def of_states(states):
    return tg.segments(plain.angles_of(states, [2] * (len(states) // 2))).segments


def test_divergences_agree_with_the_approximate_distributions():
    states = plain.chain_states(np.random.default_rng(0), 8, 3000)

    def probability(rows):
        _, cell, counts = np.unique(rows, axis=1, return_inverse=True, return_counts=True)
        return counts[cell.ravel()] / rows.shape[1] if len(rows) else 1

    segment = of_states(states).iloc[0]
    for order in 1, 2, 3, 4:
        approximate = np.ones(3000)
        for last in range(8):
            window = states[max(0, last - order + 1) : last + 1]
            approximate *= probability(window) / probability(window[:-1])
        expected = np.log(probability(states) / approximate).mean()
        assert segment[f"kl{order}"] == pytest.approx(expected, abs=1e-9)


def test_a_markov_chain_needs_only_the_second_order():
    random = np.random.default_rng(0)
    long, short = (of_states(plain.chain_states(random, 8, n)).iloc[0] for n in (300_000, 3000))
    assert long.kl2 < 0.012
    assert not long.undersampled
    assert short.kl2 > 0.4
    assert short.undersampled
    assert abs(short.kl2_excess) < 0.04
    assert short.kl1_excess > 1


def test_a_markov_chains_higher_orders_seldom_pass():
    chains = (plain.chain_states(np.random.default_rng(seed), 8, 3000) for seed in range(40))
    passes = pd.concat(map(of_states, chains)).filter(like="_q") <= 0.05
    assert passes.pop("kl1_excess_q").all()
    assert passes.any(axis=1).mean() <= 0.1


def test_a_planted_triple_needs_the_third_order():
    states = np.random.default_rng(0).integers(3, size=(8, 100_000))
    states[4] = (states[2] + states[3]) % 3
    segment = of_states(states).iloc[0]
    assert segment.kl2_excess == pytest.approx(np.log(3), abs=0.03)
    assert abs(segment.kl3_excess) < 0.003


def test_segments_stop_at_gaps_chains_and_unconverged_torsions():
    ids = [f"A:{n}" for n in (*range(1, 11), *range(12, 17))] + [f"B:{n}" for n in range(17, 21)]
    radians = np.random.default_rng(0).normal(0, 0.3, (3000, 2 * len(ids)))
    radians[2000:, 2] += 2
    labels = [(residue, kind) for residue in ids for kind in ("phi", "psi")]
    angles = tg.Angles.from_arrays([radians], labels)
    result = tg.segments(angles)
    assert result.table("torsions").query("~converged").residue.tolist() == ["A:2"]
    assert result.segments.iloc[:, :4].agg(" ".join, axis=1).tolist() == [
        "A:2 psi A:6 phi",
        "A:6 psi A:10 phi",
        "A:12 phi A:15 psi",
        "B:17 phi B:20 psi",
    ]
    assert tg.segments(angles, block_kl=50).segments.first_residue[0] == "A:1"
    assert tg.segments(angles, block_kl=1e-6).segments.empty


def test_bpti_has_all_three_structures_and_pools(oxidized, reduced):
    results = [tg.segments(state.angles, block_kl=20) for state in (oxidized, reduced)]
    segments = results[0].segments
    assert set(segments.structure) == {"helix", "strand", "loop"}
    assert (segments.kl1 > segments.kl2).all()
    helix = segments.query("structure == 'helix'").first_residue.str[2:].astype(int)
    assert helix.between(47, 53).any()
    both = pd.concat([result.segments for result in results]).groupby("structure").kl2.mean()
    pooled = pool(*results).table("structures").set_index("structure").kl2
    assert pooled.to_dict() == pytest.approx(both.to_dict())


def test_too_short_a_backbone_is_refused():
    states = plain.chain_states(np.random.default_rng(0), 4, 100)
    with pytest.raises(InputError, match="a segment has 8"):
        tg.segments(plain.angles_of(states, [2, 2]))
    with pytest.raises(InputError, match="adjoin"):
        tg.binning(plain.angles_of(states, [1] * 4))


def test_binning_approaches_the_information_of_gaussians():
    random, correlations = np.random.default_rng(0), np.array([0.9, 0.6, 0.8])
    radians = random.normal(size=(60_000, 4))
    for column, r in enumerate(correlations, 1):
        radians[:, column] = r * radians[:, column - 1] + (1 - r**2) ** 0.5 * radians[:, column]
    angles = tg.Angles.from_arrays([0.25 * radians], plain.labels_for([2, 2]))
    result = tg.binning(angles)
    exact, reference = -0.5 * np.log(1 - correlations**2), result.table("reference").mi
    assert reference.to_numpy() == pytest.approx(exact, abs=0.03)
    fine = cut(angles.replicates, angles.folded, 180, "equal-width").labels
    assert reference[0] == pytest.approx(plain.information(fine[0], fine[1]))
    curves = result.curves.set_index(["binning", "bins"])
    sample, width = curves.loc["equal-sample"], curves.loc["equal-width"]
    assert sample.index.tolist() == list(range(3, 37))
    assert sample.variation[3] < width.variation[3] / 3
    assert sample.relative_error[36] < 0.08 < sample.relative_error[3] < width.relative_error[3]
    assert sample.correlation[36] > 0.999
    pd.testing.assert_frame_equal(tg.binning(angles, jobs=1).curves, result.curves)


@pytest.mark.parametrize("analysis", [tg.segments, tg.binning])
def test_the_verdict_on_sampling_keeps_to_the_threads_given(analysis, monkeypatch):
    threads, add_watched = [], Assessment.add_watched

    def watched(assessment):
        threads.append(parallel.thread_count())
        add_watched(assessment)

    monkeypatch.setattr(Assessment, "add_watched", watched)
    states = plain.chain_states(np.random.default_rng(0), 8, 100)
    with parallel.using(jobs=2):
        analysis(plain.angles_of(states, [2] * 4), jobs=1)
    assert threads == [1]
