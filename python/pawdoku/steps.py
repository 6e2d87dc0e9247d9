"""Steps, hints, broken rules and repairs as data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pawdoku.records import Result, StoredStep
from pawdoku.rules import Rules


@dataclass(frozen=True)
class Step:
    """One deduction. A cell is its index in the puzzle text."""

    technique: str
    """A technique's name, or "empty" for empty marks."""
    round: int
    cases: int
    """How many candidate cells it reasons over."""
    key: str
    """Names the message; with `args` it is enough for a translation."""
    args: dict[str, Any]
    sources: tuple[int, ...]
    placements: tuple[tuple[int, str], ...]
    eliminations: tuple[tuple[int, str], ...]
    empty: tuple[int, ...]
    needs: tuple[int, ...]
    """The earlier steps of the same list that it rests on, by index."""
    notes: int
    """For a placement or an empty mark: the deductions behind it that are written nowhere."""
    text: str
    causes: tuple[int, ...] = ()
    """The cells of the pieces on the board behind it."""
    rule: int = 0
    """The rule that it uses, by its place in `Rules.sentences`: 0 for the units."""

    def write_on(self, cells: list[str], rules: Rules) -> None:
        """Write its entities and empty marks into a board's cells."""
        for cell in self.empty:
            cells[cell] = "x"
        for cell, entity in self.placements:
            cells[cell] = rules.entities[entity]

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Hint:
    kind: str
    """One of "place", "empty", "rule_out", "mistake", "solved" and "stuck"."""
    text: str
    cell: int | None = None
    entity: str | None = None
    steps: tuple[Step, ...] = ()
    """For the first three kinds: the reasoning, ending in the step that is about `cell`."""
    look: str = ""
    """Where to look, without the move."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class BrokenRule:
    kind: str
    """One of "repeated", "too_many", "too_few", "no_room" and "unpaired"."""
    rule: int
    """Its place in `Rules.sentences`: 0 for the units, and the rule file's from 1."""
    cells: tuple[int, ...]
    text: str
    place: str | None = None
    """The mark, or the number outside the cells, whose rule it is."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Repair:
    """A change to one cell, number or mark, and the fair puzzle that it gives."""

    kind: str
    """One of "add", "remove", "replace", "terrain", "region", "number" and "mark"."""
    cell: int
    text: str
    grade: Result
    """That puzzle's row of results, with effort."""

    @property
    def puzzle(self) -> str:
        return self.grade["puzzle"]

    def __str__(self) -> str:
        return self.text


def step_from(stored: StoredStep) -> Step:
    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    return Step(**{name: frozen(value) for name, value in stored.items()})
