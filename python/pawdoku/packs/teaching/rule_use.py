"""Which rules a level calls on: those without which its solve would go otherwise.

That is more than `needed_rules`. Where either of two rules would do, neither is needed, but the player
must know one. And hints follow the solve, which takes a short cut by any rule that offers one.
"""

from __future__ import annotations

from collections.abc import Set
from functools import lru_cache
from typing import Any, cast

from pawdoku.errors import PawdokuError
from pawdoku.rules import Rules

_GAMES_KEPT, _SOLVES_KEPT = 256, 4096
_SHOWN_BY_A_HINT = ("causes", "placements", "eliminations", "empty")


class RuleUse:
    """Rules are by their numbers from 1."""

    def __init__(self, rules: Rules) -> None:
        self._keys = rules.to_dict()
        self.every = frozenset(range(1, len(self._keys["rules"]) + 1))
        self._game = lru_cache(_GAMES_KEPT)(self._game_with)
        self._solve = lru_cache(_SOLVES_KEPT)(self._solve_with)

    def beyond(self, met: Set[int], puzzle: str) -> list[int]:
        """What a player who has `met` some rules must still learn for this puzzle."""

        def suffices(some: frozenset[int]) -> bool:
            return self._solve(some, puzzle) == self._solve(self.every, puzzle)

        if self.every <= met or suffices(self.every & met):
            return []
        kept = self.every
        for number in sorted(self.every - met, reverse=True):
            if suffices(kept - {number}):
                kept -= {number}
        return sorted(kept - met)

    def _game_with(self, some: frozenset[int]) -> Rules:
        listed = self._keys["rules"]
        return Rules.from_dict(self._keys | {"rules": [listed[n - 1] for n in sorted(some)]})

    def _solve_with(self, some: frozenset[int], puzzle: str) -> frozenset[str] | None:
        try:
            steps = self._game(some)._game.steps(puzzle, only_needed=False)
        except PawdokuError:
            # The puzzle shows something, such as a number, that means nothing without the others.
            return None
        # A set, because the order within a round changes with the rules and means nothing.
        return frozenset(
            f"{step['round']} {step['technique']} {name} {item}"
            for step in cast(list[dict[str, Any]], steps)
            for name in _SHOWN_BY_A_HINT
            for item in step[name]
        )
