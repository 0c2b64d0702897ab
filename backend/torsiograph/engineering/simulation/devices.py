"""The processors that OpenMM can use here."""

import os
from dataclasses import dataclass
from functools import cache
from itertools import count, takewhile

import openmm

from torsiograph.errors import ArgumentError
from torsiograph.messages import counted, option
from torsiograph.runtime import parallel

_THREADS = "OPENMM_CPU_THREADS"
# Unlike the user's own, it gives way to the next call's.
_our_setting: list[str] = []


@dataclass(frozen=True)
class Device:
    """One GPU, or all the threads of the CPU."""

    platform: str
    index: int = 0

    def context(self, system: openmm.System, integrator: openmm.Integrator) -> openmm.Context:
        properties = {"DeviceIndex": str(self.index), "Precision": "mixed"}
        if self.platform == "CPU":
            properties = {"Threads": os.environ[_THREADS]}
        platform = openmm.Platform.getPlatform(self.platform)
        return openmm.Context(system, integrator, platform, properties)


def limit_threads() -> None:
    """Only this variable reaches the threads of PME, which would otherwise take every core."""
    if os.environ.get(_THREADS) in (None, *_our_setting):
        os.environ[_THREADS] = str(parallel.thread_count())
        _our_setting[:] = [os.environ[_THREADS]]


@cache
def find(wanted: str) -> list[Device]:
    """The devices of that platform, or with `auto` of the fastest that works."""
    limit_threads()
    platforms = map(openmm.Platform.getPlatform, range(openmm.Platform.getNumPlatforms()))
    names = [each.getName() for each in sorted(platforms, key=lambda each: -each.getSpeed())]
    for name in (name for name in names if wanted in ("auto", name)):
        if name == "CPU":
            return [Device(name)]
        if found := list(takewhile(_works, (Device(name, index) for index in count()))):
            return found
    raise ArgumentError(
        f"OpenMM finds no {wanted} device here. Check with python -m openmm.testInstallation, or "
        "leave out ",
        option("platform"),
        ".",
    )


def in_words(devices: list[Device]) -> str:
    if devices[0].platform == "CPU":
        return f"the CPU ({counted(int(os.environ[_THREADS]), 'thread')})"
    return counted(len(devices), f"{devices[0].platform} device")


def _works(device: Device) -> bool:
    """OpenMM cannot list its devices; it only refuses one that is not there."""
    system = openmm.System()
    system.addParticle(1.0)
    try:
        device.context(system, openmm.VerletIntegrator(0.001))
    except openmm.OpenMMException:
        return False
    return True
