"""Boards, explanations and tables as styled text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import polars as pl
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from pawdoku.errors import PawdokuError
from pawdoku.layout import Layout, layout_of
from pawdoku.records import Result
from pawdoku.rendering.text_board import board, legend
from pawdoku.rules import Rules
from pawdoku.steps import Step
from pawdoku.support.decoding import printable
from pawdoku.support.english import counted, spoken

_PAGE_ROWS = 1000
_WIDEST_CELL = 12_000
"""Room for the largest board with all its layers: a number in every cell, and a mark on every edge."""
_RESULT_COLUMNS = (
    "puzzle",
    "status",
    "tier",
    "clues",
    "givens",
    "rounds",
    "score",
    "effort",
    "needed_rules",
    "crux",
    "notes",
    "hardest",
    "error",
)


def plain(text: object, style: str = "") -> Text:
    return Text(printable(text), style)


def _beside(left: RenderableType, lines: Sequence[RenderableType]) -> Table:
    table = Table.grid(padding=(0, 3))
    table.add_column(no_wrap=True)
    table.add_row(left, Group(Text(), *lines))
    return table


def _round(rules: Rules, layout: Layout, cells: list[str], steps: Sequence[Step]) -> Text:
    """Writes the steps into `cells`, and draws the board with their cells picked out."""
    styles = {cell: "bold yellow" for step in steps for cell in step.sources}
    causes = {cell for step in steps for cell in step.causes}
    styles |= dict.fromkeys(causes, "bold underline cyan")
    eliminated = {cell for step in steps for cell, _ in step.eliminations}
    styles |= dict.fromkeys(eliminated, "bold red")
    for step in steps:
        step.write_on(cells, rules)
        styles |= dict.fromkeys(step.empty, "bold red")
        styles |= {cell: "bold reverse green" for cell, _ in step.placements}
    shown = [
        "-" if cell in eliminated and symbol == "." else symbol for cell, symbol in enumerate(cells)
    ]
    return board(rules, layout, shown, styles)


def _causes(side: int, cells: Sequence[str], step: Step) -> Text:
    """In words too, for output without colour."""
    places = (f"{cells[cell]} r{cell // side + 1}c{cell % side + 1}" for cell in step.causes)
    # Terrain may be a cause with no piece on it.
    places = (place.removeprefix(". ").removeprefix("x ") for place in places)
    return plain(f" [{', '.join(places)}]" * bool(step.causes), "cyan")


def explanation(rules: Rules, row: Result, steps: Sequence[Step]) -> Iterator[RenderableType]:
    """The verdict, the puzzle, then the board after each round beside that round's steps."""
    about = rules._game.about
    names = [*legend(rules), "x empty", "- ruled out in this round", "[ ] the pieces behind a step"]
    key = plain(", ".join(names), "dim")
    cells, layout = list(row["puzzle"]), layout_of(rules, row["puzzle"])
    tightest, remark = _bottleneck(rules, steps)
    yield plain(_verdict(row), "bold")
    if row["status"] == "fair" and steps:
        yield plain(remark)
    yield Text()
    yield _beside(
        board(rules, layout, cells, {}),
        [plain(about["title"], "bold"), *map(plain, rules.sentences), key],
    )
    rounds = groupby(enumerate(steps, 1), key=lambda numbered: numbered[1].round)
    for _, group in rounds:
        numbered = list(group)
        technique = numbered[0][1].technique
        tier = rules.techniques.get(technique, {}).get("tier")
        heading = f"{spoken(technique)} ({tier})" if tier else "empty marks"
        lines = [
            plain(f"{number}. {step.text}") + _causes(row["side"], cells, step)
            for number, step in numbered
        ]
        lines += [
            plain(f"Step {tightest} is the bottleneck.", "bold red")
            for number, _ in numbered
            if number == tightest
        ]
        yield Text()
        yield _beside(
            _round(rules, layout, cells, [step for _, step in numbered]),
            [plain(heading, "bold"), *lines],
        )


def _bottleneck(rules: Rules, steps: Sequence[Step]) -> tuple[int, str]:
    """The number of the step with most to hold in the head, else of the hardest; and why."""
    order, shared_round = ["empty", *rules.techniques], Counter(step.round for step in steps)
    number, step = max(
        enumerate(steps, 1),
        key=lambda pair: (
            pair[1].notes,
            order.index(pair[1].technique),
            -shared_round[pair[1].round],
        ),
        default=(0, None),
    )
    if step is None:
        return 0, ""
    if not step.notes:
        why = f"nothing has to be remembered, and {spoken(step.technique)} is the hardest technique"
    else:
        why = f"it rests on {counted(step.notes, 'deduction')} that must be held in the head"
    return number, f"The bottleneck is step {number}: {why}."


def _verdict(row: Result) -> str:
    return {
        "fair": f"Solved: fair, {row['tier']}, {row['rounds']} rounds, score {row['score']}.",
        "needs_trial": f"The techniques stall here (needs_trial). The one solution is {row['solution']}",
        "ambiguous": "The puzzle is ambiguous: it has more than one solution.",
        "unsolvable": f"The puzzle is unsolvable: {row['error'] or 'it has no solution'}.",
        "undecided": "The search limit was reached, so the puzzle is undecided.",
    }[row["status"]]


def aligned(frame: pl.DataFrame) -> Iterator[str]:
    """A header and one line for each row, never wrapped, so that puzzles can be copied."""
    columns = []
    for column in frame:
        cells = [column.name]
        cells += [
            ""
            if value is None
            else f"{value:.5g}"
            if isinstance(value, float)
            else printable(value)[:_WIDEST_CELL]
            for value in column
        ]
        width = max(map(len, cells))
        columns.append(
            [
                cell.rjust(width) if column.dtype.is_numeric() else cell.ljust(width)
                for cell in cells
            ]
        )
    return ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))


def result_lines(batches: Iterable[pl.DataFrame]) -> Iterator[str]:
    """Pages of results; the rows before an error in `batches` still come out."""
    page: list[pl.DataFrame] = []
    try:
        for batch in batches:
            page.append(batch)
            if sum(map(len, page)) >= _PAGE_ROWS:
                yield from _page_lines(page)
    except PawdokuError:
        yield from _page_lines(page)
        raise
    yield from _page_lines(page)


def _page_lines(page: list[pl.DataFrame]) -> Iterator[str]:
    results = pl.concat(page) if page else pl.DataFrame()
    page.clear()
    filled = [column.name for column in results if column.is_not_null().any()]
    return aligned(results.select(name for name in _RESULT_COLUMNS if name in filled))
