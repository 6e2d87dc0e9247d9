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
from pawdoku.steps import Hint, Step
from pawdoku.support.english import spoken

_REPLAYED = 5000
_DRAWN = 24
_WITHOUT_STEPS = {"mistake": "undoing a mistake", "stuck": "trial and error"}


def hint_at(rules: Rules, puzzle: str, board: str) -> Hint | None:
    try:
        return Puzzle(rules, puzzle).hint(board)
    except PuzzleError:
        return None


def hardest_step(rules: Rules, hint: Hint | None) -> Step | None:
    """Of those behind the easiest next move."""
    order = list(rules.techniques)
    steps = [step for step in hint.steps if step.technique in order] if hint else []
    return max(steps, key=lambda step: order.index(step.technique), default=None)


def _needed(rules: Rules, hint: Hint | None) -> str:
    if hint is None:
        return "(unreadable position)"
    step = hardest_step(rules, hint)
    return spoken(step.technique) if step else _WITHOUT_STEPS.get(hint.kind, "nothing")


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
        hint = hint_at(rules, play.puzzle, stall.board) if stall.board else None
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
