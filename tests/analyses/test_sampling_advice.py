"""What a result says about its frames: their clock, and whether there are enough."""

import mdtraj
import numpy as np
import pytest

import torsiograph as tg
from tests.support.data import example
from torsiograph.analyses.conformations.kinetics import even_timestep
from torsiograph.features.sampling import Assessment

LABELS = [(f"A:{n}", "chi1") for n in range(1, 13)]


def noise(frames, runs=2, seed=0):
    radians = np.random.default_rng(seed).normal(0, 0.3, (runs, frames, len(LABELS)))
    return tg.Angles.from_arrays(list(radians), LABELS)


@pytest.mark.parametrize(("frames", "verdict"), [(500, "not enough"), (1500, "enough")])
def test_finding_nothing_is_enough_only_if_something_would_have_shown(frames, verdict):
    angles = noise(frames)
    assessment = Assessment(angles.protein, angles.series, angles.names)
    assessment.add_watched()
    found = assessment.verdict(returning={"rotamer": np.nan})
    assert found.grade == verdict
    assert ("could have been missed" in found.sentence) == (verdict != "enough")


def test_no_edge_is_not_counted_as_zero_edges():
    found = tg.network(noise(30))
    assert found.findings[1] == "No edge passes the test at a false discovery rate of 5%."


def test_skipped_frames_are_asked_for_only_if_they_would_be_new(oxidized):
    assert "frames were skipped" in tg.network(noise(30)).meta.sampling
    assert "as much simulation" in oxidized.meta.sampling
    assert "frames were skipped" not in oxidized.meta.sampling


def test_of_states_with_one_verdict_the_shorter_is_the_least_sampled():
    states = [tg.network(noise(12, runs)) for runs in (3, 2)]
    change = tg.compare(*states, names=["long", "short"])
    assert [state.meta.verdict for state in change.states] == ["not enough"] * 2
    assert change.meta.sampling.startswith("The least sampled state is short.")


def test_the_runs_of_several_results_have_names_of_their_own():
    names = tg.read_angles(noise(20), [noise(20, 1, seed=1), noise(20, seed=2)]).names
    assert len(set(names)) == 5


def test_one_structure_is_sent_to_simulate():
    with pytest.raises(tg.TorsiographError, match=r"1 frame.*the simulate command"):
        tg.network(tg.read_angles(example("oxidized")[0]))


@pytest.fixture
def slow_clock(tmp_path):
    """The example, as if a converter had made a microsecond of each step."""
    topology, runs = example("oxidized")
    frames = mdtraj.load(runs[0], top=topology, stride=7)
    frames.time = 1e6 * np.arange(len(frames))
    frames.save(tmp_path / "slow.xtc")
    return topology, tmp_path / "slow.xtc"


def test_an_unlikely_clock_gives_no_duration_until_it_is_confirmed(slow_clock):
    network = tg.network(tg.read_angles(*slow_clock, select="A:10-20", stride=2))
    assert network.meta.nanoseconds is None and " ns" not in network.findings[0]
    assert "lie 1 µs apart" in network.findings[1]
    assert np.isnan(even_timestep(network.angles))
    for timestep, nanoseconds in (1000, 98), (1e6, 98_000):
        timed = tg.read_angles(network, timestep=timestep)
        assert timed.meta.nanoseconds == nanoseconds
        assert even_timestep(timed) == 2 * timestep
        assert not any("clock" in each for each in timed.findings)


def test_a_stride_does_not_make_a_clock_unlikely():
    topology, runs = example("oxidized")
    angles = tg.read_angles(topology, runs[0], select="A:10")
    thinned = tg.Angles.assemble(
        angles.protein,
        [angles.replicates[0][:3]],
        inputs={},
        settings={"fold": True},
        frame_numbers=[np.array([0, 1000, 2000])],
        times=[np.array([0, 1e6, 2e6])],
    )
    assert thinned.meta.nanoseconds == 2000
