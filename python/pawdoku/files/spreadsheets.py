"""The rows of an Excel workbook, as text."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable
from pathlib import Path

from pawdoku.errors import InputError
from pawdoku.files.batches import Number
from pawdoku.files.delimited import Row
from pawdoku.files.workbook_limits import MAX_BYTES, check_cells, hidden_sheets_of_checked
from pawdoku.support import extras
from pawdoku.support.isolation import Isolated, IsolatedError, cap_memory
from pawdoku.support.options import log

MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LEAST_MEMORY, _MEMORY_FOR_A_BYTE = 4 << 30, 64

# A time of day, or a duration, comes back as a moment in the first days of the workbook's calendar.
_CLOCK = re.compile(r"(1899-12-3[01]|190[04]-01-0[1-9]) ([0-9]{2})(:.*)")
_FIRST_DAYS = (datetime.date(1904, 1, 1), datetime.date(1899, 12, 31), datetime.date(1899, 12, 30))


def _as_shown(cell: str | None, truth: bool | None) -> str:
    if cell is None:
        return ""
    if clock := _CLOCK.fullmatch(cell):
        day = datetime.date.fromisoformat(clock[1])
        days = next((day - first).days for first in _FIRST_DAYS if day >= first)
        return f"{24 * days + int(clock[2])}{clock[3]}"
    if truth is None:
        return cell
    # A puzzle stored as a number comes back as a float's exact digits, of which 17 at most are true.
    return Number(f"{float(cell):.1E}" if re.fullmatch(r"[0-9]{20,}", cell) else cell)


def _read(path: Path) -> dict[str, list[Row] | None]:
    """A hidden sheet has None."""
    import fastexcel

    cap_memory(_LEAST_MEMORY + _MEMORY_FOR_A_BYTE * path.stat().st_size)
    hidden = hidden_sheets_of_checked(path)
    book, cells = fastexcel.read_excel(path.read_bytes()), 0
    sheets: dict[str, list[Row] | None] = dict.fromkeys(book.sheet_names)
    for name in (name for name in book.sheet_names if name not in hidden):
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        # Workbooks that are not xlsx tell their size, and what is hidden, only now.
        if sheet.visible != "visible":
            continue
        check_cells(cells := cells + sheet.width * sheet.height, name)
        sheets[name] = []
        if sheet.width:
            texts = sheet.to_polars().iter_rows()
            del sheet
            # Read as truth values, numbers have one and text has none.
            truths = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean")
            rows = enumerate(zip(texts, truths.to_polars().iter_rows(), strict=True), 1)
            sheets[name] = [(number, [*map(_as_shown, *row)]) for number, row in rows]
    return sheets


def sheets_of(path: Path, tell: Callable[[str], None] = log.warning) -> dict[str, list[Row]]:
    """The visible ones."""
    extras.require("excel", f"Reading {path}")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a workbook may be at most {MAX_BYTES >> 20} MiB; save it as CSV")
    try:
        # The library aborts when memory runs out.
        with Isolated(__name__, _read.__name__) as read:
            sheets: dict[str, list[Row] | None] = read(path)
    except IsolatedError as error:
        raise InputError(f"{path}: not a readable workbook: {error}") from None
    if hidden := [name for name, rows in sheets.items() if rows is None]:
        tell(f"{path}: hidden sheets are not read: {', '.join(hidden)}")
    return {name: rows for name, rows in sheets.items() if rows is not None}
