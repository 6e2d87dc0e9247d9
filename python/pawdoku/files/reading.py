"""Reads any table that users bring, in batches, with each row's place in its file."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import polars as pl

from pawdoku.errors import InputError
from pawdoku.files import spreadsheets
from pawdoku.files.batches import Record, own_columns, record_batches, text_batches
from pawdoku.files.columns import boards_among
from pawdoku.files.delimited import (
    HEAD_LINES,
    HeaderFinder,
    Line,
    Row,
    column_name,
    find_layout,
    first_wide_row,
    named_row,
    names_above,
    rows_of,
)
from pawdoku.files.formulas import restored
from pawdoku.files.frames import frame_batches, parquet_batches
from pawdoku.files.json_records import is_document, records_of_document, records_of_lines
from pawdoku.files.manifest import MANIFEST, Manifest
from pawdoku.files.opensudoku import is_opensudoku, records_of_games
from pawdoku.files.pack_file import LEVELS_KIND, PACK, level_rows, read_pack
from pawdoku.files.puzzle_lists import find, list_batches
from pawdoku.files.request import Reading
from pawdoku.rules import Rules
from pawdoku.support.decoding import PathLike, as_path, as_text, open_bytes

MAX_LINE_CHARS = 1 << 20

_MARKDOWN_RULE = re.compile(r"```\w*|(\| *:?-{3,}:? *)+\|?")


def stored_rules(path: PathLike) -> Rules | None:
    """The rules that a corpus or a pack was made for."""
    path = as_path(path)
    if (path / MANIFEST).is_file():
        return Rules.from_dict(Manifest.read(path).rules, str(path / MANIFEST))
    if is_pack(path):
        return Rules.from_dict(read_pack(path, check_levels=False)["rules"], str(path))
    return None


def is_pack(path: Path) -> bool:
    if path.is_dir():
        return (path / PACK).is_file() and not (path / MANIFEST).is_file()
    head = _json_head(path) if path.suffix.lower() == ".json" else ""
    keys = set(re.findall(r'"(\w+)"\s*:', head))
    return ("grader" in keys or {"format", "rules", "levels"} <= keys) and LEVELS_KIND not in head


def _json_head(path: Path) -> str:
    """A pipe can be read only once."""
    if not path.is_file():
        return ""
    with as_text(open_bytes(path)) as stream:
        return stream.read(MAX_LINE_CHARS).lstrip()


def file_batches(path: Path, wanted: Collection[str], reading: Reading) -> Iterator[pl.DataFrame]:
    """At least one batch. Columns of text formats stay text; a header names a `wanted` column."""
    if is_pack(path):
        rows = list(level_rows(read_pack(path))) or {"puzzle": pl.Series([], dtype=pl.String)}
        yield from frame_batches(pl.DataFrame(rows, infer_schema_length=None, strict=False))
    elif path.is_dir():
        if not (parts := Manifest.read(path).checked_parts(path)):
            raise InputError(f"{path}: the corpus has no rows yet")
        yield from parquet_batches(parts)
    else:
        with open_bytes(path) as stream:
            magic = stream.peek()
            if magic.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
                yield from parquet_batches([path])
            elif magic.startswith(spreadsheets.MAGIC):
                yield from _sheet_batches(path, wanted, reading)
            elif is_opensudoku(magic):
                yield from _record_batches(records_of_games(as_text(stream), path), reading, path)
            elif is_document(path, _json_head(path)):
                yield from _record_batches(records_of_document(path, reading), reading, path)
            else:
                yield from _line_batches(path, _lines_of(as_text(stream), path), wanted, reading)


def _header_finders(wanted: Collection[str], reading: Reading) -> list[HeaderFinder]:
    """The ways to know a header, surest first."""
    names = [*wanted, *([] if reading.column is None else [column_name(str(reading.column))])]

    def above_boards(rows: Sequence[Row]) -> int | None:
        for index, (_, fields) in enumerate(rows):
            if reading.rules and len(fields) > 1 and boards_among(reading.rules, fields):
                return names_above(rows, index)
        return None

    return [lambda rows: named_row(rows, names), above_boards if wanted else first_wide_row]


def _sheet_batches(path: Path, wanted: Collection[str], reading: Reading) -> Iterator[pl.DataFrame]:
    visible = spreadsheets.sheets_of(path, reading.tell)
    sheets = {name: rows for name, rows in visible.items() if rows}

    def first_of(names: list[str]) -> list[Row]:
        if names[1:]:
            reading.tell(f"{path}: only the sheet {names[0]} is read, not {', '.join(names[1:])}")
        return sheets[names[0]] if names else []

    for finder in _header_finders(wanted, reading):
        headers = {name: finder(rows[:HEAD_LINES]) for name, rows in sheets.items()}
        if usable := {name: index for name, index in headers.items() if index is not None}:
            rows, index = first_of([*usable]), next(iter(usable.values()))
            return text_batches(rows[index][1], iter(rows[index + 1 :]), path)
    lines = {name: [*map(_as_line, rows)] for name, rows in sheets.items()}
    rules = reading.rules
    names = [name for name in sheets if rules and find(rules, lines[name][:HEAD_LINES])[0]]
    return _headless_batches(path, map(_as_line, first_of(names or [*sheets])), reading)


def _as_line(row: Row) -> Line:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(
        " ".join(cell.split()) for cell in row[1]
    )
    return row[0], line.getvalue()


def _record_batches(
    records: Iterator[Record], reading: Reading, path: Path
) -> Iterator[pl.DataFrame]:
    yield from record_batches(records, late := set[str](), path)
    if late:
        reading.tell(f"{path}: ignored columns that the first rows lack: {', '.join(sorted(late))}")


def _line_batches(
    path: Path, lines: Iterator[Line], wanted: Collection[str], reading: Reading
) -> Iterator[pl.DataFrame]:
    head = list(islice(lines, HEAD_LINES))
    first = next((text.strip() for _, text in head if text.strip()), "")
    lines = chain(head, lines)
    if "\0" in first:
        raise InputError(f"{path}: not text, CSV, TSV, xlsx, JSON Lines or Parquet")
    is_object = re.match(r'\{\s*(["\'}]|\w+\s*:|$)', first)
    if is_object or (first and path.suffix.lower() in (".jsonl", ".ndjson")):
        return _record_batches(records_of_lines(lines, reading, path), reading, path)
    layouts = (find_layout(head, finder, path) for finder in _header_finders(wanted, reading))
    layout = next(filter(None, layouts), None)
    if layout and len(layout.header) == 1 and reading.rules:
        # A lone "Puzzle" above grids, or above lines of several fields, is a title.
        puzzles, _ = find(reading.rules, head)
        if any(found.last_line > found.line or any(found.fields()) for found in puzzles):
            layout = None
    if layout is None:
        return _headless_batches(path, lines, reading)
    body = (line for line in lines if line[0] >= layout.header_line)
    rows: Iterator[Row] = islice(rows_of(body, layout.delimiter), 1, None)
    header = restored(pl.Series(layout.header, dtype=pl.String)).to_list()
    rows = _without_remarks(rows, len(header), reading, path)
    batches = text_batches(header, rows, f"{path}, line {layout.header_line}")
    return (
        batch.with_columns(restored(batch[name]) for name in own_columns(batch))
        for batch in batches
    )


def _without_remarks(
    rows: Iterator[Row], width: int, reading: Reading, path: Path
) -> Iterator[Row]:
    """A comment or a footer is one field where the header has several."""
    count = first = 0
    for number, fields in rows:
        text = fields[0].strip()
        is_alone = len(fields) == 1 and text and (width > 1 or text.startswith("#"))
        if _MARKDOWN_RULE.fullmatch(text or "|".join(fields)):
            continue
        if is_alone and reading.rules and not find(reading.rules, [(number, text)])[0]:
            count, first = count + 1, first or number
        else:
            yield number, fields
    reading.tell_skipped(path, count, first)


def _headless_batches(
    path: Path, lines: Iterator[Line], reading: Reading
) -> Iterator[pl.DataFrame]:
    if reading.rules:
        return list_batches(reading.rules, lines, reading, path)
    first = next((text.strip() for _, text in lines if text.strip()), None)
    cause = (
        f"there is no header; the file starts with: {first[:200]}" if first else "the file is empty"
    )
    raise InputError(f"{path}: {cause}")


def _lines_of(stream: TextIO, path: Path) -> Iterator[Line]:
    with stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_CHARS), ""), 1):
            if len(line) == MAX_LINE_CHARS and not line.endswith("\n"):
                raise InputError(f"{path}, line {number}: longer than the limit of 1 MiB")
            yield number, line.rstrip("\n\x1a")
