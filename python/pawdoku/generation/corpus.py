"""Corpora: folders of Parquet parts that survive a crash and can be extended.

A part is renamed into place before the manifest names it, and rows follow from the manifest's
`next_attempt` alone. So whatever a crash leaves beyond the manifest can be dropped and made again.
"""

from __future__ import annotations

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Unpack

import filelock
import polars as pl

from pawdoku import engine
from pawdoku.errors import GenerationError, InputError
from pawdoku.files.atomic import TEMPORARY_SUFFIX, clear_stale, make_folder, write_files
from pawdoku.files.manifest import MANIFEST, Manifest, Part, format_for, part_name
from pawdoku.files.writing import parquet_bytes
from pawdoku.generation.run import GenerateOptions, Request, Run, stacked
from pawdoku.rules import RulesLike, grader_of
from pawdoku.support.decoding import PathLike, as_path, is_litter
from pawdoku.support.options import log, whole_number

PART_ROWS = 32_768
PART_SECONDS = 30.0
"""A slow run writes smaller parts, so that a crash loses little."""

_LOCK = ".lock"


def scan_corpus(folder: PathLike) -> pl.LazyFrame:
    """A corpus's rows, lazily and in order. Raises InputError naming a damaged part."""
    parts = Manifest.read(as_path(folder)).checked_parts(as_path(folder))
    if not parts:
        raise InputError(f"{folder}: the corpus has no rows yet")
    return pl.scan_parquet(parts, glob=False)


def generate_corpus(
    rules: RulesLike, n: int, folder: PathLike, **options: Unpack[GenerateOptions]
) -> dict[str, Any]:
    """Start, resume or extend a corpus until it has `n` rows. Returns its manifest."""
    n, folder = whole_number("n", n), as_path(folder)
    stored = _stored_manifest(folder)
    if stored and options.get("seed") is None:
        options["seed"] = stored.seed
    run = Run(rules, options)
    with _sole_writer(folder):
        manifest = _resume(run, folder)
        if manifest.rows < n:
            _extend(run, manifest, folder, n)
    found = max(manifest.rows + manifest.duplicates, 1)
    log.info(
        "%s holds %d puzzles; duplicates dropped: %d (%.3f%% of those found)",
        *(folder, manifest.rows, manifest.duplicates, 100 * manifest.duplicates / found),
    )
    return manifest.to_dict()


def _stored_manifest(folder: Path) -> Manifest | None:
    if (folder / MANIFEST).exists():
        return Manifest.read(folder)
    for entry in folder.iterdir() if folder.is_dir() else ():
        if entry.name != _LOCK and entry.suffix != TEMPORARY_SUFFIX and not is_litter(entry):
            raise InputError(
                f"{folder}: not a corpus, and not empty ({entry.name}); name another folder"
            )
    return None


@contextmanager
def _sole_writer(folder: Path) -> Iterator[None]:
    make_folder(folder)
    # The system drops this lock when its holder dies, so a crash leaves none behind.
    lock = filelock.FileLock(folder / _LOCK, blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"{folder}: another process is writing this corpus") from None
    try:
        yield
    finally:
        lock.release()


def _resume(run: Run, folder: Path) -> Manifest:
    options = json.loads(json.dumps(asdict(run.request)))
    seed = options.pop("seed")
    generator = {"version": engine.GENERATOR_VERSION}
    rules = run.rules
    asked = Manifest(format_for(rules), rules.to_dict(), options, seed, generator, grader_of(rules))
    manifest = _stored_manifest(folder) or asked
    if differences := list(_differences(manifest, asked)):
        raise InputError(
            f"{folder}: this corpus was made with {'; '.join(differences)}. Name another folder"
        )
    parts = manifest.checked_parts(folder)
    unlisted = folder / part_name(len(parts))
    present = {path for path in folder.glob("*.parquet") if not is_litter(path)}
    for stranger in sorted(present - {*parts, unlisted}):
        raise InputError(
            f"{stranger}: not a part of this corpus, but it would be read as one; move it"
        )
    clear_stale(folder)
    unlisted.unlink(missing_ok=True)
    if manifest is asked:
        manifest.write(folder)
    for part in parts:
        run.engine.remember(pl.read_parquet(part, columns=["id"], glob=False))
    run.engine.skip_to(manifest.next_attempt)
    return manifest


def _differences(stored: Manifest, asked: Manifest) -> Iterator[str]:
    def bearing_on_rows(rules: dict[str, Any]) -> dict[str, Any]:
        relations = [{**rule, "text": None} for rule in rules.get("rules", [])]
        # As lists, because the order of the pieces matters.
        tables = ("entities", "clues", "terrain", "marks")
        pieces = {key: list(rules.get(key, {}).items()) for key in tables}
        return (
            rules
            | pieces
            | {"rules": relations}
            | dict.fromkeys(("title", "icons", "plurals", "calibration"))
        )

    pairs = {
        "generator version": (stored.generator.get("version"), asked.generator["version"]),
        "grader version": (stored.grader.get("version"), asked.grader["version"]),
    }
    # Another version has other defaults, so its rules would differ too, and mislead.
    if all(old == new for old, new in pairs.values()):
        ours, theirs = bearing_on_rows(asked.rules), bearing_on_rows(stored.rules)
        if keys := [key for key in ours | theirs if ours.get(key) != theirs.get(key)]:
            yield f"other rules (they differ in {', '.join(keys)})"
        # An option that is younger than the corpus was at its default.
        made = asdict(Request(stored.seed)) | stored.options
        pairs = {name: (made[name], value) for name, value in asked.options.items()}
        pairs["seed"] = stored.seed, asked.seed
    for name, (old, new) in pairs.items():
        if old != new:
            yield f"{name} {_as_typed(old)}, not {_as_typed(new)}"


def _as_typed(option: object) -> str:
    if isinstance(option, bool):
        return "on" if option else "off"
    return (
        "..".join(map(str, option))
        if isinstance(option, list)
        else "unset"
        if option is None
        else str(option)
    )


def _extend(run: Run, manifest: Manifest, folder: Path, n: int) -> None:
    earlier_duplicates = manifest.duplicates
    # Each batch with the engine's counters just after it: Ctrl-C may leave the engine further on.
    waiting: list[tuple[pl.DataFrame, dict[str, int]]] = []

    def write_part() -> None:
        rows, counters = stacked([batch for batch, _ in waiting]), waiting[-1][1]
        waiting.clear()
        data = parquet_bytes(rows.rechunk())
        write_files(folder, {part_name(len(manifest.parts)): data}, keep=False)
        updated = replace(
            manifest,
            parts=[*manifest.parts, Part(rows.height, hashlib.sha256(data).hexdigest())],
            next_attempt=counters["attempts"],
            duplicates=earlier_duplicates + counters["duplicate"],
        )
        updated.write(folder)
        vars(manifest).update(vars(updated))

    due = time.monotonic() + PART_SECONDS
    try:
        for batch in run.batches(n, manifest.rows):
            if batch.height:
                waiting.append((batch, run.engine.counters()))
            rows = sum(batch.height for batch, _ in waiting)
            if rows >= PART_ROWS or (rows and time.monotonic() > due):
                write_part()
                due = time.monotonic() + PART_SECONDS
    except GenerationError as error:
        if not (manifest.rows or waiting):
            # An empty corpus would only stand in the way of the corrected command.
            (folder / MANIFEST).unlink()
            raise
        raise GenerationError(f"{error}. Those found are in {folder}") from None
    finally:
        if waiting:
            write_part()
