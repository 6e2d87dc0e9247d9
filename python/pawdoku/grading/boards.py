"""The many forms in which callers hand over boards, as one column of text."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pawdoku.errors import InputError
from pawdoku.files.batches import PROBLEM
from pawdoku.files.columns import as_text, puzzle_column_of, with_puzzles_from
from pawdoku.files.frames import Frame, is_frame, polars_frame
from pawdoku.files.other_fields import with_whole_puzzles
from pawdoku.files.request import Reading
from pawdoku.rules import Rules, has_entries, pieces_of
from pawdoku.support.decoding import clean_text
from pawdoku.support.options import MAX_SIDE, log

Boards: TypeAlias = str | Iterable[Any] | pl.Series | Frame | NDArray[Any]

MARKED = -1


def symbols_by_code(rules: Rules) -> str:
    """The symbol of each code of an array, from `MARKED` up."""
    return "x." + "".join(pieces_of(rules).values())


def _side_of(codes: NDArray[Any]) -> int:
    is_square = codes.ndim > 1 and codes.shape[-1] == codes.shape[-2] <= MAX_SIDE
    return int(codes.shape[-1]) if is_square else max(math.isqrt(codes.shape[-1]), 1)


def _from_codes(rules: Rules, codes: NDArray[Any]) -> pl.Series:
    side = rules.side if rules.box or not codes.ndim else _side_of(codes)
    cells = side**2
    if codes.shape[-2:] != (side, side) and codes.shape[-1:] != (cells,):
        raise InputError(
            f"an array of boards has the shape (n, {side}, {side}) or (n, {cells}), not {codes.shape}"
        )
    symbols = np.frombuffer(f"{symbols_by_code(rules)}?".encode(), np.uint8)
    known = np.isin(codes, np.arange(MARKED, len(symbols) - 1 + MARKED))
    indices = np.where(known, codes, 0).astype(np.int8) - MARKED
    text = symbols[np.where(known, indices, -1)].reshape(-1, cells)
    return pl.Series(np.ascontiguousarray(text).view(f"S{cells}").ravel()).cast(pl.String)


def _is_codes(board: object) -> bool:
    return isinstance(board, np.ndarray) and board.dtype.kind in "iuf"


def warn_of_lost_entries(rules: Rules, puzzles: Iterable[object]) -> None:
    """Text without its entries is a puzzle too, so nothing else would show the loss."""
    if has_entries(rules) and any(map(_is_codes, puzzles)):
        log.warning(
            "an array holds a puzzle's cells alone, so it is read with no numbers or marks; "
            "to keep those of %s, pass the puzzle's text",
            rules.name,
        )


def _as_text(rules: Rules, board: Any) -> str | None:
    if (
        _is_codes(board)
        and board.size == (rules.side if rules.box else math.isqrt(board.size) or 1) ** 2
    ):
        return str(_from_codes(rules, board.ravel())[0])
    if isinstance(board, bytes):
        return board.decode(errors="replace")
    return None if board is None else clean_text(str(board))


def board_text(rules: Rules, board: Any) -> str:
    return _as_text(rules, board) or ""


def table_of(rules: Rules, puzzles: Any, column: str | None) -> pl.DataFrame | None:
    """If `puzzles` is a table: as a polars frame, with the boards in `puzzle` and any `PROBLEM`."""
    if not is_frame(puzzles):
        return None
    table, reading = polars_frame(puzzles), Reading(rules, column)
    if column is not None or "puzzle" not in table.columns:
        chosen = puzzle_column_of(table, (), reading, "the table")
        if chosen is None:
            raise InputError(f"the frame has no `puzzle` column, only {table.columns}")
        table = with_puzzles_from(table, chosen)
    return next(with_whole_puzzles([table], reading, "the table"))


def accepted_puzzles(table: pl.DataFrame) -> pl.Series:
    """With null where a row has a `PROBLEM`."""
    puzzles = as_text(table["puzzle"])
    if PROBLEM not in table.columns or not table[PROBLEM].count():
        return puzzles
    rows = zip(puzzles.to_list(), table[PROBLEM].to_list(), strict=True)
    return pl.Series([None if problem else puzzle for puzzle, problem in rows], dtype=puzzles.dtype)


def puzzle_column(rules: Rules, puzzles: Boards, column: str | None = None) -> pl.DataFrame:
    """A frame whose one column holds a string or null for each board."""
    if (table := table_of(rules, puzzles, column)) is not None:
        puzzles = accepted_puzzles(table)
    elif hasattr(puzzles, "to_pylist"):
        puzzles = puzzles.to_pylist()
    if isinstance(puzzles, np.ndarray):
        warn_of_lost_entries(rules, [puzzles])
        puzzles = _from_codes(rules, puzzles) if _is_codes(puzzles) else puzzles.ravel().tolist()
    if isinstance(puzzles, pl.Series) and puzzles.dtype == pl.String:
        # Handing over several chunks would use polars' threads, which a forked child lacks.
        return puzzles.rechunk().to_frame()
    if isinstance(puzzles, os.PathLike):
        raise InputError(f"{puzzles}: pass puzzles, not a path; `grade_file` reads files")
    if hasattr(puzzles, "columns") or isinstance(puzzles, Mapping):
        # Iterating over another library's frame would give its column names.
        raise InputError(
            "pass a polars, pandas or pyarrow table, or the `puzzle` column of this one"
        )
    one = isinstance(puzzles, str | bytes) or not isinstance(puzzles, Iterable)
    many: Any = puzzles
    rows = [puzzles] if one else list(many)
    if set(map(type, rows)) == {str}:
        try:
            return pl.Series(rows, dtype=pl.String).to_frame()
        except (TypeError, ValueError):
            pass  # Some string is not valid Unicode.
    warn_of_lost_entries(rules, rows)
    return pl.Series([_as_text(rules, row) for row in rows], dtype=pl.String).to_frame()
