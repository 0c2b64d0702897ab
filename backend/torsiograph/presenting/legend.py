"""A picture's legend, laid out once for every viewer and figure.

The unit is the height of the font, and y runs downwards from the top left corner.
"""

import textwrap

import msgspec

from torsiograph.presenting import palette
from torsiograph.presenting.picture import Picture
from torsiograph.presenting.round_numbers import number_in_words, round_values
from torsiograph.presenting.scene import THICKEST, ColorBar, Legend, radii_for

WIDTH = 15.0
_LINE, _SMALL, _INDENT, _BAR_WIDTH = 1.35, 0.85, 2.4, 12.6
# The mean width of a letter, with some to spare.
_LETTER = 0.54
_MOST_LINES = 3


class Text(msgspec.Struct, array_like=True):
    """`y` is the baseline. `align` is the share of its width that lies left of `x`."""

    x: float
    y: float
    words: str
    size: float = 1.0
    bold: bool = False
    align: float = 0.0


class Box(msgspec.Struct, array_like=True):
    """`y` is its middle. One that stands for a cylinder has that cylinder's `radius` in Å."""

    x: float
    y: float
    width: float
    height: float
    color: str
    radius: float = 0.0


class LegendLayout(msgspec.Struct):
    texts: list[Text] = []
    boxes: list[Box] = []
    height: float = 0.0

    def write(self, words: str, x: float = 0.0, size: float = 1.0, bold: bool = False) -> None:
        letters = int((WIDTH - x) / (size * _LETTER * (1.15 if bold else 1)))
        for line in textwrap.wrap(words, letters, max_lines=_MOST_LINES, placeholder="…"):
            self.height += _LINE * size
            self.texts.append(Text(x, self.height, line, size, bold))

    def swatch(self, words: str, color: str, height: float = 0.8, radius: float = 0.0) -> None:
        self.boxes.append(Box(0, self.height + _LINE - 0.36, _INDENT - 0.6, height, color, radius))
        self.write(words, _INDENT)


def laid_out(picture: Picture, with_widths: bool = True) -> LegendLayout:
    layout = LegendLayout()
    layout.write(picture.name, bold=True)
    for legend in picture.legends:
        layout.write(legend.title)
        layout.write(legend.caption, size=_SMALL)
        if legend.bar:
            _add_bar(layout, legend.bar)
        for label, color in legend.entries[len(legend.bar.entries) if legend.bar else 0 :]:
            layout.swatch(label, color)
        if with_widths and legend.width and len(picture.cylinders):
            _add_widths(layout, legend, picture)
        layout.height += 0.6
    return layout


def _add_bar(layout: LegendLayout, bar: ColorBar) -> None:
    step = _BAR_WIDTH / len(bar.shades)
    for place, shade in enumerate(bar.shades):
        width = step * 1.04  # so that no seam shows
        layout.boxes.append(Box(place * step, layout.height + 1.0, width, 0.9, shade))
    layout.height += 1.35
    rows = [bar.ticks, [bar.ends[0], "", bar.ends[1]]] if bar.ends else [bar.ticks]
    for row in rows:
        layout.height += _LINE * _SMALL
        layout.texts += (
            Text(align * _BAR_WIDTH, layout.height, words, _SMALL, align=align)
            for align, words in zip((0, 0.5, 1), row, strict=True)
        )
    layout.height += 0.2


def _add_widths(layout: LegendLayout, legend: Legend, picture: Picture) -> None:
    layout.height += 0.4
    layout.write(legend.width)
    (low, high), sizes = picture.span, picture.cylinders.sizes
    values = round_values(low, high)
    # Beyond a fixed range, cylinders get no thinner or thicker.
    if sizes.max() > high:
        values[0] = high
    if sizes.min() < low:
        values[-1] = low
    for value, radius in zip(values, radii_for(values, picture.span).tolist(), strict=True):
        sign = "≥ " * bool(sizes.max() > high == value) + "≤ " * bool(sizes.min() < low == value)
        layout.swatch(sign + number_in_words(value), palette.NODE, 0.9 * radius / THICKEST, radius)
