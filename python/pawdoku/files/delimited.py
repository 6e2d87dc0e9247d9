"""Splits CSV and its relatives into rows, as spreadsheets and people save them.

`csv` splits each row. It is not given the whole file, as one stray quote would swallow later rows.
"""

from __future__ import annotations

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from pawdoku.errors import InputError

DELIMITERS = (",", ";", "\t", "|")
HEAD_LINES = 60
MAX_COLUMNS = 16_384
"""As many as a spreadsheet has."""
_MAX_LINES_IN_A_ROW = 100

Line = tuple[int, str]
Row = tuple[int, list[str]]
HeaderFinder = Callable[[Sequence[Row]], int | None]
"""Gives the index of the header among a file's first rows."""


def column_name(header: str) -> str:
    return re.sub(r"\s+", "_", header.replace("\ufeff", "").strip().lower())


def too_many_columns(place: object) -> InputError:
    return InputError(f"{place}: too many columns; the limit is {MAX_COLUMNS:,}")


def _split(text: str, delimiter: str) -> list[str] | None:
    """None while a quoted field is open or malformed."""
    if '"' not in text:
        return text.split(delimiter)
    try:
        return next(csv.reader([text], delimiter=delimiter, strict=True, skipinitialspace=True))
    except csv.Error:
        return None


def _is_board(text: str) -> bool:
    if re.fullmatch(r"[0-9A-Za-z.]{16,}:[\w.:=/-]*", text):
        return True  # Its later layers need not have many digits or dots.
    return len(text) >= 16 and 2 * len(re.findall(r"[\d.]", text)) > len(text)


def _holds_a_row(field: str, delimiter: str) -> bool:
    """Two stray quotes, such as ditto marks, must not swallow the puzzles between them."""
    lines = (line.split(delimiter) for line in field.split("\n")[1:] if delimiter in line)
    return any(_is_board(part) and " " not in part.strip() for line in lines for part in line)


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
                fields = _split(joined, delimiter)
                if fields and any(_holds_a_row(field, delimiter) for field in fields):
                    fields = None
                if fields:
                    for _ in range(last + 1):
                        ahead.popleft()
        yield number, fields or text.split(delimiter)


def _is_name(field: str) -> bool:
    """Not a number, a time or a board."""
    text = field.strip()
    return not (_is_board(text) or re.fullmatch(r"[\d\s.,:+-]*|[\d.,]+[eE][+-]?\d+", text))


def _filled(row: Row) -> list[str]:
    return [field for field in row[1] if field.strip()]


def named_row(rows: Sequence[Row], wanted: Collection[str]) -> int | None:
    """The row that names a wanted column; of several, the widest, as a title may name one too."""
    named = [i for i, (_, fields) in enumerate(rows) if set(map(column_name, fields)) & set(wanted)]
    return max(named[:3], key=lambda i: len(_filled(rows[i])), default=None)


def names_above(rows: Sequence[Row], data: int) -> int | None:
    """The nearest row above the row `data` that could name its columns, blank cells apart."""
    width = len(_filled(rows[data]))
    for index in reversed(range(data)):
        names, fields = _filled(rows[index]), rows[index][1]
        # A title fills the first cell only.
        is_title = len(names) == 1 and names[0] == fields[0] and width > 1
        is_wide = 2 * len(names) >= width and len(fields) >= width
        if names and is_wide and not is_title and 2 * sum(map(_is_name, names)) > len(names):
            return index
    return None


def first_wide_row(rows: Sequence[Row]) -> int | None:
    """The first row that is as wide as the table, unless that is data under blank header cells."""
    widths = [len(_filled(row)) for row in rows]
    usual = Counter(width for width in reversed(widths) if width).most_common(1)
    wide = [i for i, width in enumerate(widths) if width and width >= usual[0][0]]

    def kinds(index: int) -> list[bool]:
        return [*map(_is_name, rows[index][1])]

    if wide and (above := names_above(rows, wide[0])) is not None:
        is_like_the_rest = all(kinds(wide[0]) == kinds(index) for index in wide[1:2])
        has_values = not all(map(_is_name, _filled(rows[wide[0]])))
        starts_blank = above + 1 == wide[0] and not rows[above][1][0].strip()
        if has_values or (starts_blank and is_like_the_rest):
            return above
    return next((index for index in wide if any(kinds(index))), None)


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header_line: int
    header: list[str]


def _narrow_rows(lines: Sequence[Line], delimiter: str, too_wide: list[int]) -> Iterator[Row]:
    """A row past the limit comes empty, and its line goes into `too_wide`."""
    for number, fields in rows_of(iter(lines), delimiter):
        if "".join(fields[MAX_COLUMNS:]).strip():
            too_wide.append(number)
            fields = [""]
        yield number, fields[:MAX_COLUMNS]


def find_layout(
    head: Sequence[Line], find_header: HeaderFinder, source: object = "the table"
) -> Layout | None:
    """The delimiter under which the header has most columns and the rows agree with it."""
    lines = [line for line in head if not re.fullmatch(r'"?sep=."?\s*', line[1])]
    layouts, too_wide = [], list[int]()
    for delimiter in DELIMITERS:
        rows = list(_narrow_rows(lines, delimiter, too_wide))
        if (index := find_header(rows)) is not None:
            number, header = rows[index]
            agreeing = sum(len(fields) == len(header) for _, fields in rows[index:])
            layouts.append(
                ((len(header) > 1, agreeing, len(header)), Layout(delimiter, number, header))
            )
    layout = max(layouts, key=lambda scored: scored[0])[1] if layouts else None
    # Below the header, such a row spoils only itself.
    if too_wide and (layout is None or min(too_wide) <= layout.header_line):
        raise too_many_columns(f"{source}, line {min(too_wide)}")
    return layout
