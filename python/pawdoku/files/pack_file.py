"""`pack.json` on disk."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from pawdoku.errors import InputError
from pawdoku.records import Pack
from pawdoku.support.decoding import PathLike, as_path
from pawdoku.support.documents import read_document
from pawdoku.support.options import whole_number

FORMAT = 3
_FORMAT_WITH_DATES = 3
PACK = "pack.json"
LEVELS = "levels.json"
PAGE = "play.html"
LEVELS_KIND = "pawdoku-levels"
WEEKDAY = "weekday"
"""A column of a daily pack's table, from 1 on Mondays."""


def pack_schema(format: int = 1) -> dict[str, Any]:
    """The JSON Schema of a `pack.json` of that `format`."""
    name = f"pack-{whole_number('format', format, 1, FORMAT)}.schema.json"
    schema: dict[str, Any] = json.loads((files("pawdoku") / "schemas" / name).read_bytes())
    return schema


def pack_path(path: PathLike) -> Path:
    path = as_path(path)
    return path / PACK if path.is_dir() else path


@cache
def _validator(part: str, format: int) -> Callable[[object], object]:
    import fastjsonschema

    schema = pack_schema(format)
    if part == "level":
        schema = schema["definitions"]["level"] | {"definitions": schema["definitions"]}
    else:
        del schema["properties"]["levels"]["items"]
    validator: Callable[[object], object] = fastjsonschema.compile(schema)
    return validator


def schema_fault(part: str, data: object, format: int) -> str | None:
    """What is wrong with the shape of a "level", or of a "pack" apart from its levels."""
    try:
        _validator(part, format)(data)
    except ValueError as error:
        return str(error).replace("data", part, 1)
    return None


def read_pack(path: PathLike, *, check_levels: bool = True) -> Pack:
    path = pack_path(path)
    document: Pack = read_document(path, "pack", FORMAT)
    if document.get("kind") == LEVELS_KIND:
        raise InputError(f"{path}: this holds only the boards; name the {PACK} beside it")
    if fault := schema_fault("pack", document, document["format"]):
        raise InputError(f"{path}: {fault}")
    for number, level in enumerate(document["levels"] if check_levels else (), 1):
        if fault := schema_fault("level", level, document["format"]):
            raise InputError(f"{path}, level {number}: {fault}")
    return document


def is_daily(document: Pack) -> bool:
    return document["format"] >= _FORMAT_WITH_DATES and "weeks" in document


def level_rows(document: Pack) -> Iterator[dict[str, Any]]:
    """A pack as a table. `tier` is the one that a level ships in."""
    for level in document["levels"]:
        grade = level["grade"].items()
        row = {name: value for name, value in grade if not isinstance(value, list | dict)} | {
            name: level.get(name) for name in ("id", "tier", "puzzle", "solution", "seconds")
        }
        if is_daily(document):
            row[WEEKDAY] = None
            with suppress(ValueError):
                row[WEEKDAY] = date.fromisoformat(level.get("date", "")).isoweekday()
        yield row


def pack_text(document: Pack) -> str:
    """One level on each line, so that an update reads well in a diff."""
    head = [
        f"{json.dumps(key)}: {json.dumps(value)},\n"
        for key, value in document.items()
        if key != "levels"
    ]
    levels = ",\n".join(json.dumps(level, separators=(",", ":")) for level in document["levels"])
    return f'{{\n{"".join(head)}"levels": [\n{levels}\n]\n}}\n'
