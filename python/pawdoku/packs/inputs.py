"""The designer's tables: times, picks and exclusions."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

import polars as pl

from pawdoku.errors import InputError, PuzzleError
from pawdoku.files.batches import LINE
from pawdoku.files.columns import MissingColumnError
from pawdoku.files.numbers import finished, numbers, warn_if_minutes
from pawdoku.files.pack_file import WEEKDAY
from pawdoku.files.request import Reading
from pawdoku.files.tables import Source, batches_of, identify, label_of
from pawdoku.files.whole_tables import check_size, whole_table
from pawdoku.rules import Rules
from pawdoku.support.english import counted
from pawdoku.support.options import log, tier_or_none

_NAMES = ("puzzle", "id")


@dataclass
class Named:
    """A puzzle that a table names, and what it says of it."""

    place: str
    id: str
    puzzle: str | None
    times: list[float] = field(default_factory=list)
    tier: str | None = None
    position: int | None = None

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)


def _named_batches(source: Source, rules: Rules, reading: Reading) -> Iterator[pl.DataFrame]:
    """Rows name puzzles by `puzzle` or `id`; the batches have both.

    A command may read several tables, so one that lacks the asked column is read as if none were asked.
    """
    check_size(source)
    try:
        first = next(batches := batches_of(source, _NAMES, reading))
    except MissingColumnError:
        first = next(batches := batches_of(source, _NAMES, replace(reading, column=None)))
    for batch in chain([first], batches):
        named = []
        for row in batch.select(LINE, *set(_NAMES) & set(batch.columns)).iter_rows(named=True):
            try:
                named.append(identify(rules, row))
            except PuzzleError as error:
                raise InputError(f"{label_of(source)}, line {row[LINE]}: {error}") from None
        yield batch.with_columns(
            pl.DataFrame(named, {"id": pl.String, "puzzle": pl.String}, orient="row")
        )


def _named_table(source: Source, rules: Rules, reading: Reading, *used: str) -> pl.DataFrame:
    batches = _named_batches(source, rules, reading)
    return whole_table(batches, [*_NAMES, *used], reading, label_of(source))


def read_times(source: Source, rules: Rules, reading: Reading) -> dict[str, Named]:
    """A puzzle with several rows gets their median."""
    table = _named_table(source, rules, reading, "seconds", "finished")
    label, timed = label_of(source), dict[str, Named]()
    if "seconds" not in table.columns:
        raise InputError(f"{label}: there is no `seconds` column")
    times, solved = numbers(table, "seconds", reading, label), finished(table)
    for line in table[LINE].filter(times.is_not_null() & solved.is_null()).head(1):
        raise InputError(f"{label}, line {line}: finished must be yes or no")
    warn_if_minutes(times, label)
    counts = times.is_not_null() & solved
    if (lines := table[LINE].filter(~counts)).len():
        message = "%s: left out %s without a finished solve's time; the first is line %d"
        log.warning(message, label, counted(lines.len(), "row"), lines[0])
    for line, id, puzzle, seconds in (
        table.select(LINE, "id", "puzzle", times).filter(counts).iter_rows()
    ):
        if seconds <= 0:
            raise InputError(
                f"{label}, line {line}: seconds must be more than zero, not {seconds:g}"
            )
        named = timed.setdefault(id, Named(f"{label}, line {line}", id, puzzle))
        named.puzzle = named.puzzle or puzzle
        named.times.append(seconds)
    return timed


def read_picks(source: Source, rules: Rules, reading: Reading) -> dict[str, Named]:
    table = _named_table(source, rules, reading, "tier", "position")
    label, picks = label_of(source), dict[str, Named]()
    if "position" in table.columns:
        table = table.with_columns(numbers(table, "position", reading, label))
    for row in table.iter_rows(named=True):
        place, position = f"{label}, line {row[LINE]}", row.get("position")
        if position is not None and (position < 1 or position % 1):
            raise InputError(f"{place}: position must be a whole number from 1, not {position:g}")
        if row["id"] in picks:
            raise InputError(f"{place}: this puzzle is already picked at {picks[row['id']].place}")
        try:
            tier = tier_or_none(str(row.get("tier") or "").lower() or None)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        picks[row["id"]] = Named(
            place, row["id"], row["puzzle"], tier=tier, position=position and int(position)
        )
    return picks


def read_boards(sources: Iterable[Source], rules: Rules, reading: Reading) -> dict[str, str | None]:
    """The ids that the tables name, each with its puzzle if a row has that."""
    boards: dict[str, str | None] = {}
    for source in sources:
        table = _named_table(source, rules, reading, WEEKDAY)
        for id, puzzle in zip(table["id"], table["puzzle"], strict=True):
            boards[id] = puzzle or boards.get(id)
    return boards


def read_excluded(sources: Iterable[Source], rules: Rules, reading: Reading) -> set[str]:
    return set(read_boards(sources, rules, reading))
