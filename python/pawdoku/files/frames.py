"""Tables that callers hold in memory, from polars, pandas or pyarrow; and Parquet files."""

from __future__ import annotations

import numbers
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import polars as pl

from pawdoku.errors import InputError
from pawdoku.files.batches import (
    LINE,
    NUMERIC,
    PROBLEM,
    Number,
    numeric_names,
    rows_in_a_batch,
    unique_names,
)
from pawdoku.files.delimited import MAX_COLUMNS, too_many_columns
from pawdoku.support.decoding import clean_text

_BATCHES_READ_AT_ONCE = 4


class ArrowTable(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Frame: TypeAlias = pl.DataFrame | pl.LazyFrame | ArrowTable


def _is_pandas(table: object) -> bool:
    # Whoever holds a pandas frame has imported pandas.
    return "pandas" in sys.modules and isinstance(table, sys.modules["pandas"].DataFrame)


def is_frame(table: object) -> bool:
    if isinstance(table, pl.DataFrame | pl.LazyFrame) or _is_pandas(table):
        return True
    return hasattr(table, "__arrow_c_stream__") and hasattr(table, "schema")


def _as_text(value: object) -> str | None:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return Number(value)
    return None if value is None else clean_text(str(value))


def _pandas_column(column: Any) -> pl.Series | list[str | None]:
    """Text, if its values are of several types. Polars' own conversion would need pyarrow."""
    if getattr(column.dtype, "isbuiltin", 0) and column.dtype.kind in "biuf":
        return pl.Series(column.to_numpy(), nan_to_null=True)
    values = [None if gone else value for value, gone in zip(column, column.isna(), strict=True)]
    kinds = {type(value) for value in values if value is not None}
    if len(kinds) <= 1 or kinds == {int, float}:
        with suppress(TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
            series = pl.Series(values, dtype=pl.Float64 if len(kinds) > 1 else None)
            is_category = column.dtype == "category" and series.dtype == pl.String
            return series.cast(pl.Categorical) if is_category else series
    return [*map(_as_text, values)]


def _from_pandas(table: Any) -> tuple[pl.DataFrame, dict[str, list[str | None]]]:
    """The frame, and the values of its mixed columns. An index with a name is a column."""
    if any(name is not None and name not in table.columns for name in table.index.names):
        table = table.reset_index(allow_duplicates=True)
    columns: dict[str, Any] = {}
    for label, column in table.items():
        name = clean_text(str(label))
        while name in columns:
            name += "_"
        columns[name] = _pandas_column(column)
    mixed = {name: values for name, values in columns.items() if isinstance(values, list)}
    return pl.DataFrame(columns, schema_overrides=dict.fromkeys(mixed, pl.String)), mixed


def polars_frame(table: Frame) -> pl.DataFrame:
    if isinstance(table, pl.DataFrame | pl.LazyFrame):
        return table if isinstance(table, pl.DataFrame) else table.collect()
    if not is_frame(table):
        raise InputError(f"expected a polars, pandas or pyarrow table, not {type(table).__name__}")
    try:
        return _from_pandas(table)[0] if _is_pandas(table) else pl.DataFrame(table)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(f"the table cannot be read: {error}") from None


def _placed(parts: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    start = 0
    for part in parts:
        part = part.rename(dict(zip(part.columns, unique_names(part.columns), strict=True)))
        for batch in part.iter_slices(rows_in_a_batch(part.width)) if part.height else [part]:
            yield batch.with_columns(
                (pl.int_range(batch.height, eager=True) + start + 1).alias(LINE),
                *(
                    pl.repeat(None, batch.height, dtype=pl.String).alias(name)
                    for name in (PROBLEM, NUMERIC)
                ),
            )
            start += batch.height


def frame_batches(table: Frame) -> Iterator[pl.DataFrame]:
    if isinstance(table, pl.LazyFrame):
        # Through a file, so that the query runs once and need not fit in memory.
        with tempfile.TemporaryDirectory() as folder:
            table.sink_parquet(path := Path(folder, "table.parquet"))
            yield from parquet_batches([path])
        return
    frame, mixed = _from_pandas(table) if _is_pandas(table) else (polars_frame(table), {})
    names = [
        new
        for old, new in zip(frame.columns, unique_names(frame.columns), strict=True)
        if old in mixed
    ]
    numeric = pl.Series(
        NUMERIC, [numeric_names(names, row) for row in zip(*mixed.values(), strict=True)], pl.String
    )
    for batch in _placed([frame]):
        yield batch.with_columns(numeric.gather(batch[LINE] - 1)) if mixed else batch


def parquet_batches(paths: Iterable[Path]) -> Iterator[pl.DataFrame]:
    def parts() -> Iterator[pl.DataFrame]:
        for path in paths:
            try:
                table = pl.scan_parquet(path, glob=False)
                if (columns := table.collect_schema().len()) > MAX_COLUMNS:
                    raise too_many_columns(path)
                rows = table.select(pl.len()).collect().item()
                step = _BATCHES_READ_AT_ONCE * rows_in_a_batch(columns)
                for start in range(0, max(rows, 1), step):
                    yield table.slice(start, step).collect()
            except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
                raise InputError(f"{path}: not a whole Parquet file: {error}") from None

    return _placed(parts())
