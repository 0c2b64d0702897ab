"""Runs the command line as users do."""

import os
import subprocess
import sys

COMMAND = [sys.executable, "-m", "torsiograph"]


def run(*words, environment=(), **options):
    return subprocess.run(
        [*COMMAND, *map(str, words)],
        capture_output=True,
        text=True,
        timeout=300,
        env=os.environ | dict(environment),
        **options,
    )


def contents(folder):
    """Every file beneath a folder, hidden ones too."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
