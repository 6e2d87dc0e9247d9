"""Chooses the next level of a teaching pack, for what its player has met so far."""

from __future__ import annotations

import heapq
import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from pawdoku.packs.candidates import Pool
from pawdoku.packs.selection import Selection
from pawdoku.packs.teaching.offers import Offer
from pawdoku.packs.teaching.ramp import Aim
from pawdoku.packs.teaching.rule_pace import RulePace
from pawdoku.records import Result, StoredStep, techniques_used

PRACTICE = 2
WIDEST_LESSON_GAP = 6
_LESSONS_COMPARED, _LESSONS_KEPT = 120, 4
"""A few are kept, as the best may be a near-copy of an earlier level."""
_LEVELS_COMPARED = 120
_BREATHER_EVERY = 7
_FINALE = 3
"""So many levels end the pack without a breather."""
_EASIER = 0.8
"""The share of the aim that a lesson or a breather has."""
_BARELY_EASIER = 0.97
_FARTHEST_BACK = 1 / 6
"""Nor does it aim below the levels that lie this share of the pack behind it."""

# What a flaw costs, in logarithms of effort away from the aim.
_FALL, _SAME_HARDEST, _LATE, _WIDE = 3.0, 0.6, 3.0, 0.25


@dataclass
class Course:
    """The pack so far, as its player has met it."""

    pool: Pool
    selection: Selection
    pace: RulePace
    known: set[str] = field(default_factory=set)
    latest: str | None = None
    since_lesson: int = WIDEST_LESSON_GAP
    since_easier: int = 0
    efforts: list[float] = field(default_factory=lambda: [0.0])
    hardest: Counter[str | None] = field(default_factory=Counter)
    """In the present tier."""

    @cached_property
    def tiers(self) -> dict[str, str]:
        """Each technique's, in the order of trying."""
        return {name: setting["tier"] for name, setting in self.pool.rules.techniques.items()}

    def new_in(self, row: Result) -> list[str]:
        new = techniques_used(row) - self.known
        return [name for name in self.tiers if name in new]

    def meet(self, row: Result) -> None:
        new = self.new_in(row)
        self.known.update(new)
        self.pace.meet(row)
        self.latest, self.since_lesson = (
            (new[-1], 0) if new else (self.latest, self.since_lesson + 1)
        )
        self.since_easier = 0 if row["effort"] < self.efforts[-1] else self.since_easier + 1
        self.efforts.append(row["effort"])
        self.hardest[row["hardest"]] += 1

    def kept_up(self, aim: Aim) -> Aim:
        """No lower than the first levels, which are short but may take much effort."""
        return replace(aim, effort=max(aim.effort, statistics.median_low(self.efforts[:4])))

    def eased(self, effort: float) -> Aim:
        back = math.ceil(sum(self.selection.quotas.values()) * _FARTHEST_BACK)
        earlier = statistics.median(self.efforts[-back - 2 :][:3])
        return Aim(max(effort * _EASIER, min(earlier, effort * _BARELY_EASIER)))

    def _steps(self, offer: Offer) -> list[StoredStep]:
        return self.pool.rules._game.steps(offer.row["puzzle"], only_needed=True)

    def _ranked(self, offers: Iterable[Offer], cost: Callable[[Offer], float]) -> Iterator[Offer]:
        """By `cost` and that of their new rules, which takes solving and so is found only as needed."""
        waiting: list[tuple[float, int, Offer]] = []
        for place, offer in enumerate(sorted(offers, key=cost)):
            least = cost(offer)
            while waiting and (waiting[0][0] <= least or len(waiting) >= _LEVELS_COMPARED):
                yield heapq.heappop(waiting)[-1]
            heapq.heappush(waiting, (least + self.pace.cost(offer.row), place, offer))
        yield from (offer for *_, offer in sorted(waiting))

    def _take_first(self, offers: Iterable[Offer]) -> Offer | None:
        return next((one for one in offers if self.selection.variety.take(one.row)), None)

    def lesson(self, name: str, offers: Sequence[Offer], aim: Aim) -> Offer | None:
        """A level whose one new technique is `name`, early and with few cases."""
        fitting = [one for one in offers if one.used - self.known == {name}]
        costs: dict[Offer, float] = {}
        for offer in sorted(fitting, key=lambda one: aim.missed_by(one.row))[:_LESSONS_COMPARED]:
            least = aim.missed_by(offer.row) + _WIDE
            if sum(cost <= least for cost in costs.values()) >= _LESSONS_KEPT:
                break
            steps = self._steps(offer)
            if own := [place for place, step in enumerate(steps) if step["technique"] == name]:
                cases = max(steps[place]["cases"] for place in own)
                costs[offer] = (
                    aim.missed_by(offer.row)
                    + _LATE * own[0] / len(steps)
                    + _WIDE * cases
                    + self.pace.cost(offer.row, is_lesson=True)
                )
        return self._take_first(sorted(costs, key=costs.__getitem__))

    def level(self, offers: Sequence[Offer], aim: Aim) -> Offer | None:
        """A level with nothing new: practice, a breather, or the next step up."""
        known = [one for one in offers if one.used <= self.known and not one.only_teaches]
        is_practice = self.since_lesson < PRACTICE
        is_finale = len(self.efforts) + _FINALE > sum(self.selection.quotas.values())
        is_breather = self.since_easier + 1 >= _BREATHER_EVERY and not (is_practice or is_finale)
        floor = min(aim.effort, self.efforts[-1])
        aim, floor = (
            (self.eased(floor), 0.0) if is_breather and not aim.placements else (aim, floor)
        )

        def cost(offer: Offer) -> float:
            share = self.hardest[offer.row["hardest"]] / (self.hardest.total() + 1)
            fall = math.log(max(floor / offer.effort, 1))
            return aim.missed_by(offer.row) + _SAME_HARDEST * share + _FALL * fall

        for offer in self._ranked(
            (one for one in known if is_practice and self.latest in one.used), cost
        ):
            is_needed = any(step["technique"] == self.latest for step in self._steps(offer))
            if is_needed and self.selection.variety.take(offer.row):
                return offer
        return self._take_first(self._ranked(known, cost))

    def least_new(self, offers: Sequence[Offer], aim: Aim) -> Offer | None:
        allowed = (one for one in offers if one.used - self.known or not one.only_teaches)
        return self._take_first(
            self._ranked(
                allowed, lambda one: 100 * len(one.used - self.known) + aim.missed_by(one.row)
            )
        )
