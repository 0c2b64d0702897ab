"""What the plugin remembers. PyMOL saves it in a .pse, so it must be plain data."""

from __future__ import annotations

from typing import Any

import pymol


def stored(topic: str) -> dict[str, Any]:
    return vars(pymol.session).setdefault("torsiograph", {}).setdefault(topic, {})
