"""Tables from files or frames, as commands get them."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import Any, TypeAlias

import polars as pl

from pawdoku.errors import InputError, PuzzleError
from pawdoku.files.batches import LINE, PROBLEM, own_columns
from pawdoku.files.columns import (
    ID_PATTERN,
    as_text,
    boards_among,
    puzzle_column_of,
    with_puzzles_from,
)
from pawdoku.files.frames import Frame, frame_batches, is_frame
from pawdoku.files.other_fields import with_whole_puzzles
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
    named = (_with_puzzles(batch, chosen, wanted, label) for batch in chain([first], batches))
    yield from with_whole_puzzles(named, reading, label)


def _with_puzzles(
    batch: pl.DataFrame, chosen: str | None, wanted: Collection[str], source: object
) -> pl.DataFrame:
    batch = with_puzzles_from(batch, chosen)
    if wanted and not set(wanted) & set(batch.columns):
        refuse_problems(batch, source)
        names = " or ".join(f"`{name}`" for name in wanted)
        raise InputError(
            f"{source}: no column is named {names} or holds puzzles; "
            f"there are: {', '.join(own_columns(batch)) or 'none'}"
        )
    if "puzzle" in batch.columns and (text := as_text(batch["puzzle"])).dtype == pl.String:
        # Spreadsheets keep digits as text behind a quote, or as ="...".
        return batch.with_columns(text.str.strip_chars().str.replace(r"""^'|^="(.*)"$""", "${1}"))
    return batch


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
