"""Whole simulations of a peptide, killed, resumed, extended and spread."""

import json
import os
import shutil
import subprocess
import threading
import time
from types import SimpleNamespace

import mdtraj
import numpy as np
import openmm
import pandas as pd
import pytest
from openmm import unit

import torsiograph as tg
from tests.support import shell, simulations
from tests.test_parallel import local_client
from torsiograph.engineering.simulation import conducting, devices, dynamics
from torsiograph.engineering.simulation.folder import SimulationFolder
from torsiograph.engineering.simulation.runs import RunFiles
from torsiograph.presenting.methods.text import methods

STATES, FRAMES, APART = ("original", "edited"), 25, 0.02
ENVIRONMENT = os.environ | simulations.ONE_THREAD


def nanoseconds(frames):
    return frames * APART / 1000


def frames_of(state, number):
    return mdtraj.load(state / f"run-{number}.xtc", top=state / "structure.pdb")


def assert_every_frame_once(folder, count, replicates=2):
    for state in (folder / name for name in STATES):
        for number in range(1, replicates + 1):
            frames, log = frames_of(state, number), pd.read_csv(state / f"run-{number}.csv")
            for times in frames.time, log.time:
                np.testing.assert_allclose(times, APART * np.arange(1, count + 1), atol=1e-6)
            # Each follows from the last: no stretch of another history was spliced in.
            steps = np.linalg.norm(np.diff(frames.xyz, axis=0), axis=2).mean(axis=1)
            assert steps.min() > 0 and steps.max() < 2 * np.median(steps)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """It is killed in the middle of a run, and the same command is given again."""
    folder = tmp_path_factory.mktemp("simulation") / "my study"
    structure = simulations.peptide(folder.parent)
    command = simulations.command(structure, folder, nanoseconds(FRAMES))
    run = RunFiles(folder / "original", 1)
    eager = "import torsiograph.engineering.simulation.dynamics as d, torsiograph.cli as c; "
    eager += "d.SECONDS_BETWEEN_CHECKPOINTS = d._WORK_PER_OVERHEAD = 0; c.run()"
    with subprocess.Popen([command[0], "-c", eager, *command[3:]], env=ENVIRONMENT) as job:
        try:
            while run.step < 75:
                assert job.poll() is None
                time.sleep(0.02)
            while_running = tg.Simulation(folder).status
        finally:
            job.kill()
    killed = tg.Simulation(folder).status
    kept = run.trajectory.read_bytes()[
        : int(np.load(folder / "original/restart/run-1.npz")["sizes"][0])
    ]
    # As if the kill had come after more frames, and before their checkpoint.
    with run.trajectory.open("ab") as frames, run.log.open("a") as log:
        frames.write(kept[:-100])
        log.write("9,9,9,9\n9,")
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return SimpleNamespace(**locals())


