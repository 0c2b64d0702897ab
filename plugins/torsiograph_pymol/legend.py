"""The legend: a CGO object of strokes and swatches, kept in the lower left corner of the view."""

from __future__ import annotations

import math
import textwrap
import unicodedata
from typing import Any, Sequence

from pymol import cgo, cmd, vfont

from .drawing import rgb
from .stored import stored

NAME = "tg_legend"
_LINES_IN_VIEW = 32
_LETTERS_IN_LINE = 44
# Places in the legend are complex numbers, and the unit is the height of a capital letter.
_LINE, _PEN, _WIDENED = 1.7, 0.135, 1.3
_SPELLINGS = str.maketrans(
    {"φ": "phi", "ψ": "psi", "χ": "chi", "−": "-", "–": "-", "_": " ", "→": "to", "≥": ">"}
)
_COLON = (0.3, [0, 0.1, 0.0, 1, 0.1, 0.12, 0, 0.1, 0.48, 1, 0.1, 0.6])
_FONT = {**vfont.plain, ":": _COLON, ";": _COLON}
# Zooming fits every object's own coordinates and ignores its matrix. So the legend is built as a
# speck at the centre of the view, where it does no harm, and its matrix blows it up in the corner.
_SPECK = 0.02

_placed_for: list[Any] = []


def show(section: str, title: str, entries: Sequence[Sequence[str]]) -> None:
    """Set one section, such as `edges`. `entries` pair a label with a colour."""
    _sections()[section] = (title, entries)
    _rebuild()


def hide(section: str) -> None:
    if _sections().pop(section, None):
        _rebuild()


def _sections() -> dict[str, Any]:
    if NAME not in cmd.get_names():
        stored("legend").clear()
    return stored("legend")


def _rebuild() -> None:
    if not stored("legend"):
        cmd.delete(NAME)
        return
    x, y, z = stored("legend anchor")["point"] = cmd.get_view()[12:15]

    def vertices(corners: list[complex]) -> list[float]:
        specks = (corner * _SPECK for corner in corners)
        return [value for at in specks for value in (cgo.VERTEX, x + at.real, y + at.imag, z)]

    # Letters come before any colour, so that they take the object's own.
    letters, swatches, at = [cgo.BEGIN, cgo.TRIANGLES, cgo.NORMAL, 0.0, 0.0, 1.0], [], 0j
    for title, entries in stored("legend").values():
        for label, color in reversed(entries):
            swatches += [
                cgo.COLOR,
                *rgb(color),
                *vertices(_bar(at + 0.4 + 0.5j, at + 1.2 + 0.5j, 1.4)),
            ]
            letters += vertices(_text(label, at + 2.2))
            at += _LINE * 1j
        for line in reversed(textwrap.wrap(title, _LETTERS_IN_LINE)):
            letters += vertices(_text(line, at))
            at += _LINE * 1j
        at += _LINE * 0.6j
    cmd.load_cgo([*letters, *swatches, cgo.END], NAME, 1, zoom=0)
    cmd.set("cgo_lighting", 0, NAME)
    cmd.color("front", NAME)  # black or white, against the background
    _placed_for.clear()
    follow()


def follow() -> None:
    """Face the camera, just behind the front clipping plane."""
    if not _sections():
        return
    view, (width, height) = cmd.get_view(), cmd.get_viewport(quiet=1)
    if _placed_for == [view, width, height]:
        return
    _placed_for[:] = view, width, height
    depth = view[15] + 0.02 * (view[16] - view[15])
    distance = -view[11] if cmd.get_setting_boolean("orthoscopic") else depth
    top = distance * math.tan(math.radians(cmd.get_setting_float("field_of_view") / 2))
    letter = 2 * top / (_LINES_IN_VIEW * _LINE)
    corner = (-top * width / max(1, height) + 1.5 * letter, -top + 1.5 * letter, -depth)
    matrix: list[float] = []
    for axis in range(3):
        row = view[3 * axis : 3 * axis + 3]
        shift = sum(row[i] * (corner[i] - view[9 + i]) for i in range(3)) + view[12 + axis]
        matrix += [*(value * letter / _SPECK for value in row), shift]
    cmd.set_object_ttt(
        NAME, [*matrix, *(-value for value in stored("legend anchor")["point"]), 1.0]
    )


def _bar(start: complex, end: complex, width: float) -> list[complex]:
    """Two triangles. Lines would not do: ray tracing blows up their width with the matrix."""
    along = (end - start) / (abs(end - start) or 1) * width / 2
    start, end, across = start - along * 0.6, end + along * 0.6, along * 1j
    return [
        start - across,
        end - across,
        end + across,
        start - across,
        end + across,
        start + across,
    ]


def _text(text: str, at: complex) -> list[complex]:
    """PyMOL's stroke font gives each letter a width and triples of (pen down, x, y)."""
    corners: list[complex] = []
    for letter in unicodedata.normalize("NFKD", text.translate(_SPELLINGS)):
        if unicodedata.combining(letter):
            continue
        width, path = _FONT.get(letter, _FONT[" "])
        points = [at + complex(x * _WIDENED, y) for x, y in zip(path[1::3], path[2::3])]
        for is_down, start, end in zip(path[3::3], points, points[1:]):
            if is_down:
                corners += _bar(start, end, _PEN)
        at += width * _WIDENED
    return corners
