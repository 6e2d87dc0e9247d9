"""The teaching curve: one new technique at a time, then practice, with effort on the rise."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Sequence, Set

from pawdoku.packs import policy
from pawdoku.packs.candidate import Candidate
from pawdoku.packs.candidates import Pool
from pawdoku.packs.selection import Selection
from pawdoku.packs.teaching.course import PRACTICE, WIDEST_LESSON_GAP, Course
from pawdoku.packs.teaching.offers import Offer, gather_offers
from pawdoku.packs.teaching.ramp import Aim, ramp
from pawdoku.packs.teaching.rule_pace import RulePace
from pawdoku.records import TIERS, techniques_used


def _syllabus(course: Course, tier: str, offers: Sequence[Offer], room: int) -> list[str]:
    """What the tier teaches, in order: as many of the most used techniques as it has room to practise."""
    levels = [one for own in course.selection.fixed.values() for one in own.values()]
    shipped = {name for one in levels if one.shipped for name in techniques_used(one.result)}
    uses = Counter(name for one in offers if not one.is_opening for name in one.used)
    names = [name for name, own in course.tiers.items() if own == tier and name not in shipped]
    names = [name for name in names if uses[name] > PRACTICE]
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
    gap = min(max(room * 2 // 3 // max(len(syllabus), 1), 2), WIDEST_LESSON_GAP)
    if aims[0].placements:
        gap = min(gap, PRACTICE + 1)
    _place_pinned(selection, tier, aims, gap * len(syllabus))
    for position, aim in enumerate(aims, 1):
        if position not in fixed:
            is_opening = bool(aim.placements)
            course.pace.short_places = sum(bool(one.placements) for one in aims[position - 1 :])
            aim = (not is_opening and _aim_among_shipped(fixed, position)) or course.kept_up(aim)
            own = [
                one
                for one in offers
                if one.row["tier"] == tier and (is_opening or not one.is_opening)
            ]
            if following := fixed.get(position + 1):
                due = course.new_in(following.result)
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


def fill_to_teach(selection: Selection, pool: Pool, barred: Set[str]) -> None:
    """Gives every level a position, and fills the others as far as the pool goes."""
    shipped = (one.shipped for tier in TIERS for one in selection.levels_of(tier) if one.shipped)
    pace = RulePace(pool.rules, {rule for level in shipped for rule in level.get("new_rules", ())})
    offers, course = gather_offers(selection, pool, barred), Course(pool, selection, pace)
    usual = [one.row for one in offers if not (one.is_opening or one.only_teaches)]
    rows = {
        tier: [row for row in usual if row["tier"] == tier]
        or [level.result for level in selection.levels_of(tier)]
        for tier in TIERS
    }
    if rows := {tier: own for tier, own in rows.items() if own}:
        order = [None, *course.tiers]
        short = [one.row for one in offers if one.is_opening]
        short.sort(key=lambda row: order.index(row["hardest"]))
        for tier, aims in ramp(rows, short, selection.quotas).items():
            _fill_tier(course, tier, offers, aims)
