import hashlib
import json

import pawdoku
import pytest
from helpers import PETS, SAMPLES, board, fewest_symmetries, make_rules
from oracle import Oracle
from pawdoku import Puzzle, Rules


@pytest.mark.parametrize("vector", json.loads((SAMPLES / "ids.json").read_text()))
def test_ids_never_change(vector):
    assert Puzzle(Rules(vector["rules"]), vector["puzzle"]).id == vector["id"]


def test_the_id_is_the_documented_hash():
    rules = make_rules((2, 2), "A", "P", [("P", "A", [[0, 1]], "at_most", 0)])
    described = b"pawdoku 2x2 1 1\n0 2 0 0 0,-1\n1 1 0 0 0,1\n\n"
    # The only symmetry besides the identity flips the rows, which moves the clue to r4c1.
    digest = hashlib.sha256(described + bytes([0] * 12 + [3, 0, 0, 0])).hexdigest()
    assert Puzzle(rules, board(4, P="r1c1")).id == f"p{digest[:32]}"


def test_how_the_rules_are_written_is_no_part_of_the_id():
    beside = [[0, 1], [1, 0], [-1, 0], [0, -1]]
    rewritten = make_rules(
        entities="YZ",
        clues="W",
        rules=[("Y", "Z", beside, "at_least", 1), ("YZW", "W", beside, "exactly", 0)],
        max_givens=9,
        extra="[techniques.fish]\nenabled = false",
    )
    assert Puzzle(rewritten, PETS.replace("C", "W").replace("H", "Z")).id == Puzzle("pets", PETS).id


def test_other_rules_or_pieces_give_another_id():
    by_king = Rules(Rules.load("pets").source.replace("orthogonal", "king"))
    others = [
        Puzzle(by_king, PETS),
        Puzzle("pets", PETS.replace("H", "D")),
        Puzzle("pets", "x" + PETS[1:]),
    ]
    assert len({Puzzle("pets", PETS).id, *(puzzle.id for puzzle in others)}) == 4


@pytest.mark.parametrize("name", Rules.built_in())
def test_symmetric_puzzles_grade_alike(name):
    oracle = Oracle(Rules.load(name).source)
    for puzzle in pawdoku.generate(name, 5, seed=3)["puzzle"]:
        images = pawdoku.grade(name, list(oracle.images(puzzle)))
        assert images["puzzle"].n_unique() >= fewest_symmetries(name)
        assert images.drop("puzzle", "solution").n_unique() == 1


def test_a_monster_must_turn_with_the_board():
    left, right, unturned = board(R="r2c1"), board(L="r2c9"), board(R="r2c9")
    assert (
        Puzzle("monsters", left).id
        == Puzzle("monsters", right).id
        != Puzzle("monsters", unturned).id
    )
