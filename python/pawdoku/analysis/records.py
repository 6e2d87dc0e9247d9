"""What `analyze` and the functions on rules return. The docs describe the keys."""

from __future__ import annotations

from typing import NotRequired, TypedDict

from pawdoku.rules import Rules
from pawdoku.support.correlation import Correlation


class Pair(Correlation):
    measures: list[str]


class CurveLevel(TypedDict):
    tier: str
    effort: float
    introduces: list[str]


class Curve(TypedDict):
    levels: list[CurveLevel]
    rise: Correlation
    falls: int


class Week(TypedDict):
    medians: dict[str, float]
    steps: int
    rises: int


class Summary(TypedDict):
    format: int
    rows: int
    sampled_rows: int
    statuses: dict[str, float]
    tiers: dict[str, float]
    techniques: dict[str, float]
    distributions: dict[str, dict[str, float | None]]
    between_measures: dict[str, dict[str, float | None]]
    pairs: list[Pair]
    duplicate_rate: float | None
    repeated_solution_rate: float | None
    heat_maps: dict[str, list[list[float]]]
    against: NotRequired[str]
    correlations: NotRequired[dict[str, Correlation]]
    tier_medians: NotRequired[dict[str, float]]
    curve: NotRequired[Curve]
    week: NotRequired[Week]
    warnings: list[str]


# One of its keys is a keyword of Python.
_Yield = TypedDict("_Yield", {"yield": float})


class Figures(_Yield):
    name: str
    attempts: int
    puzzles: int
    pack_yield: float
    duplicate_rate: float
    tiers: dict[str, float]
    rules_needed: list[float]
    variety: float
    effort_range: float | None
    crux: float | None


class RuleCheck(Figures):
    sentences: list[str]
    obeyable: bool | None
    conflicts: list[list[int]]
    tiers_reached: list[str]
    over_limits: dict[str, dict[str, float]]
    clues: list[float | None]
    givens: list[float | None]
    techniques_never_needed: list[str]
    clues_that_never_matter: list[str]
    clues_that_fit_nowhere: list[str]
    advice: list[str]


class Discovery(Figures):
    rules: Rules
    changes: list[str]
    sample: str
