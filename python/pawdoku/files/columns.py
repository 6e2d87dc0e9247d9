"""Which column of a table holds the puzzles, and which columns go unused."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import Any

import polars as pl

from pawdoku import engine
from pawdoku.engine import Extras
from pawdoku.errors import InputError
from pawdoku.files.batches import own_columns
from pawdoku.files.delimited import column_name
from pawdoku.files.request import Reading
from pawdoku.rules import Rules
from pawdoku.support.decoding import clean_text

ID_PATTERN = r"p[0-9a-f]{32}"

_ROWS_LOOKED_AT = 200
_MAIN_PARTS = ("unsolved", "regions", "cells", "terrain")
"""Of the columns that hold these, the first is the puzzle's, and the rest are joined to it."""
_BLANK = re.compile(r"""(?<=[\[,\s])(null|None|" ?"|' ?')(?=\s*[,\]])""")
_TWO_WORDS = re.compile(r'"([A-Z]?[a-z]{3,}) ([A-Z]?[a-z]{3,})"')


class MissingColumnError(InputError):
    """The table lacks the column that was asked for."""


def boards_among(rules: Rules, texts: Iterable[str]) -> set[str]:
    """Which there are of "unsolved" boards, "solved" ones and single layers, by their names."""
    return set(rules._game.holds([*texts])) - {"other"}


def with_plain_cells(text: str) -> str:
    """In an array, `null` and `""` are open cells, 5.0 is 5, and "light blue" is one label."""
    if not text.startswith("["):
        return text
    whole = text.replace(".0,", ",").replace(".0]", "]")
    return _TWO_WORDS.sub(r'"\1_\2"', _BLANK.sub(".", whole))


def _first(column: pl.Series) -> list[Any]:
    """Without a query, because a forked child lacks polars' threads."""
    values: Iterable[Any] = column if column.count() else []
    return [*islice((value for value in values if value is not None), _ROWS_LOOKED_AT)]


def as_text(column: pl.Series) -> pl.Series:
    """If it is of any type that can hold a board."""
    if column.dtype == pl.Binary:
        texts = [value and value.decode(errors="replace") for value in column]
    elif column.dtype.is_nested():
        texts = [
            row and json.dumps(row, ensure_ascii=False, default=str) for row in column.to_list()
        ]
    elif column.dtype == pl.String and any(text.startswith("[") for text in _first(column)):
        texts = column.to_list()
    else:
        return column.cast(pl.String) if column.dtype in (pl.Categorical, pl.Enum) else column
    return pl.Series(column.name, [with_plain_cells(it) if it else None for it in texts], pl.String)


def sample_of(column: pl.Series, read: Callable[[pl.Series], pl.Series] = as_text) -> list[str]:
    texts = read(column if column.has_nulls() else column.slice(0, _ROWS_LOOKED_AT))
    return [*{*_first(texts)}] if texts.dtype == pl.String else []


def puzzle_column_of(
    table: pl.DataFrame, wanted: Collection[str], reading: Reading, source: object
) -> str | None:
    """The column that is to serve as `puzzle`, if it has another name."""
    names, rules = own_columns(table), reading.rules
    if reading.column is not None:
        asked = clean_text(str(reading.column))
        for name in (name for name in names if column_name(name) == column_name(asked)):
            return name
        raise MissingColumnError(
            f"{source} has no column {asked!r}; {engine.suggest(asked, names)}"
        )
    if rules is None:
        return None
    for name in set(wanted) & set(names):
        texts = sample_of(table[name])
        has_ids = pl.Series(texts, dtype=pl.String).str.contains(f"(?i){ID_PATTERN}").any()
        if (has_ids and "id" in wanted) or (name == "puzzle" and boards_among(rules, texts)):
            return None
    held = {name: boards_among(rules, sample_of(table[name])) for name in names}
    holders = ([name for name in names if part in held[name]] for part in _MAIN_PARTS)
    found = next(filter(None, holders), list[str]())
    # Terrain that is blank all over looks like cells.
    found = [name for name in found if "terrain" not in held[name]] or found
    if len(found) > 1:
        raise InputError(
            f"{source}: the columns {', '.join(found)} all hold puzzles; choose one with --column"
        )
    for name in found:
        reading.tell(f"{source}: taking the puzzles from the column `{name}`")
        return name
    return None


def with_puzzles_from(table: pl.DataFrame, name: str | None) -> pl.DataFrame:
    if name in (None, "puzzle"):
        return table
    aside = "puzzle"
    while aside in table.columns:
        aside = f"input_{aside}"
    names = {"puzzle": aside, str(name): "puzzle"}
    return pl.DataFrame([column.alias(names.get(column.name, column.name)) for column in table])


def foreign_columns(rules: Rules | None, table: pl.DataFrame) -> list[str]:
    """In a table of our own results, the filled columns that someone else added; else all."""
    if rules is None or not {"id", "hardest", "bottlenecks"} <= set(table.columns):
        return own_columns(table)
    no_boards = pl.DataFrame(schema={"puzzle": pl.String})
    ours = pl.DataFrame(rules._game.grade_column(no_boards, Extras(True, True), 1, None)).columns
    return [name for name in own_columns(table) if name not in ours and table[name].count()]


def tell_ignored(
    table: pl.DataFrame, used: Collection[str], reading: Reading, source: object
) -> None:
    """Our own results are left unnamed: nobody expects a stored grade to be read."""
    if unused := [name for name in foreign_columns(reading.rules, table) if name not in used]:
        reading.tell(f"{source}: ignored columns: {', '.join(unused)}")
