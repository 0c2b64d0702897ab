"""How far a simulation has come, in numbers and in words."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

import msgspec

from torsiograph.engineering.simulation.folder import Plan, SimulationFolder
from torsiograph.messages import counted

if TYPE_CHECKING:
    from torsiograph.engineering.simulation.jobs import Job

_DAY = 86_400


class SimulationStatus(msgspec.Struct, frozen=True):
    """How far a `Simulation` has come.

    Attributes
    ----------
    state : {"running", "finished", "stopped", "failed"}
        One that was killed, or has not begun, is stopped.
    stage : str
        What its job does, or did last.
    done, total : int
        Time steps of all runs, with their equilibration.
    seconds_left : float or None
        At its present speed, if it runs.
    nanoseconds : dict of str to float
        What each run has saved.
    result, error : str or None
        The folder of its analysis, and why it failed.

    Examples
    --------
    >>> tg.simulate("oxidized.pdb", "waiting", start=False).status.headline
    'Stopped, 0% done'
    """

    state: Literal["running", "finished", "stopped", "failed"]
    stage: str
    done: int
    total: int
    seconds_left: float | None
    nanoseconds: dict[str, float]
    result: str | None
    error: str | None

    @property
    def headline(self) -> str:
        """All this in a few words."""
        share = f"{self.done / self.total:.0%} done"
        if self.state == "running":
            left = f", about {duration(self.seconds_left)} left" if self.seconds_left else ""
            return f"{self.stage}: {share}{left}"
        return "Finished" if self.state == "finished" else f"{self.state.title()}, {share}"


def status_of(study: SimulationFolder, job: "Job") -> SimulationStatus:
    plan, protocol = study.plan, study.plan.protocol
    is_running, report = job.is_running, job.report
    steps = {run: run.step for run in study.runs}
    done, total = steps_done(plan, steps.values())
    state: Literal["running", "finished", "stopped", "failed"] = "stopped"
    if is_running:
        state = "running"
    elif report and report.error:
        state = "failed"
    elif report and report.stage == "Finished" and done == total:
        state = "finished"
    frames = {
        run.trajectory.relative_to(study.folder).with_suffix("").as_posix(): (
            max(0, step - protocol.equilibration_steps) // protocol.steps_per_frame
        )
        for run, step in steps.items()
    }
    return SimulationStatus(
        state,
        report.stage if report else "",
        done,
        total,
        (total - done) / report.speed if is_running and report and report.speed else None,
        {name: round(count * protocol.save_every / 1000, 9) for name, count in frames.items()},
        str(study.result_folder.resolve()) if study.result_folder.exists() else None,
        report.error if report else None,
    )


def steps_done(plan: Plan, steps: Iterable[int]) -> tuple[int, int]:
    done = [min(step, plan.last_step) for step in steps]
    return sum(done), len(done) * plan.last_step


def forecast(plan: Plan, steps_left: int, speed: float, place: str) -> str:
    runs = counted(plan.replicates * len(plan.states), "run")
    daily = speed * _DAY * plan.protocol.timestep / 1000
    return (
        f"{runs} of {plan.ns:g} ns on {place}, at {daily:,.{int(daily < 20)}f} ns a day: about "
        f"{duration(steps_left / speed)} to go. If it is stopped, the same command resumes it."
    )


def duration(seconds: float) -> str:
    for size, name in (_DAY, "day"), (3600, "hour"), (60, "minute"):
        if seconds >= 2 * size:
            return counted(round(seconds / size), name)
    return counted(max(1, round(seconds)), "second")
