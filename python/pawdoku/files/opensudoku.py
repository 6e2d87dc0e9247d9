"""OpenSudoku's XML: a `game` element for each puzzle, with the board in its `data`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO
from xml.parsers import expat

from pawdoku.errors import InputError
from pawdoku.files.batches import Record
from pawdoku.files.delimited import column_name
from pawdoku.support.documents import MAX_NESTING, TOO_DEEP

_CHUNK_CHARS, _MAX_TAG_CHARS = 1 << 16, 1 << 20
_FIELDS_OF_A_CELL = {"1": 3, "2": 3, "3": 3, "4": 4, "5": 5}
"""By version. The first is the cell's digit, and the last says whether a player may change it."""


def is_opensudoku(start: bytes) -> bool:
    # Without its zero bytes, UTF-16 reads as ASCII.
    text = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    return text.startswith(b"<") and b"<opensudoku" in text.lower()


def _givens(data: str | None) -> tuple[str | None, str | None]:
    """The puzzle, or else the text and why it is refused."""
    if not (saved := re.fullmatch(r"version: (\w+)\s+(.*?)\|?\s*", data or "", re.S)):
        return data, None
    if (width := _FIELDS_OF_A_CELL.get(saved[1])) is None:
        return data, f"OpenSudoku's version {saved[1]} is not known; versions 1 to 5 are"
    fields = saved[2].split("|")
    digits, editable = fields[::width], fields[width - 1 :: width]
    if len(fields) % width or not {*editable} <= {"0", "1"}:
        return data, f"the cells do not have the {width} fields of version {saved[1]}"
    cells = zip(digits, editable, strict=True)
    return "".join("0" if flag == "1" else digit for digit, flag in cells), None


class _Games:
    """Collects the games as the parser meets them."""

    def __init__(self, path: Path) -> None:
        self.parser, self.found = expat.ParserCreate(), list[Record]()
        self.lines_above = self.chars_in_this_tag = self._depth = 0
        self._path = path
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.EntityDeclHandler = self._entity

    def refusal(self, cause: str) -> InputError:
        return InputError(f"{self._path}, line {self._line()}: {cause}")

    def _line(self) -> int:
        return self.lines_above + self.parser.CurrentLineNumber

    def _start(self, element: str, attributes: dict[str, str]) -> None:
        self.chars_in_this_tag, self._depth = 0, self._depth + 1
        if self._depth > MAX_NESTING:
            raise self.refusal(TOO_DEEP)
        if element.lower() == "game":
            fields = {column_name(name): text for name, text in attributes.items()}
            puzzle, problem = _givens(fields.pop("data", None))
            self.found.append((self._line(), {"puzzle": puzzle, **fields}, problem))

    def _end(self, _: str) -> None:
        self._depth -= 1

    def _entity(self, *_: object) -> None:
        raise self.refusal("XML that declares entities is not read")


def records_of_games(stream: TextIO, path: Path) -> Iterator[Record]:
    """A whole export is one line, so it is read in chunks."""
    games, start = _Games(path), stream.read(_CHUNK_CHARS)
    # XML allows nothing before its declaration, but editors put blank lines there.
    chunk = start.lstrip()
    games.lines_above = start.removesuffix(chunk).count("\n")
    try:
        while chunk:
            games.chars_in_this_tag += len(chunk)
            games.parser.Parse(chunk.rstrip("\x1a"))
            if games.chars_in_this_tag > _MAX_TAG_CHARS:
                raise games.refusal("a tag is longer than the limit of 1 MiB")
            yield from games.found
            games.found.clear()
            chunk = stream.read(_CHUNK_CHARS)
        games.parser.Parse("", True)
    except expat.ExpatError as error:
        raise games.refusal(f"cut off or damaged: {expat.ErrorString(error.code)}") from None
    yield from games.found