@pytest.fixture
def copy(study, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENMM_CPU_THREADS", "1")
    return shutil.copytree(study.folder, tmp_path / "moved")


def test_a_killed_run_resumes_with_no_frame_lost_or_doubled(study):
    assert (study.while_running.state, study.killed.state) == ("running", "stopped")
    assert 0 < study.killed.nanoseconds["original/run-1"] < nanoseconds(FRAMES)
    assert study.run.trajectory.read_bytes().startswith(study.kept)
    assert_every_frame_once(study.folder, FRAMES)
    assert tg.Simulation(study.folder).status.state == "finished"


def test_the_sulfurs_stay_bonded_in_one_state_and_apart_in_the_other(study):
    for name, low, high, thiols in ("original", 1.85, 2.25, 0), ("edited", 3, 12, 2):
        runs = [frames_of(study.folder / name, number) for number in (1, 2)]
        topology = runs[0].topology
        gaps = 10 * mdtraj.compute_distances(runs[0] + runs[1], [topology.select("name SG")])
        assert low < gaps.min() and gaps.max() < high
        assert len(topology.select("resname CYS and name HG")) == thiols
        assert [residue.resSeq for residue in topology.residues] == [24, 25, 26, 27, 28]
        assert np.abs(runs[0].xyz[0] - runs[1].xyz[0]).max() > 0.01
    bonds = tg.load(study.folder).table("disulfides")
    assert bonds[["residue_a", "residue_b", "bonded_a", "bonded_b"]].values.tolist() == [
        ["A:24", "A:27", True, False]
    ]


def test_it_says_what_it_did_and_how_long_it_will_take(study):
    assert "ns a day: about" in study.done.stderr
    for words in "terminal oxygen of A:28", "hydrogens for pH 7", "Reduced ", "2 runs of 0.0005 ns":
        assert words in study.done.stdout


def test_the_system_is_the_one_that_the_protocol_tells(study):
    state = SimulationFolder(study.folder).states[0]
    model = conducting.model_in(state.model_file)
    system = openmm.XmlSerializer.deserialize(model.system)
    (force,) = (each for each in system.getForces() if isinstance(each, openmm.NonbondedForce))
    assert (force.getNonbondedMethod(), force.getUseDispersionCorrection()) == (force.PME, True)
    assert force.getCutoffDistance() / unit.angstrom == pytest.approx(9)
    rows = range(system.getNumParticles())
    masses = np.array([system.getParticleMass(row) / unit.dalton for row in rows])
    charges = [force.getParticleParameters(row)[0] / unit.elementary_charge for row in rows]
    assert sum(charges) == pytest.approx(0, abs=1e-3)
    solute = mdtraj.load(state.folder / "structure.pdb")
    own = masses[: solute.n_atoms]
    assert own[solute.topology.select("element H")] == pytest.approx(3.024)
    assert own.sum() == pytest.approx(sum(a.element.mass for a in solute.topology.atoms), abs=0.2)
    sodium, sites = np.isclose(masses, 22.99, atol=0.01).sum(), (masses == 0).sum()
    assert sodium == round(0.15 * sites / 55.4)
    log = pd.read_csv(state.folder / "run-1.csv")
    litres = frames_of(state.folder, 1).unitcell_volumes.astype(float) * 1e-24
    np.testing.assert_allclose(log.density, masses.sum() / 6.02214e23 / (1000 * litres), atol=2e-4)
    # The last checkpoint is of the last frame.
    speeds = np.square(state.runs[0].checkpoint().velocities / 10).sum(axis=1)
    freedom = 3 * (masses > 0).sum() - system.getNumConstraints() - 3
    assert log.temperature.iloc[-1] == pytest.approx(
        masses @ speeds / freedom / 8.3145e-3, rel=0.02
    )


def test_the_folder_stands_for_its_files_and_the_report_tells_the_protocol(study, tmp_path):
    state = study.folder / "edited"
    angles = tg.read_angles(state)
    files = tg.read_angles(state / "structure.pdb", sorted(state.glob("run-*.xtc")))
    assert angles.meta.replicates == [FRAMES] * 2
    assert all(map(np.array_equal, angles.replicates, files.replicates))
    with pytest.raises(tg.TorsiographError, match="holds two states"):
        tg.read_angles(study.folder)
    text = str(methods(tg.load(study.folder)))
    for words in "ff19SB", "OPC water", "0.15 M NaCl", "300 K", "4 fs", "A:24–A:27 was reduced":
        assert text.count(words) == 1


def test_devices_share_the_runs_of_an_extension(study, copy, monkeypatch):
    used = []
    meeting = threading.Barrier(2, timeout=60)

    def advance(turn, device):
        used.append((device.index, turn.name))
        if len(used) <= 2:
            meeting.wait()
        return dynamics.advance(turn, device)

    monkeypatch.setattr(devices, "find", lambda _: [devices.Device("CPU", n) for n in range(2)])
    monkeypatch.setattr(conducting, "advance", advance)
    options = simulations.BRIEF | {"reduce": [("C27", "C24")], "figures": False}
    longer = tg.simulate(study.structure, copy, ns=nanoseconds(FRAMES + 3), **options)
    assert {index for index, _ in used} == {0, 1}
    assert len({name for _, name in used}) == len(used) == 4
    assert_every_frame_once(copy, FRAMES + 3)
    assert (copy / "original/run-1.xtc").read_bytes().startswith(study.run.trajectory.read_bytes())
    assert longer.result.meta.runs_of_states == [[FRAMES + 3] * 2] * 2


def test_dask_workers_do_the_runs(copy, monkeypatch):
    monkeypatch.setattr(devices.Device, "context", None)  # so that none can run here
    with local_client(1) as client:
        tg.Simulation(copy).resume(nanoseconds(FRAMES + 2), scheduler=client, figures=False)
    assert_every_frame_once(copy, FRAMES + 2)


def test_a_detached_job_is_alone_with_its_folder_until_it_is_stopped(copy):
    simulation = tg.Simulation(copy)
    started = shell.run("simulation", "resume", copy, "--ns", 1, "--detach")
    try:
        assert "To follow it" in started.stdout
        with pytest.raises(tg.TorsiographError, match="being simulated already"):
            simulation.resume()
        while not simulation.status.seconds_left:
            assert simulation.status.state == "running"
            time.sleep(0.1)
        so_far = simulation.analyse(figures=False).meta.runs_of_states
    finally:
        simulation.stop()
    assert so_far[0][0] > FRAMES
    status = json.loads(shell.run("simulation", "status", copy, "--json").stdout)
    assert status["state"] == "stopped"
    assert status["nanoseconds"]["original/run-1"] == pytest.approx(
        nanoseconds(len(frames_of(copy / "original", 1)))
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"temperature": 310}, "with --temperature 300"),
        ({"seed": 2**31}, "with --seed"),
        ({"reduce": None}, "in which the disulfide A:24–A:27 was reduced"),
        ({"structure": "whole.pdb"}, "of other atoms"),
    ],
)
def test_a_folder_goes_on_only_with_the_same(study, copy, change, words):
    options = {"reduce": simulations.BOND, **simulations.BRIEF, **change}
    structure = study.structure.with_name(options.pop("structure", "peptide.pdb"))
    before = shell.contents(copy)
    with pytest.raises(tg.TorsiographError, match=words):
        tg.simulate(structure, copy, **options)
    assert shell.contents(copy) == before


