"""Replies as JSON, or as Tcl lists, which Tcl reads twenty times faster."""

from typing import Any

import msgspec

from torsiograph.presenting.scripts import tcl_value


def encode(body: dict[str, Any], encoding: str) -> bytes:
    """NumPy's arrays and numbers, and paths, may stand among the values."""
    text = msgspec.json.encode(body, enc_hook=_plain)
    # Passing through JSON leaves only its few types, with null for NaN.
    if encoding == "json":
        return text
    return tcl_value(msgspec.json.decode(text))[1:-1].encode("ascii")


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
