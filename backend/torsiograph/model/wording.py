"""Counts and lists as they stand in a sentence."""

from collections.abc import Iterable


def counted(count: float, noun: str) -> str:
    """Such as `1 frame` and `2,001 frames`."""
    return f"{int(count):,} {noun}{'s' * int(count != 1)}"


def listed(items: Iterable[object], most: int) -> str:
    """Such as `A:1, A:2 and 5 more`."""
    words = [str(item) for item in items]
    return ", ".join(words[:most]) + f" and {len(words) - most:,} more" * (len(words) > most)
