"""Whole small tables that name puzzles: times, picks, rejects and playtest logs."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, TypeAlias

import polars as pl

from pawdoku.decoding import PathLike
from pawdoku.errors import InputError, PuzzleError
from pawdoku.files.reading import LINE, PROBLEM, frame_batches, read_batches, refuse_problems
from pawdoku.rules import Rules

Source: TypeAlias = PathLike | pl.DataFrame | pl.LazyFrame

ID_PATTERN = r"p[0-9a-f]{32}"
_ID = re.compile(ID_PATTERN)
_MISTYPED_ID = re.compile(r"p[0-9a-z]{24,40}")


def one_or_many(sources: Source | Iterable[Source]) -> Iterable[Source]:
    return (
        [sources]
        if isinstance(sources, str | os.PathLike | pl.DataFrame | pl.LazyFrame)
        else sources
    )


def label_of(source: Source) -> str:
    return "the table" if isinstance(source, pl.DataFrame | pl.LazyFrame) else str(source)


def batches_of(
    source: Source, wanted: Collection[str] = (), rules: Rules | None = None
) -> Iterator[pl.DataFrame]:
    """Like `read_batches`, for frames too; a row that cannot be split is an error."""
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        batches = frame_batches(source.lazy())
    else:
        batches = read_batches(source, wanted, rules)
    for batch in batches:
        if wanted and not set(wanted) & set(batch.columns):
            raise InputError(f"{label_of(source)} has no {' or '.join(wanted)} column")
        refuse_problems(batch, label_of(source))
        yield batch.drop(PROBLEM)


def identify(rules: Rules, row: dict[str, Any]) -> tuple[str, str | None]:
    """The id that a row names, and its puzzle text if it has one."""
    text, id = (str(row.get(name) or "").strip() for name in ("puzzle", "id"))
    if _ID.fullmatch(text.lower()):
        text, id = "", text
    if _MISTYPED_ID.fullmatch(text.lower()) and len(text) != rules.side**2:
        raise PuzzleError(f"{text!r} is not a puzzle's id, which is p and 32 hex digits")
    id = id.lower()
    if not text:
        if not _ID.fullmatch(id):
            raise PuzzleError(f"{id!r} is not a puzzle's id" if id else "there is no puzzle or id")
        return id, None
    text, true_id = rules._engine.identify(text)
    if _ID.fullmatch(id) and id != true_id:
        raise PuzzleError(
            "the id is not this puzzle's: the board was changed, or is for other rules"
        )
    return true_id, text


def read_named(source: Source, rules: Rules) -> pl.DataFrame:
    """A table whose rows name puzzles by `puzzle` or `id`; the result has both, and `LINE`."""
    table = pl.concat(batches_of(source, ["puzzle", "id"], rules))
    named = []
    for row in table.select(
        LINE, pl.selectors.by_name("puzzle", "id", require_all=False)
    ).iter_rows(named=True):
        try:
            named.append(identify(rules, row))
        except PuzzleError as error:
            raise InputError(f"{label_of(source)}, line {row[LINE]}: {error}") from None
    return table.with_columns(
        pl.DataFrame(named, {"id": pl.String, "puzzle": pl.String}, orient="row")
    )
