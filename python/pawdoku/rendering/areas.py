"""A board's boxes or regions and its terrain, as pictures need them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pawdoku.rules import Rules

PALETTE = (
    "#77aadd",
    "#eedd88",
    "#ee8866",
    "#dddddd",
    "#44bb99",
    "#ffaabb",
    "#99ddff",
    "#bbcc33",
    "#aaaa00",
)
"""Paul Tol's "light" scheme, made to be told apart by the colour-blind and to carry black text."""


@dataclass(frozen=True)
class Areas:
    side: int
    of_cell: Sequence[object]
    """Equal for the cells of one box or region; without either, for all."""
    are_regions: bool
    terrain: str
    """Each cell's symbol; empty if the rules have none."""

    @staticmethod
    def of(rules: Rules, board: Sequence[str]) -> Areas:
        """`board` is puzzle text in its plain form."""
        cells, *layers = "".join(board).split(":")
        side, terrain = math.isqrt(len(cells)), layers.pop() if rules.terrain and layers else ""
        if layers:
            return Areas(side, layers[0], True, terrain)
        rows, columns = rules.box or (side, side)
        boxes = [(cell // side // rows, cell % side // columns) for cell in range(len(cells))]
        return Areas(side, boxes, False, terrain)

    def at(self, row: int, column: int) -> object:
        """None off the board."""
        is_on = 0 <= row < self.side and 0 <= column < self.side
        return self.of_cell[row * self.side + column] if is_on else None

    def _neighbours(self, cell: int) -> Iterator[int]:
        row, column = divmod(cell, self.side)
        steps = (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)
        return (r * self.side + c for r, c in steps if self.at(r, c) is not None)

    def letters(self) -> dict[int, str]:
        """A region's name stands in the first cell of each of its pieces."""
        letters, seen = {}, set[int]()
        for first, letter in enumerate(self.of_cell if self.are_regions else ()):
            if first not in seen:
                letters[first], piece = str(letter), {first}
                while piece:
                    seen |= piece
                    around = {other for cell in piece for other in self._neighbours(cell)}
                    piece = {cell for cell in around - seen if self.of_cell[cell] == letter}
        return letters

    def colours(self) -> dict[str, str]:
        """Each region has its own while they last, and then one that no neighbour has."""
        touching: dict[str, set[str]] = {}
        for cell, letter in enumerate(self.of_cell if self.are_regions else ()):
            around = (str(self.of_cell[other]) for other in self._neighbours(cell))
            touching.setdefault(str(letter), set()).update(around)
        colours, uses = dict[str, str](), Counter[str]()
        for region in sorted(touching, key=lambda region: -len(touching[region])):
            near = {colours.get(other) for other in touching[region]}
            *_, colours[region] = min(
                (colour in near, uses[colour], place, colour)
                for place, colour in enumerate(PALETTE)
            )
            uses[colours[region]] += 1
        return colours
