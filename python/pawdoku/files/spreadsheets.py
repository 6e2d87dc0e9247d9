"""The rows of an Excel workbook, as text."""

from __future__ import annotations

import datetime
import re
from pathlib import Path

from pawdoku.errors import InputError
from pawdoku.files.batches import Number
from pawdoku.files.delimited import Row
from pawdoku.support import extras
from pawdoku.support.isolation import Isolated, IsolatedError

MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_BYTES = 200 << 20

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


def _read(path: Path) -> dict[str, list[Row]]:
    import fastexcel

    book, sheets = fastexcel.read_excel(path.read_bytes()), {}
    for name in book.sheet_names:
        # Read as truth values, numbers have one and text has none.
        texts, truths = (
            sheet.to_polars().iter_rows() if sheet.width else ()
            for kind in ("string", "boolean")
            for sheet in [book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind)]
        )
        rows = enumerate(zip(texts, truths, strict=True), 1)
        sheets[name] = [(number, [*map(_as_shown, *cells)]) for number, cells in rows]
    return sheets


def sheets_of(path: Path) -> dict[str, list[Row]]:
    extras.require("excel", f"Reading {path}")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a workbook may be at most 200 MiB; save it as CSV")
    try:
        # One stray cell in a sheet's far corner makes the library ask for all memory, and abort.
        with Isolated(__name__, _read.__name__) as read:
            sheets: dict[str, list[Row]] = read(path)
    except IsolatedError as error:
        raise InputError(f"{path}: not a readable workbook: {error}") from None
    return sheets
