"""Fills each tier's places: kept levels first, then picks, timed puzzles and untimed ones."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace

from pawdoku.errors import InputError, PawdokuError
from pawdoku.packs import policy
from pawdoku.packs.candidate import Candidate
from pawdoku.packs.candidates import Pool
from pawdoku.packs.inputs import Named
from pawdoku.packs.variety import Variety
from pawdoku.records import TIERS
from pawdoku.support.english import listing
from pawdoku.support.options import log

_CANDIDATES_PER_LEVEL = 6
_FEWEST_CANDIDATES = 60
_DRAWS = 3
_GROWTH = 5


def take_or_warn(variety: Variety, row: Candidate, named: Named) -> bool:
    if not (taken := variety.take(row.result)):
        other = "an excluded puzzle" if row.id in variety.like_excluded else "another level"
        log.warning("%s: left out: it repeats %s's solution, or nearly", named.place, other)
    return taken


class Selection:
    def __init__(
        self, quotas: Mapping[str, int], variety: Variety, order: policy.PlayOrder
    ) -> None:
        self.quotas, self.variety, self._ordered = quotas, variety, order
        self._drawn: dict[str, dict[str, Candidate]] = {tier: {} for tier in TIERS}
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

    def unbarred(self, barred: Set[str]) -> dict[str, list[Candidate]]:
        """For each tier, the puzzles drawn so far."""
        return {
            tier: [row for id, row in drawn.items() if id not in barred]
            for tier, drawn in self._drawn.items()
        }

    def draws(self, pool: Pool, barred: Set[str]) -> Iterator[dict[str, list[Candidate]]]:
        """Ever more puzzles to choose from, while any tier has room."""
        for draw in range(_DRAWS):
            counts = {
                tier: count + len(barred)
                for tier, count in self.wanted_counts(draw).items()
                if tier not in pool.exhausted
            }
            if counts:
                for tier, rows in pool.draw(counts).items():
                    self._drawn[tier] |= {
                        row["id"]: policy.by_technique(Candidate(row)) for row in rows
                    }
                yield self.unbarred(barred)
            if draw and any(self.room().values()) and self.variety.loosen():
                yield self.unbarred(barred)

    def add_untimed(self, pool: Pool, barred: Set[str]) -> None:
        def take(row: Candidate) -> bool:
            return self.variety.take(row.result)

        for drawn in self.draws(pool, barred):
            for tier, rows in drawn.items():
                ordered, holes, self.holes[tier] = self._ordered(rows), self.holes[tier], []
                self._free[tier] += filter(
                    None,
                    [policy.take_near(ordered, hole, take) for hole in holes[: self.room()[tier]]],
                )
                self._free[tier] += policy.spread(ordered, self.room()[tier], take)
        self.require_full(pool, barred)

    def require_full(self, pool: Pool, barred: Set[str], *advice: str) -> None:
        short = [tier for tier, room in self.room().items() if room]
        if not short:
            self.variety.warn_if_close()
            return
        refused = self.variety.like_excluded | self.variety.like_a_level
        if any(not refused.isdisjoint(self._drawn[tier]) for tier in short):
            source = "these puzzles have" if pool.exhausted.keys() & short else "this game has"
            remedies = [
                "ask for fewer levels",
                *["exclude less"] * bool(self.variety.like_excluded),
                *["use larger boards (--side)"] * (pool.rules.box is None),
            ]
            advice += (
                f"It seems that {source} too few solutions: "
                f"{', '.join(remedies)}, or let solutions return with --allow-repeats",
            )
        causes = "; ".join(self._shortfall(tier, pool, barred) for tier in short)
        raise PawdokuError(
            ". ".join([f"cannot fill the pack: {causes}", *advice, "Nothing was written"])
        )

    def _shortfall(self, tier: str, pool: Pool, barred: Set[str]) -> str:
        """A tier that is short has tried all that were drawn for it."""
        drawn = self._drawn[tier].keys()
        took = {
            **pool.over_limits.get(tier, {}),
            "excluded or named elsewhere": len(drawn & barred),
            "near-copies of excluded puzzles": len(drawn & self.variety.like_excluded),
            "near-copies (see --allow-repeats)": len(drawn & self.variety.like_a_level),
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
