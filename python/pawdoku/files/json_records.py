"""The rows of a JSON file or of JSON Lines, with every value as text."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from pawdoku.files.batches import Number, Record, in_batches
from pawdoku.files.delimited import Line
from pawdoku.files.json_levels import Finder, Placed
from pawdoku.files.request import Reading
from pawdoku.support.documents import parse_json, read_json

# Puzzles of digits must keep their leading zeros and all their places.
_NUMBERS_AS_TEXT: dict[str, Any] = {
    # Arrays of cells repeat a few numbers, which need not be held once for each cell.
    "parse_int": lru_cache(256)(Number),
    "parse_float": Number,
    "parse_constant": str,
}


def is_document(path: Path, head: str) -> bool:
    """Whether a file that starts with `head` is one JSON value, and not one on each line."""
    first, _, rest = head.partition("\n")
    suffix = path.suffix.lower()
    if first.startswith(("[", "{")) and rest.strip():
        with suppress(ValueError):
            parse_json(first)
            return False
    if head.startswith("["):
        return suffix in (".json", ".jsonl", ".ndjson")
    return first.strip() == "{" or (head.startswith("{") and suffix == ".json")


def records_of_document(path: Path, reading: Reading) -> Iterator[Record]:
    """A row's place is its number."""
    rows = Finder(reading, path).in_document(read_json(path, **_NUMBERS_AS_TEXT))
    return ((number, fields, problem) for number, (_, fields, problem) in enumerate(rows, 1))


def _values(lines: Iterator[Line]) -> Iterator[Placed]:
    for number, text in lines:
        if text.strip():
            try:
                yield number, parse_json(text, **_NUMBERS_AS_TEXT)
            except json.JSONDecodeError as error:
                yield number, error


def records_of_lines(lines: Iterator[Line], reading: Reading, path: Path) -> Iterator[Record]:
    finder = Finder(reading, path)
    for is_damaged, values in groupby(_values(lines), lambda one: isinstance(one[1], ValueError)):
        if is_damaged:
            yield from ((number, {}, f"not valid JSON: {error.msg}") for number, error in values)
        else:
            for batch in in_batches(values):
                yield from finder.in_items(batch, {})
