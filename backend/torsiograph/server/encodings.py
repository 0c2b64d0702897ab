"""Replies as JSON, or as Tcl lists, which Tcl reads twenty times faster."""

from functools import lru_cache
from typing import Any

import msgspec

from torsiograph.presenting.scripts import tcl_word

# Residue ids, kinds and colours repeat thousands of times in a scene.
_short_word = lru_cache(1 << 14)(tcl_word)


def encode(body: dict[str, Any], encoding: str) -> bytes:
    """NumPy's arrays and numbers, and paths, may stand among the values."""
    text = msgspec.json.encode(body, enc_hook=_plain)
    # Passing through JSON leaves only its few types, with null for NaN.
    return text if encoding == "json" else _tcl(msgspec.json.decode(text))[1:-1].encode("ascii")


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _tcl(value: Any) -> str:
    kind = type(value)
    if kind is str:
        return _short_word(value) if len(value) < 20 else tcl_word(value)
    if kind is float or kind is int:
        return repr(value)
    if kind is list:
        return f"{{{' '.join(map(_tcl, value))}}}"
    if kind is dict:
        return _tcl([part for pair in value.items() for part in pair])
    return "{}" if value is None else str(int(value))
