"""One puzzle."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pawdoku.boards import MARKED, board_text, symbols_by_code
from pawdoku.errors import PuzzleError
from pawdoku.grading import grade
from pawdoku.options import whole_number
from pawdoku.rendering.svg import board_svg, step_svg
from pawdoku.rules import Rules, RulesLike
from pawdoku.steps import Hint, Step, steps_from
from pawdoku.wording import cell_name, spoken


class Puzzle:
    """A board under a rule set. Raises PuzzleError if the text cannot be read."""

    def __init__(self, rules: RulesLike, text: str | NDArray[Any]) -> None:
        self._rules = Rules.load(rules)
        self._text, self._id = self._rules._engine.identify(board_text(self._rules, text))

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def text(self) -> str:
        """The puzzle as one line."""
        return self._text

    @property
    def id(self) -> str:
        return self._id

    @cached_property
    def _row(self) -> dict[str, Any]:
        return self.grade()

    def grade(self, *, effort: bool = False) -> dict[str, Any]:
        """The puzzle's row of results."""
        results = grade(self.rules, self.text, effort=effort, threads=1)
        return {column.name: column[0] for column in results}

    def solve(self) -> str | None:
        """The solution, or None unless there is exactly one."""
        solution: str | None = self._row["solution"]
        return solution

    def steps(self, *, only_needed: bool = False) -> list[Step]:
        """The techniques' steps, to the end or to where they stall.

        With `only_needed`, just the placements and what they rest on.
        """
        if self._row["status"] == "unsolvable":
            raise self._not_unique("steps")
        return steps_from(self.rules._engine.steps(self.text, only_needed), self.rules.side)

    def hint(self, board: str | NDArray[Any] | None = None) -> Hint:
        """The easiest next entity or empty mark from the player's `board`, or a mistake on it."""
        solution, side = self.solve(), self.rules.side
        if solution is None:
            raise self._not_unique("hints")
        position = self.text if board is None else self._position(board)
        kind, cell, engine_steps = self.rules._engine.hint(position, solution)
        if cell is not None:
            names = {symbol: spoken(name) for name, symbol in self.rules.entities.items()}
            what = names.get(position[cell], "empty mark")
            return Hint(kind, f"The {what} at {cell_name(cell, side)} is wrong.", cell)
        if kind == "solved":
            return Hint(kind, "The puzzle is solved.")
        if kind == "stuck":
            return Hint(kind, "No technique applies here: the next move takes trial and error.")
        steps = tuple(steps_from(engine_steps, side))
        text = " ".join(step.text for step in steps)
        if steps[-1].placements:
            cell, entity = steps[-1].placements[0]
            return Hint("place", text, cell, entity, steps)
        return Hint("empty", text, steps[-1].empty[0], None, steps)

    def _position(self, board: str | NDArray[Any]) -> str:
        position = Puzzle(self.rules, board).text
        clues = set(self.rules.clues.values())
        for cell, (shown, written) in enumerate(zip(self.text, position, strict=True)):
            if shown != written and (shown != "." or written in clues):
                raise PuzzleError(
                    f"cell {cell_name(cell, self.rules.side)}: the board has {written!r} "
                    f"where the puzzle has {shown!r}; a player adds only entities and empty marks"
                )
        return position

    def _not_unique(self, what: str) -> PuzzleError:
        cause = f": {self._row['error']}" if self._row["error"] else ""
        return PuzzleError(f"the puzzle is {self._row['status']}, so it has no {what}{cause}")

    def to_svg(self, step: int | None = None, *, solved: bool = False) -> str:
        """The board, its solution, or the step at an index of `steps(only_needed=True)`."""
        if step is not None:
            steps = self.steps(only_needed=True)
            return step_svg(
                self.rules, self.text, steps[: whole_number("step", step, 0, len(steps) - 1) + 1]
            )
        board = self.solve() if solved else self.text
        if board is None:
            raise self._not_unique("solution to draw")
        return board_svg(self.rules, board)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def to_numpy(self) -> NDArray[np.int8]:
        """A square array: 0 open, -1 marked empty, then 1, 2, ... for entities, then clues."""
        symbols = symbols_by_code(self.rules)
        codes = [symbols.index(symbol) + MARKED for symbol in self.text]
        return np.array(codes, np.int8).reshape(self.rules.side, -1)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and (self.rules, self.text) == (other.rules, other.text)

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[type[Puzzle], tuple[Rules, str]]:
        return Puzzle, (self.rules, self.text)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Puzzle({self.rules.name!r}, {self.text!r})"
