"""Splits plain text into puzzles: one on a line, or one over several lines."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pawdoku.boards import symbols_by_code
from pawdoku.files.delimited import Line, Row
from pawdoku.rules import Rules

_LAYOUT = re.compile(r"[\s|+\ufeff\u2500-\u257f]")
_RULE_LINE = re.compile(r"[\s|+=\-\ufeff\u2500-\u257f]*")
_MISCOUNT = 2
"""A line this near to a row's length still counts as one, so that a typo spoils only its grid."""


def puzzles_of(lines: Iterator[Line], rules: Rules) -> Iterator[Row]:
    side, symbols = rules.side, set(f"{symbols_by_code(rules)}0_".lower())
    grid: list[Line] = []

    def flush() -> Iterator[Row]:
        if len(grid) > 2:
            yield grid[0][0], ["\n".join(text for _, text in grid)]
        else:
            yield from ((number, [text]) for number, text in grid)
        grid.clear()

    for number, text in lines:
        if text.lstrip().startswith("#"):
            continue
        if _RULE_LINE.fullmatch(text):
            # A blank line may part the bands of one grid.
            if not text.strip() and len(grid) % rules.box[0]:
                yield from flush()
            continue
        cells = _LAYOUT.sub("", text).lower()
        if (
            abs(len(cells) - side) <= _MISCOUNT
            and sum(cell in symbols for cell in cells) > len(cells) / 2
        ):
            grid.append((number, text))
            if len(grid) == side:
                yield from flush()
        else:
            yield from flush()
            yield number, [text]
    yield from flush()
