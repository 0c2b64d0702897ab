"""Fills the page's templates, and puts its styles, scripts and data inside it."""

import base64
import gzip
from importlib import resources
from typing import Any

import jinja2
import msgspec

# The next levels take twice as long for a tenth less.
_COMPRESSION = 4


def filled(template: str, data: dict[str, Any], **values: Any) -> str:
    """The scripts get `data`. Packed, it holds no markup, so no name in it can end its element."""
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    packed = gzip.compress(msgspec.json.encode(data), _COMPRESSION, mtime=0)
    return environment.get_template(template).render(
        values, data=base64.b64encode(packed).decode(), asset=_asset
    )


def _asset(name: str) -> str:
    return (resources.files(__package__) / "web" / name).read_text(encoding="utf-8")
