"""Writes tables in the format that their file name asks for."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from pawdoku.decoding import PathLike
from pawdoku.errors import InputError
from pawdoku.files.atomic import TEMPORARY_SUFFIX, replacing

EXTENSIONS = (".csv", ".jsonl", ".parquet", ".txt")

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^[+-]?[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?$"


def check_extension(path: PathLike) -> str:
    extension = Path(path).suffix.lower()
    if extension not in EXTENSIONS:
        raise InputError(f"{path}: unknown output format; use {', '.join(EXTENSIONS)}")
    return extension


def _as_text_in_spreadsheets(text: pl.Expr) -> pl.Expr:
    is_formula = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    return pl.when(is_formula).then("'" + text).otherwise(text).name.keep()


def _for_csv(frame: pl.DataFrame) -> pl.DataFrame:
    nested = [
        pl.Series(
            column.name,
            [value and str(value) for value in column.to_list()],
            pl.String,
            strict=False,
        )
        for column in frame
        if column.dtype.is_nested()
    ]
    texts = [name for name, dtype in frame.schema.items() if dtype == pl.String]
    safe = frame.with_columns(*nested, _as_text_in_spreadsheets(pl.col(pl.String)) if texts else [])
    names = pl.DataFrame({"name": frame.columns}).select(_as_text_in_spreadsheets(pl.col("name")))
    return safe.rename(dict(zip(frame.columns, names["name"], strict=True)))


def csv_text(frame: pl.DataFrame, include_header: bool = True) -> str:
    """CSV in which no cell runs as a spreadsheet formula."""
    return _for_csv(frame).write_csv(include_header=include_header)


def _lines(frame: pl.DataFrame, extension: str, is_first: bool) -> str:
    if extension == ".csv":
        return csv_text(frame, is_first)
    if extension == ".jsonl":
        return frame.write_ndjson()
    # One line for each row, also for text that is not a board.
    line = (
        pl.col("puzzle")
        .str.replace_all(r"\s+", " ")
        .str.strip_chars()
        .replace("", None)
        .fill_null("?")
    )
    return frame.select(line).write_csv(include_header=False, quote_style="never")


def write_table(table: pl.DataFrame | Iterable[pl.DataFrame], path: PathLike) -> None:
    """Write a frame, or batches of one, as CSV, JSON Lines, Parquet or text; whole or not at all."""
    extension = check_extension(path)
    batches = [table] if isinstance(table, pl.DataFrame) else table
    with replacing(Path(path)) as temporary:
        if extension != ".parquet":
            with temporary.open("w", encoding="utf-8", newline="") as stream:
                for number, batch in enumerate(batches):
                    stream.write(_lines(batch, extension, number == 0))
            return
        with tempfile.TemporaryDirectory(TEMPORARY_SUFFIX, ".", temporary.parent) as folder:
            parts = []
            for number, batch in enumerate(batches):
                batch.write_parquet(part := Path(folder, f"{number}.parquet"), compression="lz4")
                parts.append(part)
            pl.scan_parquet(parts, glob=False).sink_parquet(temporary)
