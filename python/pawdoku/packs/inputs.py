"""The designer's tables: times, picks and exclusions."""

from __future__ import annotations

import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field

from pawdoku.errors import InputError
from pawdoku.files.numbers import numbers
from pawdoku.files.reading import LINE
from pawdoku.files.tables import Source, label_of, read_named
from pawdoku.options import log, tier_or_none
from pawdoku.rules import Rules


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


def read_times(source: Source, rules: Rules) -> dict[str, Named]:
    """A puzzle with several rows gets their median."""
    table, label, timed = read_named(source, rules), label_of(source), dict[str, Named]()
    if "seconds" not in table.columns:
        raise InputError(f"{label}: there is no `seconds` column")
    table = table.select(LINE, "id", "puzzle", numbers(table, "seconds", label))
    if (untimed := table.filter(table["seconds"].is_null())).height:
        message = "%s: %d rows have no time and are left out; the first is line %d"
        log.warning(message, label, untimed.height, untimed[LINE][0])
    for line, id, puzzle, seconds in table.drop_nulls("seconds").rows():
        if seconds <= 0:
            raise InputError(
                f"{label}, line {line}: seconds must be more than zero, not {seconds:g}"
            )
        named = timed.setdefault(id, Named(f"{label}, line {line}", id, puzzle))
        named.puzzle = named.puzzle or puzzle
        named.times.append(seconds)
    return timed


def read_picks(source: Source, rules: Rules) -> dict[str, Named]:
    table, label, picks = read_named(source, rules), label_of(source), dict[str, Named]()
    if "position" in table.columns:
        table = table.with_columns(numbers(table, "position", label))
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


def read_excluded(sources: Iterable[Source], rules: Rules) -> set[str]:
    return {id for source in sources for id in read_named(source, rules)["id"]}
