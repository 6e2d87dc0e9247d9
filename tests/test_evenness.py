"""A game's generated boards come as often as their images under its own symmetries."""

import numpy as np
import pawdoku
import pytest
from oracle import Oracle
from pawdoku import Rules

FEWER = {
    "jigsaw": 800,
    "museum": 1500,
    "pond": 1500,
    "queens": 2000,
    "river": 1500,
    "star-battle": 200,
}
# Thousands of counts are compared, and the seed is fixed.
MOST_DEVIATIONS = 5


def symmetries(rules, sample):
    """Each as the cell that every cell comes from, and the new name of each piece."""
    oracle, (cells, colon, layers) = Oracle(rules.source), sample.partition(":")
    pieces = [*rules.entities.values(), *rules.clues.values()]
    numbered = "".join(chr(1000 + cell) for cell in range(len(cells)))
    probes = numbered, "".join(pieces).ljust(len(cells), ".")
    for moved, renamed in zip(
        *(list(oracle.images(probe + colon + layers)) for probe in probes), strict=True
    ):
        sources = [ord(symbol) - 1000 for symbol in moved[: len(cells)]]
        yield sources, {piece: renamed[sources.index(cell)] for cell, piece in enumerate(pieces)}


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
    ways = list(symmetries(rules, rows["puzzle"][0]))
    assert len(ways) >= 8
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
    ways = symmetries(Rules.load("pets"), rows["puzzle"][0])
    assert max(worst_deviation(leaning, *way) for way in ways) > MOST_DEVIATIONS
