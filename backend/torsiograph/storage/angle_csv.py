"""Angles as one CSV file, for programs that cannot read NPY."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from torsiograph import scratch
from torsiograph.model.results.angles import Angles
from torsiograph.model.tables import Table
from torsiograph.numerics.turns import to_degrees
from torsiograph.storage.csv_tables import write_csv


def write_angle_csv(path: Path, angles: Angles) -> None:
    """Plain IUPAC degrees, unfolded. Replicates count from 1 and frames from 0."""
    write_csv(path, _blocks(angles))


def _blocks(angles: Angles) -> Iterator[Table]:
    names = [f"{residue}.{kind}" for residue, kind in angles.labels]
    for index, (run, numbers) in enumerate(
        zip(angles.replicates, angles.frame_numbers, strict=True)
    ):
        for rows in scratch.row_blocks(run, max(1, (1 << 20) // len(names))):
            degrees = to_degrees(run[rows]).round(3)
            yield {
                "replicate": np.full(len(degrees), index + 1),
                "frame": numbers[rows],
                **dict(zip(names, degrees.T, strict=True)),
            }
