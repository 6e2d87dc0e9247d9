"""A game has one grade, however its units are written, and so whichever build runs it."""

import random
import re

import pawdoku
import polars as pl
import pytest
from helpers import FAULTS, TIERS, generate_what_exists, shown_cells, with_cell
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pawdoku import Rules
from random_rules import BOARD_SEEDS, SCENE_SEEDS, random_rule_file


def box_of(rules, cell):
    (height, width), (row, column) = rules.to_dict()["box"], divmod(cell, rules.side)
    return row // height * height + column // width


def named_twice(rules, cells):
    names = [f"r{cell // rules.side + 1}c{cell % rules.side + 1}" for cell in cells]
    return Rules(f"extra_units = {[names]}\n{rules.source}")


def results(rules, puzzles):
    graded = pawdoku.grade(rules, puzzles).drop("id", "puzzle", "error")
    return graded.with_columns(pl.col("solution").str.split(":").list.first())


def check_one_grade(rules, puzzles, rng):
    """Boxes run on the plain build, and each other way on the general one."""
    side, expected = rules.side, results(rules, puzzles)
    boxes, chosen = [box_of(rules, cell) for cell in range(side**2)], rng.randrange(side)
    for unit in (
        [cell for cell, box in enumerate(boxes) if box == chosen],
        range(chosen * side, (chosen + 1) * side),
        range(chosen, side**2, side),
    ):
        assert results(named_twice(rules, unit), puzzles).equals(expected)
    mapped = re.sub(r"(?m)^box = .*\n", "", rules.source)
    layer = ":" + "".join(chr(65 + box) for box in boxes)
    with_map = [puzzle[: side**2] + layer + puzzle[side**2 :] for puzzle in puzzles]
    regions = rng.choice(["jigsaw", "irregular"])
    by_map = results(Rules(f'regions = "{regions}"\nside = {side}\n{mapped}'), with_map)
    assert by_map.equals(expected)


def with_weakened(puzzles, rng):
    shown = [(one, shown_cells(one)) for one in puzzles]
    return [*puzzles, *(with_cell(one, rng.choice(cells), ".") for one, cells in shown if cells)]


@settings(max_examples=60)
@given(st.integers(0, BOARD_SEEDS - 1) | st.integers(SCENE_SEEDS, SCENE_SEEDS + 2**31))
def test_a_random_plain_game_has_one_grade(seed):
    rules, rng = Rules(random_rule_file(seed)), random.Random(seed)
    assume(rules.regions == "boxes" and rules.to_dict().get("per_unit", 1) == 1)
    puzzles = [*generate_what_exists(rules, 12, seed=seed).get_column("puzzle", default=[])]
    assume(puzzles)
    check_one_grade(rules, with_weakened(puzzles, rng), rng)


@pytest.mark.parametrize(
    "name", ["christmas", "classic", "farm", "monsters", "pets", "wolf-goat-cabbage", "river"]
)
def test_a_built_in_game_has_one_grade(name):
    drawn = [pawdoku.generate(name, 15, tier=tier, seed=1)["puzzle"] for tier in TIERS]
    rng = random.Random(1)
    check_one_grade(Rules.load(name), with_weakened([*pl.concat(drawn)], rng), rng)


@pytest.mark.parametrize(
    ("name", "twice", "puzzle", "expected"),
    [
        ("pets", "pets-box1", "two-builds", {"hardest": "partner_line", "rounds": 13}),
        ("monsters", "monsters-row1", "monsters", {"tier": "medium"}),
    ],
)
def test_a_unit_that_is_named_again_changes_no_grade(name, twice, puzzle, expected):
    puzzle = (FAULTS / f"{puzzle}.txt").read_text().strip()
    for rules in (name, FAULTS / f"{twice}.toml"):
        assert pawdoku.Puzzle(rules, puzzle).grade().items() >= expected.items()