@pytest.mark.parametrize("lost", ["run-2.xtc", "restart/run-2.npz"])
def test_a_run_that_has_lost_a_file_is_not_written_over(copy, lost):
    (copy / "edited" / lost).unlink()
    before = shell.contents(copy / "edited")
    with pytest.raises(tg.TorsiographError, match="does not fit"):
        tg.Simulation(copy).resume(1)
    assert shell.contents(copy / "edited") == before


def test_with_no_edit_it_ends_in_a_network(study, tmp_path):
    """The folder of one state serves as the whole, so that nothing need be built again."""
    folder = tg.simulate(
        study.structure, tmp_path / "alone", start=False, **simulations.BRIEF
    ).folder
    shutil.copytree(study.folder / "original", folder, dirs_exist_ok=True)
    network = tg.Simulation(folder).resume(nanoseconds(FRAMES), figures=False).result
    assert (network.kind, network.meta.replicates) == ("network", [FRAMES] * 2)
    assert tg.load(folder).findings == network.findings


def test_a_run_that_breaks_down_keeps_its_frames_and_says_so(copy):
    file = copy / "original/restart/run-1.npz"
    stored = dict(np.load(file))
    np.savez(file, **stored | {"velocities": np.nan * stored["velocities"]})
    with pytest.raises(tg.TorsiographError, match="run-1 broke down"):
        tg.Simulation(copy).resume(nanoseconds(FRAMES + 1))
    assert tg.Simulation(copy).status.state == "failed"
    assert_every_frame_once(copy, FRAMES)
