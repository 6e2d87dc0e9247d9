"""The rows of an Excel workbook, as text."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path

from pawdoku import extras
from pawdoku.errors import InputError
from pawdoku.files.delimited import HEAD_LINES, Row, header_index
from pawdoku.options import log

MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_BYTES = 200 << 20


def _as_shown(cell: str | None) -> str:
    if cell is None:
        return ""
    if clock := re.fullmatch(r"1899-12-3[01] (.*)|1904-01-01 (.*)", cell):
        return clock[1] or clock[2]
    # A puzzle stored as a number comes back as a float's exact digits, of which 17 at most are true.
    if re.fullmatch(r"[0-9]{20,81}", cell) and str(int(float(cell))) == cell:
        return f"{float(cell):.1E}"
    return cell


def sheet_rows(path: Path, wanted: Collection[str]) -> tuple[list[Row], int | None]:
    """The first sheet with a wanted column, else the first with any rows; and its header's index."""
    extras.require("excel", f"Reading {path}")
    import fastexcel

    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a workbook may be at most 200 MiB; save it as CSV")
    sheets = {}
    try:
        book = fastexcel.read_excel(path.read_bytes())
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            cells = sheet.to_polars().iter_rows() if sheet.width else ()
            sheets[name] = [(number, [*map(_as_shown, row)]) for number, row in enumerate(cells, 1)]
    except fastexcel.FastExcelError as error:
        raise InputError(f"{path}: not a readable workbook: {str(error).splitlines()[0]}") from None
    headers = {name: header_index(rows[:HEAD_LINES], wanted) for name, rows in sheets.items()}
    usable = [name for name in sheets if headers[name] is not None] or [
        name for name in sheets if sheets[name]
    ]
    if usable[1:]:
        log.warning("%s: only the sheet %s is read, not %s", path, usable[0], ", ".join(usable[1:]))
    return (sheets[usable[0]], headers[usable[0]]) if usable else ([], None)
