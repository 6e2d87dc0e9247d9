"""Chooses the levels of a daily pack, so that effort rises through every week.

Each weekday has a band of effort, above that of the day before. So a Tuesday is like other Tuesdays,
and a week that an update completes rises like any other.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from enum import IntEnum
from itertools import groupby, pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pawdoku.packs.candidate import Candidate
from pawdoku.packs.candidates import Pool
from pawdoku.packs.dates import Day
from pawdoku.packs.selection import Selection
from pawdoku.records import TIERS
from pawdoku.support.english import counted
from pawdoku.support.options import log

Efforts: TypeAlias = NDArray[np.float64]
Span: TypeAlias = tuple[float, float]


class _Fit(IntEnum):
    IN_BAND = 0
    RISING = 1
    ANY = 2


def _handover(lower: Efforts, higher: Efforts) -> float:
    """Tiers overlap in effort. This cut leaves each of two the largest share on its own side."""
    cuts = np.concatenate([lower, higher])
    below, above = (
        np.searchsorted(np.sort(own), cuts, "right") / len(own) for own in (lower, higher)
    )
    return float(cuts[np.minimum(below, 1 - above).argmax()])


def _bands(week: Sequence[str], efforts: Mapping[str, Efforts]) -> dict[int, Span]:
    """By weekday, for the tiers that have puzzles. A band holds its upper end."""
    tiers = [tier for tier in TIERS if tier in week and len(efforts[tier])]
    bands: dict[int, Span] = {}
    cuts = [_handover(efforts[a], efforts[b]) for a, b in pairwise(tiers)]
    for tier, (low, high) in zip(tiers, pairwise([-math.inf, *cuts, math.inf]), strict=False):
        own, weekdays = efforts[tier], [day for day, name in enumerate(week) if name == tier]
        inside = own[(low < own) & (own <= high)]
        shares = np.arange(1, len(weekdays)) / len(weekdays)
        ends = [low, *np.quantile(inside if len(inside) else own, shares), high]
        bands |= dict(zip(weekdays, pairwise(ends), strict=True))
    return bands


def _efforts(rows: Sequence[Candidate]) -> Efforts:
    return np.array([row.result["effort"] for row in rows], np.float64)


def _should_rise(earlier: Day, later: Day) -> bool:
    """Not where the designer's week steps down a tier."""
    return earlier.date < later.date and TIERS.index(earlier.tier) <= TIERS.index(later.tier)


class _Weeks:
    def __init__(self, days: Sequence[Day], selection: Selection) -> None:
        self._selection = selection
        self._weeks = [[*own] for _, own in groupby(days, lambda day: day.date.isocalendar()[:2])]

    def level_on(self, day: Day) -> Candidate | None:
        return self._selection.fixed[day.tier].get(day.position)

    def _known(self, week: Sequence[Day]) -> dict[Day, float]:
        return {day: level.result["effort"] for day in week if (level := self.level_on(day))}

    def _gap(self, day: Day, week: Sequence[Day]) -> Span:
        """The efforts that the days already chosen leave to this one."""
        known = self._known(week).items()
        return (
            max((effort for one, effort in known if _should_rise(one, day)), default=-math.inf),
            min((effort for one, effort in known if _should_rise(day, one)), default=math.inf),
        )

    def fill(self, drawn: Mapping[str, Sequence[Candidate]], fit: _Fit) -> None:
        # Without quotas, a fair puzzle may leave nothing to place, which makes no level.
        rows = {tier: [row for row in drawn[tier] if row.result["rounds"]] for tier in TIERS}
        efforts = {tier: _efforts(rows[tier] or self._selection.levels_of(tier)) for tier in TIERS}
        untried = {tier: np.ones(len(rows[tier]), bool) for tier in TIERS}
        patterns = {day.week for week in self._weeks for day in week}
        bands = {pattern: _bands(pattern, efforts) for pattern in patterns}
        for week in self._weeks:
            for day in week:
                if self.level_on(day) or not rows[day.tier]:
                    continue
                band, gap = bands[day.week][day.date.weekday()], self._gap(day, week)
                ranked = _ranked(efforts[day.tier], band, gap, fit)
                for index in ranked[untried[day.tier][ranked]]:
                    untried[day.tier][index] = False
                    if self._selection.variety.take((row := rows[day.tier][index]).result):
                        self._selection.fixed[day.tier][day.position] = row
                        break

    def sort_new_days(self) -> None:
        """Where puzzles were scarce, the days of one tier may stand in the wrong order."""
        for week in self._weeks:
            for tier, fixed in self._selection.fixed.items():
                places = [day.position for day in week if day.tier == tier]
                new = [place for place in places if not fixed[place].shipped]
                rows = sorted((fixed[place] for place in new), key=lambda row: row.result["effort"])
                fixed.update(zip(new, rows, strict=True))

    def warn_of_falls(self) -> None:
        falls = [
            next(iter(days))
            for week in self._weeks
            if (days := [d for d, e in self._known(week).items() if e <= self._gap(d, week)[0]])
        ]
        if falls:
            log.warning(
                "effort does not rise every day in %d of %s, first on %s: "
                "the puzzles differ too little, or shipped levels stand in another order",
                len(falls),
                counted(len(self._weeks), "week"),
                falls[0].date,
            )


def _ranked(efforts: Efforts, band: Span, gap: Span, fit: _Fit) -> NDArray[np.intp]:
    """The indices of those that fit, best first. Within the band they stay in their random order."""
    is_rising = (gap[0] < efforts) & (efforts < gap[1])
    is_in_band = (band[0] < efforts) & (efforts <= band[1])
    # A shipped day may stand in this one's band, and then no further draw would help.
    is_crowded = gap[0] > band[0] or gap[1] <= band[1]
    fits = (is_rising & (is_in_band | is_crowded), is_rising, np.ones_like(is_rising))[fit]
    indices = np.flatnonzero(fits)
    distance = np.abs(efforts[indices] - np.clip(efforts[indices], *band))
    return indices[np.argsort(distance, kind="stable")]


def fill(
    days: Sequence[Day], selection: Selection, pool: Pool, barred: Set[str]
) -> list[Candidate]:
    """A level for each of the days, in their order."""
    weeks = _Weeks(days, selection)
    # A year needs more solutions than a pack, and the calendar leaves no choice of how many.
    selection.variety.may_come_close = True
    for drawn in selection.draws(pool, barred):
        weeks.fill(drawn, _Fit.IN_BAND)
    for fit in (_Fit.RISING, _Fit.ANY):
        weeks.fill(selection.unbarred(barred), fit)
    selection.require_full(pool, barred, "--week sets how many days each tier has")
    weeks.sort_new_days()
    weeks.warn_of_falls()
    return [
        replace(selection.fixed[day.tier][day.position], position=day.position, date=str(day.date))
        for day in days
    ]
