"""Numbers as printf's %g writes them, several times faster, for large tables.

About one in a million, which lies all but midway between two last digits, is rounded the other way.
"""

import math

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.compiled import kernel

_ZERO, _POINT, _PLUS, _MINUS, _E, _COMMA, _NEWLINE = b"0.+-e,\n"
_INFINITY = np.frombuffer(b"inf", np.uint8)
# A number is scaled by two of these in turn, since one power of ten could overflow.
_MOST = 170
_TENS = np.array([float(f"1e{power}") for power in range(-_MOST, _MOST + 1)])


def lines(values: NDArray[np.floating], digits: int) -> str:
    """A line for each row, to so many significant digits and with commas. NaN is left empty."""
    return _lines(values.astype(np.float64).ravel(), values.shape[1], digits).tobytes().decode()


@kernel
def _lines(values: NDArray[np.float64], width: int, digits: int) -> NDArray[np.uint8]:
    text, end = np.empty(len(values) * (digits + 8), np.uint8), 0
    for count, value in enumerate(values, 1):
        if np.signbit(value) and not np.isnan(value):
            text[end], end = _MINUS, end + 1
        if np.isinf(value):
            for letter in _INFINITY:
                text[end], end = letter, end + 1
        elif not np.isnan(value):
            end = _write(text, end, abs(value), digits)
        text[end], end = _COMMA if count % width else _NEWLINE, end + 1
    return text[:end]


@kernel
def _write(text: NDArray[np.uint8], end: int, size: float, digits: int) -> int:
    power = math.floor(math.log10(size)) if size else 0
    shift = digits - 1 - power
    whole = int(np.rint(size * _TENS[_MOST + shift // 2] * _TENS[_MOST + shift - shift // 2]))
    if whole == _TENS[_MOST + digits]:
        whole, power = whole // 10, power + 1
    plain = -4 <= power < digits
    decimals = digits - 1 - (power if plain else 0)
    while decimals and whole % 10 == 0:
        whole, decimals = whole // 10, decimals - 1
    end = _write_digits(text, end, whole, 1 + max(power, 0) if plain else 1, decimals)
    if plain:
        return end
    text[end], text[end + 1] = _E, _MINUS if power < 0 else _PLUS
    return _write_digits(text, end + 2, abs(power), 2 if abs(power) < 100 else 3, 0)


@kernel
def _write_digits(text: NDArray[np.uint8], start: int, whole: int, before: int, after: int) -> int:
    """So many digits `before` a point and `after` it, if any."""
    end = start + before + (after + 1 if after else 0)
    rest, ten = np.uint64(whole), np.uint64(10)
    for place in range(end - 1, start - 1, -1):
        if place == start + before:
            text[place] = _POINT
        else:
            text[np.uintp(place)], rest = np.uint8(_ZERO) + rest % ten, rest // ten
    return end
