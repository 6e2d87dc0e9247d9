"""Rows as frames of a bounded size, with each row's place in its file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeAlias, TypeVar

import polars as pl

from pawdoku.files.delimited import Row, column_name

LINE = "__line"
"""The column that holds a row's line in a text file, or its row in another."""
PROBLEM = "__problem"
"""The column that says why a row could not be split into its columns; null for most."""
NUMERIC = "__numeric"
"""The column that names, between spaces, a row's text fields that the file stores as numbers."""
HIDDEN = (LINE, PROBLEM, NUMERIC)

BATCH_ROWS = 32_768

T = TypeVar("T")
Record: TypeAlias = tuple[int, dict[str, str | None], str | None]
"""A row's place, its fields, and why it has none."""


class Number(str):
    """The text of a value that its file stores as a number."""


def own_columns(batch: pl.DataFrame) -> list[str]:
    return [name for name in batch.columns if name not in HIDDEN]


def unique_names(header: Iterable[str]) -> list[str]:
    names: list[str] = []
    for number, text in enumerate(header, 1):
        name = column_name(text) or f"column_{number}"
        while name in names or name in HIDDEN:
            name += "_"
        names.append(name)
    return names


def numeric_names(names: Iterable[str], values: Sequence[object]) -> str | None:
    if Number not in map(type, values):
        return None
    pairs = zip(names, values, strict=True)
    return f" {' '.join(name for name, value in pairs if type(value) is Number)} "


def in_batches(rows: Iterator[T]) -> Iterator[list[T]]:
    """At least one, which may be empty."""
    yield list(islice(rows, BATCH_ROWS))
    while batch := list(islice(rows, BATCH_ROWS)):
        yield batch


def _frame(
    names: list[str], rows: list[tuple[int, str | None, Sequence[str | None]]]
) -> pl.DataFrame:
    schema = {LINE: pl.Int64} | dict.fromkeys([PROBLEM, NUMERIC, *names], pl.String)
    values = [[line, problem, numeric_names(names, row), *row] for line, problem, row in rows]
    frame = pl.DataFrame(values, schema=schema, orient="row")
    return frame.with_columns(frame[name].str.strip_chars().replace("", None) for name in names)


def text_batches(header: list[str], rows: Iterator[Row]) -> Iterator[pl.DataFrame]:
    """Unnamed columns at the end count only if one of the first rows fills them."""
    filled = (row for row in rows if "".join(row[1]).strip() and row[1] != header)
    batches = in_batches(filled)
    first, width = next(batches), len(header)
    while width and not header[width - 1].strip():
        if any("".join(fields[width - 1 : width]).strip() for _, fields in first):
            break
        width -= 1
    names = unique_names(header[:width])

    def fitted(number: int, fields: list[str]) -> tuple[int, str | None, Sequence[str | None]]:
        if len(fields) == width:
            return number, None, fields
        too_long = "".join(fields[width:]).strip()
        problem = f"{len(fields)} fields, but the header has {width}" if too_long else None
        return number, problem, [*fields[:width], *[None] * (width - len(fields))]

    for batch in chain([first], batches):
        yield _frame(names, [fitted(*row) for row in batch])


def record_batches(records: Iterator[Record], late: set[str]) -> Iterator[pl.DataFrame]:
    """Every batch has the columns of the first; those that appear only later go into `late`."""
    batches = in_batches(records)
    first = next(batches)
    names = [*{name: None for _, fields, _ in first for name in fields if name not in HIDDEN}]
    for rows in chain([first], batches):
        late.update({name for _, fields, _ in rows for name in fields} - {*names})
        yield _frame(
            names, [(line, problem, [*map(fields.get, names)]) for line, fields, problem in rows]
        )
