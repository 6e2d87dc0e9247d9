"""Where players got stuck, replayed against the solver."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pawdoku.errors import PuzzleError
from pawdoku.playtests.plays import Play
from pawdoku.puzzle import Puzzle
from pawdoku.rendering.svg import board_svg, step_svg
from pawdoku.rules import Rules
from pawdoku.steps import Hint
from pawdoku.support.english import spoken

_REPLAYED = 5000
_DRAWN = 24
_WITHOUT_STEPS = {"mistake": "undoing a mistake", "stuck": "trial and error"}


def _hint(rules: Rules, puzzle: str, board: str) -> Hint | None:
    try:
        return Puzzle(rules, puzzle).hint(board)
    except PuzzleError:
        return None


def _needed(rules: Rules, hint: Hint | None) -> str:
    """The hardest technique behind the easiest next move."""
    if hint is None:
        return "(unreadable position)"
    used = [name for name in rules.techniques if any(step.technique == name for step in hint.steps)]
    return spoken(used[-1]) if used else _WITHOUT_STEPS.get(hint.kind, "nothing")


def _picture(rules: Rules, board: str, hint: Hint | None) -> str:
    board = rules._game.identify(board)[0]
    if hint and hint.steps:
        return step_svg(rules, board, hint.steps)
    return board_svg(rules, board, wrong=hint.cell if hint else None)


def replay(rules: Rules, plays: Sequence[Play]) -> tuple[Counter[str], list[dict[str, Any]]]:
    """What the stalls needed, and those worth showing: all with a note, and some without."""
    stalls = sorted(
        ((play, stall) for play in plays for stall in play.stalls),
        key=lambda pair: (not pair[1].note, pair[1].kind != "stuck"),
    )
    needs: Counter[str] = Counter()
    shown: list[dict[str, Any]] = []
    for play, stall in stalls[:_REPLAYED]:
        hint = _hint(rules, play.puzzle, stall.board) if stall.board else None
        needed = _needed(rules, hint) if stall.board else None
        needs.update([needed] if needed else [])
        has_room = len(shown) < _DRAWN
        if stall.note or (stall.kind == "stuck" and has_room):
            board = stall.board if stall.board and hint else play.puzzle
            svg = _picture(rules, board, hint) if has_room else ""
            shown.append(
                {
                    "player": play.player,
                    "id": play.id,
                    "needed": needed,
                    "note": stall.note,
                    "svg": svg,
                }
            )
    return needs, shown
