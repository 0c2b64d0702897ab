"""A legend's letters as triangles, for viewers that have no font of their own."""

from collections import defaultdict
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.presenting.legend import WIDTH, LegendLayout

# Curves are flattened to within a fraction of a unit, at this size.
_OUTLINE_SIZE = 14


def lettered(layout: LegendLayout) -> dict[str, Any]:
    """As docs/protocol.md describes it: y runs upwards from the legend's foot."""
    places: dict[tuple[str, bool], int] = {}
    letters = []
    for text in layout.texts:
        advances = [text.size * _glyph(letter, text.bold)[1] for letter in text.words]
        x, y = text.x - text.align * sum(advances), round(layout.height - text.y, 3)
        for letter, advance in zip(text.words, advances, strict=True):
            place = places.setdefault((letter, text.bold), len(places))
            letters.append((place, round(x, 3), y, text.size))
            x += advance
    boxes = [
        (
            *np.round([b.x, layout.height - b.y - b.height / 2, b.width, b.height], 3).tolist(),
            b.color,
        )
        for b in layout.boxes
    ]
    return {
        "width": WIDTH,
        "height": round(layout.height, 3),
        "glyphs": [_glyph(*key)[0] for key in places],
        "letters": letters,
        "boxes": boxes,
    }


@cache
def _glyph(letter: str, bold: bool) -> tuple[list[float], float]:
    """The x and y of its triangles' corners, and how far it advances."""
    from matplotlib import get_data_path
    from matplotlib.ft2font import FT2Font
    from matplotlib.path import Path

    font = FT2Font(f"{get_data_path()}/fonts/ttf/DejaVuSans{'-Bold' * bold}.ttf")
    font.set_size(1000, 72)
    code = ord(letter if font.get_char_index(ord(letter)) else "?")
    advance = font.load_char(code).linearHoriAdvance / 65536e3
    points, codes = font.get_path()
    if not len(points):
        return [], advance
    rings = Path(points * _OUTLINE_SIZE / 1000, codes).to_polygons()
    return (triangles(rings) / _OUTLINE_SIZE).round(3).ravel().tolist(), advance


def triangles(rings: list[Any]) -> NDArray:
    """Triangles × 3 × 2 that fill closed outlines: halves of trapezoids between two sides."""
    sides = np.concatenate([np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings])
    lows, highs = np.sort(sides[:, :, 1], axis=1).T

    def across(side: int | np.intp, y: float) -> tuple[float, float]:
        (x0, y0), (x1, y1) = sides[side]
        return x0 + (x1 - x0) * (y - y0) / (y1 - y0), y

    spans: dict[tuple[int, int], list[tuple[float, float]]] = defaultdict(list)
    for foot, top in pairwise(np.unique(sides[:, :, 1])):
        crossed = np.flatnonzero((lows <= foot) & (highs >= top))
        crossed = crossed[np.argsort([across(side, (foot + top) / 2)[0] for side in crossed])]
        for left, right in crossed.reshape(-1, 2).tolist():
            strips = spans[left, right]
            strips.append((strips.pop()[0] if strips and strips[-1][1] == foot else foot, top))
    found = []
    for (left, right), strips in spans.items():
        for foot, top in strips:
            a, b, c, d = (
                across(left, foot),
                across(right, foot),
                across(right, top),
                across(left, top),
            )
            found += [(a, b, c)] * (not np.allclose(a, b)) + [(a, c, d)] * (not np.allclose(c, d))
    return np.array(found)
