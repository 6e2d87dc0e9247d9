"""The other fields of a puzzle's row. Each becomes part of it, agrees with it, or has it refused."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import polars as pl

from pawdoku.files.batches import PROBLEM, with_series, without_columns
from pawdoku.files.columns import as_text, foreign_columns, sample_of
from pawdoku.files.request import Reading
from pawdoku.rules import Rules


def _as_field(column: pl.Series) -> pl.Series:
    return column.cast(pl.String) if column.dtype.is_numeric() else as_text(column)


def _columns_that_bear(rules: Rules, table: pl.DataFrame) -> list[str]:
    def bears(name: str) -> bool:
        return rules._game.bears_on_a_puzzle(name, sample_of(table[name], _as_field))

    return [name for name in foreign_columns(rules, table) if name != "puzzle" and bears(name)]


def _joined(rules: Rules, table: pl.DataFrame, is_chosen: bool) -> tuple[pl.DataFrame, list[str]]:
    """With whole puzzles and their `PROBLEM`; and the columns that became part of one."""
    names = _columns_that_bear(rules, table) if "puzzle" in table.columns else []
    if not names or (puzzles := as_text(table["puzzle"])).dtype != pl.String:
        return table, []
    columns = [puzzles.to_list(), *(_as_field(table[name]).to_list() for name in names)]
    records = [[field or "" for field in record] for record in zip(*columns, strict=True)]
    joined = rules._game.join(names, records, is_chosen)
    known = table[PROBLEM].to_list() if PROBLEM in table.columns else [None] * table.height
    problems = [old or new["problem"] for old, new in zip(known, joined, strict=True)]
    whole = with_series(
        table,
        pl.Series("puzzle", [one["text"] or None for one in joined], pl.String),
        pl.Series(PROBLEM, problems, pl.String),
    )
    return whole, [names[place] for place in sorted({p for one in joined for p in one["used"]})]


def with_whole_puzzles(
    batches: Iterable[pl.DataFrame], reading: Reading, source: object
) -> Iterator[pl.DataFrame]:
    """Columns that the first batch makes part of `puzzle` are dropped from every batch."""
    parts: list[str] | None = None
    for batch in batches:
        if reading.rules is None:
            yield batch
            continue
        whole, used = _joined(reading.rules, batch, reading.column is not None)
        for name in used:
            reading.tell(f"{source}: taking a part of each puzzle from the column `{name}`")
        parts = used if parts is None else parts
        yield without_columns(whole, *parts) if parts else whole
