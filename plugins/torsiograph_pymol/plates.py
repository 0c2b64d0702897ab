"""The view as a figure: PyMOL traces the rays, and the backend sets the type."""

from __future__ import annotations

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pymol import cmd

from . import paths, session
from .backend import backend
from .canvas import following, legend, looks, objects
from .canvas.stored import stored
from .errors import PluginError

FORMATS = [[".png", "Picture"], [".pdf", "PDF"], [".svg", "SVG"], [".tif", "TIFF"]]
_FRAME_BYTES = 1 << 24


def write(file: str, sizes: dict[str, Any], background: str, overwrite: bool) -> str:
    target = paths.typed(file)
    traced = backend.request("plate_size", file=file, viewport=cmd.get_viewport(quiet=1), **sizes)
    paths.require_free(target, overwrite)
    if not target.parent.is_dir():
        raise PluginError(f"There is no folder {target.parent}. Choose another place.")
    if cmd.get_color_index(background) < 0:
        raise PluginError(f"PyMOL has no colour {background}. Give one such as white or black.")
    following.follow()
    visible = cmd.get_names(enabled_only=1)
    shown = [each for each in stored("pictures").values() if each["object"] in visible]
    shown.sort(key=lambda picture: visible.index(picture["object"]))
    shown = [picture for picture in shown if "lettering" in picture["scene"]]
    aspect = traced["width"] / traced["height"]
    labels = [label for picture in shown for label in _projected_labels(picture, aspect)]
    image = _traced(shown, background, traced["width"], traced["height"])
    answer = backend.request(
        "plate",
        *(image[at : at + _FRAME_BYTES] for at in range(0, len(image), _FRAME_BYTES)),
        file=file,
        layouts=[each["scene"]["layout"] for each in shown if legend.NAME in visible],
        labels=labels,
        angstrom=0.5 / legend.half_height(-cmd.get_view()[11]),
        **sizes,
    )
    paths.write_all({target: b"".join(answer.attachments)})
    session.say([f"Wrote {target}: {answer['width']} × {answer['height']} pixels."])
    return str(target)


def _projected_labels(picture: dict[str, Any], aspect: float) -> list[tuple[float, float, str]]:
    """Those of ours that are in view, by shares of the width and height from the top left."""
    molecule, view, found = picture["object"], cmd.get_view(), []
    points, labelled = objects.positions(molecule), looks.labelled(molecule)
    for atom, text in picture["scene"]["labels"]:
        if atom not in points or atom not in labelled:
            continue
        offset = [points[atom][axis] - view[12 + axis] for axis in range(3)]
        x, y, z = (
            sum(view[3 * j + i] * offset[j] for j in range(3)) + view[9 + i] for i in range(3)
        )
        if view[15] < -z < view[16]:
            top = legend.half_height(-z)
            found.append((0.5 + x / top / aspect / 2, 0.5 - y / top / 2, text))
    return found


def _traced(shown: list[dict[str, Any]], background: str, width: int, height: int) -> bytes:
    """Without our legend and labels."""
    settings = {"bg_rgb": background, "bg_gradient": 0, "ray_opaque_background": 1}
    # Shadows and deep fog would change the colours that the legend explains.
    settings.update(ray_shadow=0, ray_trace_fog=0.3)
    with ExitStack() as undoing:
        for name, value in settings.items():
            undoing.callback(cmd.set, name, cmd.get(name))
            cmd.set(name, value)
        if legend.NAME in cmd.get_names(enabled_only=1):
            undoing.callback(cmd.enable, legend.NAME)
            cmd.disable(legend.NAME)
        for picture in shown:
            if indices := looks.labelled(picture["object"]):
                atoms = objects.by_index(picture["object"], indices)
                undoing.callback(cmd.show, "labels", atoms)
                cmd.hide("labels", atoms)
        file = Path(undoing.enter_context(tempfile.TemporaryDirectory()), "traced.png")
        cmd.png(str(file), width, height, ray=1, quiet=1)
        return file.read_bytes()
