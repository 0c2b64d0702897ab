"""A real Dask scheduler with two worker processes, on loopback."""

import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster

import torsiograph as tg
from tests.support import shell
from tests.support.data import example
from torsiograph import progress

TOPOLOGY, RUNS = example("oxidized")


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_the_shell_gives_the_same_network(tmp_path, client, oxidized):
    options = "--scheduler", client.scheduler.address, "-o", tmp_path / "out", "--no-figures"
    before = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
    assert shell.run("network", TOPOLOGY, *RUNS, *options).returncode == 0
    assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > before + 6
    network = tg.load(tmp_path / "out")
    np.testing.assert_array_equal(network.angles.replicates, oxidized.angles.replicates)
    np.testing.assert_allclose(network.matrix, oxidized.matrix, rtol=1e-3, atol=1e-2)


@pytest.mark.parametrize("stage", ["Reading", "Covariance"])
def test_a_worker_killed_midway(client, stage, monkeypatch):
    monkeypatch.setattr("torsiograph.reading.measuring._ATOMS_PER_READ", 1 << 14)

    def analysed():
        return tg.network(tg.read_angles(TOPOLOGY, 24 * RUNS, join=True))

    client.wait_for_workers(2)
    victims = list(client.run(os.getpid).values())[:1]

    def kill_a_worker(current, done, total):
        if current.startswith(stage) and 0 < done < total and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    with tg.using(scheduler=client), progress.listening(kill_a_worker):
        network = analysed()
    assert not victims
    np.testing.assert_allclose(network.matrix, analysed().matrix, rtol=1e-3, atol=1e-2)
