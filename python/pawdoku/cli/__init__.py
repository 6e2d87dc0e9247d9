"""The command line. Each command is one call of the Python API."""

from __future__ import annotations

import logging
import os
import sys

from pawdoku.cli import analysis, packs, playtests, puzzles, rules
from pawdoku.cli.common import app, tell
from pawdoku.errors import InputError, PawdokuError
from pawdoku.options import log

__all__ = ["analysis", "main", "packs", "playtests", "puzzles", "rules"]


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def main() -> None:
    """Exit status: 0 done, 1 the job failed or a check found faults, 2 bad usage or input."""
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    log.propagate = False
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    try:
        app(prog_name="pawdoku")
    except KeyboardInterrupt:
        sys.exit(130)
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
