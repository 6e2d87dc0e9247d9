"""Writes tables in the format that their file name asks for."""

from __future__ import annotations

import io
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from pawdoku.decoding import PathLike
from pawdoku.errors import GenerationError, InputError
from pawdoku.files.atomic import TEMPORARY_SUFFIX, replacing

EXTENSIONS = (".csv", ".jsonl", ".parquet", ".txt")

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^[+-]?[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?$"


def check_extension(path: PathLike) -> str:
    extension = Path(path).suffix.lower()
    if extension not in EXTENSIONS:
        raise InputError(f"{path}: unknown output format; use {', '.join(EXTENSIONS)}")
    return extension


def names_a_folder(path: str) -> bool:
    if path == "-":
        raise InputError("-o needs a file or a folder; leave it out to print the rows")
    return path.endswith(("/", "\\")) or not Path(path).suffix or Path(path).is_dir()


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


def _write(batches: Iterable[pl.DataFrame], target: Path, extension: str) -> None:
    if extension != ".parquet":
        with target.open("w", encoding="utf-8", newline="") as stream:
            for number, batch in enumerate(batches):
                stream.write(_lines(batch, extension, number == 0))
        return
    with tempfile.TemporaryDirectory(TEMPORARY_SUFFIX, ".", target.parent) as folder:
        parts = []
        for number, batch in enumerate(batches):
            parts.append(Path(folder, f"{number}.parquet"))
            parts[-1].write_bytes(parquet_bytes(batch))
        try:
            pl.scan_parquet(parts, glob=False).sink_parquet(target)
        except pl.exceptions.ComputeError as error:
            raise OSError(str(error)) from None


def parquet_bytes(frame: pl.DataFrame) -> bytes:
    """Written by Python, a full disk is a plain OSError."""
    frame.write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


def write_table(table: pl.DataFrame | Iterable[pl.DataFrame], path: PathLike) -> None:
    """Write a frame, or batches of one, as CSV, JSON Lines, Parquet or text; whole or not at all.

    If the batches end in a GenerationError, those before it are kept in `NAME.partial.EXT`.
    """
    path, extension = Path(path), check_extension(path)
    failure: GenerationError | None = None

    def until_failure() -> Iterator[pl.DataFrame]:
        nonlocal failure
        rows = 0
        try:
            for batch in [table] if isinstance(table, pl.DataFrame) else table:
                rows += batch.height
                yield batch
        except GenerationError as error:
            if not rows:
                raise
            failure = error

    with replacing(path) as temporary:
        _write(until_failure(), temporary, extension)
        if failure:
            partial = temporary.replace(path.with_suffix(f".partial{path.suffix}"))
            raise GenerationError(f"{failure}. Those found are in {partial}")
