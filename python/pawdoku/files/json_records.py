"""The rows of JSON Lines, or of one JSON array, with every value as text."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

from pawdoku.decoding import clean_text
from pawdoku.files.delimited import Line, column_name
from pawdoku.files.documents import read_json

Record: TypeAlias = tuple[int, dict[str, str | None], str | None]
"""A row's place, its fields, and why it has none."""

# Puzzles of digits must keep their leading zeros and all their places.
_NUMBERS_AS_TEXT: dict[str, Any] = {"parse_int": str, "parse_float": str, "parse_constant": str}


def _record(number: int, value: object) -> Record:
    if isinstance(value, str):
        value = {"puzzle": value}
    if not isinstance(value, dict):
        return number, {}, "not a JSON object"
    fields = {
        column_name(clean_text(name)): field and clean_text(field)
        if isinstance(field, str | None)
        else json.dumps(field)
        for name, field in value.items()
    }
    return number, fields, None


def records_of_lines(lines: Iterator[Line]) -> Iterator[Record]:
    for number, text in lines:
        if text.strip():
            try:
                yield _record(number, json.loads(text, **_NUMBERS_AS_TEXT))
            except (ValueError, RecursionError) as error:
                yield number, {}, f"not valid JSON: {getattr(error, 'msg', 'nested too deeply')}"


def records_of_array(path: Path) -> Iterator[Record]:
    return (_record(*item) for item in enumerate(read_json(path, **_NUMBERS_AS_TEXT), 1))
