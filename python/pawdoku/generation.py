"""Generating puzzles."""

from __future__ import annotations

from dataclasses import dataclass

import polars as pl

from pawdoku import _engine
from pawdoku.errors import GenerationError
from pawdoku.options import (
    Range,
    count_range,
    seed_or_drawn,
    thread_count,
    tier_or_none,
    whole_number,
)
from pawdoku.progress import Bar
from pawdoku.rules import Rules, RulesLike


@dataclass(frozen=True)
class Request:
    """All that a run's rows depend on, beside the rules."""

    seed: int
    tier: str | None = None
    clues: tuple[int, int] | None = None
    givens: tuple[int, int] | None = None


def generate(
    rules: RulesLike,
    n: int,
    *,
    tier: str | None = None,
    clues: Range | None = None,
    givens: Range | None = None,
    seed: int | None = None,
    threads: int | None = None,
    patience: int = _engine.PATIENCE,
    progress: bool | None = None,
) -> pl.DataFrame:
    """`n` distinct puzzles that are fair, irreducible and graded.

    Raises GenerationError, with the puzzles found so far, after `patience` fruitless attempts in a row.
    """
    rules, n = Rules.load(rules), whole_number("n", n)
    request = Request(
        tier=tier_or_none(tier),
        clues=count_range("clues", clues),
        givens=count_range("givens", givens),
        seed=seed_or_drawn(seed),
    )
    generator = _engine.Generator(rules._engine, request, whole_number("patience", patience, 1))
    with Bar("generating", n, progress) as bar:
        rows = pl.DataFrame(generator.take(n, thread_count(threads), bar))
    if rows.height < n:
        raise GenerationError(f"found {rows.height} of {n} puzzles; {generator.gave_up()}", rows)
    return rows
