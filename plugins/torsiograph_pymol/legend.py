"""The legend: a CGO object of strokes and swatches, kept in the lower left corner of the view."""

from __future__ import annotations

import math
import unicodedata
from typing import Any, Sequence

from pymol import cgo, cmd, vfont

from .drawing import rgb
from .stored import stored

Point = Sequence[float]

NAME = "tg_legend"
_LINES_IN_VIEW = 30
_LINE = 1.7  # in heights of a capital letter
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
    anchor = stored("legend anchor")["point"] = cmd.get_view()[12:15]
    strokes, swatches = [cgo.LINEWIDTH, 1.6, cgo.BEGIN, cgo.LINES], [cgo.BEGIN, cgo.TRIANGLES]
    height = 0.0
    for title, entries in stored("legend").values():
        for label, color in reversed(entries):
            swatches += _swatch(anchor, height, color)
            strokes += _text(anchor, label, 2.2, height)
            height += _LINE
        strokes += _text(anchor, title, 0, height)
        height += 1.6 * _LINE
    cmd.load_cgo([*strokes, cgo.END, *swatches, cgo.END], NAME, 1, zoom=0)
    cmd.set("cgo_lighting", 0, NAME)
    cmd.set("cgo_line_radius", 0.0, NAME)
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


def _vertex(anchor: Point, x: float, y: float) -> list[float]:
    return [cgo.VERTEX, anchor[0] + x * _SPECK, anchor[1] + y * _SPECK, anchor[2]]


def _swatch(anchor: Point, y: float, color: str) -> list[float]:
    shapes = [cgo.COLOR, *rgb(color), cgo.NORMAL, 0.0, 0.0, 1.0]
    for right, up in (0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1):
        shapes += _vertex(anchor, 1.6 * right, y - 0.2 + 1.4 * up)
    return shapes


def _text(anchor: Point, text: str, x: float, y: float) -> list[float]:
    """PyMOL's stroke font gives each letter a width and triples of (pen down, x, y)."""
    shapes: list[float] = []
    for letter in unicodedata.normalize("NFKD", text.translate(_SPELLINGS)):
        if unicodedata.combining(letter):
            continue
        width, path = _FONT.get(letter, _FONT[" "])
        for at in range(3, len(path), 3):
            if path[at]:
                shapes += _vertex(anchor, x + path[at - 2], y + path[at - 1])
                shapes += _vertex(anchor, x + path[at + 1], y + path[at + 2])
        x += width
    return shapes
