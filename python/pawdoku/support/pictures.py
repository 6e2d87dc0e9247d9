"""A designer's own art: the picture files that a rule file names under `[icons]`."""

from __future__ import annotations

import base64
import re
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

from pawdoku.errors import InputError, RuleError
from pawdoku.support.decoding import open_bytes

# In Base64, all of them must fit into a rule file.
MAX_PICTURE_BYTES, MAX_ART_BYTES = 256_000, 700_000

_FILE_NAME = re.compile(r".+\.(png|webp|svg|jpe?g|gif|avif|bmp|tiff?)", re.IGNORECASE)
_SVG_ROOT = "{http://www.w3.org/2000/svg}svg"


def picture_files(icons: Mapping[str, str]) -> dict[str, str]:
    """Those icons that name a file."""
    return {piece: icon for piece, icon in icons.items() if _FILE_NAME.fullmatch(icon)}


def embedded(files: Mapping[str, str], rule_file: Path) -> dict[str, str]:
    """Each as a data URI, which pages show as an image, so that no script in it runs."""
    icons, total = {}, 0
    for piece, name in files.items():
        try:
            data = _read(name, rule_file.parent)
            if (total := total + len(data)) > MAX_ART_BYTES:
                raise InputError(
                    f"{name}: too large: all pictures together may have {MAX_ART_BYTES // 1000} KB"
                )
            icons[piece] = (
                f"data:image/{_kind(name, data)};base64,{base64.b64encode(data).decode()}"
            )
        except InputError as error:
            raise RuleError(f"{rule_file}: icons.{piece}: {error}") from None
    return icons


def _read(name: str, folder: Path) -> bytes:
    # A Windows path takes both kinds of slash.
    written = PureWindowsPath(name)
    # Someone else's rule file must not put your private pictures on a public page.
    if written.anchor or ".." in written.parts:
        raise InputError(f"{name}: a picture must be in the rule file's folder, or below it")
    if not (path := folder.joinpath(*written.parts)).is_file():
        raise InputError(f"{name}: there is no such file in {folder.absolute()}")
    with open_bytes(path) as stream:
        data = stream.read(MAX_PICTURE_BYTES + 1)
    if len(data) > MAX_PICTURE_BYTES:
        raise InputError(f"{name}: too large: a picture may have {MAX_PICTURE_BYTES // 1000} KB")
    return data


def _kind(name: str, data: bytes) -> str:
    """By what the file holds, whatever it is called."""
    if data.startswith(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR") and b"IEND" in data:
        return "png"
    is_whole = int.from_bytes(data[4:8], "little") + 8 <= len(data)
    if data.startswith(b"RIFF") and data[8:15] == b"WEBPVP8" and is_whole:
        return "webp"
    try:
        root = ElementTree.fromstring(data).tag
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        where = f" ({error})" * name.lower().endswith(".svg")
        raise InputError(f"{name}: not a whole PNG, WebP or SVG picture{where}") from None
    if root != _SVG_ROOT:
        raise InputError(
            f'{name}: browsers show an SVG file only if it starts with <svg xmlns="{_SVG_ROOT[1:-4]}">'
        )
    return "svg+xml"
