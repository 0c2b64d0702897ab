"""The methods by which a viewer makes a figure of its ray-traced picture."""

import io
from pathlib import PurePath

import msgspec

from torsiograph.errors import ArgumentError
from torsiograph.presenting.legend import LegendLayout
from torsiograph.server.protocol import ProtocolError
from torsiograph.server.requests import Answer, Request

_ENDINGS = (".png", ".pdf", ".svg", ".tif", ".tiff")
_WIDTH, _DPI = 2100, 300
_LEAST_SIDE, _MOST_SIDE = 100, 8000


def size(
    request: Request,
    file: str,
    viewport: tuple[int, int],
    width: int | None = None,
    height: int | None = None,
    dpi: float | None = None,
) -> Answer:
    """Checks what is asked, before the slow ray tracing. The picture keeps the view's shape."""
    width, height, _ = _checked(file, width, height, dpi)
    across, down = (max(1, side) for side in viewport)
    scale = min(max(width / across, height / down), _MOST_SIDE / max(across, down))
    return {"width": max(1, round(scale * across)), "height": max(1, round(scale * down))}


def plate(
    request: Request,
    file: str,
    layouts: list[str],
    labels: list[tuple[float, float, str]],
    angstrom: float,
    width: int | None = None,
    height: int | None = None,
    dpi: float | None = None,
) -> Answer:
    from PIL import Image

    from torsiograph.presenting import plate as setting

    width, height, dpi = _checked(file, width, height, dpi)
    try:
        image = io.BytesIO(b"".join(request.attachments))
        picture = Image.open(image, formats=["PNG", "TGA"]).convert("RGB")
        legends = [msgspec.json.decode(each, type=LegendLayout) for each in layouts]
    except (OSError, ValueError) as error:
        raise ProtocolError(f"The picture or a layout cannot be read: {error}.") from None
    format = PurePath(file).suffix.lower()[1:]
    data = setting.plate(picture, legends, labels, angstrom, (width, height), dpi, format)
    for start in range(0, len(data), 1 << 24):  # a frame has a limit
        request.attach(data[start : start + (1 << 24)])
    return {"width": width, "height": height, "dpi": dpi}


def _checked(
    file: str, width: int | None, height: int | None, dpi: float | None
) -> tuple[int, int, float]:
    if PurePath(file).suffix.lower() not in _ENDINGS:
        raise ArgumentError(f"Cannot write {file}. End its name in {', '.join(_ENDINGS)}.")
    if width is None:
        width = _WIDTH if height is None else height * 3 // 2
    height = width * 2 // 3 if height is None else height
    if not _LEAST_SIDE <= min(width, height) <= max(width, height) <= _MOST_SIDE:
        raise ArgumentError(
            f"The figure would have {width:,} × {height:,} pixels. "
            f"Give a width and a height from {_LEAST_SIDE} to {_MOST_SIDE:,}."
        )
    if dpi is not None and not 10 <= dpi <= 2400:
        raise ArgumentError(f"dpi is {dpi:g}. Give one from 10 to 2,400.")
    return width, height, dpi or _DPI
