"""Reads any table that users bring, in batches, with each row's place in its file."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO, TypeVar

import polars as pl

from pawdoku.decoding import PathLike, as_text, open_bytes
from pawdoku.errors import InputError
from pawdoku.files import spreadsheets
from pawdoku.files.delimited import HEAD_LINES, Line, Row, column_name, find_layout, rows_of
from pawdoku.files.grids import puzzles_of
from pawdoku.files.json_records import Record, records_of_array, records_of_lines
from pawdoku.files.manifest import MANIFEST, Manifest
from pawdoku.files.pack_file import PACK, level_rows, read_pack
from pawdoku.rules import Rules

LINE = "__line"
"""The column that holds a row's line in a text file, or its row in another."""
PROBLEM = "__problem"
"""The column that says why a row could not be split into its columns; null for most."""

T = TypeVar("T")

BATCH_ROWS = 32_768
MAX_LINE_CHARS = 1 << 20


def read_batches(
    path: PathLike, wanted: Collection[str] = (), rules: Rules | None = None
) -> Iterator[pl.DataFrame]:
    """At least one batch, with `LINE` and `PROBLEM`. Columns of text formats stay text.

    The table must have one of the `wanted` columns. With `rules`, a file without a header is a
    list of puzzles.
    """
    path = Path(path)
    for batch in _batches(path, wanted, rules):
        if wanted and not set(wanted) & set(batch.columns):
            refuse_problems(batch, path)
            raise _no_column(path, wanted, ", ".join(batch.drop(LINE, PROBLEM).columns))
        if batch.schema.get("puzzle") == pl.String:
            # Spreadsheets keep digits as text behind a quote, or as ="...".
            puzzle = pl.col("puzzle").str.strip_chars().str.replace(r"""^'|^="(.*)"$""", "${1}")
            batch = batch.with_columns(puzzle)
        yield batch


def refuse_problems(batch: pl.DataFrame, source: object) -> None:
    for line, problem in batch.select(LINE, PROBLEM).drop_nulls().head(1).rows():
        raise InputError(f"{source}, line {line}: {problem}")


def stored_rules(path: PathLike) -> Rules | None:
    """The rules that a corpus or a pack was made for."""
    path = Path(path)
    if (path / MANIFEST).is_file():
        return Rules.from_dict(Manifest.read(path).rules, str(path / MANIFEST))
    return (
        Rules.from_dict(read_pack(path, check_levels=False)["rules"], str(path))
        if _is_pack(path)
        else None
    )


def _is_pack(path: Path) -> bool:
    if path.is_dir():
        return (path / PACK).is_file() and not (path / MANIFEST).is_file()
    return path.suffix.lower() == ".json" and bool(
        re.search(r'"(grader|levels)"\s*:', _json_head(path))
    )


def _json_head(path: Path) -> str:
    if path.suffix.lower() not in (".json", ".jsonl", ".ndjson"):
        return ""
    with as_text(open_bytes(path)) as stream:
        return stream.read(1 << 16).lstrip()


def _batches(path: Path, wanted: Collection[str], rules: Rules | None) -> Iterator[pl.DataFrame]:
    if _is_pack(path):
        rows = list(level_rows(read_pack(path)))
        levels = (
            pl.DataFrame(rows, infer_schema_length=None, strict=False)
            if rows
            else pl.DataFrame(schema={"puzzle": pl.String})
        )
        yield from frame_batches(levels.lazy())
    elif path.is_dir():
        start = 0
        for part in Manifest.read(path).checked_parts(path):
            for batch in _parquet_batches(part):
                yield batch.with_columns(pl.int_range(pl.len()).alias(LINE) + start + 1)
                start += batch.height
        if not start:
            raise InputError(f"{path}: the corpus has no rows yet")
    else:
        with open_bytes(path) as stream:
            magic = stream.peek(8)[:8]
            if magic.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
                yield from _parquet_batches(path)
            elif magic.startswith(spreadsheets.MAGIC):
                yield from _sheet_batches(path, wanted, rules)
            elif _json_head(path).startswith("["):
                yield from _json_batches(records_of_array(path))
            else:
                yield from _line_batches(path, _lines_of(as_text(stream), path), wanted, rules)


def _sheet_batches(
    path: Path, wanted: Collection[str], rules: Rules | None
) -> Iterator[pl.DataFrame]:
    rows, header = spreadsheets.sheet_rows(path, wanted)
    if header is not None:
        return _text_batches(rows[header][1], iter(rows[header + 1 :]))
    filled = ((number, [cell for cell in cells if cell]) for number, cells in rows)
    return _line_batches(
        path, ((number, ",".join(cells)) for number, cells in filled), wanted, rules
    )


