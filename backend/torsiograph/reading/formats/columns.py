"""Fixed-width records, cut into columns all at once."""

import numpy as np
from numpy.typing import NDArray


class Records:
    def __init__(self, lines: list[str], width: int) -> None:
        self._lines = lines
        self._characters = np.array(lines, f"U{width}").view(np.uint32).reshape(-1, width)

    def text(self, start: int, stop: int) -> NDArray[np.str_]:
        column = np.ascontiguousarray(self._characters[:, start:stop])
        return np.strings.strip(column.view(f"U{stop - start}")[:, 0])

    def points(self, start: int, width: int) -> NDArray[np.float32]:
        """Three numbers side by side."""
        fields = self._characters[:, start : start + 3 * width].astype(np.uint8).view(f"S{width}")
        try:
            # A number that was cut short would be read as another.
            if (self._characters[:, start + 3 * width - 1] > ord(" ")).all():
                return fields.astype(np.float32)
        except ValueError:
            pass
        faulty = next(line for line in self._lines if not _has_point(line, start, width))
        raise ValueError(f"the line {faulty.strip()!r} lacks coordinates in the usual columns")


def _has_point(line: str, start: int, width: int) -> bool:
    try:
        for place in range(start, start + 3 * width, width):
            float(line[place : place + width].encode())
    except ValueError:
        return False
    return len(line.rstrip()) >= start + 3 * width and line[start + 3 * width - 1] != " "
