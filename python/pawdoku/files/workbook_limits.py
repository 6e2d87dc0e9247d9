"""How large a workbook is once unpacked, found out before the library loads it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

from pawdoku.errors import InputError

MAX_BYTES = 200 << 20
MAX_UNPACKED_BYTES = 2 << 30
MAX_CELLS = 50_000_000
_MAX_GROWTH, _FREE_GROWTH_BYTES = 100, 100 << 20

_BOOK, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
# A cell that has only a style takes no room, so the sheet's own `dimension` says too much.
_FILLED_CELL = re.compile(
    rb"""[<:]c\s(?:[^<>]*?\s)??r=["']([A-Z]{1,7})(\d{1,10})["'][^<>]*+(?<!/)>\s*+<[^/]"""
)
_CHUNK_BYTES, _OVERLAP_BYTES = 1 << 20, 1 << 10


def check_cells(cells: int, sheet: str, corner: str = "its last cell") -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"too many cells from A1 to {corner} of the sheet {sheet}; the limit is {MAX_CELLS:,} "
            "in all sheets, blank ones included. Delete any stray cell, or save the sheet as CSV"
        )


def _sheet_parts(archive: ZipFile) -> Iterator[tuple[str, str | None]]:
    """Each sheet's name, and its file in the archive unless it is hidden."""
    parts = {name.lower(): name for name in archive.namelist()}
    if not {_BOOK, _LINKS} <= parts.keys():
        return
    book, links = (ElementTree.fromstring(archive.read(parts[name])) for name in (_BOOK, _LINKS))
    targets = {link.get("Id"): link.get("Target", "").lower() for link in links}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        target = "xl/" + targets.get(link, "").removeprefix("/").removeprefix("xl/")
        if sheet.get("state", "visible") != "visible":
            yield sheet.get("name", ""), None
        elif target in parts:
            yield sheet.get("name", ""), parts[target]


def _corners(sheet: IO[bytes]) -> Iterator[tuple[int, str]]:
    """As the sheet is read: the cells from A1 to the last filled row and column, and that corner."""
    chunk, letters, rows = b"", b"A", 0
    while more := sheet.read(_CHUNK_BYTES):
        chunk = chunk[-_OVERLAP_BYTES:] + more
        if found := _FILLED_CELL.findall(chunk):
            letters = max({letters, *(cell[0] for cell in found)}, key=lambda it: (len(it), it))
            rows = max(rows, *map(int, {cell[1] for cell in found}))
            columns = sum(26**place * (code - 64) for place, code in enumerate(letters[::-1]))
            yield columns * rows, f"{letters.decode()}{rows}"


def hidden_sheets_of_checked(path: Path) -> set[str]:
    """Refuses a workbook past the limits. The library must load a sheet to say that it is hidden."""
    with path.open("rb") as stream:
        if stream.read(2) != b"PK":
            return set()
    with ZipFile(path) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        limit = min(max(_MAX_GROWTH * path.stat().st_size, _FREE_GROWTH_BYTES), MAX_UNPACKED_BYTES)
        if unpacked > limit:
            raise InputError(
                f"it unpacks to {unpacked >> 20:,} MiB; the limit for a file of its size is "
                f"{limit >> 20:,} MiB. Save the sheet as CSV"
            )
        sheets, total = dict(_sheet_parts(archive)), 0
        for name, part in sheets.items():
            cells = 0
            if part:
                with archive.open(part) as sheet:
                    for cells, corner in _corners(sheet):
                        check_cells(total + cells, name, corner)
            total += cells
    return {name for name, part in sheets.items() if part is None}
