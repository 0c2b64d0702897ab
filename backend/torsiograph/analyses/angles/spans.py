"""How much simulated time a set of angles stands for."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.messages import Message, option

# In ps. Next to nobody saves so seldom, but a converter that takes ns for ps makes it look so.
_RAREST_FRAMES = 500_000


def time_spanned(
    times: Sequence[NDArray[np.float64]],
    frame_numbers: Sequence[NDArray[np.int64]],
    settings: Mapping[str, Any],
) -> tuple[float | None, Message | None]:
    """The nanoseconds of all runs, or else why their clock is not believed."""
    if not settings.get("timestep") and (doubt := _doubt_about_clock(times, frame_numbers)):
        return None, doubt
    if "coverage" in settings:
        return _nanoseconds_covered(times, frame_numbers, settings["coverage"]), None
    return _nanoseconds_spanned(times), None


def _doubt_about_clock(
    times: Sequence[NDArray[np.float64]], frame_numbers: Sequence[NDArray[np.int64]]
) -> Message | None:
    """A sentence, if the frames of some file lie too far apart to be believed."""
    spacing = max(
        (
            (clock[-1] - clock[0]) / (numbers[-1] - numbers[0])
            for clock, numbers in zip(times, frame_numbers, strict=True)
            if len(numbers) and numbers[-1] > numbers[0] and np.isfinite(clock[[0, -1]]).all()
        ),
        default=0,
    )
    if spacing < _RAREST_FRAMES:
        return None
    return Message(
        f"By their clock the frames lie {spacing / 1e6:,.3g} µs apart, which is unlikely, so no "
        "duration is given. No test depends on it. To set or confirm it, give ",
        option("timestep"),
        " in ps.",
    )


def _nanoseconds_spanned(times: Sequence[NDArray[np.float64]]) -> float | None:
    """Where a clock is set back, one usual step counts."""
    total = 0.0
    for steps in map(np.diff, times):
        if len(steps) and not (steps > 0).any():
            return None
        total += steps[steps > 0].mean() * len(steps) if len(steps) else 0
    return _in_nanoseconds(total)


def _nanoseconds_covered(
    times: Sequence[NDArray[np.float64]],
    frame_numbers: Sequence[NDArray[np.int64]],
    coverage: float,
) -> float | None:
    """For resampled frames, which repeat, and count in only a share of the time that they span."""
    total = 0.0
    for clock, numbers in zip(times, frame_numbers, strict=True):
        steps = np.diff(clock) / np.maximum(1, np.diff(numbers))
        if np.ptp(numbers) and not (steps > 0).any():
            return None
        total += np.median(steps[steps > 0]) * np.ptp(numbers) if np.ptp(numbers) else 0
    return _in_nanoseconds(coverage * total)


def _in_nanoseconds(picoseconds: float) -> float | None:
    return float(f"{picoseconds / 1000:.6g}") or None
