"""The teaching curve: one new technique at a time, then practice, with effort on the rise."""

from __future__ import annotations

import math
import statistics
from collections import Counter
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field, replace

import numpy as np

from pawdoku.packs import policy
from pawdoku.packs.candidate import Candidate
from pawdoku.packs.candidates import Pool
from pawdoku.packs.openings import openings, placements
from pawdoku.packs.ramp import Aim, ramp
from pawdoku.packs.selection import Selection
from pawdoku.records import TIERS, Result, StoredStep, first_uses, techniques_used
from pawdoku.rules import Rules
from pawdoku.support.correlation import spearman_by_formula, stated
from pawdoku.support.english import listing, spoken
from pawdoku.support.options import log

_PER_TECHNIQUE = 64
_PRACTICE = 2
_WIDEST_LESSON_GAP = 6
_LESSONS_COMPARED, _LESSONS_KEPT = 120, 4
"""A few are kept, as the best may be a near-copy of an earlier level."""
_BREATHER_EVERY = 7
_FINALE = 3
"""So many levels end the pack without a breather."""
_LEAST_RISE, _FEWEST_FOR_A_TREND = 0.8, 10
_EASIER = 0.8
"""The share of the aim that a lesson or a breather has."""
_BARELY_EASIER = 0.97
_FARTHEST_BACK = 1 / 6
"""Nor does it aim below the levels that lie this share of the pack behind it."""

# What a flaw costs, in logarithms of effort away from the aim.
_FALL, _SAME_HARDEST, _LATE, _WIDE = 3.0, 0.6, 3.0, 0.25


@dataclass(frozen=True, eq=False)
class Offer:
    row: Result
    used: set[str]
    is_opening: bool = False

    @property
    def effort(self) -> float:
        return self.row["effort"]


@dataclass
class Course:
    """The pack so far, as its player has met it."""

    rules: Rules
    selection: Selection
    known: set[str] = field(default_factory=set)
    latest: str | None = None
    since_lesson: int = _WIDEST_LESSON_GAP
    since_easier: int = 0
    efforts: list[float] = field(default_factory=lambda: [0.0])
    hardest: Counter[str | None] = field(default_factory=Counter)
    """In the present tier."""

    def meet(self, row: Result) -> None:
        new = _new_in(self.rules, row, self.known)
        self.known.update(new)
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
        return self.rules._game.steps(offer.row["puzzle"], only_needed=True)

    def _best(self, offers: Sequence[Offer], cost: Callable[[Offer], float]) -> Offer | None:
        return next(
            (one for one in sorted(offers, key=cost) if self.selection.variety.take(one.row)), None
        )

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
                    aim.missed_by(offer.row) + _LATE * own[0] / len(steps) + _WIDE * cases
                )
        return self._best([*costs], costs.__getitem__)

    def level(self, offers: Sequence[Offer], aim: Aim) -> Offer | None:
        """A level with nothing new: practice, a breather, or the next step up."""
        known = [one for one in offers if one.used <= self.known]
        is_practice = self.since_lesson < _PRACTICE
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

        for offer in sorted(
            (one for one in known if is_practice and self.latest in one.used), key=cost
        ):
            is_needed = any(step["technique"] == self.latest for step in self._steps(offer))
            if is_needed and self.selection.variety.take(offer.row):
                return offer
        return self._best(known, cost)

    def least_new(self, offers: Sequence[Offer], aim: Aim) -> Offer | None:
        return self._best(
            offers, lambda one: 100 * len(one.used - self.known) + aim.missed_by(one.row)
        )


def _new_in(rules: Rules, row: Result, known: Set[str]) -> list[str]:
    return [
        name for name in rules._game.about["techniques"] if name in techniques_used(row) - known
    ]


