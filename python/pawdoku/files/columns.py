"""Which column of a table holds the puzzles, and which columns go unused."""

from __future__ import annotations

from collections.abc import Collection, Iterable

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


class MissingColumnError(InputError):
    """The table lacks the column that was asked for."""


def boards_among(rules: Rules, texts: Iterable[str]) -> set[str]:
    """Whether there are "unsolved" boards, "solved" ones, both or neither."""
    return set(rules._game.holds([*texts])) - {"other"}


def as_text(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Binary:
        texts = (value and value.decode(errors="replace") for value in column)
        return pl.Series(column.name, [text or None for text in texts], pl.String)
    return column.cast(pl.String) if column.dtype in (pl.Categorical, pl.Enum) else column


def _sample(column: pl.Series) -> list[str]:
    texts = as_text(column.drop_nulls().head(_ROWS_LOOKED_AT))
    return texts.to_list() if texts.dtype == pl.String else []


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
        texts = _sample(table[name])
        has_ids = pl.Series(texts, dtype=pl.String).str.contains(f"(?i){ID_PATTERN}").any()
        if (has_ids and "id" in wanted) or (name == "puzzle" and boards_among(rules, texts)):
            return None
    found = [name for name in names if "unsolved" in boards_among(rules, _sample(table[name]))]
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
    return table.rename({"puzzle": aside, str(name): "puzzle"}, strict=False)


def tell_ignored(
    table: pl.DataFrame, used: Collection[str], reading: Reading, source: object
) -> None:
    """Our own results are left unnamed: nobody expects a stored grade to be read."""
    unused = [name for name in own_columns(table) if name not in used]
    if reading.rules and {"id", "hardest", "bottlenecks"} <= set(table.columns):
        no_boards = pl.DataFrame(schema={"puzzle": pl.String})
        ours = pl.DataFrame(
            reading.rules._game.grade_column(no_boards, Extras(True, True), 1, None)
        ).columns
        unused = [name for name in unused if name not in ours and table[name].count()]
    if unused:
        reading.tell(f"{source}: ignored columns: {', '.join(unused)}")
