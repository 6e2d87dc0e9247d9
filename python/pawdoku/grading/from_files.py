"""Grades the puzzles of a file, however large."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import polars as pl

from pawdoku.engine import Extras
from pawdoku.errors import InputError, PawdokuError
from pawdoku.files.batches import HIDDEN, LINE
from pawdoku.files.columns import tell_ignored
from pawdoku.files.numbers import with_plain_numbers
from pawdoku.files.request import Reading
from pawdoku.files.tables import lenient_batches
from pawdoku.grading.batches import graded, with_other_columns, with_problems
from pawdoku.grading.boards import accepted_puzzles, puzzle_column
from pawdoku.rules import Rules, RulesLike, has_entries
from pawdoku.support.decoding import PathLike
from pawdoku.support.options import log
from pawdoku.support.progress import Bar

_WARNINGS_SHOWN = 10
_ATTEMPTS = 200


def _a_form_that_works(rules: Rules) -> str:
    """A puzzle of these rules, or their blank board if none is soon found."""
    with suppress(PawdokuError):
        puzzles = pl.DataFrame(rules._game.generator({"seed": 1}, _ATTEMPTS).take(1, 1, None))
        for puzzle in puzzles["puzzle"]:
            return f"One form that works is a line for each puzzle, such as {puzzle}"
    return f"One form that works is a line for each puzzle, shaped as {rules._game.blank()}"


def refuse_if_unreadable(rules: Rules, source: object, readable: int, first_error: object) -> None:
    if not readable:
        cause = first_error or "nothing in it has a form that is known"
        raise InputError(
            f"{source}: there are no puzzles of {rules.name} that can be read; {cause}. "
            + _a_form_that_works(rules)
        )


def _may_be_remainders(rules: Rules, results: pl.DataFrame) -> pl.Series:
    """Ambiguous boards with none of what this game's puzzles show. No reader knows every form of it."""
    if has_entries(rules):
        is_bare = ~results["puzzle"].str.contains("=", literal=True)
    else:
        is_bare = (results["givens"] + results["clues"] == 0) & (rules.max_givens > 0)
    return is_bare & (results["status"] == "ambiguous")


def naming_other_columns(
    batches: Iterator[pl.DataFrame], rules: Rules, source: object
) -> Iterator[pl.DataFrame]:
    """For output that has no room for the file's own columns."""
    reading = Reading(rules)
    for batch in batches:
        tell_ignored(batch, (), reading, source)
        yield batch


def grade_file(
    rules: RulesLike,
    path: PathLike,
    *,
    column: str | None = None,
    effort: bool = False,
    structure: bool = False,
    threads: int | None = None,
    progress: bool | None = None,
) -> Iterator[pl.DataFrame]:
    """Batches of results for the puzzles in a file. Unreadable rows are logged and kept."""
    rules, extras = Rules.load(rules), Extras(effort, structure)
    rows, invalid, first_error, reading = 0, 0, None, Reading(rules, column)
    with Bar("grading", None, progress) as bar:
        for batch in lenient_batches(path, ["puzzle"], reading):
            boards = puzzle_column(rules, accepted_puzzles(batch))
            results = with_problems(graded(rules, boards, extras, threads, bar), batch)
            is_invalid = pl.col("status") == "invalid"
            place = pl.format("line {}: {}", batch[LINE], "error")
            results = results.with_columns(error=pl.when(is_invalid).then(place).otherwise("error"))
            for line in batch[LINE].filter(_may_be_remainders(rules, results)).head(1):
                shown = "numbers or marks" if has_entries(rules) else "givens"
                message = f"{path}, line {line}: this board has no {shown}, and is ambiguous"
                reading.tell(f"{message}; if the file has them, their form is not known", shown)
            errors = results.filter(is_invalid)["error"]
            first_error = first_error or errors.first()
            for error in errors.head(max(_WARNINGS_SHOWN - invalid, 0)):
                log.warning("%s, %s", path, error)
            rows, invalid = rows + results.height, invalid + errors.len()
            bar.advance(results.height)
            yield with_other_columns(results, with_plain_numbers(batch).drop(HIDDEN))
    refuse_if_unreadable(rules, path, rows - invalid, first_error)
    if invalid:
        counts = f"{invalid} of {rows} rows are invalid; see their `error`"
        log.warning("%s: %s. %s", path, counts, _a_form_that_works(rules))
