"""How fast a teaching pack brings in the rules: one at a time, and apart from new techniques."""

from __future__ import annotations

from collections.abc import Set

from pawdoku.packs.teaching.rule_use import RuleUse
from pawdoku.records import Result, needed_rules
from pawdoku.rules import Rules

# What a flaw costs, in logarithms of effort away from the aim.
_TOO_SOON, _TOGETHER, _PUT_OFF, _UNNEEDED = 0.3, 0.6, 0.3, 0.15


class RulePace:
    def __init__(self, rules: Rules, shipped_cards: Set[int]) -> None:
        self._rules, self._use, self._shipped_cards = rules, RuleUse(rules), shipped_cards
        self._met: set[int] = set()
        self._is_rested = False
        """Whether the latest level brought no rule. The first brings that of the units."""
        self._has_begun = False
        self.short_places = 0
        """How many of the opening's places are left, with the one that is being filled."""

    def meet(self, row: Result) -> None:
        new = self._use.beyond(self._met, row["puzzle"])
        self._met.update(new)
        self._is_rested, self._has_begun = self._has_begun and not new, True

    def cost(self, row: Result, *, is_lesson: bool = False) -> float:
        """Of the rules that this puzzle would bring in as the next level."""
        new = self._use.beyond(self._met, row["puzzle"])
        owed = len(self._use.every - self._met - self._shipped_cards) if self.short_places else 0
        # Whole puzzles call on most rules, so the opening has to bring them in before it ends.
        is_due = owed > 0 and (self._is_rested or self.short_places <= owed)
        if not new:
            return _PUT_OFF * (is_due and not is_lesson)
        is_early = self.short_places > 0 and not is_due
        graded = self._rules._game.grade(row["puzzle"], structure=True)
        return (
            _TOO_SOON * (is_lesson or is_early or not self._shipped_cards.isdisjoint(new))
            + _TOGETHER * (len(new) - 1)
            + _UNNEEDED * len({*new} - {*needed_rules(graded)})
        )
