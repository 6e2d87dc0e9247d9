"""The command line. Each command is one call of the Python API."""

from __future__ import annotations

import gc
import os
import signal
import sys
from importlib import import_module

_INTERRUPTED = 130
# Loading libraries and reading a pack make many objects and no garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
# Commands import what they need, so that these start without the slowest libraries.
_WITHOUT_FRAMES = {"verify", "engine", "--help", "--version"}


def _leave_at_once(*_: object) -> None:
    os.write(2, b"interrupted\n")
    os._exit(_INTERRUPTED)


def main() -> None:
    """Exit status: 0 done, 1 the job failed or a check found faults, 2 bad usage or input."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # A library that is interrupted while it loads may raise anything, and nothing needs undoing yet.
    is_ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_ours:
        signal.signal(signal.SIGINT, _leave_at_once)
    from pawdoku.cli.running import run

    if _WITHOUT_FRAMES.isdisjoint(sys.argv[1:2]):
        import_module("numpy")
        import_module("polars")

    try:
        if is_ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        run()
    except (KeyboardInterrupt, SystemExit) as stop:
        if getattr(stop, "code", _INTERRUPTED) != _INTERRUPTED:
            raise
        print("interrupted", file=sys.stderr)
        sys.exit(_INTERRUPTED)
