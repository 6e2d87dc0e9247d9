"""JSON documents that carry a format version."""

from __future__ import annotations

import json
import re
from itertools import accumulate
from typing import Any

from pawdoku.errors import InputError
from pawdoku.support.decoding import PathLike, read_text

MAX_DOCUMENT_CHARS = 256 << 20
MAX_NESTING = 100
TOO_DEEP = f"nested too deeply; the limit is {MAX_NESTING} levels"

_STEPS = dict.fromkeys(b"[{", 1) | dict.fromkeys(b"]}", -1)
_NO_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))


class _NestingError(json.JSONDecodeError):
    def __init__(self) -> None:
        super().__init__(TOO_DEEP, "", 0)


def _is_too_deep(text: str) -> bool:
    if text.count("[") + text.count("{") <= MAX_NESTING:
        return False
    unescaped = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = unescaped.translate(None, _NO_STRUCTURE).replace(b'""', b"")
    brackets = re.sub(b'"[^"]*"?', b"", marks)
    return MAX_NESTING + 1 in accumulate(map(_STEPS.__getitem__, brackets))


def parse_json(text: str, **options: Any) -> Any:
    """`json.loads`, with a limit on nesting that is the same on every Python."""
    if _is_too_deep(text):
        raise _NestingError
    return json.loads(text, **options)


def read_json(path: PathLike, **options: Any) -> Any:
    try:
        return parse_json(read_text(path, MAX_DOCUMENT_CHARS), **options)
    except InputError:
        raise
    except _NestingError as error:
        raise InputError(f"{path}: {error.msg}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: cut off or damaged: {error.msg}") from None
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path}: damaged: {error}") from None
    except MemoryError:
        raise InputError(f"{path}: there is not enough memory to read it") from None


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
