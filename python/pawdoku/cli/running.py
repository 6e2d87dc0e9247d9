"""Runs a command, and turns whatever goes wrong into one line and an exit status."""

from __future__ import annotations

import io
import logging
import os
import sys

from pawdoku.cli import analysis, packs, playtests, puzzles, rules
from pawdoku.cli.common import app, tell
from pawdoku.errors import InputError, PawdokuError
from pawdoku.support.options import log

__all__ = ["analysis", "packs", "playtests", "puzzles", "rules", "run"]


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def run() -> None:
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    log.propagate = False
    if not os.environ.get("PAWDOKU_DEBUG"):
        # Dask and its event loop log tracebacks of failures that we report in a line.
        os.environ.setdefault("DASK_LOGGING__DISTRIBUTED", "critical")
        os.environ.setdefault("DASK_LOGGING__TORNADO", "critical")
        logging.getLogger().addHandler(logging.NullHandler())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected output is a file, and files are UTF-8 on every platform.
            is_file = stream is sys.stdout and not stream.isatty()
            stream.reconfigure(encoding="utf-8" if is_file else None, errors="replace")
    try:
        app(prog_name="pawdoku")
    except PawdokuError as error:
        tell(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        tell(f"error: {place}{error.strerror or error}")
        sys.exit(1)
    except Exception as error:
        if os.environ.get("PAWDOKU_DEBUG"):
            raise
        tell(f"internal error: {type(error).__name__}: {error} (PAWDOKU_DEBUG=1 shows where)")
        sys.exit(1)
