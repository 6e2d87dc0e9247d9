"""JSON documents that carry a format version."""

from __future__ import annotations

import json
from typing import Any

from pawdoku.errors import InputError
from pawdoku.support.decoding import PathLike, read_text

MAX_DOCUMENT_CHARS = 256 << 20


def read_json(path: PathLike, **options: Any) -> Any:
    text = read_text(path, MAX_DOCUMENT_CHARS)
    try:
        return json.loads(text, **options)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: cut off or damaged: {error.msg}") from None
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path}: damaged: {error}") from None


def _whole_if_it_is(text: str) -> float:
    """JSON has one kind of number, and some tools write 1 as 1.0."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def read_document(path: PathLike, kind: str, newest: int) -> Any:
    document = read_json(path, parse_float=_whole_if_it_is)
    if not isinstance(document, dict) or type(document.get("format")) is not int:
        raise InputError(f"{path}: not a {kind}: it has no `format` number")
    if not 1 <= document["format"] <= newest:
        raise InputError(f"{path}: {kind} format {document['format']} needs a newer pawdoku")
    return document
