"""The puzzles that the teaching curve chooses from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass

from pawdoku.packs.candidates import Pool
from pawdoku.packs.selection import Selection
from pawdoku.packs.teaching.openings import openings, placements
from pawdoku.records import Result, techniques_used

_PER_TECHNIQUE = 64


@dataclass(frozen=True, eq=False)
class Offer:
    row: Result
    used: set[str]
    is_opening: bool = False
    only_teaches: bool = False
    """It fails the pack's filters, from which only short levels and lessons are exempt."""

    @property
    def effort(self) -> float:
        return self.row["effort"]


def gather_offers(selection: Selection, pool: Pool, barred: Set[str]) -> list[Offer]:
    """The tiers' usual puzzles; more for each technique that few of those turn on; and opening levels."""
    counts = selection.wanted_counts(0)
    drawn = pool.draw({tier: count + len(barred) for tier, count in counts.items()})
    rows = [row for own in drawn.values() for row in own]
    in_use = {name for row in rows for name in techniques_used(row)}
    tiers = {name: one["tier"] for name, one in pool.rules.techniques.items() if name in in_use}
    wanted = Counter(
        {
            name: max(_PER_TECHNIQUE, counts[tier] // 2)
            for name, tier in tiers.items()
            if tier in counts
        }
    )
    lenient = pool.unfiltered()
    lessons = [] if lenient.limits == pool.limits else lenient.draw_by_hardest(wanted)
    wanted.subtract(name for row in rows if (name := row["hardest"]))
    rows += pool.draw_by_hardest(+wanted)
    # Without quotas, a fair puzzle may leave nothing to place, which makes no level.
    for tier, own in drawn.items():
        pool.over_limits[tier]["with nothing to place"] = sum(not placements(row) for row in own)
    rows, short = [*filter(placements, rows + lessons)], list[Result]()
    if drawn.get("easy") and (whole := [row for row in rows if row["tier"] == "easy"]):
        short = openings(lenient, [name for name, tier in tiers.items() if tier == "easy"], whole)
    offers = [Offer(row, techniques_used(row), True) for row in filter(placements, short)]
    offers += [
        Offer(row, techniques_used(row), False, bool(pool.limits.lacks(row))) for row in rows
    ]
    return [*{one.row["id"]: one for one in offers if one.row["id"] not in barred}.values()]
