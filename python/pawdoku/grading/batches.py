"""Grading and counting solutions, a batch at a time."""

from __future__ import annotations

from typing import cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pawdoku.engine import Extras
from pawdoku.files.batches import PROBLEM, with_series, without_columns
from pawdoku.files.columns import as_text
from pawdoku.grading.boards import Boards, accepted_puzzles, puzzle_column, table_of
from pawdoku.records import Result
from pawdoku.rules import Rules, RulesLike
from pawdoku.support.options import thread_count, whole_number
from pawdoku.support.progress import Bar

EXTRA_COLUMNS = ("effort", "notes", "empty_marks", "needed_rules", "crux")


def grade(
    rules: RulesLike,
    puzzles: Boards,
    *,
    column: str | None = None,
    effort: bool = False,
    structure: bool = False,
    threads: int | None = None,
    progress: bool | None = None,
) -> pl.DataFrame:
    """One row of results for each puzzle, in order. A frame's other columns follow the results."""
    rules = Rules.load(rules)
    table = table_of(rules, puzzles, column)
    boards = puzzle_column(rules, puzzles if table is None else accepted_puzzles(table))
    with Bar("grading", boards.height, progress) as bar:
        results = graded(rules, boards, Extras(effort, structure), threads, bar)
    if table is not None and PROBLEM in table.columns:
        results, table = with_problems(results, table), without_columns(table, PROBLEM)
    return results if table is None else with_other_columns(results, table)


def results_of(
    rules: Rules,
    puzzles: Boards,
    threads: int | None,
    *,
    effort: bool = True,
    structure: bool = False,
) -> list[Result]:
    return as_results(grade(rules, puzzles, effort=effort, structure=structure, threads=threads))


def as_results(rows: pl.DataFrame) -> list[Result]:
    """Column by column, because `to_dicts` uses polars' threads, which a forked child lacks."""
    values = zip(*(column.to_list() for column in rows), strict=True)
    return [cast(Result, dict(zip(rows.columns, row, strict=True))) for row in values]


def graded(
    rules: Rules, column: pl.DataFrame, extras: Extras, threads: int | None, bar: Bar
) -> pl.DataFrame:
    return pl.DataFrame(rules._game.grade_column(column, extras, thread_count(threads), bar))


def _first_of(ones: pl.Series, others: pl.Series) -> pl.Series:
    """`coalesce` without a query, because a forked child lacks polars' threads."""
    pairs = zip(ones.to_list(), others.to_list(), strict=True)
    return pl.Series(
        [other if one is None else one for one, other in pairs], dtype=pl.String, strict=False
    )


def with_problems(results: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
    """A row that was refused keeps its text, and its `error` says why."""
    if not table[PROBLEM].count():
        return results
    puzzles = _first_of(results["puzzle"], as_text(table["puzzle"]))
    errors = _first_of(table[PROBLEM], results["error"])
    return with_series(results, puzzles.alias("puzzle"), errors.alias("error"))


def with_other_columns(results: pl.DataFrame, source: pl.DataFrame) -> pl.DataFrame:
    """Earlier results are replaced; a user's own column with a result's name gets `input_`."""
    is_regraded = {"id", "status", "hardest", "trial_depth"} <= set(source.columns)
    taken = {*results.columns, *source.columns}
    kept = []
    for column in source:
        name = column.name
        if name == "puzzle" or (is_regraded and name in (*results.columns, *EXTRA_COLUMNS)):
            continue
        if name in results.columns:
            while name in taken:
                name = f"input_{name}"
        kept.append(column.alias(name))
    return pl.DataFrame([*results, *kept]) if kept else results


def count_solutions(
    rules: RulesLike,
    puzzles: Boards,
    limit: int = 2,
    *,
    column: str | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> NDArray[np.int64]:
    """Each puzzle's solutions up to `limit`; -1 if unreadable, -2 if the search limit was hit."""
    rules = Rules.load(rules)
    boards, limit = puzzle_column(rules, puzzles, column), whole_number("limit", limit, 1)
    with Bar("counting", boards.height, progress) as bar:
        counts = rules._game.count_column(boards, limit, thread_count(threads), bar)
    return np.frombuffer(counts, np.int64)
