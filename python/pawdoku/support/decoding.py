"""Text files in the encodings that editors and spreadsheets save.

Libraries that detect encodings judge a sample, and so garble a name that comes late in a long file.
"""

from __future__ import annotations

import codecs
import io
import os
import re
from pathlib import Path
from typing import TextIO, TypeAlias

from pawdoku.errors import InputError

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

PathLike: TypeAlias = str | os.PathLike[str]

_WINDOWS_FALLBACK = "pawdoku.cp1252"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return bytes(error.object[error.start : error.end]).decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS_FALLBACK, _as_windows_text)


def _encoding_of(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if head[1::2].count(0) > len(head) / 4 > head[::2].count(0):
        return "utf-16-le"
    if head[::2].count(0) > len(head) / 4 > head[1::2].count(0):
        return "utf-16-be"
    return "utf-8-sig"


def as_path(path: PathLike) -> Path:
    """With `~` expanded, as a shell would have done."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises for a name like ~$a.xlsx


def is_litter(path: Path) -> bool:
    """What macOS and Windows leave in folders."""
    return path.name.startswith("._") or path.name.lower() in (
        ".ds_store",
        "thumbs.db",
        "desktop.ini",
    )


def open_bytes(path: PathLike) -> io.BufferedReader:
    try:
        return as_path(path).open("rb")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {cause}") from None


def as_text(stream: io.BufferedReader) -> TextIO:
    """UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark, with any line ends."""
    encoding = _encoding_of(stream.peek(256)[:256])
    errors = _WINDOWS_FALLBACK if encoding == "utf-8-sig" else "replace"
    return io.TextIOWrapper(stream, encoding=encoding, errors=errors)


def read_text(path: PathLike, limit: int) -> str:
    """A whole file of at most `limit` bytes."""
    with as_text(open_bytes(path)) as stream:
        size = os.fstat(stream.fileno()).st_size
        # A pipe has no size, so it is read up to the limit.
        if size <= limit and len(text := stream.read((size or limit) + 1)) <= limit:
            return text
    raise InputError(f"{path}: too large; the limit is {limit >> 20} MiB")


def printable(text: object) -> str:
    """With control characters spelled out, so that a user's text cannot drive the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def clean_text(text: str) -> str:
    """Without lone surrogates, which undecodable arguments and file names carry."""
    return text.encode(errors="replace").decode()
