"""The rows of JSON Lines, or of one JSON array, with every value as text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pawdoku.files.batches import Number, Record
from pawdoku.files.delimited import Line, column_name
from pawdoku.support.decoding import clean_text
from pawdoku.support.documents import read_json

_ROWS_KEY = re.compile(r'"(puzzles|levels|games)"\s*:\s*\[')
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


def records_of_document(path: Path, head: str) -> Iterator[Record] | None:
    """The rows of an array, or of the one that an object has under a usual name; else None."""
    if head.startswith("["):
        rows = read_json(path, **_NUMBERS_AS_TEXT)
    elif path.suffix.lower() == ".json" and (key := _ROWS_KEY.search(head)):
        document = read_json(path, **_NUMBERS_AS_TEXT)
        rows = document.get(key[1]) if isinstance(document, dict) else None
    else:
        return None
    return (_record(*item) for item in enumerate(rows, 1)) if isinstance(rows, list) else None
