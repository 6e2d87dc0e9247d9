"""A game's generated boards come as often as their images under its own symmetries."""

import numpy as np
import pawdoku
import pytest
from helpers import fewest_symmetries
from oracle import Oracle
from pawdoku import Rules

FEWER = {
    "akari": 200,
    "binairo": 200,
    "jigsaw": 800,
    "minesweeper": 400,
    "museum": 1500,
    "paddock": 600,
    "picnic": 3000,
    "pond": 1500,
    "queens": 2000,
    "river": 1500,
    "star-battle": 200,
    "tango": 500,
    "tents": 800,
}
# Thousands of counts are compared, and the seed is fixed.
MOST_DEVIATIONS = 5


def symmetries(rules):
    """Each as the cell that every cell comes from, and the new name of each piece."""
    oracle = Oracle(rules.source)
    for moved, renaming in oracle.symmetries():
        sources = sorted(oracle.cells, key=moved.__getitem__)
        yield sources, {piece: renaming[piece] for piece in oracle.symbols.values()}


def worst_deviation(boards, sources, names):
    """In each cell, a piece on a board but not on its image should be as likely as the reverse."""
    worst, moved = 0, boards[:, sources]
    for piece, new_name in names.items():
        own, image = boards == ord(new_name), moved == ord(piece)
        gained, lost = (image & ~own).sum(axis=0), (own & ~image).sum(axis=0)
        worst = max(worst, (abs(gained - lost) / np.sqrt(np.maximum(gained + lost, 1))).max())
    return worst


def as_cells(boards):
    cells = "".join(board.split(":")[0] for board in boards)
    return np.frombuffer(cells.encode(), np.uint8).reshape(len(boards), -1)


@pytest.mark.parametrize("name", Rules.built_in())
def test_boards_are_even_under_a_games_symmetries(name):
    rules, rows = Rules.load(name), pawdoku.generate(name, FEWER.get(name, 8000), seed=1)
    ways = list(symmetries(rules))
    assert len(ways) >= fewest_symmetries(name)
    for boards in map(as_cells, rows.select("puzzle", "solution")):
        assert max(worst_deviation(boards, *way) for way in ways) < MOST_DEVIATIONS


def test_every_digit_is_as_likely_in_every_cell():
    boards = as_cells(pawdoku.generate("classic", 20_000, seed=1)["solution"])
    shares = np.array([(boards == ord(digit)).mean(axis=0) for digit in "123456789"])
    assert abs(shares - 1 / 9).max() < 0.01


def test_a_lean_would_be_seen():
    rows = pawdoku.generate("pets", 8000, seed=1)
    boards = as_cells(rows["solution"])
    leaning = boards[(boards[:, 40 - 1] != ord("H")) | (np.arange(8000) % 2 == 0)]
    ways = symmetries(Rules.load("pets"))
    assert max(worst_deviation(leaning, *way) for way in ways) > MOST_DEVIATIONS
