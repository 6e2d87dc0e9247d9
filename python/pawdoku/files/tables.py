"""Tables from files or frames, as commands get them."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, TypeAlias

import polars as pl

from pawdoku.errors import InputError, PuzzleError
from pawdoku.files.batches import LINE, PROBLEM, own_columns
from pawdoku.files.columns import (
    ID_PATTERN,
    MissingColumnError,
    as_text,
    boards_among,
    puzzle_column_of,
    with_puzzles_from,
)
from pawdoku.files.entry_columns import entry_columns_of, with_entries_from
from pawdoku.files.frames import Frame, frame_batches, is_frame
from pawdoku.files.reading import file_batches
from pawdoku.files.request import Reading
from pawdoku.rules import Rules
from pawdoku.support.decoding import PathLike, as_path

Source: TypeAlias = PathLike | Frame

_ID = re.compile(ID_PATTERN)
_MISTYPED_ID = re.compile(r"p[0-9a-z]{24,40}")


def path_of(source: Source) -> PathLike | None:
    return source if isinstance(source, str | os.PathLike) else None


def one_or_many(sources: Source | Iterable[Source]) -> list[Source]:
    many: Any = sources
    return [many] if path_of(many) is not None or is_frame(many) else list(many)


def label_of(source: Source) -> str:
    return str(path_of(source) or "the table")


def refuse_problems(batch: pl.DataFrame, source: object) -> None:
    for line, problem in batch.select(LINE, PROBLEM).drop_nulls().head(1).rows():
        raise InputError(f"{source}, line {line}: {problem}")


def lenient_batches(
    source: Source, wanted: Collection[str], reading: Reading
) -> Iterator[pl.DataFrame]:
    """At least one batch, with the `HIDDEN` columns and one of those `wanted`."""
    label = label_of(source)
    if isinstance(source, str | os.PathLike):
        batches = file_batches(as_path(source), wanted, reading)
    else:
        batches = frame_batches(source)
    first = next(batches)
    chosen = puzzle_column_of(first, wanted, reading, label) if wanted else None
    apart = entry_columns_of(with_puzzles_from(first, chosen), reading, label)
    for batch in chain([first], batches):
        batch = with_puzzles_from(batch, chosen)
        if wanted and not set(wanted) & set(batch.columns):
            refuse_problems(batch, label)
            names = " or ".join(f"`{name}`" for name in wanted)
            raise InputError(
                f"{label}: no column is named {names} or holds puzzles; "
                f"there are: {', '.join(own_columns(batch)) or 'none'}"
            )
        if "puzzle" in batch.columns and (text := as_text(batch["puzzle"])).dtype == pl.String:
            # Spreadsheets keep digits as text behind a quote, or as ="...".
            batch = batch.with_columns(
                text.str.strip_chars().str.replace(r"""^'|^="(.*)"$""", "${1}")
            )
        yield with_entries_from(batch, apart)


def batches_of(source: Source, wanted: Collection[str], reading: Reading) -> Iterator[pl.DataFrame]:
    """A row that cannot be split into its columns is an error."""
    for batch in lenient_batches(source, wanted, reading):
        refuse_problems(batch, label_of(source))
        yield batch


def identify(rules: Rules, row: dict[str, Any]) -> tuple[str, str | None]:
    """The id that a row names, and its puzzle text if it has one."""
    text, id = (str(row.get(name) or "").strip() for name in ("puzzle", "id"))
    if _ID.fullmatch(text.lower()):
        text, id = "", text
    if _MISTYPED_ID.fullmatch(text.lower()) and not boards_among(rules, [text]):
        raise PuzzleError(f"{text!r} is not a puzzle's id, which is p and 32 hex digits")
    id = id.lower()
    if not text:
        if not _ID.fullmatch(id):
            raise PuzzleError(f"{id!r} is not a puzzle's id" if id else "there is no puzzle or id")
        return id, None
    text, true_id = rules._game.identify(text)
    if _ID.fullmatch(id) and id != true_id:
        raise PuzzleError(
            "the id is not this puzzle's: the board was changed, or is for other rules"
        )
    return true_id, text


def read_named(source: Source, rules: Rules, reading: Reading) -> pl.DataFrame:
    """A whole table whose rows name puzzles by `puzzle` or `id`; the result has both.

    A command may read several, so one that lacks the asked column is read as if none were asked.
    """
    label, wanted = label_of(source), ["puzzle", "id"]
    try:
        table = pl.concat(batches_of(source, wanted, reading))
    except MissingColumnError:
        table = pl.concat(batches_of(source, wanted, replace(reading, column=None)))
    named = []
    for row in table.select(LINE, *set(wanted) & set(table.columns)).iter_rows(named=True):
        try:
            named.append(identify(rules, row))
        except PuzzleError as error:
            raise InputError(f"{label}, line {row[LINE]}: {error}") from None
    return table.with_columns(
        pl.DataFrame(named, {"id": pl.String, "puzzle": pl.String}, orient="row")
    )
