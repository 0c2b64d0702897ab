"""The legends: one CGO object of typeset letters and boxes, in the lower left of the view."""

from __future__ import annotations

import math
from typing import Any, Sequence

from pymol import cgo, cmd

from .drawing import MAY_BE_TRANSPARENT, rgb
from .stored import stored

NAME = "tg_legend"
# In heights of the font: the least that the view spans from top to bottom, and the margin.
_VIEW_HEIGHT, _MARGIN = 44, 1.0
# Zooming fits every object's own coordinates and ignores its matrix. So the legend is built as a
# speck at the centre of the view, where it does no harm, and its matrix blows it up in the corner.
_SPECK = 0.02
# Only what is transparent can be kept from casting a shadow.
_TRANSPARENCY, _SHADOWS = 0.01 * MAY_BE_TRANSPARENT, "ray_transparency_shadows"


def show(letterings: Sequence[dict[str, Any]]) -> None:
    """Set them side by side. docs/protocol.md describes a lettering."""
    state = stored("legend")
    if letterings == state.get("letterings") and NAME in cmd.get_names():
        cmd.enable(NAME)
        return
    if not letterings:
        cmd.delete(NAME)
        if state.get("shadows"):
            cmd.set(_SHADOWS, 1)
        state.clear()
        return
    state.setdefault("shadows", cmd.get_setting_boolean(_SHADOWS))
    cmd.set(_SHADOWS, 0)
    state["letterings"] = letterings
    _build(state)
    cmd.enable(NAME)
    follow()


def follow(aspect: float | None = None) -> None:
    """Face the camera, just behind the front clipping plane.

    `aspect` is the width over the height of a picture that has another shape than the window.
    """
    state, view, (width, height) = stored("legend"), cmd.get_view(), cmd.get_viewport(quiet=1)
    if "size" not in state or NAME not in cmd.get_names(enabled_only=1):
        return
    if state["ink"] != _ink():
        _build(state)
    if aspect is None and state["placed_for"] == (view, width, height):
        return
    state["placed_for"], aspect = (view, width, height), aspect or width / max(1, height)
    front = max(view[15], 1.0, view[16] / 100)  # PyMOL comes no nearer, whatever it was asked
    depth = front + 0.02 * (view[16] - front)
    top = half_height(depth)
    across, down = state["size"]
    letter = 2 * top / max(_VIEW_HEIGHT, down + 2 * _MARGIN, (across + _MARGIN) / aspect)
    corner = (-top * aspect + _MARGIN * letter, -top + _MARGIN / 2 * letter, -depth)
    matrix: list[float] = []
    for axis in range(3):
        row = view[3 * axis : 3 * axis + 3]
        shift = sum(row[i] * (corner[i] - view[9 + i]) for i in range(3)) + view[12 + axis]
        matrix += [*(value * letter / _SPECK for value in row), shift]
    cmd.set_object_ttt(NAME, [*matrix, *(-value for value in state["anchor"]), 1.0])


def half_height(depth: float) -> float:
    """Of the view, at this distance from the camera."""
    distance = -cmd.get_view()[11] if cmd.get_setting_boolean("orthoscopic") else depth
    return distance * math.tan(math.radians(cmd.get_setting_float("field_of_view") / 2))


def _ink() -> float:
    """Black or white, against the background."""
    return float(sum(cmd.get_color_tuple(cmd.get_setting_int("bg_rgb"))) < 1.5)


def _build(state: dict[str, Any]) -> None:
    x, y, z = anchor = cmd.get_view()[12:15]
    shapes, left = [cgo.BEGIN, cgo.TRIANGLES, cgo.NORMAL, 0.0, 0.0, 1.0], 0.0

    def add(corners: Sequence[float], across: float, up: float, size: float) -> None:
        across, up, size = x + (left + across) * _SPECK, y + up * _SPECK, size * _SPECK
        for u, v in zip(corners[::2], corners[1::2]):
            shapes.extend((cgo.VERTEX, across + u * size, up + v * size, z))

    for lettering in state["letterings"]:
        shapes += (cgo.COLOR, *[_ink()] * 3)
        for glyph, *place in lettering["letters"]:
            add(lettering["glyphs"][glyph], *place)
        for across, up, w, h, color in lettering["boxes"]:
            shapes += (cgo.COLOR, *rgb(color))
            add((0, 0, w, 0, w, h, 0, 0, w, h, 0, h), across, up, 1)
        left += lettering["width"] + _MARGIN
    cmd.load_cgo([*shapes, cgo.END], NAME, 1, zoom=0)
    cmd.set("cgo_lighting", 0, NAME)
    cmd.set("cgo_transparency", _TRANSPARENCY, NAME)
    size = left, max(lettering["height"] for lettering in state["letterings"])
    state.update(anchor=anchor, size=size, ink=_ink(), placed_for=None)
