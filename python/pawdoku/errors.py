"""The exceptions that pawdoku raises."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl


class PawdokuError(Exception):
    """A job failed. Every other error derives from this one."""


class InputError(PawdokuError, ValueError):
    """An argument or a file is wrong; the message names the place and the cause."""


class RuleError(InputError):
    """A rule file is wrong."""


class PuzzleError(InputError):
    """A board cannot be read, or cannot be used as asked."""


class GenerationError(PawdokuError):
    """The generator gave up. `found` holds the puzzles that it had made and not yet delivered."""

    def __init__(self, message: str, found: pl.DataFrame | None = None) -> None:
        import polars as pl

        super().__init__(message)
        self.found = pl.DataFrame() if found is None else found


class MessagesError(InputError):
    """A catalogue of messages is wrong."""


def engine_error(kind: str, message: str) -> PawdokuError:
    kinds = {
        "request": InputError,
        "rules": RuleError,
        "messages": MessagesError,
        "puzzle": PuzzleError,
        "generation": GenerationError,
    }
    error: PawdokuError = kinds.get(kind, PawdokuError)(message)
    return error
