"""Writes tables in the format that their file name asks for."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from pawdoku.errors import GenerationError, InputError
from pawdoku.files.atomic import put_in_place, refuse_folder, workspace
from pawdoku.files.formulas import defused
from pawdoku.files.frames import Frame, is_frame, polars_frame
from pawdoku.support.decoding import PathLike, as_path

EXTENSIONS = (".csv", ".jsonl", ".parquet", ".txt")


def check_extension(path: PathLike) -> str:
    extension = Path(path).suffix.lower()
    if extension not in EXTENSIONS:
        raise InputError(f"{path}: unknown output format; use {', '.join(EXTENSIONS)}")
    return extension


def names_a_folder(path: str) -> bool:
    if path == "-":
        raise InputError("-o needs a file or a folder; leave it out to print the rows")
    return path.endswith(("/", "\\")) or not Path(path).suffix or as_path(path).is_dir()


def _spelled(column: pl.Series) -> pl.Series:
    def text(value: Any) -> str | None:
        if isinstance(value, bytes):
            return value.decode(errors="backslashreplace")
        return None if value is None else str(value)

    return pl.Series(column.name, map(text, column.to_list()), pl.String)


def _has_no_json(kind: Any) -> bool:
    if isinstance(kind, pl.Struct):
        return any(_has_no_json(field.dtype) for field in kind.fields)
    if isinstance(kind, pl.List | pl.Array):
        return _has_no_json(kind.inner)
    return bool(kind.is_nested()) or kind in (pl.Binary, pl.Object)


def _for_csv(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Duration:
        return column.dt.total_seconds(fractional=True)
    if column.dtype.is_nested() or _has_no_json(column.dtype):
        return defused(_spelled(column))
    is_text = column.dtype in (pl.String, pl.Categorical, pl.Enum)
    return defused(column.cast(pl.String)) if is_text else column


def csv_text(frame: pl.DataFrame, include_header: bool = True) -> str:
    """CSV in which no cell runs as a spreadsheet formula."""
    names = defused(pl.Series(frame.columns, dtype=pl.String))
    safe = pl.DataFrame(dict(zip(names, map(_for_csv, frame), strict=True)))
    return safe.write_csv(include_header=include_header)


def _lines(frame: pl.DataFrame, extension: str, is_first: bool) -> str:
    if extension == ".csv":
        return csv_text(frame, is_first)
    if extension == ".jsonl":
        spelled = (_spelled(column) for column in frame if _has_no_json(column.dtype))
        return frame.with_columns(spelled).write_ndjson()
    if "puzzle" not in frame.columns:
        raise InputError("a .txt file holds the `puzzle` column, and this table has none")
    # One line for each row, also for text that is not a board.
    line = pl.col("puzzle").cast(pl.String).str.replace_all(r"\s+", " ").str.strip_chars()
    lines = frame.select(line.replace("", None).fill_null("?"))
    return lines.write_csv(include_header=False, quote_style="never")


def _write(batches: Iterable[pl.DataFrame], target: Path, extension: str) -> None:
    if extension != ".parquet":
        with target.open("w", encoding="utf-8", newline="") as stream:
            for number, batch in enumerate(batches):
                stream.write(_lines(batch, extension, number == 0))
        return
    parts = []
    for number, batch in enumerate(batches):
        parts.append(target.with_name(str(number)))
        parts[-1].write_bytes(parquet_bytes(batch))
    try:
        pl.scan_parquet(parts, glob=False).sink_parquet(target)
    except pl.exceptions.ComputeError as error:
        raise OSError(str(error)) from None


def parquet_bytes(frame: pl.DataFrame) -> bytes:
    """Written by Python, a full disk is a plain OSError."""
    objects = (_spelled(column) for column in frame if column.dtype in (pl.Object, pl.Struct({})))
    frame.with_columns(objects).write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


def write_table(table: Frame | Iterable[Frame], path: PathLike) -> None:
    """Write a frame, or batches of one, as CSV, JSON Lines, Parquet or text; whole or not at all.

    If the batches end in a GenerationError, those before it are kept in `NAME.partial.EXT`.
    """
    path, extension = as_path(path), check_extension(path)
    failure: GenerationError | None = None
    frames: Any = [table] if is_frame(table) else table

    def until_failure() -> Iterator[pl.DataFrame]:
        nonlocal failure
        rows = 0
        try:
            for batch in map(polars_frame, frames):
                rows += batch.height
                yield batch
        except GenerationError as error:
            if not rows:
                raise
            failure = error

    refuse_folder(path)
    with workspace(path.parent, path) as scratch:
        _write(until_failure(), scratch / "table", extension)
        if failure:
            put_in_place(scratch / "table", partial := path.with_stem(f"{path.stem}.partial"))
            raise GenerationError(f"{failure}. Those found are in {partial}")
        put_in_place(scratch / "table", path)
