"""All that it takes to draw a board, as the engine works it out. A cell is its index in the text."""

from __future__ import annotations

from dataclasses import dataclass

from pawdoku.rules import Rules


@dataclass(frozen=True)
class Cell:
    piece: str | None
    """The name of the entity or clue that stands here."""
    empty: bool
    """Whether it is marked empty."""
    region: int | None
    """Its box or region, from 1."""
    letter: str | None
    """The name of a puzzle's own region, in the first cell of each of its parts."""
    colour: str | None
    """That of a puzzle's own region, which no neighbour shares."""
    terrain: str | None
    number: int | None
    lit: bool
    """Whether it sees what the rules ask an empty cell to see, or holds that."""


@dataclass(frozen=True)
class Unit:
    kind: str
    """One of "box", "region", "row", "column", "diagonal" and "group"."""
    number: int
    cells: tuple[int, ...]


@dataclass(frozen=True)
class Place:
    """Where a number can stand."""

    place: str
    """Its key in puzzle text."""
    kind: str
    """One of "cell", "row", "column", "region" and "board"."""
    cell: int
    """The first of its cells."""
    most: int


@dataclass(frozen=True)
class Number:
    """One that the puzzle shows, at a `Place`."""

    place: str
    kind: str
    cell: int
    value: int


@dataclass(frozen=True)
class Mark:
    place: str
    name: str
    cells: tuple[int, int]
    """The one above its edge or to the left of it, and the other."""


@dataclass(frozen=True)
class Layout:
    side: int
    fills: bool
    """Whether no cell of a solution stays empty."""
    cells: tuple[Cell, ...]
    borders: tuple[tuple[int, int], ...]
    """The neighbours that lie in different boxes or regions, the earlier one first."""
    units: tuple[Unit, ...]
    numbers: tuple[Number, ...]
    places: tuple[Place, ...]
    marks: tuple[Mark, ...]


def layout_of(rules: Rules, board: str) -> Layout:
    found = rules._game.layout(board)
    return Layout(
        side=found["side"],
        fills=found["fills"],
        cells=tuple(Cell(**cell) for cell in found["cells"]),
        borders=tuple((one, other) for one, other in found["borders"]),
        units=tuple(
            Unit(one["kind"], one["number"], tuple(one["cells"])) for one in found["units"]
        ),
        numbers=tuple(Number(**number) for number in found["numbers"]),
        places=tuple(Place(**place) for place in found["places"]),
        marks=tuple(Mark(one["place"], one["name"], tuple(one["cells"])) for one in found["marks"]),
    )
