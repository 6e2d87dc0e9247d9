"""Text without a header: the puzzles that the engine finds in it, and the fields beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import polars as pl

from pawdoku.errors import InputError
from pawdoku.files.batches import BATCH_ROWS, LINE, PROBLEM, in_batches, text_batches
from pawdoku.files.delimited import Line, Row, rows_of
from pawdoku.files.request import Reading
from pawdoku.rules import Rules

_MOST_FIELDS = 64
_LONGEST_GRID_LINES = 100


@dataclass(frozen=True)
class Found:
    """As the engine reports it; `line` and `last_line` are indices into the lines that it got."""

    line: int
    last_line: int
    text: str
    before: str
    after: str
    has_rival: bool
    problem: str | None

    def fields(self) -> tuple[list[str], list[str]]:
        """The other fields of its line: those before it, and those after."""
        before, after = self.before, self.after
        if not (before or after):
            return [], []
        if before[-1:] == after[:1] == '"':
            before, after = before[:-1].removesuffix("="), after[1:]
        before, after = before.removesuffix("'").rstrip(" "), after.removeprefix("'").lstrip(" ")
        separator = next((mark for mark in (after[:1], before[-1:]) if mark in (*",;|:\t",)), None)
        if separator is None:
            after, *comment = re.split(r"#|//", after, maxsplit=1)
            return before.split(), after.split() + comment

        def split(text: str) -> list[str]:
            return next(rows_of(iter([(0, text)]), separator))[1] if text else []

        return split(before.removesuffix(separator)), split(after.removeprefix(separator))


def find(rules: Rules, lines: Sequence[Line]) -> tuple[list[Found], list[int]]:
    """The puzzles, and the indices of the lines that are plainly none."""
    findings = rules._game.find([text for _, text in lines])
    return [Found(**found) for found in findings["puzzles"]], findings["skipped"]


def _puzzles(
    rules: Rules, lines: Iterator[Line], reading: Reading, source: object
) -> Iterator[tuple[int, Found]]:
    chunk: list[Line] = []
    count = first = 0
    while True:
        chunk += (more := list(islice(lines, BATCH_ROWS)))
        puzzles, skipped = find(rules, chunk)
        done = len(chunk)
        if len(more) == BATCH_ROWS:
            # A grid may go on in the next chunk, so the last lines are read again with that.
            done -= _LONGEST_GRID_LINES
            done = next(
                (found.line for found in puzzles if found.line < done <= found.last_line), done
            )
        yield from ((chunk[found.line][0], found) for found in puzzles if found.line < done)
        numbers = [chunk[index][0] for index in skipped if index < done]
        count, first = count + len(numbers), first or min(numbers, default=0)
        if len(more) < BATCH_ROWS:
            return reading.tell_skipped(source, count, first)
        chunk = chunk[max(done, len(chunk) - BATCH_ROWS) :]


def list_batches(
    rules: Rules, lines: Iterator[Line], reading: Reading, source: object
) -> Iterator[pl.DataFrame]:
    """Fields are named `column_1`, `column_2` and so on, as they stand on the first puzzle's line."""
    batches = in_batches(_puzzles(rules, lines, reading, source))
    first = next(batches)
    place = len(first[0][1].fields()[0]) if first else 0
    widths = (sum(map(len, found.fields())) for _, found in first)
    width = min(max(widths, default=0), max(_MOST_FIELDS, place))

    problems: dict[int, str] = {}

    def row(number: int, found: Found) -> Row:
        if found.problem:
            problems[number] = found.problem
        before, after = found.fields()
        if reading.column is not None:
            return number, [*before, found.text, *after]
        if found.has_rival:
            raise InputError(
                f"{source}, line {number}: there are several puzzles on this line; "
                f"choose one by its place, as in --column column_{len(before) + 1}"
            )
        others = before + after
        if len(others) > width:
            if not width:
                reading.tell(f"{source}: ignored the other fields from line {number} on", source)
            others = [*others[: width - 1], " ".join(others[width - 1 :])][:width]
        others += [""] * (width - len(others))
        return number, [*others[:place], found.text, *others[place:]]

    header = [f"column_{number}" for number in range(1, width + 2)]
    if reading.column is None:
        header[place] = "puzzle"
        if width:
            reading.tell(
                f"{source}: there is no header; the other fields of a puzzle's line are named by their places"
            )
    rows = (row(*item) for item in chain(first, chain.from_iterable(batches)))
    for batch in text_batches(header, rows, source):
        causes = pl.Series([problems.pop(line, None) for line in batch[LINE]], dtype=pl.String)
        yield batch.with_columns(pl.coalesce(PROBLEM, causes))
