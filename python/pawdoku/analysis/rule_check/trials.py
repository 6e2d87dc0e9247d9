"""Short runs of the generator. They end by counts, not by time, so that they repeat."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Event
from typing import TypeAlias

import polars as pl

from pawdoku.engine import Progress
from pawdoku.errors import GenerationError
from pawdoku.generation.run import stacked, work_of
from pawdoku.grading.batches import as_results
from pawdoku.grading.limits import Limits
from pawdoku.records import Result
from pawdoku.rules import Rules
from pawdoku.support.progress import Bar

LONG, SHORT = 3000, 600
"""The most attempts of the first trial, and of each later one."""
_WORK_PER_ATTEMPT = 1000
_FIRST_BLOCK, _BLOCK = 10, 100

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

    @cached_property
    def usable(self) -> list[Result]:
        """The puzzles within a pack's limits."""
        return [row for row in self.rows if not self.limits.exceeded_by(row)]

    def share_within(self, limits: Limits) -> float:
        return sum(not limits.exceeded_by(row) for row in self.rows) / max(len(self.rows), 1)

    def share_over(self, column: str) -> float:
        over = sum(column in self.limits.exceeded_by(row) for row in self.rows)
        return over / max(len(self.rows), 1)

    @property
    def pack_yield(self) -> float:
        """The share of attempts that give a puzzle within a pack's limits."""
        return self.fair_yield * len(self.usable) / max(len(self.rows), 1)

    def uses(self, technique: str) -> bool:
        return any(row.get(f"uses_{technique}") for row in self.rows)

    def shown(self, rules: Rules) -> Iterator[Shown]:
        """Lazily, as the first few puzzles mostly show all that there is."""
        for row in self.rows:
            layout = rules._game.layout(row["puzzle"])
            yield from (("piece", cell["piece"]) for cell in layout["cells"] if cell["piece"])
            yield from (("piece", mark["name"]) for mark in layout["marks"])
            yield from (("number", number["kind"]) for number in layout["numbers"])


@dataclass(frozen=True)
class Bench:
    """What all the trials of one check share."""

    limits: Limits
    threads: int
    seed: int = 1
    progress: Progress = None
    """Is called during a trial, and stops it by raising."""
    bar: Bar | None = None
    """Counts the attempts."""

    def survey(self, rules: Rules) -> Trial:
        """The long trial that a game's figures come from."""
        return self._run(rules, LONG, {})

    def trial(
        self, rules: Rules, tier: str | None = None, attempts: int = SHORT, **filters: float
    ) -> Trial:
        """Its efforts are rough: notes come with effort, of which one run is the cheapest."""
        keys = rules.to_dict()
        quick = Rules.from_dict(keys | {"effort": keys["effort"] | {"runs": 1}})
        return self._run(quick, attempts, {"tier": tier, **filters})

    def trials(self, games: Sequence[Rules], attempts: int = SHORT) -> Iterator[Trial]:
        """In order, and side by side: a short trial cannot keep several threads busy."""
        ended = Event()

        def check(_done: int) -> None:
            if ended.is_set():
                raise CancelledError

        threads = max(self.threads // max(len(games), 1), 1)
        one = replace(self, threads=threads, progress=check, bar=None)
        pool = ThreadPoolExecutor(self.threads)
        try:
            for trial in pool.map(lambda rules: one.trial(rules, attempts=attempts), games):
                self._count(trial.attempts)
                yield trial
        finally:
            # Ctrl-C reaches only this thread.
            ended.set()
            pool.shutdown(cancel_futures=True)

    def _count(self, attempts: int) -> None:
        if self.bar:
            self.bar.advance(attempts)

    def _run(self, rules: Rules, attempts: int, wishes: dict[str, object]) -> Trial:
        options = {"seed": self.seed, "effort": True, "structure": True} | wishes
        try:
            generator = rules._game.generator(options, 2**62, self.progress)
        except GenerationError as refusal:
            return Trial(self.limits, refusal=str(refusal))
        batches, counters = [], Counter[str]()
        while (start := counters["attempts"]) < attempts:
            stop = min(start + min(max(start, _FIRST_BLOCK), _BLOCK), attempts)
            made = generator.attempts(start, stop, self.threads, self.progress)
            batches.append(pl.DataFrame(generator.admit(made, _BLOCK)))
            counters = Counter(generator.counters())
            self._count(stop - start)
            if work_of(counters) > attempts * _WORK_PER_ATTEMPT or counters["impossible"]:
                break
        return Trial(self.limits, as_results(stacked(batches)), counters)
