"""Keeps a file that is about to be replaced, if it holds something that its successor lacks."""

from __future__ import annotations

import filecmp
import hashlib
import json
import os
import shutil
from itertools import count, zip_longest
from pathlib import Path
from typing import Any

import polars as pl

from pawdoku.support.options import log

_PAGES = (".html", ".htm")


def _seal(page: bytes) -> bytes:
    return b"\n<!-- pawdoku %s -->\n" % hashlib.sha256(page).hexdigest()[:16].encode()


def sealed(name: str, data: bytes) -> bytes:
    """A page ends in its checksum. Unless someone has edited it, it can be made again."""
    return data + _seal(data) if name.lower().endswith(_PAGES) else data


def _is_sealed(page: bytes) -> bool:
    length = len(_seal(b""))
    return page[-length:] == _seal(page[:-length])


def _holds(new: Any, old: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return all(_holds(new.get(key), value) for key, value in old.items())
    if old is None or old == new:
        return True
    if not (isinstance(old, list) and isinstance(new, list)):
        return False
    if all(isinstance(item, dict) and "id" in item for item in old + new):
        by_id = {item["id"]: item for item in new}
        return all(_holds(by_id.get(item["id"]), item) for item in old)
    return all(isinstance(item, str) for item in old + new) and set(old) <= set(new)


def _holds_rows(new: Path, old: Path) -> bool:
    before, after = (pl.scan_parquet(path, glob=False) for path in (old, new))
    names, rows = before.collect_schema().names(), before.select(pl.len()).collect().item()

    def digest(table: pl.LazyFrame) -> object:
        hashes = pl.struct(pl.all()).hash().bitwise_xor()
        return (
            table.select(names).head(rows).with_row_index("__row").select(hashes).collect().item()
        )

    has_notes = pl.read_parquet_metadata(old).keys() - {"ARROW:schema"}
    return not has_notes and digest(before) == digest(after)


def _holds_lines(new: Path, old: Path) -> bool:
    """The same lines, perhaps with more columns and more lines after them."""
    with old.open("rb") as before, new.open("rb") as after:
        for line, successor in zip_longest(before, after, fillvalue=b""):
            if not line:
                break
            if line != successor and not successor.startswith(line.rstrip(b"\n") + b","):
                return False
    return True


def _loses_nothing(old: Path, new: Path) -> bool:
    kind = old.suffix.lower()
    try:
        if kind in _PAGES:
            return _is_sealed(old.read_bytes())
        if kind == ".json":
            return _holds(json.loads(new.read_bytes()), json.loads(old.read_bytes()))
        return _holds_rows(new, old) if kind == ".parquet" else _holds_lines(new, old)
    except (
        ValueError,
        TypeError,
        OSError,
        RecursionError,
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
    ):
        return False


def keep_if_needed(old: Path, new: Path) -> None:
    """The copies are `NAME.replaced.EXT`, `NAME.replaced-2.EXT` and so on; none is overwritten."""
    if _loses_nothing(old, new):
        return
    for number in count(1):
        copy = old.with_stem(f"{old.stem}.replaced{f'-{number}' * (number > 1)}")
        if not os.path.lexists(copy):
            try:
                os.link(old.resolve(), copy)
            except OSError:
                shutil.copyfile(old, new.with_suffix(".old")).replace(copy)
            break
        if copy.is_file() and filecmp.cmp(old, copy, shallow=False):
            break
    log.warning("%s held something that the new one lacks, so it is kept as %s", old, copy)
