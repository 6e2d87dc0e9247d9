"""Grades the puzzles of a file, however large."""

from __future__ import annotations

from collections.abc import Iterator

import polars as pl

from pawdoku.boards import puzzle_column
from pawdoku.decoding import PathLike
from pawdoku.errors import InputError
from pawdoku.files.reading import LINE, PROBLEM, read_batches
from pawdoku.grading import graded, with_other_columns
from pawdoku.options import log
from pawdoku.progress import Bar
from pawdoku.rules import Rules, RulesLike

_WARNINGS_SHOWN = 10


def grade_file(
    rules: RulesLike,
    path: PathLike,
    *,
    effort: bool = False,
    threads: int | None = None,
    progress: bool | None = None,
) -> Iterator[pl.DataFrame]:
    """Batches of results for the puzzles in a file. Unreadable rows are logged and kept."""
    rules = Rules.load(rules)
    rows = invalid = 0
    with Bar("grading", None, progress) as bar:
        for batch in read_batches(path, ["puzzle"], rules):
            boards = batch.select(pl.when(pl.col(PROBLEM).is_null()).then("puzzle"))
            results = graded(rules, puzzle_column(rules, boards), effort, threads, bar)
            is_invalid = pl.col("status") == "invalid"
            place = pl.format("line {}: {}", batch[LINE], pl.coalesce(batch[PROBLEM], "error"))
            results = results.with_columns(
                puzzle=pl.coalesce("puzzle", batch["puzzle"].cast(pl.String, strict=False)),
                error=pl.when(is_invalid).then(place).otherwise("error"),
            )
            errors = results.filter(is_invalid)["error"]
            for error in errors.head(max(_WARNINGS_SHOWN - invalid, 0)):
                log.warning("%s, %s", path, error)
            rows, invalid = rows + results.height, invalid + errors.len()
            bar.advance(results.height)
            yield with_other_columns(results, batch.drop(LINE, PROBLEM))
    if not rows:
        raise InputError(f"{path}: the file holds no puzzles")
    if invalid:
        log.warning("%s: %d of %d rows are invalid; see their `error`", path, invalid, rows)
