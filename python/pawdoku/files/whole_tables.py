"""Tables that a command holds in memory: times, picks, exclusions and playtest logs."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import polars as pl

from pawdoku.errors import InputError
from pawdoku.files.batches import HIDDEN
from pawdoku.files.columns import tell_ignored
from pawdoku.files.manifest import MANIFEST, Manifest
from pawdoku.files.numbers import OTHER_NAMES, with_usual_names
from pawdoku.files.request import Reading
from pawdoku.files.spreadsheets import MAGIC
from pawdoku.files.tables import Source, path_of
from pawdoku.support.decoding import as_path, open_bytes

MAX_BYTES = 2 << 30
MAX_ROWS = 20_000_000


def _rows_or_lines(path: Path) -> int:
    """Without parsing any. It is 0 where the file has limits of its own, or reading will fail."""
    if not path.is_file():
        return Manifest.read(path).rows if (path / MANIFEST).is_file() else 0
    if (size := path.stat().st_size) > MAX_BYTES:
        raise InputError(f"{path}: too large to hold in memory; the limit is {MAX_BYTES >> 30} GiB")
    with open_bytes(path) as stream:
        if (magic := stream.peek(4)[:4]) == b"PAR1":
            with suppress(pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
                return int(pl.scan_parquet(path, glob=False).select(pl.len()).collect().item())
        elif size > MAX_ROWS and magic not in MAGIC:
            chunks = iter(lambda: stream.read(1 << 20), b"")
            return sum(chunk.count(b"\n") or chunk.count(b"\r") for chunk in chunks)
    return 0


def check_size(source: Source) -> None:
    """A frame is in memory already."""
    if (path := path_of(source)) is not None and _rows_or_lines(as_path(path)) > MAX_ROWS:
        raise InputError(f"{path}: too many rows to hold in memory; the limit is {MAX_ROWS:,}")


def whole_table(
    batches: Iterator[pl.DataFrame], used: Collection[str], reading: Reading, source: object
) -> pl.DataFrame:
    """The `used` columns, under their usual names. The others are named, and not held."""
    first = next(batches)
    kept = [name for name in first.columns if name in (*used, *HIDDEN, *OTHER_NAMES)]
    table = pl.concat(batch.select(kept) for batch in chain([first], batches))
    table = with_usual_names(table, used, reading, source)
    renamed = set(kept) - set(table.columns)
    tell_ignored(first, [*used, *renamed], reading, source)
    return table
