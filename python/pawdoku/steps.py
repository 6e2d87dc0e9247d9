"""Steps and hints as data."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from pawdoku.rules import Rules
from pawdoku.wording import word_step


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
    """One of "place", "empty", "mistake", "solved" and "stuck"."""
    text: str
    cell: int | None = None
    entity: str | None = None
    steps: tuple[Step, ...] = ()
    """For "place" and "empty": the reasoning, ending in the step that writes `cell`."""

    def __str__(self) -> str:
        return self.text


def _step_data(engine_json: str, side: int) -> list[dict[str, Any]]:
    return [data | {"text": word_step(data, side)} for data in json.loads(engine_json)]


def stored_steps(rules: Rules, puzzle: str) -> list[dict[str, Any]]:
    """The steps that a puzzle's placements need, as a pack stores them."""
    return _step_data(rules._engine.steps(puzzle, True), rules.side)


def steps_from(engine_json: str, side: int) -> list[Step]:
    steps = []
    for data in _step_data(engine_json, side):
        lists: dict[str, Any] = {name: tuple(data[name]) for name in ("sources", "empty", "needs")}
        pairs: dict[str, Any] = {
            name: tuple(map(tuple, data[name])) for name in ("placements", "eliminations")
        }
        steps.append(Step(**(data | lists | pairs)))
    return steps
