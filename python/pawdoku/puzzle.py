"""One puzzle."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from pawdoku.errors import InputError, PuzzleError
from pawdoku.layout import Layout, layout_of
from pawdoku.records import Result
from pawdoku.rules import Messages, Rules, RulesLike
from pawdoku.steps import BrokenRule, Hint, Repair, Step, step_from
from pawdoku.support.decoding import clean_text
from pawdoku.support.options import whole_number

# A game that wants one hint should not wait for numpy and polars, so methods import what they need.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def _note(pair: object) -> tuple[int, str]:
    match pair:
        case [cell, str(entity)]:
            return whole_number("a cell of ruled_out", cell), entity
    raise InputError(f'ruled_out takes pairs such as (12, "dog"), not {pair!r}')


class Puzzle:
    """A board under a rule set. Raises PuzzleError if the text cannot be read."""

    def __init__(
        self, rules: RulesLike, text: str | NDArray[Any], *, messages: Messages | None = None
    ) -> None:
        self._rules = Rules.load(rules, messages)
        self._text, self._id = self._rules._game.identify(self._position(text) or "")
        if not isinstance(text, str):
            from pawdoku.grading.boards import warn_of_lost_entries

            warn_of_lost_entries(self._rules, [text])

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

    @property
    def side(self) -> int:
        return math.isqrt(len(self.text.partition(":")[0]))

    def grade(self, *, effort: bool = False, structure: bool = False) -> Result:
        """The puzzle's row of results."""
        from pawdoku.grading.batches import results_of

        return results_of(self.rules, [self.text], 1, effort=effort, structure=structure)[0]

    def solve(self) -> str | None:
        """The solution, or None unless there is exactly one."""
        return self.grade()["solution"]

    def solutions(self, limit: int = 2) -> list[str]:
        """Up to `limit` solutions. Raises PuzzleError if the search reaches its node limit."""
        limit = whole_number("limit", limit, 1)
        return self.rules._game.solutions(self.text, limit)

    def repairs(self) -> list[Repair]:
        """The single changes that make it fair, in the order of the cells; none if it is."""
        return [Repair(**found) for found in self.rules._game.repairs(self.text)]

    def steps(self, *, only_needed: bool = False) -> list[Step]:
        """The techniques' steps, to the end or to where they stall.

        With `only_needed`, just the placements and what they rest on.
        """
        return [*map(step_from, self.rules._game.steps(self.text, bool(only_needed)))]

    def hint(
        self,
        board: str | NDArray[Any] | None = None,
        ruled_out: Iterable[tuple[int, str]] | None = None,
    ) -> Hint:
        """The easiest next entity or empty mark from the player's `board`, or a mistake on it.

        `ruled_out` has the player's notes, each a cell and an entity's name. With it, even if it
        is empty, the hint builds on them and has three steps at most, so it may only give a note.
        """
        notes = None if ruled_out is None else [*map(_note, ruled_out)]
        hint = self.rules._game.hint(self.text, self._position(board), notes)
        steps = tuple(map(step_from, hint["steps"]))
        return Hint(hint["kind"], hint["text"], hint["cell"], hint["entity"], steps, hint["look"])

    def check(self, board: str | NDArray[Any] | None = None) -> list[BrokenRule]:
        """The rules that the pieces on the player's `board` already break."""
        faults = self.rules._game.check(self.text, self._position(board))
        return [
            BrokenRule(f["kind"], f["rule"], tuple(f["cells"]), f["text"], f["place"])
            for f in faults
        ]

    def _position(self, board: str | NDArray[Any] | None) -> str | None:
        if board is None or isinstance(board, str):
            return board and clean_text(board)
        from pawdoku.grading.boards import board_text

        return board_text(self.rules, board)

    def layout(self) -> Layout:
        """All that it takes to draw the board."""
        return layout_of(self.rules, self.text)

    def to_svg(self, step: int | None = None, *, solved: bool = False) -> str:
        """The board, its solution, or the step at an index of `steps(only_needed=True)`."""
        from pawdoku.rendering.svg import board_svg, step_svg

        if step is not None:
            steps = self.steps(only_needed=True)
            return step_svg(
                self.rules, self.text, steps[: whole_number("step", step, 0, len(steps) - 1) + 1]
            )
        board = self.solve() if solved else self.text
        if board is None:
            raise PuzzleError(
                f"the puzzle is {self.grade()['status']}, so it has no solution to draw"
            )
        return board_svg(self.rules, board)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def to_puzzlink(self) -> str:
        """Its puzz.link address. Raises PuzzleError unless it is a Star Battle with open cells."""
        return self.rules._game.puzzlink(self.text)

    def to_numpy(self) -> NDArray[np.int8]:
        """The cells, without regions, terrain, numbers or marks.

        0 is open, -1 marked empty, then 1, 2, ... for entities, then clues.
        """
        import numpy as np

        from pawdoku.grading.boards import MARKED, symbols_by_code

        symbols = symbols_by_code(self.rules)
        codes = [symbols.index(symbol) + MARKED for symbol in self.text[: self.side**2]]
        return np.array(codes, np.int8).reshape(self.side, -1)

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
