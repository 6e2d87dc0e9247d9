"""A board as styled text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rich.text import Text

from pawdoku.layout import Layout
from pawdoku.records import Piece
from pawdoku.rules import Rules, pieces_of

_MARK_SHAPES = {"equals": "=", "cross": "×", "bar": "#"}
_ENTRY = "bold cyan"


def _sign(mark: Piece) -> str:
    return _MARK_SHAPES.get(mark["shape"], mark["symbol"])


def _under_digits(rules: Rules) -> str | None:
    """The symbol of the clue that its number can stand for, where that can mean nothing else."""
    numbered = [clue["symbol"] for clue in rules._game.about["clues"] if clue["numbered"]]
    has_digits = any(symbol.isdigit() for symbol in pieces_of(rules).values())
    return numbered[0] if len(numbered) == 1 and not has_digits else None


def legend(rules: Rules) -> list[str]:
    """Each character of a board that needs a word, with that word."""
    about, hidden = rules._game.about, _under_digits(rules)
    names = [
        f"{piece['symbol']} {piece['label']}{' (or just its number)' * (piece['symbol'] == hidden)}"
        for piece in about["entities"] + about["clues"]
        if piece["label"] != piece["symbol"]
    ]
    names += [f".{kind['symbol'].lower()} {kind['label']}" for kind in about["terrain"]]
    return names + [f"{_sign(mark)} {mark['label']}" for mark in about["marks"]]


def _contents(
    rules: Rules, layout: Layout, symbols: Sequence[str], styles: Mapping[int, str]
) -> list[tuple[Text, Text]]:
    """For each cell: what stands on it, and what follows that: its number, and its terrain's small letter."""
    entities, terrain, hidden = rules.entities.values(), rules.terrain, _under_digits(rules)
    contents = []
    for cell, (own, symbol) in enumerate(zip(layout.cells, symbols, strict=False)):
        usual = "dim" if symbol in ".x" else "bold" if symbol in entities else "magenta"
        number = "" if own.number is None else str(own.number)
        if number and symbol == hidden:
            symbol, number = number, ""
        ground = terrain.get(own.terrain or "", "").lower().ljust(bool(terrain))
        following = Text.assemble((number, _ENTRY), (ground, "blue"))
        contents.append((Text(symbol, styles.get(cell, usual)), following))
    return contents


class _Grid:
    """The lines of one board."""

    def __init__(self, rules: Rules, layout: Layout, contents: list[tuple[Text, Text]]) -> None:
        self.layout, self.side, self.contents = layout, layout.side, contents
        signs = {mark["name"]: _sign(mark) for mark in rules._game.about["marks"]}
        self.marks = {mark.cells: signs[mark.name] for mark in layout.marks}
        self.borders = set(layout.borders)
        self.numbers = {(one.kind, one.cell): str(one.value) for one in layout.numbers}
        # Beside a board that has numbers of its own, labels say what they are.
        has_rivals = any(kind in ("row", "column") for kind, _ in self.numbers)
        self.prefixes = ("r", "c") if has_rivals else ("", "")
        self.margin = len(str(self.side)) + has_rivals
        self.width = max(self.margin, *(len(first) for first, _ in contents))
        self.after = 1 + max(len(following) for _, following in contents)
        # Boxes have walls at a few lines only. Marks, and regions with their names, may need any.
        self.is_spaced = bool(signs) or any(cell.letter for cell in layout.cells)
        self.gaps = [self.is_spaced or self.has_wall_before(0, line) for line in range(self.side)]

    def has_wall_above(self, row: int, column: int) -> bool:
        cell = row * self.side + column
        return row in (0, self.side) or (cell - self.side, cell) in self.borders

    def has_wall_before(self, row: int, column: int) -> bool:
        cell = row * self.side + column
        return 0 <= row < self.side and (column == 0 or (cell - 1, cell) in self.borders)

    def along_columns(self, words: Sequence[str], style: str) -> Text:
        placed = (
            f"{'  ' * gap}{word:>{self.width}}{' ' * self.after}"
            for gap, word in zip(self.gaps, words, strict=True)
        )
        return Text(f"{'':{self.margin}} {''.join(placed)}", style)

    def wall(self, row: int) -> Text:
        """The line above `row`."""
        line = Text().append(f"{'':{self.margin}} ", "dim")
        for column, gap in enumerate(self.gaps):
            cell, stroke = row * self.side + column, " -"[self.has_wall_above(row, column)]
            meets = self.has_wall_before(row - 1, column) or self.has_wall_before(row, column)
            name = (row < self.side and self.layout.cells[cell].letter) or stroke
            mark = self.marks.get((cell - self.side, cell))
            start = (("+" if meets else stroke) + stroke) * gap + stroke * (self.width - 1)
            # A region's name makes room for a mark.
            line.append(start[:-1] + name if mark else start, "dim")
            line.append(mark or name, _ENTRY if mark else "dim").append(stroke * self.after, "dim")
        return line.append("+", "dim")

    def row(self, row: int) -> Text:
        line = Text().append(f"{self.prefixes[0]}{row + 1}".rjust(self.margin) + " ", "dim")
        for column, gap in enumerate(self.gaps):
            first, following = self.contents[cell := row * self.side + column]
            mark = self.marks.get((cell - 1, cell))
            wall = mark or " |"[self.has_wall_before(row, column)]
            line.append(f"{wall} " * gap, _ENTRY if mark else "dim")
            line.append(" " * (self.width - len(first))).append(first).append(following)
            line.append(" " * (self.after - len(following)))
        number = self.numbers.get(("row", row * self.side))
        return line.append("|", "dim").append(f" {number}" if number else "", _ENTRY)

    def named_numbers(self) -> list[Text]:
        """Those of boxes or regions, which have no place in the grid."""
        lines = [
            f"{unit.kind} {self.layout.cells[unit.cells[0]].letter or unit.number}: {number}"
            for unit in self.layout.units
            if unit.kind in ("box", "region")
            and (number := self.numbers.get(("region", unit.cells[0])))
        ]
        lines = [", ".join(lines[start : start + 3]) for start in range(0, len(lines), 3)]
        return [Text(f"{'':{self.margin}} {line}", _ENTRY) for line in lines]


def board(rules: Rules, layout: Layout, symbols: Sequence[str], styles: Mapping[int, str]) -> Text:
    """`symbols` are shown in place of the layout's pieces, and `styles` pick some cells out."""
    grid, side = _Grid(rules, layout, _contents(rules, layout, symbols, styles)), layout.side
    total = grid.numbers.get(("board", 0))
    lines = [Text(f"{'':{grid.margin}} Total: {total}", _ENTRY)] if total else []
    labels = [f"{grid.prefixes[1]}{column + 1}" for column in range(side)]
    lines.append(grid.along_columns(labels, "dim"))
    for row in range(side + 1):
        lines += [grid.wall(row)] if grid.is_spaced or grid.has_wall_above(row, 0) else []
        lines += [grid.row(row)] if row < side else []
    below = [grid.numbers.get(("column", column), "") for column in range(side)]
    lines += [grid.along_columns(below, _ENTRY)] if any(below) else []
    return Text("\n", no_wrap=True).join(lines + grid.named_numbers())
