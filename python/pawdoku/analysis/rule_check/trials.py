"""Short runs of the generator. They end by counts, not by time, so that they repeat."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

import polars as pl

from pawdoku.errors import GenerationError
from pawdoku.generation.run import stacked, work_of
from pawdoku.grading.batches import as_results
from pawdoku.grading.limits import Limits
from pawdoku.records import Result
from pawdoku.rules import Rules

LONG, SHORT = 3000, 600
"""The most attempts of the first trial, and of each later one."""
_WORK_PER_ATTEMPT = 1000
_BLOCK = 100

Shown: TypeAlias = tuple[str, str]
"""A "piece" and its name, which may be a mark's; or a "number" and its kind of place."""


@dataclass(frozen=True)
class Trial:
    limits: Limits
    rows: list[Result] = field(default_factory=list)
    counters: Counter[str] = field(default_factory=Counter)
    refusal: str | None = None
    """Why the generator knows that there is no such puzzle."""

    @property
    def attempts(self) -> int:
        return self.counters["attempts"]

    @property
    def fair(self) -> int:
        """Repeats included."""
        return len(self.rows) + self.counters["duplicate"]

    @property
    def fair_yield(self) -> float:
        return self.fair / max(self.attempts, 1)

    @property
    def duplicate_rate(self) -> float:
        return self.counters["duplicate"] / max(self.fair, 1)

    def share_within(self, limits: Limits) -> float:
        return sum(not limits.exceeded_by(row) for row in self.rows) / max(len(self.rows), 1)

    def share_over(self, column: str) -> float:
        over = sum(column in self.limits.exceeded_by(row) for row in self.rows)
        return over / max(len(self.rows), 1)

    @property
    def pack_yield(self) -> float:
        """The share of attempts that give a puzzle within a pack's limits."""
        return self.fair_yield * self.share_within(self.limits)

    def uses(self, technique: str) -> bool:
        return any(row.get(f"uses_{technique}") for row in self.rows)

    def shown(self, rules: Rules) -> Iterator[Shown]:
        """Lazily, as the first few puzzles mostly show all that there is."""
        for row in self.rows:
            layout = rules._game.call("layout", puzzle=row["puzzle"])
            yield from (("piece", cell["piece"]) for cell in layout["cells"] if cell["piece"])
            yield from (("piece", mark["name"]) for mark in layout["marks"])
            yield from (("number", number["kind"]) for number in layout["numbers"])


@dataclass(frozen=True)
class Bench:
    """What all the trials of one check share."""

    limits: Limits
    threads: int

    def trial(self, rules: Rules, tier: str | None = None, attempts: int = SHORT) -> Trial:
        # Notes come with effort, of which one run is the cheapest.
        keys = rules.to_dict()
        quick = Rules.from_dict(keys | {"effort": keys["effort"] | {"runs": 1}})
        try:
            generator = quick._game.generator({"seed": 1, "tier": tier, "effort": True}, 2**62)
        except GenerationError as refusal:
            return Trial(self.limits, refusal=str(refusal))
        batches = []
        for start in range(0, attempts, _BLOCK):
            made = generator.attempts(start, start + _BLOCK, self.threads)
            batches.append(pl.DataFrame(generator.admit(made, _BLOCK)))
            counters = Counter(generator.counters())
            is_spent = work_of(counters) > attempts * _WORK_PER_ATTEMPT
            if is_spent or generator.gave_up():
                break
        return Trial(self.limits, as_results(stacked(batches)), counters)
