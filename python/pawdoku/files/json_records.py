"""The rows of JSON Lines, or of one JSON array, with every value as text."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pawdoku.decoding import clean_text
from pawdoku.files.batches import Number, Record
from pawdoku.files.delimited import Line, column_name
from pawdoku.files.documents import read_json

# Puzzles of digits must keep their leading zeros and all their places.
_NUMBERS_AS_TEXT: dict[str, Any] = {
    "parse_int": Number,
    "parse_float": Number,
    "parse_constant": str,
}


def _text(field: object) -> str | None:
    if field is None or isinstance(field, Number):
        return field
    return clean_text(field) if isinstance(field, str) else json.dumps(field)


def _record(number: int, value: object) -> Record:
    if isinstance(value, str):
        value = {"puzzle": value}
    if not isinstance(value, dict):
        return number, {}, "not a JSON object"
    fields = {column_name(clean_text(name)): _text(field) for name, field in value.items()}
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
