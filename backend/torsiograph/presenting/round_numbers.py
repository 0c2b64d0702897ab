"""Numbers for a legend: round ones, written out."""

import math

import numpy as np


def rounded_up(value: float) -> float:
    """The next round number whose half is round too."""
    decade = 10.0 ** math.floor(math.log10(value))
    steps = (float(f"{step * decade:.2g}") for step in (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10))
    return next(step for step in steps if step >= value * (1 - 1e-9))


def round_values(low: float, high: float) -> list[float]:
    """Three round numbers that span most of a range, highest first."""
    decade = 10.0 ** math.floor(math.log10(high - low))
    for step in (decade * factor for factor in (5, 2, 1, 0.5, 0.2)):
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        if last - first >= 2:
            break
    multiples = last, (first + last) // 2, first
    return [float(f"{multiple * step:.12g}") for multiple in multiples]


def number_in_words(value: float) -> str:
    """Such as 14,700, −0.25 or 0.0004: never with an exponent."""
    whole, point, decimals = np.format_float_positional(
        abs(value), precision=6, fractional=False, trim="-"
    ).partition(".")
    return f"{'−' * bool(value < 0)}{int(whole):,}{point}{decimals}"
