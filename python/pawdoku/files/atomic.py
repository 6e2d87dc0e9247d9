"""Output that is written whole or not at all, and that destroys nothing."""

from __future__ import annotations

import os
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from pawdoku.errors import InputError
from pawdoku.files.replaced import keep_if_needed, sealed

TEMPORARY_SUFFIX = ".pawdoku-tmp"

_TEMPORARY = re.compile(rf"\.(\w+)(\.lock)?{re.escape(TEMPORARY_SUFFIX)}")
_NO_LOCK = (OSError, NotImplementedError)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"{folder}: a file is in the way of this folder") from None


def _places(folder: Path, token: str) -> tuple[Path, Path]:
    return folder / f".{token}{TEMPORARY_SUFFIX}", folder / f".{token}.lock{TEMPORARY_SUFFIX}"


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def clear_stale(folder: Path) -> None:
    """Removes what killed runs left. The system drops a run's lock when it dies."""
    names = (path.name for path in folder.glob(f".*{TEMPORARY_SUFFIX}"))
    for token in {match[1] for match in map(_TEMPORARY.fullmatch, names) if match}:
        scratch, lock = _places(folder, token)
        with suppress(*_NO_LOCK):
            with filelock.FileLock(lock, blocking=False):
                _remove(scratch)
            _remove(lock)


@contextmanager
def workspace(folder: Path, named: Path) -> Iterator[Path]:
    """A scratch folder inside `folder`. Errors within it are told of the path `named`."""
    make_folder(folder)
    clear_stale(folder)
    scratch, lock_path = _places(folder, secrets.token_hex(6))
    lock = filelock.FileLock(lock_path, thread_local=False)
    try:
        with suppress(*_NO_LOCK):
            lock.acquire()
        scratch.mkdir()
        yield scratch
    except OSError as error:
        if error.filename is None or TEMPORARY_SUFFIX in str(error.filename):
            raise OSError(error.errno, error.strerror or str(error), str(named)) from None
        raise
    finally:
        _remove(scratch)
        lock.release()
        _remove(lock_path)


def refuse_folder(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file")


def put_in_place(written: Path, path: Path, *, keep: bool = True) -> None:
    """With `keep`, a file in the way is kept if it holds something that the new one lacks."""
    with written.open("r+b") as stream:
        os.fsync(stream.fileno())
    if keep and path.is_file():
        keep_if_needed(path, written)
    written.replace(path)


def write_files(folder: Path, contents: Mapping[str, str | bytes], *, keep: bool = True) -> None:
    """No file is replaced until all are written."""
    for name in contents:
        refuse_folder(folder / name)
    with workspace(folder, folder / next(iter(contents))) as scratch:
        for number, (name, content) in enumerate(contents.items()):
            data = content.encode() if isinstance(content, str) else content
            (scratch / str(number)).write_bytes(sealed(name, data))
        for number, name in enumerate(contents):
            put_in_place(scratch / str(number), folder / name, keep=keep)
