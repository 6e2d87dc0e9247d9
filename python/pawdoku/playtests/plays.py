"""One person's go at one puzzle, however it was recorded."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

FEELINGS = ("easy", "medium", "hard", "guess")
MAX_SECONDS = 10_000_000


@dataclass(frozen=True)
class Stall:
    """A position in which the player said that they were stuck, or made no move for long."""

    board: str | None
    kind: str
    note: str = ""


@dataclass
class Play:
    place: str
    """Its file and row, for messages."""
    player: str
    id: str
    puzzle: str
    seconds: float
    solved: bool
    """False if `seconds` is only a lower bound: the player gave up, stopped, or took a hint."""
    order: float = 0
    """Among this player's puzzles, from 1."""
    warm_up: bool = False
    players: float = 1
    """For a row that is a mean: over how many."""
    felt: str | None = None
    stalls: list[Stall] = field(default_factory=list)
    assists: frozenset[str] | None = None
    """None where a table does not say."""
    moves: list[tuple[int, str]] = field(default_factory=list)
    """Each cell written, and its symbol."""

    def boards(self) -> Iterator[str]:
        """The position before each move, and after the last."""
        board = list(self.puzzle)
        yield self.puzzle
        for cell, symbol in self.moves:
            board[cell] = symbol
            yield "".join(board)


def check_seconds(seconds: object) -> float:
    if not isinstance(seconds, int | float) or not 0 < seconds < MAX_SECONDS:
        raise ValueError(
            f"seconds must be more than zero and less than {MAX_SECONDS:,}, not {seconds}"
        )
    return float(seconds)
