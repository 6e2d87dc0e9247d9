"""Fills each tier's places: kept levels first, then picks, timed puzzles and untimed ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pawdoku.errors import InputError, PawdokuError
from pawdoku.packs import policy
from pawdoku.packs.candidate import Candidate
from pawdoku.packs.candidates import Pool
from pawdoku.packs.inputs import Named
from pawdoku.packs.variety import Variety
from pawdoku.records import TIERS
from pawdoku.rules import Rules
from pawdoku.support.english import listing
from pawdoku.support.options import log

_CANDIDATES_PER_LEVEL = 6
_FEWEST_CANDIDATES = 60
_DRAWS = 3
_GROWTH = 5


def take_or_warn(variety: Variety, row: Candidate, named: Named) -> bool:
    if not (taken := variety.take(row.result)):
        log.warning("%s: left out: it repeats another level's solution, or nearly", named.place)
    return taken


class Selection:
    def __init__(
        self, rules: Rules, quotas: Mapping[str, int], variety: Variety, curve: str
    ) -> None:
        self._rules, self._curve = rules, curve
        self.quotas, self.variety = quotas, variety
        self.fixed: dict[str, dict[int, Candidate]] = {tier: {} for tier in TIERS}
        self._free: dict[str, list[Candidate]] = {tier: [] for tier in TIERS}
        self.holes: dict[str, list[float]] = {tier: [] for tier in TIERS}
        """How far up its tier each replaced level stood, so that its successor is like it."""

    def room(self) -> dict[str, int]:
        return {
            tier: self.quotas[tier] - len(self.fixed[tier]) - len(self._free[tier])
            for tier in TIERS
        }

    def fix(self, row: Candidate, position: int | None, place: str) -> None:
        """Adds a level that nothing may overrule."""
        tier = row.tier
        if self.room()[tier] < 1 or (position or 0) > self.quotas[tier]:
            raise InputError(
                f"{place}: there is no room for this level: the {tier} quota is {self.quotas[tier]}"
            )
        if position in self.fixed[tier]:
            raise InputError(f"{place}: {tier} {position} is already taken")
        self.variety.add(row.result)
        if position:
            self.fixed[tier][position] = row
        else:
            self._free[tier].append(row)

    def _ordered(self, rows: Sequence[Candidate]) -> list[Candidate]:
        return policy.in_play_order(self._rules, rows, self._curve)

    def levels_of(self, tier: str) -> list[Candidate]:
        return [*self.fixed[tier].values(), *self._free[tier]]

    def release(self, tier: str) -> list[Candidate]:
        """Hands over the tier's levels that have no position yet, in play order."""
        rows, self._free[tier] = self._ordered(self._free[tier]), []
        return rows

    def add_timed(self, rows: Sequence[Candidate], named: Mapping[str, Named]) -> None:
        def take(row: Candidate) -> bool:
            return take_or_warn(self.variety, row, named[row.id])

        for tier, room in self.room().items():
            ordered = self._ordered([row for row in rows if row.tier == tier])
            self._free[tier] += policy.spread(ordered, min(room, len(ordered)), take)

    def wanted_counts(self, draw: int) -> dict[str, int]:
        return {
            tier: max(room * _CANDIDATES_PER_LEVEL, _FEWEST_CANDIDATES) * _GROWTH**draw
            for tier, room in self.room().items()
            if room
        }

    def add_untimed(self, pool: Pool, barred: set[str]) -> None:
        drawn: dict[str, set[str]] = {tier: set() for tier in TIERS}

        def take(row: Candidate) -> bool:
            return self.variety.take(row.result)

        for draw in range(_DRAWS):
            counts = {
                tier: count + len(barred)
                for tier, count in self.wanted_counts(draw).items()
                if tier not in pool.exhausted
            }
            for tier, rows in (pool.draw(counts) if counts else {}).items():
                drawn[tier].update(row["id"] for row in rows)
                ordered = self._ordered(
                    [
                        policy.by_technique(Candidate(row))
                        for row in rows
                        if row["id"] not in barred
                    ],
                )
                holes = self.holes[tier][: self.room()[tier]] if draw == 0 else []
                self._free[tier] += filter(
                    None, (policy.take_near(ordered, hole, take) for hole in holes)
                )
                self._free[tier] += policy.spread(ordered, self.room()[tier], take)
        short = [
            self._shortfall(tier, pool, drawn[tier], barred)
            for tier, room in self.room().items()
            if room
        ]
        if short:
            raise PawdokuError(f"cannot fill the pack: {'; '.join(short)}. Nothing was written")

    def _shortfall(self, tier: str, pool: Pool, drawn: set[str], barred: set[str]) -> str:
        """A tier that is short has tried all that were `drawn` for it."""
        chosen = {row.id for row in self._free[tier]}
        took = {
            **pool.over_limits.get(tier, {}),
            "excluded or named elsewhere": len(drawn & barred),
            "near-copies (see --allow-repeats)": len(drawn - barred - chosen),
        }
        losses = [
            f"{count:,} {'over ' * cause.startswith('--')}{cause}"
            for cause, count in took.items()
            if count
        ]
        why = pool.exhausted.get(tier, "too few puzzles differ enough")
        return (
            f"{tier} is {self.room()[tier]} short of {self.quotas[tier]} "
            f"({why}; candidates left out: {listing(losses) or 'none'})"
        )

    def in_order(self) -> list[Candidate]:
        levels = []
        for tier in TIERS:
            free = iter(self._ordered(self._free[tier]))
            for position in range(1, self.quotas[tier] + 1):
                levels.append(
                    replace(self.fixed[tier].get(position) or next(free), position=position)
                )
        return levels
