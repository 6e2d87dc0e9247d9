"""JSON documents that carry a format version."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from pawdoku.decoding import read_text
from pawdoku.errors import InputError

MAX_DOCUMENT_CHARS = 256 << 20


def read_document(path: Path, kind: str, newest: int) -> dict[str, Any]:
    try:
        document = json.loads(read_text(path, MAX_DOCUMENT_CHARS))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: cut off or damaged: {error.msg}") from None
    except (RecursionError, ValueError) as error:
        raise (
            error if isinstance(error, InputError) else InputError(f"{path}: damaged: {error}")
        ) from None
    if not isinstance(document, dict) or type(document.get("format")) is not int:
        raise InputError(f"{path}: not a {kind}: it has no `format`")
    if not 1 <= document["format"] <= newest:
        raise InputError(f"{path}: {kind} format {document['format']} needs a newer pawdoku")
    return document
