"""Boards, explanations and tables as styled text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

import polars as pl
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from pawdoku.errors import PawdokuError
from pawdoku.layout import Layout, layout_of
from pawdoku.records import Result
from pawdoku.rules import Rules
from pawdoku.steps import Step
from pawdoku.support.decoding import printable
from pawdoku.support.english import counted, spoken

_PAGE_ROWS = 1000
_WIDEST_CELL = 770
"""Room for the largest board with its regions and terrain."""
_RESULT_COLUMNS = (
    "puzzle",
    "status",
    "tier",
    "clues",
    "givens",
    "rounds",
    "score",
    "effort",
    "notes",
    "hardest",
    "error",
)


def plain(text: object, style: str = "") -> Text:
    return Text(printable(text), style)


def board(rules: Rules, layout: Layout, cells: Sequence[str], styles: Mapping[int, str]) -> Text:
    side, borders = layout.side, set(layout.borders)
    entities, terrain = rules.entities.values(), rules.terrain
    has_regions = any(cell.letter for cell in layout.cells)

    def is_walled_above(row: int, column: int) -> bool:
        cell = row * side + column
        return row in (0, side) or (cell - side, cell) in borders

    def is_walled_before(row: int, column: int) -> bool:
        cell = row * side + column
        return 0 <= row < side and (column == 0 or (cell - 1, cell) in borders)

    # Terrain follows what stands on it, as a small letter.
    width, after = len(str(side)), 1 + bool(terrain)
    # Boxes have walls at a few lines only; regions may have one at any, and get their names there.
    walled = [has_regions or is_walled_before(0, column) for column in range(side)]
    numbers = "".join(
        f"{'  ' * walled[column]}{column + 1:>{width}}{' ' * after}" for column in range(side)
    )
    text = Text(no_wrap=True).append(f"{'':{width}} {numbers}", "dim")
    for row in range(side + 1):
        above = [is_walled_above(row, column) for column in range(side)]
        if has_regions or any(above):
            wall = ""
            for column, stroke in enumerate("-" if is_wall else " " for is_wall in above):
                meets = is_walled_before(row - 1, column) or is_walled_before(row, column)
                corner = ("+" if meets else stroke) + stroke
                name = (row < side and layout.cells[row * side + column].letter) or stroke
                wall += corner * walled[column] + name.rjust(width, stroke) + stroke * after
            text.append(f"\n{'':{width}} {wall}+", "dim")
        if row == side:
            break
        text.append(f"\n{row + 1:>{width}} ", "dim")
        for column in range(side):
            symbol = cells[cell := row * side + column]
            usual = "dim" if symbol in ".x" else "bold" if symbol in entities else "magenta"
            gap = "| " if is_walled_before(row, column) else "  "
            text.append(gap * walled[column] + " " * (width - 1), "dim")
            text.append(symbol, styles.get(cell, usual))
            ground = terrain.get(layout.cells[cell].terrain or "", "")
            text.append(ground.lower().ljust(after), "blue")
        text.append("|", "dim")
    return text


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
    pieces = (
        piece for piece in about["entities"] + about["clues"] if piece["label"] != piece["symbol"]
    )
    names = [f"{piece['symbol']} {piece['label']}" for piece in pieces]
    names += [f".{kind['symbol'].lower()} {kind['label']}" for kind in about["terrain"]]
    legend = ", ".join(names)
    key = plain(
        f"{legend}{', ' if legend else ''}x empty, - ruled out in this round, [ ] the pieces behind a step",
        "dim",
    )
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
