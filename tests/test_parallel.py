"""Real Dask schedulers with worker processes, on loopback."""

import gc
import operator
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager

import dask
import numpy as np
import pytest
from distributed import Client, Event, LocalCluster, Security

import torsiograph as tg
from tests.support import shell
from tests.support.data import example
from torsiograph.errors import ArgumentError, CancelledError, InputError
from torsiograph.runtime import parallel, progress
from torsiograph.runtime.cluster import ClusterError

TOPOLOGY, RUNS = example("oxidized")


@contextmanager
def local_client(workers, **options):
    # An earlier client that is finalized while Dask starts a new loop can block it.
    gc.collect()
    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            **options,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client():
    with local_client(2) as client:
        yield client


@pytest.fixture
def empty():
    """A cluster whose jobs are still queued."""
    with local_client(0) as client:
        yield client


@contextmanager
def dask_program(*words, preamble="pass"):
    code = f"import sys; {preamble}; from dask.__main__ import main; main()"
    command = [sys.executable, "-c", code, *words, "--host", "127.0.0.1", "--no-dashboard"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def scheduler_process(file, **options):
    words = "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file
    with dask_program("scheduler", *words, **options) as process:
        until(lambda: file.exists() and file.read_text().endswith("}"))
        yield process


def until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def task_count(client):
    return client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))


def when_waiting(action):
    """Listens to progress, and acts once when the job waits for a worker."""
    actions = [action]

    def listen(stage, done, total):
        if stage == "Waiting for a worker" and actions:
            actions.pop()()

    return progress.listening(listen)


def doubled(scheduler, count=3):
    with tg.using(scheduler=scheduler):
        return list(parallel.anywhere(operator.mul, range(count), 2))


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
    monkeypatch.setattr("torsiograph.features.measuring._ATOMS_PER_READ", 1 << 14)

    monkeypatch.setattr("torsiograph.numerics.statistics.moments._FRAMES_PER_SUM", 128)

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


def test_paths_from_another_working_folder(client, oxidized, monkeypatch):
    monkeypatch.chdir(TOPOLOGY.parent)
    angles = tg.read_angles(TOPOLOGY.name, [run.name for run in RUNS], scheduler=client)
    np.testing.assert_array_equal(angles.replicates, oxidized.angles.replicates)


def test_a_workers_refusal_arrives_as_it_is(client, tmp_path):
    copy = tmp_path / "run.xtc"
    copy.write_bytes(RUNS[0].read_bytes())
    with pytest.raises(InputError, match="workers of a cluster see it at the same path"):
        tg.read_angles(TOPOLOGY, copy, scheduler=client, check_size=lambda *_: copy.unlink())


@pytest.mark.filterwarnings("error:Sending large graph")
def test_large_arguments_bring_no_warning(client):
    large = np.arange(1 << 21)
    with tg.using(scheduler=client):
        assert list(parallel.anywhere(np.array_equal, [large, -large], large)) == [True, False]


def test_a_cluster_in_place_of_its_client(client):
    assert doubled(client.cluster) == [0, 2, 4]


def test_a_closed_client(client):
    with Client(client.cluster, set_as_default=False) as other:
        assert doubled(other) == [0, 2, 4]
    with pytest.raises(ArgumentError, match="closed"):
        doubled(other)


@pytest.mark.parametrize("scheduler", ["absent.json", TOPOLOGY, "tls://127.0.0.1:{port}", 8786])
def test_a_scheduler_that_cannot_be_used(client, scheduler):
    if isinstance(scheduler, str):
        scheduler = scheduler.format(port=client.scheduler.address.rpartition(":")[2])
    with pytest.raises(ArgumentError, match="Cannot connect to a Dask scheduler"):
        doubled(scheduler)


def test_tls_from_dasks_own_settings(program, tmp_path):
    key, certificate = str(tmp_path / "key.pem"), str(tmp_path / "certificate.pem")
    words = f"req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout {key} -out {certificate}"
    subprocess.run([program("openssl"), *words.split()], check=True, capture_output=True)
    files = {"ca-file": certificate}
    for role in "client", "scheduler", "worker":
        files |= {f"{role}.key": key, f"{role}.cert": certificate}
    with (
        dask.config.set({f"distributed.comm.tls.{name}": file for name, file in files.items()}),
        local_client(1, protocol="tls", security=Security(require_encryption=True)) as client,
    ):
        assert client.scheduler.address.startswith("tls://")
        assert doubled(client.scheduler.address) == [0, 2, 4]


