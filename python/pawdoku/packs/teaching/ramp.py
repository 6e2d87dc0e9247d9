"""What the teaching curve aims at, place by place."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pawdoku.packs.teaching.openings import placements
from pawdoku.records import Result

# Quantiles of a tier's efforts: where the pack starts and ends, and where tiers hand over.
_START, _HIGHEST_START, _END = 0.1, 0.6, 0.95
_LEAVING, _ENTERING = 0.7, 0.2
_LEAST_RISE, _OPENING_RISE = 1.15, 1.05
_LONGEST_OPENING = 10


@dataclass(frozen=True)
class Aim:
    effort: float
    placements: float | None = None
    """Only in the opening, where efforts differ too little to tell a short level from a long one."""

    def missed_by(self, row: Result) -> float:
        """In logarithms."""
        length = placements(row) / self.placements if self.placements else 1
        return abs(math.log(row["effort"] / self.effort)) + abs(math.log(length))


def ramp(
    rows: Mapping[str, Sequence[Result]], short: Sequence[Result], quotas: Mapping[str, int]
) -> dict[str, list[Aim]]:
    """A rising aim for each place of the tiers that have `rows` to choose from.

    With `short` levels, the pack has an opening that climbs from those to whole puzzles.
    """
    efforts = {tier: np.array([row["effort"] for row in own]) for tier, own in rows.items()}

    def at(tier: str, share: float) -> float:
        return float(np.quantile(efforts[tier], share))

    tiers, aims = list(rows), dict[str, list[Aim]]()
    handovers = [math.sqrt(at(a, _LEAVING) * at(b, _ENTERING)) for a, b in pairwise(tiers)]
    low = at(tiers[0], _START)
    if short:
        # The gentlest technique need not give the least effort, and the rest must lie above it.
        low = min(max(low, _first_effort(short) * _OPENING_RISE), at(tiers[0], _HIGHEST_START))
    for tier, high in zip(tiers, [*handovers, at(tiers[-1], _END)], strict=True):
        own, high = efforts[tier], max(high, low * _LEAST_RISE)
        aims[tier] = (
            _opening(short, rows[tier], low, quotas[tier]) if tier == "easy" and short else []
        )
        # Aims lie as densely as the puzzles do, so that each finds one near it.
        supply = [low, *own[(low < own) & (own < high)], high]
        shares = np.linspace(0, 1, quotas[tier] - len(aims[tier]), endpoint=False)
        aims[tier] += map(Aim, np.quantile(supply, shares))
        low = high
    return aims


def _first_effort(short: Sequence[Result]) -> float:
    """The least that the first level can have. `short` starts with rows of the first technique."""
    own = [row for row in short if row["hardest"] == short[0]["hardest"]]
    fewest = min(map(placements, own))
    return min(row["effort"] for row in own if placements(row) <= fewest + 1)


def _opening(
    short: Sequence[Result], whole: Sequence[Result], effort: float, quota: int
) -> list[Aim]:
    count = min(math.ceil(quota / 2), _LONGEST_OPENING)
    ends = [
        (min(effort, _first_effort(short)), effort),
        (min(map(placements, short)), min(map(placements, whole))),
    ]
    return [*map(Aim, *(np.geomspace(*pair, count, endpoint=False) for pair in ends))]
