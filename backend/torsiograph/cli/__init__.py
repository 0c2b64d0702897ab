"""The `torsiograph` program. It imports next to nothing until it is ready for Ctrl-C."""

import gc
import io
import os
import sys

from torsiograph.cli import signals


def run() -> None:
    signals.catch()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # BLAS is kept to one thread. Any others would spin for a while as soon as it is loaded.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing Numba makes 100,000 objects. Searching them for cycles, then and at exit, is a
    # fifth of a small job.
    gc.set_threshold(500_000)
    # While one thread draws, the others would wait 5 ms for the GIL after each call to NumPy.
    sys.setswitchinterval(2e-4)
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has enough. The work is done, and exit would flush again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except KeyboardInterrupt:
        status = signals.INTERRUPTED
    finally:
        signals.release()
    gc.freeze()
    sys.exit(status)


def main(words: list[str] | None = None) -> int:
    saved: list[str] = []
    try:
        with signals.AsInterrupt():
            from torsiograph.cli.commands import execute

            return execute(sys.argv[1:] if words is None else list(words), saved)
    except KeyboardInterrupt:
        print(f"torsiograph: {_interrupted(saved)}", file=sys.stderr)
        return signals.INTERRUPTED


def _interrupted(saved: list[str]) -> str:
    if not saved:
        return "Interrupted. Earlier results are as they were."
    return f"Interrupted after saving {', '.join(saved)}. Nothing else was changed."