def test_workers_that_come_late_are_all_used(empty, caplog):
    def meet(task):
        """Ends only if twelve tasks run at once."""
        Event(f"task {task}").set()
        return Event("task 11").wait(60)

    caplog.set_level("WARNING", "torsiograph")  # an earlier test may have run with --quiet
    with ExitStack() as stack:
        worker = dask_program("worker", empty.scheduler.address, "--no-nanny", "--nthreads", "12")
        with when_waiting(lambda: stack.enter_context(worker)), tg.using(scheduler=empty):
            assert all(parallel.anywhere(meet, range(12)))
    assert caplog.text.count("The cluster has no workers") == 1


@pytest.mark.parametrize("stop", [CancelledError, KeyboardInterrupt])
def test_stopping_a_job_withdraws_its_tasks(empty, stop):
    def interrupt():
        until(lambda: task_count(empty))
        raise stop

    with pytest.raises(stop) as caught, when_waiting(interrupt):
        doubled(empty)
    until(lambda: not task_count(empty))
    assert caught.traceback, "a notebook keeps the traceback, and the futures with it"


def test_ctrl_c_in_the_shell(empty, tmp_path):
    options = "--scheduler", empty.scheduler.address, "-o", tmp_path / "out"
    command = [*shell.COMMAND, "network", TOPOLOGY, *RUNS, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        until(lambda: task_count(empty))
        process.send_signal(signal.SIGINT)
        said = process.communicate()[1].splitlines()
    assert (process.returncode, said[0], said[-1]) == (
        130,
        "The cluster has no workers. Waiting for one.",
        "torsiograph: Interrupted. Earlier results are as they were.",
    )


WITHOUT = "sys.modules['torsiograph'] = None"
OLDER = "from torsiograph import version; version.__version__ = '0.0.1'"


@pytest.mark.parametrize(("preamble", "cause"), [(WITHOUT, "torsiograph"), (OLDER, "it has 0.0.1")])
def test_a_worker_of_another_installation(empty, preamble, cause):
    with (
        dask_program("worker", empty.scheduler.address, "--no-nanny", preamble=preamble),
        pytest.raises(ClusterError, match=f"worker cannot run torsiograph .*{cause}"),
    ):
        tg.read_angles(TOPOLOGY, RUNS, scheduler=empty)


def test_the_scheduler_needs_no_torsiograph(tmp_path, oxidized):
    file = tmp_path / "dask.json"
    with (
        scheduler_process(file, preamble=WITHOUT),
        dask_program("worker", "--scheduler-file", file, "--no-nanny"),
    ):
        angles = tg.read_angles(TOPOLOGY, RUNS, scheduler=file)
    np.testing.assert_array_equal(angles.replicates, oxidized.angles.replicates)


def test_a_scheduler_that_stops(tmp_path):
    with (
        scheduler_process(tmp_path / "dask.json") as process,
        dask.config.set({"distributed.comm.timeouts.connect": "3s"}),
        when_waiting(process.kill),
        pytest.raises(ClusterError, match="scheduler still runs"),
    ):
        doubled(tmp_path / "dask.json")


def test_a_task_that_kills_every_worker():
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        local_client(1) as client,
        tg.using(scheduler=client),
        pytest.raises(ClusterError, match="more memory"),
    ):
        list(parallel.anywhere(os._exit, [1]))


@pytest.mark.parametrize(
    ("features", "matrix"), [("rotamers", "inverse"), ("contacts", "inverse"), ("positions", "mi")]
)
def test_networks_of_residues_are_the_same_on_a_cluster(client, features, matrix):
    def made():
        angles = tg.read_angles(*example("oxidized"), select="A:18-35", stop=200, features=features)
        return tg.network(angles, features=features, matrix=matrix)

    with tg.using(scheduler=client):
        there = made()
    assert np.allclose(there.matrix, made().matrix, atol=1e-4)


def test_work_on_the_side_obeys_jobs_and_stops_when_its_block_fails():
    seen, begun = [], threading.Event()

    def endless():
        seen.append(parallel.thread_count())
        begun.set()
        for _ in range(3000):
            progress.report("Waiting")
            time.sleep(0.01)
        seen.append("to its end")

    with pytest.raises(ZeroDivisionError), tg.using(jobs=7), parallel.meanwhile() as start:
        start(endless)
        _ = begun.wait() / 0
    assert seen == [7]
