"""Rows as frames of a bounded size, with each row's place in its file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeAlias, TypeVar

import polars as pl

from pawdoku.files.delimited import MAX_COLUMNS, Row, column_name, too_many_columns

LINE = "__line"
"""The column that holds a row's line in a text file, or its row in another."""
PROBLEM = "__problem"
"""The column that says why a row could not be split into its columns; null for most."""
NUMERIC = "__numeric"
"""The column that names, between spaces, a row's text fields that the file stores as numbers."""
HIDDEN = (LINE, PROBLEM, NUMERIC)

BATCH_ROWS = 32_768
_BATCH_CELLS = 128 * BATCH_ROWS
_CHARS_IN_A_CELL = 32
_LONGEST_SUFFIX = 100

T = TypeVar("T")
Record: TypeAlias = tuple[int, dict[str, str | None], str | None]
"""A row's place, its fields, and why it has none."""


class Number(str):
    """The text of a value that its file stores as a number."""

    __slots__ = ()


def own_columns(batch: pl.DataFrame) -> list[str]:
    return [name for name in batch.columns if name not in HIDDEN]


def with_series(table: pl.DataFrame, *new: pl.Series) -> pl.DataFrame:
    """`with_columns` without a query, because a forked child lacks polars' threads."""
    return pl.DataFrame([*{column.name: column for column in (*table, *new)}.values()])


def without_columns(table: pl.DataFrame, *names: str) -> pl.DataFrame:
    """The same for `drop`."""
    return pl.DataFrame([column for column in table if column.name not in names])


def unique_names(header: Iterable[str]) -> list[str]:
    """A repeated name gets one more `_` each time, until its place is the shorter way to tell it."""
    names = dict.fromkeys(HIDDEN)
    for number, text in enumerate(header, 1):
        name = column_name(text) or f"column_{number}"
        if name + "_" * _LONGEST_SUFFIX in names:
            name += f"_{number}"
        while name in names:
            name += "_"
        names[name] = None
    return [*names][len(HIDDEN) :]


def rows_in_a_batch(columns: int) -> int:
    return max(1, min(BATCH_ROWS, _BATCH_CELLS // max(columns, 1)))


def numeric_names(names: Iterable[str], values: Sequence[object]) -> str | None:
    if Number not in map(type, values):
        return None
    pairs = zip(names, values, strict=True)
    return f" {' '.join(name for name, value in pairs if type(value) is Number)} "


def in_batches(rows: Iterator[T], cells: Callable[[T], int] = lambda _: 0) -> Iterator[list[T]]:
    """At least one, which may be empty. Rows of many `cells` come in shorter batches."""

    def taken() -> Iterator[T]:
        room = _BATCH_CELLS
        for row in islice(rows, BATCH_ROWS):
            yield row
            if (room := room - cells(row)) <= 0:
                return

    yield list(taken())
    while batch := list(taken()):
        yield batch


def _parts(rows: list[T], columns: int) -> Iterator[list[T]]:
    """Short rows under a wide header grow as they are filled up. There is at least one part."""
    size = rows_in_a_batch(columns)
    return (rows[start : start + size] for start in range(0, len(rows) or 1, size))


def _frame(
    names: list[str], rows: list[tuple[int, str | None, Sequence[str | None]]]
) -> pl.DataFrame:
    schema = {LINE: pl.Int64} | dict.fromkeys([PROBLEM, NUMERIC, *names], pl.String)
    values = [[line, problem, numeric_names(names, row), *row] for line, problem, row in rows]
    frame = pl.DataFrame(values, schema=schema, orient="row")
    return frame.with_columns(frame[name].str.strip_chars().replace("", None) for name in names)


def _filled_width(fields: list[str], least: int = 0) -> int:
    """Without the blank fields at the end, but for the first `least`."""
    if len(fields) <= least or not "".join(fields[least:]).strip():
        return least
    return next(width for width in range(len(fields), 0, -1) if fields[width - 1].strip())


def text_batches(
    header: list[str], rows: Iterator[Row], source: object = "the table"
) -> Iterator[pl.DataFrame]:
    """Unnamed columns at the end count only if one of the first rows fills them."""
    width = _filled_width(header)
    if width > MAX_COLUMNS:
        raise too_many_columns(source)
    filled = (row for row in rows if "".join(row[1]).strip() and row[1] != header)
    batches = in_batches(filled, lambda row: len(row[1]) + len("".join(row[1])) // _CHARS_IN_A_CELL)
    first = next(batches)
    for _, fields in first if width < len(header) else ():
        width = _filled_width(fields[: len(header)], width)
    names = unique_names(header[:width])

    def fitted(number: int, fields: list[str]) -> tuple[int, str | None, Sequence[str | None]]:
        if len(fields) == width:
            return number, None, fields
        too_long = "".join(fields[width:]).strip()
        problem = f"{len(fields)} fields, but the header has {width}" if too_long else None
        return number, problem, [*fields[:width], *[None] * (width - len(fields))]

    for batch in chain([first], batches):
        for part in _parts(batch, width):
            yield _frame(names, [fitted(*row) for row in part])


def record_batches(
    records: Iterator[Record], late: set[str], source: object = "the table"
) -> Iterator[pl.DataFrame]:
    """The columns are those of the first `BATCH_ROWS`; those that appear only later go into `late`."""
    seen: dict[str, str | None] = {}

    def counted() -> Iterator[Record]:
        for record in records:
            seen.update(record[1])
            if len(seen) > MAX_COLUMNS:
                raise too_many_columns(f"{source}, line {record[0]}")
            yield record

    batches = in_batches(counted())
    first = next(batches)
    names = [name for name in seen if name not in HIDDEN]
    for rows in chain([first], batches):
        late.update(seen.keys() - names)
        for part in _parts(rows, len(names)):
            yield _frame(
                names, [(line, problem, [*map(row.get, names)]) for line, row, problem in part]
            )
