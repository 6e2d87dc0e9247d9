"""OpenSudoku's XML: a `game` element for each puzzle, with the board in its `data`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from pawdoku.errors import InputError
from pawdoku.files.batches import Record
from pawdoku.files.delimited import Line, column_name


def records_of_games(lines: Iterator[Line], path: Path) -> Iterator[Record]:
    parser, games = expat.ParserCreate(), list[Record]()

    def start(element: str, attributes: dict[str, str]) -> None:
        if element.lower() == "game":
            fields: dict[str, str | None] = {
                column_name(name): text for name, text in attributes.items()
            }
            games.append(
                (
                    first + parser.CurrentLineNumber,
                    {"puzzle": fields.pop("data", None)} | fields,
                    None,
                )
            )

    def refuse_entities(*_: object) -> None:
        raise InputError(f"{path}: XML that declares entities is not read")

    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse_entities
    first, has_begun = 0, False
    try:
        for number, text in lines:
            if not has_begun:
                # XML allows nothing before its declaration, but editors put blank lines there.
                first, has_begun, text = number - 1, bool(text.strip()), text.lstrip()
            parser.Parse(text + "\n" * has_begun)
            yield from games
            games.clear()
        parser.Parse("", True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(
            f"{path}, line {first + error.lineno}: cut off or damaged: {cause}"
        ) from None
    yield from games