def _offers(rules: Rules, selection: Selection, pool: Pool, barred: Set[str]) -> list[Offer]:
    """The tiers' usual puzzles; more for each technique that few of those turn on; and opening levels."""
    counts = selection.wanted_counts(0)
    drawn = pool.draw({tier: count + len(barred) for tier, count in counts.items()})
    rows = [row for own in drawn.values() for row in own]
    in_use = {name for row in rows for name in techniques_used(row)}
    tiers = {
        name: rules.techniques[name]["tier"]
        for name in rules._game.about["techniques"]
        if name in in_use
    }
    wanted = Counter(
        {
            name: max(_PER_TECHNIQUE, counts[tier] // 2)
            for name, tier in tiers.items()
            if tier in counts
        }
    )
    wanted.subtract(name for row in rows if (name := row["hardest"]))
    rows += pool.draw_by_hardest(+wanted)
    # Without quotas, a fair puzzle may leave nothing to place, which makes no level.
    for tier, own in drawn.items():
        pool.over_limits[tier]["with nothing to place"] = sum(not placements(row) for row in own)
    rows, short = [*filter(placements, rows)], list[Result]()
    if drawn.get("easy") and (whole := [row for row in rows if row["tier"] == "easy"]):
        short = openings(
            rules,
            pool,
            [name for name, tier in tiers.items() if tier == "easy"],
            whole,
        )
    offers = [Offer(row, techniques_used(row), True) for row in filter(placements, short)]
    offers += [Offer(row, techniques_used(row)) for row in rows]
    return [*{one.row["id"]: one for one in offers if one.row["id"] not in barred}.values()]


def _syllabus(course: Course, tier: str, offers: Sequence[Offer], room: int) -> list[str]:
    """What the tier teaches, in order: as many of the most used techniques as it has room to practise."""
    rules, levels = (
        course.rules,
        [one for own in course.selection.fixed.values() for one in own.values()],
    )
    shipped = {name for one in levels if one.shipped for name in techniques_used(one.result)}
    uses = Counter(name for one in offers if not one.is_opening for name in one.used)
    names = [name for name in rules._game.about["techniques"] if uses[name] > _PRACTICE]
    names = [
        name for name in names if rules.techniques[name]["tier"] == tier and name not in shipped
    ]
    kept = sorted(names, key=lambda name: -uses[name])[: max(room // 2, 1)]
    return [name for name in names if name in kept]


def _place_pinned(selection: Selection, tier: str, aims: Sequence[Aim], lessons: int) -> None:
    """Picks and timed levels keep their order, and stand after the lessons where their efforts fit."""
    rows, fixed = selection.release(tier), selection.fixed[tier]
    free = [position for position in range(1, selection.quotas[tier] + 1) if position not in fixed]
    free = free[min(lessons, len(free) - len(rows)) :]
    efforts = sorted(row.result["effort"] for row in rows)
    for left, (row, effort) in enumerate(zip(rows, efforts, strict=True), 1 - len(rows)):
        index = min(
            sum(aims[position - 1].effort < effort for position in free), len(free) - 1 + left
        )
        fixed[free[index]], free = row, free[index + 1 :]


def _aim_among_shipped(fixed: dict[int, Candidate], position: int) -> Aim | None:
    shipped = sorted(
        (place for place in fixed if fixed[place].shipped), key=lambda place: abs(place - position)
    )
    return (
        Aim(statistics.mean(fixed[place].result["effort"] for place in shipped[:2]))
        if shipped
        else None
    )


def _fill_tier(course: Course, tier: str, offers: list[Offer], aims: Sequence[Aim]) -> None:
    selection, fixed = course.selection, course.selection.fixed[tier]
    room, course.hardest = selection.room()[tier], Counter()
    syllabus = _syllabus(course, tier, offers, room)
    gap = min(max(room * 2 // 3 // max(len(syllabus), 1), 2), _WIDEST_LESSON_GAP)
    if aims[0].placements:
        gap = min(gap, _PRACTICE + 1)
    _place_pinned(selection, tier, aims, gap * len(syllabus))
    for position, aim in enumerate(aims, 1):
        if position not in fixed:
            is_opening = bool(aim.placements)
            aim = (not is_opening and _aim_among_shipped(fixed, position)) or course.kept_up(aim)
            own = [
                one
                for one in offers
                if one.row["tier"] == tier and (is_opening or not one.is_opening)
            ]
            if following := fixed.get(position + 1):
                due = _new_in(course.rules, following.result, course.known)
                due = [
                    name
                    for name in due
                    if not following.shipped or name != following.shipped.get("teaches")
                ]
            else:
                is_time = position == 1 or (course.since_lesson + 1 >= gap and position < len(aims))
                due = [name for name in syllabus if is_time and name not in course.known]
            lessons = (
                course.lesson(name, own, aim if is_opening else course.eased(aim.effort))
                for name in due
            )
            offer = (
                next(filter(None, lessons), None)
                or course.level(own, aim)
                or course.least_new(own, aim)
            )
            if offer is None:
                continue
            offers.remove(offer)
            fixed[position] = policy.by_technique(Candidate(offer.row))
        course.meet(fixed[position].result)


def fill(rules: Rules, selection: Selection, pool: Pool, barred: Set[str]) -> None:
    """Gives every level a position, and fills the others as far as the pool goes."""
    offers, course = _offers(rules, selection, pool, barred), Course(rules, selection)
    rows = {
        tier: [one.row for one in offers if one.row["tier"] == tier and not one.is_opening]
        or [level.result for level in selection.levels_of(tier)]
        for tier in TIERS
    }
    if rows := {tier: own for tier, own in rows.items() if own}:
        order = [None, *rules._game.about["techniques"]]
        short = [one.row for one in offers if one.is_opening]
        short.sort(key=lambda row: order.index(row["hardest"]))
        for tier, aims in ramp(rows, short, selection.quotas).items():
            _fill_tier(course, tier, offers, aims)


def with_lessons(rules: Rules, levels: Sequence[Candidate]) -> list[Candidate]:
    """Each level that is the first to use a technique names it."""
    order, taught = [*rules._game.about["techniques"]], []
    firsts = first_uses(level.result for level in levels)
    for number, (level, first) in enumerate(zip(levels, firsts, strict=True), 1):
        new = sorted(first, key=order.index)
        if len(new) > 1:
            names = listing([spoken(name) for name in new])
            log.warning(
                "level %d brings several new techniques at once (%s): "
                "the pack has no room or no puzzle to teach them before it",
                number,
                names,
            )
        taught.append(replace(level, teaches=new[-1] if new else None))
    _warn_if_flat([level.result["effort"] for level in levels])
    return taught


def _warn_if_flat(efforts: Sequence[float]) -> None:
    rise = spearman_by_formula(np.arange(len(efforts), dtype=np.float64), np.array(efforts))
    if len(efforts) >= _FEWEST_FOR_A_TREND and (rise["spearman"] or 0) < _LEAST_RISE:
        log.warning(
            "effort rises little through this pack (%s): its puzzles differ too little, "
            "or its picks, times or shipped levels stand in another order",
            stated(rise, "level"),
        )
