"""Splits CSV and its relatives into rows, as spreadsheets and people save them."""

from __future__ import annotations

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

DELIMITERS = (",", ";", "\t", "|")
HEAD_LINES = 60
_MAX_LINES_IN_A_ROW = 100

Line = tuple[int, str]
Row = tuple[int, list[str]]


def column_name(header: str) -> str:
    return re.sub(r"\s+", "_", header.replace("\ufeff", "").strip().lower())


def _split(text: str, delimiter: str) -> list[str] | None:
    """None while a quoted field is open or malformed."""
    if '"' not in text:
        return text.split(delimiter)
    try:
        return next(csv.reader([text], delimiter=delimiter, strict=True, skipinitialspace=True))
    except csv.Error:
        return None


def rows_of(lines: Iterator[Line], delimiter: str) -> Iterator[Row]:
    """A quote that is never closed spoils its own line only."""
    ahead: deque[Line] = deque()
    while line := (ahead.popleft() if ahead else next(lines, None)):
        number, text = line
        fields = _split(text, delimiter)
        if fields is None and text.count('"') % 2:
            ahead.extend(islice(lines, _MAX_LINES_IN_A_ROW - len(ahead)))
            last = next((i for i, (_, more) in enumerate(ahead) if more.count('"') % 2), None)
            if last is not None:
                joined = "\n".join([text, *(more for _, more in islice(ahead, last + 1))])
                if fields := _split(joined, delimiter):
                    for _ in range(last + 1):
                        ahead.popleft()
        yield number, fields or text.split(delimiter)


def _is_name(field: str) -> bool:
    return bool(field.strip()) and not re.fullmatch(r"[\d\s.,:+-]+", field)


def header_index(rows: Sequence[Row], wanted: Collection[str]) -> int | None:
    """The row that names a wanted column; if none is wanted, the first as wide as the table."""
    filled = [sum(bool(field.strip()) for field in fields) for _, fields in rows]
    if wanted:
        named = [
            i for i, (_, fields) in enumerate(rows) if set(map(column_name, fields)) & set(wanted)
        ]
        return max(named[:3], key=lambda i: filled[i], default=None)
    usual = Counter(count for count in reversed(filled) if count).most_common(1)
    wide = (i for i, count in enumerate(filled) if count and count >= usual[0][0])
    return next((i for i in wide if any(map(_is_name, rows[i][1]))), None)


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header_line: int
    header: list[str]


def find_layout(head: Sequence[Line], wanted: Collection[str]) -> Layout | None:
    """The delimiter under which the header has most columns and the rows agree with it."""
    lines = [line for line in head if not re.fullmatch(r'"?sep=."?\s*', line[1])]
    layouts = []
    for delimiter in DELIMITERS:
        rows = list(rows_of(iter(lines), delimiter))
        if (index := header_index(rows, wanted)) is not None:
            number, header = rows[index]
            agreeing = sum(len(fields) == len(header) for _, fields in rows[index:])
            layouts.append(
                ((len(header) > 1, agreeing, len(header)), Layout(delimiter, number, header))
            )
    return max(layouts, key=lambda scored: scored[0])[1] if layouts else None
