"""Numbers and marks in columns of their own. Without them a puzzle would be another puzzle."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from pawdoku.errors import PuzzleError
from pawdoku.files.batches import own_columns
from pawdoku.files.columns import as_text
from pawdoku.files.request import Reading
from pawdoku.rules import Rules, has_entries

_ROWS_LOOKED_AT = 20


def _pairs(table: pl.DataFrame, name: str) -> pl.DataFrame:
    return pl.DataFrame({"puzzle": as_text(table["puzzle"]), "entries": as_text(table[name])})


def _adds_entries(rules: Rules, puzzle: str, field: str) -> bool:
    """A solution adds nothing, and a note that starts like an entry cannot be read."""
    try:
        return rules._game.identify(f"{puzzle}\n{field}") != rules._game.identify(puzzle)
    except PuzzleError:
        return False


def _holds_entries(rules: Rules, pairs: pl.DataFrame) -> bool:
    if pairs.dtypes != [pl.String] * 2:
        return False
    rows = pairs.drop_nulls().head(_ROWS_LOOKED_AT).rows()
    return any(_adds_entries(rules, puzzle, field) for puzzle, field in rows if "=" in field)


def entry_columns_of(table: pl.DataFrame, reading: Reading, source: object) -> list[str]:
    rules = reading.rules
    if rules is None or not has_entries(rules) or "puzzle" not in table.columns:
        return []
    names = [name for name in own_columns(table) if _holds_entries(rules, _pairs(table, name))]
    for name in names:
        reading.tell(f"{source}: taking numbers and marks from the column `{name}`")
    return names


def with_entries_from(table: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """Those columns become part of `puzzle`."""
    is_apart = ~pl.col("puzzle").str.contains(pl.col("entries"), literal=True)
    joined = pl.concat_str("puzzle", "entries", separator="\n")
    whole = pl.when(is_apart).then(joined).otherwise("puzzle")
    for name in names:
        table = table.with_columns(_pairs(table, name).select(puzzle=whole)).drop(name)
    return table