def _line_batches(
    path: Path, lines: Iterator[Line], wanted: Collection[str], rules: Rules | None
) -> Iterator[pl.DataFrame]:
    head = list(islice(lines, HEAD_LINES))
    first = next((text.strip() for _, text in head if text.strip()), "")
    lines = chain(head, lines)
    if "\0" in first:
        raise InputError(f"{path}: not text, CSV, TSV, xlsx, JSON Lines or Parquet")
    if first.startswith("{") or (first and path.suffix.lower() in (".jsonl", ".ndjson")):
        return _json_batches(records_of_lines(lines))
    if layout := find_layout(head, wanted):
        body = (line for line in lines if line[0] >= layout.header_line)
        return _text_batches(layout.header, islice(rows_of(body, layout.delimiter), 1, None))
    if rules and not _is_delimited(head):
        return _text_batches(["puzzle"], (_unquoted(row) for row in puzzles_of(lines, rules)))
    raise _no_column(path, wanted, first[:200])


def _is_delimited(head: list[Line]) -> bool:
    texts = [text for _, text in head if text.strip() and not text.startswith("#")]
    return 2 * sum("," in text.rstrip(",") or ";" in text.rstrip(";") for text in texts) > len(
        texts
    )


def _unquoted(row: Row) -> Row:
    return row[0], [row[1][0].rstrip(",; ").strip('"') or row[1][0]]


def _no_column(path: Path, wanted: Collection[str], found: str) -> InputError:
    if not found:
        return InputError(f"{path}: the file is empty")
    names = " or ".join(f"`{name}`" for name in wanted) or "any"
    return InputError(f"{path}: no header names {names} column; the file starts with: {found}")


def _lines_of(stream: TextIO, path: Path) -> Iterator[Line]:
    with stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_CHARS), ""), 1):
            if len(line) == MAX_LINE_CHARS and not line.endswith("\n"):
                raise InputError(f"{path}, line {number}: longer than the limit of 1 MiB")
            yield number, line.rstrip("\n\x1a")


def _unique_names(header: Iterable[str]) -> list[str]:
    names: list[str] = []
    for number, text in enumerate(header, 1):
        name = column_name(text) or f"column_{number}"
        while name in names or name in (LINE, PROBLEM):
            name += "_"
        names.append(name)
    return names


def _frame(names: list[str], rows: list[list[Any]]) -> pl.DataFrame:
    schema = {LINE: pl.Int64, PROBLEM: pl.String} | dict.fromkeys(names, pl.String)
    frame = pl.DataFrame(rows, schema=schema, orient="row")
    return frame.with_columns(pl.selectors.string().str.strip_chars().replace("", None))


def _in_batches(rows: Iterator[T]) -> Iterator[list[T]]:
    """At least one, which may be empty."""
    yield list(islice(rows, BATCH_ROWS))
    while batch := list(islice(rows, BATCH_ROWS)):
        yield batch


def _text_batches(header: list[str], rows: Iterator[Row]) -> Iterator[pl.DataFrame]:
    while header and not header[-1].strip():
        header = header[:-1]
    names, width = _unique_names(header), len(header)
    filled = (row for row in rows if "".join(row[1]).strip() and row[1] != header)

    def fitted(number: int, fields: list[str]) -> list[Any]:
        if len(fields) == width:
            return [number, None, *fields]
        too_long = "".join(fields[width:]).strip()
        problem = f"{len(fields)} fields, but the header has {width}" if too_long else None
        return [number, problem, *fields[:width], *[None] * (width - len(fields))]

    for batch in _in_batches(fitted(*row) for row in filled):
        yield _frame(names, batch)


def _json_batches(records: Iterator[Record]) -> Iterator[pl.DataFrame]:
    batches = _in_batches(records)
    first = next(batches)
    # Every batch has the columns of the first.
    names = [
        *{name: None for _, fields, _ in first for name in fields if name not in (LINE, PROBLEM)}
    ]
    for rows in chain([first], batches):
        yield _frame(
            names, [[line, problem, *map(fields.get, names)] for line, fields, problem in rows]
        )


def frame_batches(table: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    names = table.collect_schema().names()
    table, start = table.rename(dict(zip(names, _unique_names(names), strict=True))), 0
    for batch in chain(table.collect_batches(chunk_size=BATCH_ROWS), [table.clear().collect()]):
        if batch.height or not start:
            places = {LINE: pl.int_range(pl.len()) + start + 1, PROBLEM: pl.lit(None, pl.String)}
            yield batch.with_columns(**places)
            start += batch.height


def _parquet_batches(path: Path) -> Iterator[pl.DataFrame]:
    try:
        yield from frame_batches(pl.scan_parquet(path, glob=False))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{path}: not a whole Parquet file: {error}") from None
