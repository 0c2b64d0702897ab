"""What the viewers' pictures and figures show."""

import base64
import io
import re

import numpy as np
from PIL import Image

from torsiograph.presenting.palette import rgb


def pixels(file):
    return np.asarray(Image.open(file).convert("RGB"), int)


def assert_names_point_at(figure, names, color):
    """In an SVG figure with one cylinder of this colour, the names' lines start at its two ends."""
    text = figure.read_text()
    assert set(names) <= set(re.findall(r">(\w+)</text>", text))
    image = pixels(io.BytesIO(base64.b64decode(re.search(r"base64,([^\"]+)", text)[1])))
    hue = np.subtract(rgb(color), np.mean(rgb(color)))
    tints = image - image.mean(axis=2, keepdims=True)
    is_cylinder = tints @ hue > 0.97 * np.linalg.norm(hue) * np.maximum(
        25, np.linalg.norm(tints, axis=2)
    )
    cylinder = np.argwhere(is_cylinder)[:, ::-1]
    scale = image.shape[1] / float(re.search(r'viewBox="0 0 (\S+)', text)[1])
    starts = scale * np.array(
        re.findall(r'<g id="line2d_\d+">\s*<path d="M (\S+) (\S+)', text), float
    )
    assert len(starts) == 2
    length = np.linalg.norm(starts[0] - starts[1])
    np.testing.assert_allclose(starts.mean(axis=0), cylinder.mean(axis=0), atol=3 + length / 5)
