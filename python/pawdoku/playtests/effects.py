"""A technique or a rule, and how it stands against what is expected of it."""

from __future__ import annotations

from typing import NamedTuple, TypedDict

from pawdoku.support.english import spoken

FALSE_ALARMS = 0.05
"""The chance that a calibration names any technique or rule, if none has an effect."""
ONE_TAIL = 0.025
"""The chance beyond each end of a lone 95% interval."""
FEW_PUZZLES = 5
"""Nothing is said of a technique or a rule on fewer puzzles."""


class Feature(NamedTuple):
    """One of the two is None. Rules have their numbers from 1, and 0 is that of the units."""

    technique: str | None = None
    rule: int | None = None

    def __str__(self) -> str:
        if self.technique:
            return spoken(self.technique)
        return f"rule {self.rule}" if self.rule else "the rule of the units"


class Effect(TypedDict):
    technique: str | None
    rule: int | None
    verdict: str
    """One of "more", "less", "unclear", and "unknown" where there is no interval."""
    factor: float | None
    low: float | None
    high: float | None
    puzzles: int
    """How many have it."""
    note: str


def feature_of(effect: Effect) -> Feature:
    return Feature(effect["technique"], effect["rule"])


def tail(comparisons: int) -> float:
    """The chance beyond each end of an interval, by Bonferroni. Costs and stalls get half each."""
    return FALSE_ALARMS / 2 / max(comparisons, 1) / 2


def effect(
    feature: Feature, puzzles: int, estimate: tuple[float, ...] | None, note: str = ""
) -> Effect:
    """`estimate` is the factor, and the ends of its interval."""
    factor, low, high = (float(f"{value:.4g}") for value in estimate) if estimate else [None] * 3
    verdict = "unknown"
    if low is not None and high is not None:
        verdict = "more" if low > 1 else "less" if high < 1 else "unclear"
    return Effect(
        technique=feature.technique,
        rule=feature.rule,
        verdict=verdict,
        factor=factor,
        low=low,
        high=high,
        puzzles=puzzles,
        note=note,
    )
