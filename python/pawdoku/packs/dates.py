"""The days of a daily pack, and the tier of each."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from pawdoku.errors import InputError
from pawdoku.records import TIERS, WEEKDAYS, Level, Pack, Weeks
from pawdoku.support.english import counted
from pawdoku.support.options import tier_or_none, whole_number

USUAL_WEEK = ("easy", "easy", "medium", "medium", "medium", "hard", "hard")
USUAL_DAYS, MAX_DAYS = 365, 3660


@dataclass(frozen=True)
class Day:
    date: date
    week: tuple[str, ...]
    position: int
    """Among the days of its tier, from 1."""

    @property
    def tier(self) -> str:
        return self.week[self.date.weekday()]


@dataclass(frozen=True)
class Calendar:
    weeks: Weeks
    length: int

    @staticmethod
    def of(
        start: date | str | None,
        days: int | None,
        week: str | Sequence[str] | None,
        shipped: Pack | None,
    ) -> Calendar:
        """A `shipped` pack's days stay as they are, so a new `week` begins after them."""
        weeks, have = (dict(shipped["weeks"]), len(shipped["levels"])) if shipped else ({}, 0)
        first = _first_day(start, min(weeks, default=None))
        length = (have or USUAL_DAYS) if days is None else whole_number("days", days, 1, MAX_DAYS)
        if length < have:
            raise InputError(
                f"days is the new total, and the pack already has {counted(have, 'day')}: "
                f"to add {length:,}, give --days {have + length}"
            )
        if (date.max - first).days < length:
            raise InputError(f"{counted(length, 'day')} from {first} pass the calendar's end")
        latest = weeks[max(weeks)] if weeks else list(USUAL_WEEK)
        tiers = latest if week is None else _seven_tiers(week)
        if tiers != latest or not weeks:
            weeks[str(first + timedelta(have))] = tiers
        return Calendar(weeks, length)

    def days(self) -> list[Day]:
        first, days, counts = date.fromisoformat(min(self.weeks)), [], Counter[str]()
        for offset in range(self.length):
            day = first + timedelta(offset)
            week = _week_on(self.weeks, day)
            counts[week[day.weekday()]] += 1
            days.append(Day(day, week, counts[week[day.weekday()]]))
        return days

    def quotas(self) -> dict[str, int]:
        counts = Counter(day.tier for day in self.days())
        return {tier: counts[tier] for tier in TIERS}


def _week_on(weeks: Weeks, day: date) -> tuple[str, ...]:
    return tuple(weeks[max((since for since in weeks if since <= str(day)), default=min(weeks))])


def _parsed(text: object) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(str(text))
    return None


def _first_day(start: date | str | None, shipped: str | None) -> date:
    if start is None and shipped is None:
        raise InputError("a new daily pack needs its first day, such as --start 2027-01-04")
    asked = start.date() if isinstance(start, datetime) else start
    if not (first := _parsed(shipped if asked is None else str(asked).strip())):
        raise InputError(f"start must be a date as year-month-day, such as 2027-01-04: {start!r}")
    if shipped not in (None, str(first)):
        raise InputError(f"the pack starts on {shipped}, and no day may move: leave out --start")
    return first


def _seven_tiers(week: str | Sequence[str]) -> list[str]:
    names = re.findall(r"[^\s,;]+", week.lower()) if isinstance(week, str) else week
    if not isinstance(names, Sequence) or len(names) != len(WEEKDAYS):
        raise InputError(
            f"week must be seven tiers from Monday to Sunday, such as {','.join(USUAL_WEEK)}, "
            f"not {week!r}"
        )
    return [str(tier_or_none(str(name))) for name in names]


def date_faults(weeks: Weeks, levels: Mapping[int, Level]) -> Iterator[str]:
    """`levels` are by their numbers from 1."""
    if wrong := [since for since in weeks if not _parsed(since)]:
        yield f"weeks: {wrong[0]} is not a day of the calendar"
        return
    dates = {number: _parsed(level.get("date")) for number, level in levels.items()}
    start, firsts = date.fromisoformat(min(weeks)), dict[date, int]()
    for number, level in levels.items():
        day, before = dates[number], dates.get(number - 1)
        if day is None:
            cause = f"{level['date']} is not a day of the calendar" if "date" in level else None
            yield f"level {number}: {cause or 'it has no date'}"
            continue
        # Either suffices, so that a lost level and a changed date are each one fault.
        is_in_place = (day - start).days == number - 1 or (before and (day - before).days == 1)
        if firsts.setdefault(day, number) != number:
            yield f"level {number}: its date, {day}, is also that of level {firsts[day]}"
        elif not is_in_place and number == 1:
            yield f"level 1: its date is {day}, but the pack starts on {start}"
        elif not is_in_place and before:
            yield f"level {number}: its date is {day}, which is not the day after {before}"
        elif level["tier"] != (tier := _week_on(weeks, day)[day.weekday()]):
            yield (
                f"level {number}: its tier is {level['tier']}, "
                f"but {day} is a {WEEKDAYS[day.weekday()]}, which is {tier}"
            )
