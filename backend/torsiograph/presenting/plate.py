"""A figure for a paper: a viewer's ray-traced picture, with its legends and names typeset."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.patheffects import Stroke
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw

from torsiograph.presenting.legend import WIDTH, LegendLayout

# In heights of the font: the least that a figure spans, and its margin.
_ACROSS, _DOWN, _MARGIN = 58, 30, 1.0
_NAME_SIZE = 0.95
_DIRECTIONS = np.exp(2j * np.pi * np.arange(12) / 12)
_STYLE: Any = {"font.family": "DejaVu Sans", "pdf.fonttype": 42, "svg.fonttype": "none"}

Label = tuple[float, float, str]


def plate(
    picture: Image.Image,
    layouts: Sequence[LegendLayout],
    labels: Sequence[Label],
    angstrom: float,
    size: tuple[int, int],
    dpi: float,
    format: str,
) -> bytes:
    """`labels` are placed by shares of the picture's width and height, from its top left corner.

    `angstrom` is the share of its height that 1 Å takes. `size` is in pixels.
    """
    width, height = size
    legends = sum(layout.height for layout in layouts)
    em = min(width / _ACROSS, height / max(_DOWN, legends + 2 * _MARGIN))
    background = _commonest_at_rim(picture)
    left = (_MARGIN + WIDTH * bool(layouts)) * em
    room = np.array([width - left, height]) - 2 * _MARGIN * em
    box = ImageChops.difference(picture, Image.new("RGB", picture.size, background)).getbbox()
    box = box or (0, 0, *picture.size)
    content = picture.crop(box)
    zoom = min(1.0, *(room / content.size))
    content = content.resize(
        (max(1, round(zoom * content.width)), max(1, round(zoom * content.height))),
        Image.Resampling.LANCZOS,
    )
    corner = (np.array([left + width, height]) - content.size) // 2
    page = Image.new("RGB", size, background)
    page.paste(content, (int(corner[0]), int(corner[1])))

    # A hair more, or rounding down could lose a pixel.
    figure = Figure(((width + 1e-3) / dpi, (height + 1e-3) / dpi), dpi)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.imshow(page, extent=(0, width, height, 0), interpolation="none", aspect="auto")
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    writer = _Writer(axes, em, dpi, background)
    top = (height - legends * em) / 2
    for layout in layouts:
        writer.legend(layout, top, angstrom * picture.height * zoom)
        top += layout.height * em
    points = [corner + zoom * (np.multiply((x, y), picture.size) - box[:2]) for x, y, _ in labels]
    named = zip(points, labels, strict=True)
    inside = [(at, text) for at, (x, y, text) in named if 0 <= x <= 1 and 0 <= y <= 1]
    writer.names(inside, page, left)
    with rc_context(_STYLE), io.BytesIO() as file:
        figure.savefig(file, format=format, dpi=dpi)
        return file.getvalue()


def _commonest_at_rim(picture: Image.Image) -> tuple[int, ...]:
    pixels = np.asarray(picture)
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    colors, counts = np.unique(rim, axis=0, return_counts=True)
    return tuple(colors[counts.argmax()].tolist())


class _Writer:
    """Sets type in pixels. `em` is the height of the font."""

    def __init__(self, axes: Axes, em: float, dpi: float, background: tuple[int, ...]) -> None:
        self._axes, self._em, self._points = axes, em, em * 72 / dpi
        self._background = background
        self._ink = "black" if sum(background) > 384 else "white"

    def legend(self, layout: LegendLayout, top: float, angstrom: float) -> None:
        """The key's cylinders are as wide as those in the picture, if its lines can hold them."""
        em = self._em
        to_scale = all(2 * box.radius * angstrom < 1.3 * em for box in layout.boxes)
        for box in layout.boxes:
            height = 2 * box.radius * angstrom if box.radius and to_scale else box.height * em
            corner = (_MARGIN + box.x) * em, top + box.y * em - height / 2
            self._axes.add_patch(Rectangle(corner, box.width * em, height, fc=box.color, lw=0))
        for text in layout.texts:
            self._write(
                ((_MARGIN + text.x) * em, top + text.y * em),
                text.words,
                text.size,
                ha={0: "left", 1: "right"}.get(text.align, "center"),  # type: ignore[call-overload]
                weight="bold" if text.bold else "normal",
            )

    def names(self, named: list[tuple[NDArray, str]], page: Image.Image, left: float) -> None:
        """Each goes where it covers least, with a line to its atom."""
        em, paper = self._em, Image.new("RGB", page.size, self._background)
        cost = ImageChops.difference(page, paper).convert("L").point(lambda v: min(v, 60) // 3)
        marker = ImageDraw.Draw(cost)
        marker.rectangle((0, 0, left, page.height), fill=255)
        for (x, y), _ in named:
            marker.ellipse((x - em / 2, y - em / 2, x + em / 2, y + em / 2), fill=255)
        for (x, y), text in named:
            half = complex(0.31 * len(text) + 0.2, 0.65) * em * _NAME_SIZE
            places = [
                (
                    reach,
                    complex(
                        x + way.real * (reach * em + half.real),
                        y + way.imag * (reach * em + half.imag),
                    ),
                )
                for reach in (0.8, 1.8, 3.0)
                for way in _DIRECTIONS
            ]
            _, at = min(places, key=lambda it: _covered(cost, it[1], half) + 2 * it[0])
            marker.rectangle(_bounds(at, half), fill=255)
            marker.line((x, y, at.real, at.imag), fill=255, width=max(1, round(em / 4)))
            end = np.clip((x, y), *np.reshape(_bounds(at, half), (2, 2)))
            self._axes.plot((x, end[0]), (y, end[1]), color=self._ink, lw=self._points / 20)
            halo = Stroke(linewidth=self._points / 5, foreground=np.divide(self._background, 255))
            for effects in [halo], []:  # with an effect, a name would be no text in a PDF or SVG
                style = {"ha": "center", "va": "center", "path_effects": effects}
                self._write((at.real, at.imag), text, _NAME_SIZE, **style)

    def _write(self, at: tuple[float, float], words: str, size: float, **style: Any) -> None:
        self._axes.text(
            *at, words, size=size * self._points, color=self._ink, parse_math=False, **style
        )


def _bounds(centre: complex, half: complex) -> tuple[int, int, int, int]:
    low, high = centre - half, centre + half
    return int(low.real), int(low.imag), int(high.real) + 1, int(high.imag) + 1


def _covered(cost: Image.Image, centre: complex, half: complex) -> float:
    left, top, right, foot = bounds = _bounds(centre, half)
    if min(left, top) < 0 or right > cost.width or foot > cost.height:
        return np.inf
    return float(np.asarray(cost.crop(bounds)).mean())
