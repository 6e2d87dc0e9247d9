"""Generating puzzles."""

from __future__ import annotations

import functools
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from typing import TypedDict, Unpack

import polars as pl

from pawdoku import engine
from pawdoku.errors import GenerationError
from pawdoku.generation.executors import attempts_in_order
from pawdoku.grading.boards import board_text
from pawdoku.rules import Rules, RulesLike
from pawdoku.support.options import (
    Range,
    count_range,
    crux_or_none,
    limit_or_none,
    seed_or_drawn,
    side_range,
    thread_count,
    tier_or_none,
    whole_number,
)
from pawdoku.support.progress import Bar

_FIRST_BATCH_ROWS = 128
_LARGEST_BATCH_ROWS = 16_384
_BATCH_SECONDS = 1.0


class GenerateOptions(TypedDict, total=False):
    """The keyword arguments of the generating functions; `docs/api.md` describes them."""

    tier: str | None
    side: Range | None
    clues: Range | None
    givens: Range | None
    effort: bool
    structure: bool
    all_rules: bool
    min_crux: float | None
    max_notes: int | None
    max_cases: int | None
    hardest: str | None
    symmetry: str | None
    sketch: str | None
    seed: int | None
    threads: int | None
    patience: int
    executor: Executor | str | None
    progress: bool | None


@dataclass(frozen=True)
class Request:
    """All that a run's rows depend on, beside the rules."""

    seed: int
    tier: str | None = None
    clues: tuple[int, int] | None = None
    givens: tuple[int, int] | None = None
    effort: bool = False
    max_notes: int | None = None
    max_cases: int | None = None
    side: tuple[int, int] | None = None
    hardest: str | None = None
    symmetry: str | None = None
    sketch: str | None = None
    structure: bool = False
    all_rules: bool = False
    min_crux: float | None = None


class Run:
    """One run of the generator, with its options checked."""

    def __init__(self, rules: RulesLike, options: GenerateOptions) -> None:
        known = list(GenerateOptions.__annotations__)
        for name in options.keys() - known:
            raise TypeError(f"unexpected keyword argument {name!r}; {engine.suggest(name, known)}")
        self.rules, self._options = Rules.load(rules), options
        self._threads = thread_count(options.get("threads"))
        patience = whole_number("patience", options.get("patience", engine.PATIENCE), 1)
        sketch = options.get("sketch")
        self.request = Request(
            tier=tier_or_none(options.get("tier")),
            side=side_range(options.get("side")),
            clues=count_range("clues", options.get("clues")),
            givens=count_range("givens", options.get("givens")),
            effort=bool(options.get("effort")),
            structure=bool(options.get("structure")),
            all_rules=bool(options.get("all_rules")),
            min_crux=crux_or_none(options.get("min_crux")),
            max_notes=limit_or_none("max_notes", options.get("max_notes"), 0),
            max_cases=limit_or_none("max_cases", options.get("max_cases"), 1),
            hardest=options.get("hardest"),
            symmetry=options.get("symmetry"),
            sketch=None if sketch is None else board_text(self.rules, sketch),
            seed=seed_or_drawn(options.get("seed")),
        )
        self.engine = self.rules._game.generator(asdict(self.request), patience)

    def batches(
        self, n: int, have: int = 0, batch_rows: int = _FIRST_BATCH_ROWS
    ) -> Iterator[pl.DataFrame]:
        """Rows until there are `n`, in at least one batch. Batch sizes vary; rows do not."""
        executor = self._options.get("executor")
        start = self.engine.counters()["attempts"]
        blocks = executor and attempts_in_order(
            executor, self.rules, asdict(self.request), start, self._threads
        )
        with Bar("generating", n, self._options.get("progress")) as bar:
            bar.advance(have)
            while True:
                started = time.monotonic()
                if blocks:
                    batch = pl.DataFrame(self.engine.admit(next(blocks), n - have))
                else:
                    batch = pl.DataFrame(
                        self.engine.take(min(batch_rows, n - have), self._threads, bar)
                    )
                if time.monotonic() - started < _BATCH_SECONDS and batch_rows < _LARGEST_BATCH_ROWS:
                    batch_rows *= 2
                have += batch.height
                bar.advance(batch.height)
                yield batch
                if have >= n:
                    return
                if reasons := self.engine.gave_up():
                    raise GenerationError(f"found {have} of {n} puzzles; {reasons}")


def generate_batches(
    rules: RulesLike, n: int, **options: Unpack[GenerateOptions]
) -> Iterator[pl.DataFrame]:
    """The rows of `generate`, a batch at a time."""
    n = whole_number("n", n)
    return Run(rules, options).batches(n)


def generate(rules: RulesLike, n: int, **options: Unpack[GenerateOptions]) -> pl.DataFrame:
    """`n` distinct puzzles that are fair, irreducible and graded.

    Raises GenerationError, which holds the puzzles found so far, if the generator gives up.
    """
    n, found = whole_number("n", n), []
    try:
        for batch in Run(rules, options).batches(n, batch_rows=n):
            found.append(batch)
    except GenerationError as error:
        error.found = stacked(found) if found else error.found
        raise
    return stacked(found)


def work_of(counters: Mapping[str, int]) -> int:
    """A measure of time that repeats."""
    return counters["nodes"] + counters["passes"]


def stacked(batches: list[pl.DataFrame]) -> pl.DataFrame:
    """`polars.concat` without polars' threads, which a forked child lacks."""
    return functools.reduce(pl.DataFrame.vstack, batches)
