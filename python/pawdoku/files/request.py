"""What a command knows about the tables that it reads, and how it tells what it did with them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from pawdoku.errors import InputError
from pawdoku.rules import Rules
from pawdoku.support.options import log

CLOCKS = ("minutes", "hours")


@dataclass(frozen=True)
class Reading:
    rules: Rules | None = None
    """With rules, puzzles are found wherever they stand."""
    column: str | None = None
    """The column that the user named: the puzzles', or what `analyze` compares with."""
    clock: str | None = None
    """What the 3 of 3:20:00 counts."""
    listener: Callable[[str], None] = log.warning
    _told: set[object] = field(default_factory=set)

    def __post_init__(self) -> None:
        if self.clock not in (None, *CLOCKS):
            raise InputError(f"clock must be {' or '.join(CLOCKS)}, not {self.clock!r}")

    def tell(self, message: str, topic: object = None) -> None:
        """Once for each topic, however many batches or passes there are."""
        if (topic := topic or message) not in self._told:
            self._told.add(topic)
            self.listener(message)

    def tell_skipped(self, source: object, count: int, first: int) -> None:
        if count:
            lines = "1 line that is" if count == 1 else f"{count:,} lines that are"
            self.tell(f"{source}: skipped {lines} no puzzle; the first is line {first}")
