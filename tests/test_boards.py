"""Regions, quotas, extra units and large sides: rule files, text, ids and generation."""

import hashlib
import json
import statistics
from collections import Counter

import pawdoku
import polars as pl
import pytest
from helpers import FAULTS, SAMPLES, make_rules, rule_file
from oracle import Oracle
from pawdoku import GenerationError, InputError, Puzzle, PuzzleError, RuleError, Rules
from scipy import ndimage

MAP = "AABBACBBCCDBCDDD"
TEXT = f"................:{MAP}"
ROWS = [MAP[start : start + 4] for start in range(0, 16, 4)]
ADDRESS = "https://puzz.link/p?starbattle/4/4/1/b70998"
APART = ("A", "A", "king", "at_most", 0)


def spelled(labels, between=""):
    return "\n".join(between.join(labels["ABCD".index(letter)] for letter in row) for row in ROWS)


def sizes(puzzle):
    return sorted(Counter(puzzle.split(":")[1]).values())


def is_connected(puzzle):
    regions, side = puzzle.split(":")[1], len(sizes(puzzle))
    rows = [regions[start : start + side] for start in range(0, side**2, side)]
    masks = ([[own == letter for own in row] for row in rows] for letter in set(regions))
    return all(ndimage.label(mask)[1] == 1 for mask in masks)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"regions": "iregular"}, 'regions: unknown kind of regions "iregular"; did you mean'),
        ({"regions": "none", "side": 17}, "side: must be from 4 to 16, not 17"),
        ({"regions": "jigsaw", "box": [3, 3]}, 'box: regions = "jigsaw" has no boxes'),
        ({"side": 8}, "side: boxes of 3×3 make a side of 9"),
        ({"per_unit": 0}, "per_unit: must be from 1 to 9"),
        ({"per_unit": 5}, "a row of 9 cells cannot hold 5 each of 2 entities"),
        ({"extra_units": ["diagonal"]}, 'extra_units[1]: unknown extra unit "diagonal"; did you'),
        ({"extra_units": ["r1c1", "r1c2"]}, "need a list of their own"),
        (
            {"extra_units": [["r1c1", "r10c1"]]},
            "extra_units[1][2]: expected a cell from r1c1 to r9c9",
        ),
        ({"extra_units": [["r1c1", "r1c1"]]}, "r1c1 is listed twice"),
        ({"extra_units": [["r1c1"]]}, "has 1 cells, but must hold 2 entities"),
    ],
)
def test_a_bad_key_is_named(keys, message):
    source = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    with pytest.raises(RuleError) as raised:
        Rules(f'{source}name = "test"\n[entities]\na = "A"\nb = "B"')
    assert message in str(raised.value)


def test_the_rules_say_what_every_unit_holds():
    rules = make_rules(
        entities="AB",
        regions="none",
        side=6,
        per_unit=2,
        extra_units=["diagonals", ["r2c2", "r1c1", "r1c2", "r3c3"]],
    )
    assert rules.sentences[0] == (
        "Every row and column holds exactly 2 each of As and Bs. So does each of the two long "
        "diagonals. So does group 1: r1c1, r1c2, r2c2 and r3c3. All other cells stay empty."
    )
    assert Rules.from_dict(rules.to_dict()) == rules
    assert (rules.box, rules.side, rules.regions, rules.per_unit) == (None, 6, "none", 2)
    assert (
        Rules.load("queens")
        .sentences[0]
        .startswith("Every row, column and region holds exactly one queen.")
    )


@pytest.mark.parametrize(
    "text",
    [
        MAP,
        TEXT,
        MAP.translate(str.maketrans("ABCD", "3x0b")),
        " ".join(ROWS),
        "/".join(ROWS),
        spelled("0123"),
        spelled("aAbB", " "),
        spelled(["10", "2", "33", "4"], ",") + "\n",
        spelled(["red", "blue", "green", "grey"], "\t").replace("\n", "\r\n"),
        spelled(["🟥", "🟦", "⬜\ufe0f", "🟨"]),
        json.dumps([[ord(letter) for letter in row] for row in ROWS]),
        "Monday\n" + spelled("ABCD"),
        "....\n" * 4 + "\n" + spelled("1234"),
        "\n".join(f"....:{row}" for row in ROWS),
        ADDRESS,
        "http://pzv.jp/p.html?starbattle/4/4/1/b70998",
        "4/4/1/b70998",
    ],
)
def test_a_map_is_read_in_any_form(text, tmp_path):
    assert Puzzle("queens", text).text == TEXT
    (tmp_path / "two.txt").write_text(f"{text}\n\n{text}\n", encoding="utf-8")
    assert (
        pl.concat(pawdoku.grade_file("queens", tmp_path / "two.txt"))["puzzle"].to_list()
        == [TEXT] * 2
    )


@pytest.mark.parametrize(
    ("rules", "text", "message"),
    [
        ("queens", MAP.replace("D", "C"), "has 3 regions, but a board of side 4 needs 4"),
        (
            "queens",
            MAP[:-1] + "E",
            'has 5 regions, but a board of side 4 needs 4; the smallest is "E", which starts at r4c4',
        ),
        ("queens", MAP + "A", "found 17 cells in the regions"),
        ("queens", "AABB\nACB\nCCDBB\nCDDD", "line 2 of the regions has 3 cells"),
        ("queens", "Q" + "." * 15, "cells with no regions"),
        ("queens", "." * 25 + f":{MAP}", "the cells are 5×5, but the regions 4×4"),
        ("queens", "K" + TEXT[1:], 'cell r1c1: unknown symbol "K"'),
        ("queens", f"{TEXT}:{MAP}", "more than 2 layers"),
        ("jigsaw", MAP, "side 4 takes 1 to 4 entities, not 9"),
        (
            make_rules(regions="jigsaw"),
            MAP,
            'region A ("A", which starts at r1c1) has 3 cells, but a jigsaw region has 4',
        ),
        (make_rules(regions="none"), TEXT, "these rules have no regions"),
        ("star-battle", ADDRESS, "1 stars to a unit, but these rules have per_unit = 2"),
        ("queens", ADDRESS[:-1], "5 digits of walls, but a board of side 4 has 6"),
        ("queens", ADDRESS[:-1] + "z", "character 6 of the walls"),
        ("queens", ADDRESS.replace("4/4", "4/5"), "must be a square"),
        ("queens", ADDRESS.replace("starbattle", "nurikabe"), 'the genre "nurikabe"'),
    ],
)
def test_a_bad_map_is_named(rules, text, message):
    with pytest.raises(PuzzleError) as raised:
        Puzzle(rules, text)
    assert message in str(raised.value)


@pytest.mark.parametrize("between", [":", " ", ","])
def test_givens_beside_their_map_are_kept(between):
    assert Puzzle("queens", f".Q..............{between}{MAP}").text == f".Q{TEXT[2:]}"


def test_a_damaged_map_spoils_no_other(tmp_path):
    good = pawdoku.generate("queens", 3, side="6..7", seed=1)["puzzle"]
    grids = []
    for text in good:
        regions, side = text.split(":")[1], Puzzle("queens", text).side
        grids.append("\n".join(regions[start : start + side] for start in range(0, side**2, side)))
    (tmp_path / "maps.txt").write_text(
        f"Day 1\n{grids[0]}\n\nDay 2\n{grids[1][1:]}\n\nDay 3\n{grids[2]}\n"
    )
    rows = pl.concat(pawdoku.grade_file("queens", tmp_path / "maps.txt"))
    assert rows["status"].to_list() == ["fair", "invalid", "fair"]
    assert rows["puzzle"][2] == good[2]


def test_addresses_are_written_and_read_back(cli, tmp_path):
    assert Puzzle("queens", MAP).to_puzzlink() == ADDRESS
    cli("generate", "star-battle", "-n", 4, "--side", "9..12", "--seed", 1, "-o", "stars.csv")
    addresses = cli("puzzlink", "star-battle", "stars.csv").stdout.split()
    read = [Puzzle("star-battle", address).text for address in addresses]
    assert read == pl.read_csv(tmp_path / "stars.csv")["puzzle"].to_list()
    refused = {"several pieces": "AABBACBBCCDBCDDA", "pieces or marks": "x" + TEXT[1:]}
    for message, text in refused.items():
        with pytest.raises(PuzzleError, match=message):
            Puzzle("queens", text).to_puzzlink()
    with pytest.raises(PuzzleError, match="only Star Battle"):
        Puzzle(make_rules(regions="irregular"), MAP).to_puzzlink()


def test_a_players_board_need_not_repeat_the_regions():
    puzzle = Puzzle("queens", pawdoku.generate("queens", 1, side=5, seed=1)["puzzle"][0])
    assert puzzle.hint(puzzle.solve()[:25]).kind == puzzle.hint(puzzle.solve()).kind == "solved"
    assert puzzle.hint(puzzle.to_numpy()) == puzzle.hint()
    assert [fault.kind for fault in Puzzle("queens", MAP).check("Q....Q..........")] == [
        "too_many"
    ] * 2
    with pytest.raises(PuzzleError, match="other regions"):
        Puzzle("queens", MAP).check("." * 16 + ":AAAABBBBCCCCDDDD")


def test_the_id_is_the_documented_hash():
    rules = make_rules(regions="irregular", per_unit=2, extra_units=["diagonals"])
    described = b"pawdoku irregular 1 0\nper_unit 2\ndiagonals\n\n"
    form = bytes([0] * 16 + [0] * 4 + [1] * 4 + [2] * 4 + [3] * 4)
    assert Puzzle(rules, "dcba" * 4).id == f"p{hashlib.sha256(described + form).hexdigest()[:32]}"


@pytest.mark.parametrize("vector", json.loads((SAMPLES / "ids-boards.json").read_text()))
def test_ids_never_change(vector):
    assert Puzzle(Rules(vector["rules"]), vector["puzzle"]).id == vector["id"]


def test_the_generated_side_is_no_part_of_an_id():
    ray = ("A", "A", "up", "at_most", 1)
    ids = {
        Puzzle(make_rules(rules=[ray], regions="irregular", side=side), MAP).id for side in (5, 12)
    }
    assert len(ids) == 1


@pytest.mark.parametrize(
    "keys",
    [
        {"box": (4, 4), "entities": "ABCDEFGHIJKLMNOP", "max_givens": 256},
        {
            "box": (3, 4),
            "entities": "AB",
            "clues": "P",
            "rules": [("P", "AB", "king", "at_most", 0)],
            "max_givens": 9,
        },
        {"entities": "123456789", "max_givens": 81, "extra_units": ["diagonals"]},
        {"regions": "none", "side": 6, "entities": "AB", "per_unit": 3, "max_givens": 36},
        {"regions": "jigsaw", "side": 7, "rules": [APART], "max_givens": 2},
        {"regions": "jigsaw", "side": 11, "entities": "ABCDEFGHIJK", "max_givens": 121},
        {"regions": "irregular", "side": 5, "entities": "ABCDE", "max_givens": 25},
        {"regions": "irregular", "side": 6, "max_givens": 0},
        {"regions": "irregular", "side": 16, "rules": [APART], "max_givens": 0},
        {"regions": "irregular", "side": 7, "entities": "AB", "max_givens": 1},
        {"regions": "irregular", "side": 7, "entities": "AB", "rules": [APART], "max_givens": 0},
        {
            "regions": "irregular",
            "side": 6,
            "clues": "P",
            "rules": [("A", "P", "king", "at_least", 1)],
            "max_givens": 0,
        },
        {
            "regions": "irregular",
            "side": 8,
            "rules": [APART],
            "extra_units": ["diagonals"],
            "max_givens": 0,
        },
        {"regions": "irregular", "side": 8, "per_unit": 2, "rules": [APART], "max_givens": 0},
        {"regions": "irregular", "side": 14, "per_unit": 3, "rules": [APART], "max_givens": 0},
    ],
)
def test_keys_combine(keys):
    source = rule_file(**keys)
    rows, oracle = pawdoku.generate(Rules(source), 2, seed=1, threads=1), Oracle(source)
    assert rows.equals(pawdoku.grade(Rules(source), rows["puzzle"]))
    for puzzle, solution in rows.select("puzzle", "solution").rows():
        assert oracle.solutions(puzzle, 2) == [solution]
        assert ":" not in puzzle or is_connected(puzzle)


@pytest.mark.parametrize(
    ("rules", "side", "message"),
    [
        ("star-battle", "7..10", "no board of side 7 obeys these rules"),
        ("pets", 8, "side: the boxes of these rules fix the side at 9"),
        ("queens", "8..17", "side: the side must be 4 to 16, not 17"),
        ("queens", "9..8", "the minimum 9 is above the maximum 8"),
        ("jigsaw", 8, "side 8 takes 1 to 8 entities, not 9"),
        (make_rules(regions="none", max_givens=0), 5, "the only puzzle is the blank board"),
        (make_rules(regions="irregular", entities="ABC", max_givens=1), 9, "at least 2 givens"),
    ],
)
def test_what_has_no_puzzles_is_refused(rules, side, message):
    with pytest.raises((GenerationError, InputError), match=message):
        pawdoku.generate(rules, 1, side=side, seed=1)


def test_rules_check_says_why_there_are_none():
    found = pawdoku.check_rules(make_rules(regions="none", side=6, per_unit=2, rules=[APART]))
    assert (found["obeyable"], found["puzzles"]) == (False, 0)
    assert found["advice"][0].startswith("No board of side 6")


def test_regions_resemble_published_ones():
    queens = [*map(sizes, pawdoku.generate("queens", 400, seed=1)["puzzle"])]
    assert 0.15 < statistics.mean(own[0] == 1 for own in queens) < 0.33
    assert 0.28 < statistics.median(own[-1] / 64 for own in queens) < 0.4
    stars = [*map(sizes, pawdoku.generate("star-battle", 40, seed=1)["puzzle"])]
    assert statistics.median(own[0] for own in stars) in (4, 4.5, 5, 5.5, 6)
    assert max(own[-1] for own in stars) < 25


def test_shapes_do_not_point_to_the_solution():
    """A guess at the middle of a region is right no more often than one at any of its cells."""
    hits = expected = 0
    for solution in pawdoku.generate("queens", 300, seed=1)["solution"]:
        cells, regions = solution.split(":")
        for letter in set(regions):
            own = [complex(*divmod(cell, 8)) for cell in range(64) if regions[cell] == letter]
            middle = min(own, key=lambda place, own=own: abs(place - sum(own) / len(own)))
            hits += cells[int(middle.real) * 8 + int(middle.imag)] == "Q"
            expected += 1 / len(own)
    assert hits < 1.15 * expected


def test_a_blank_jigsaw_is_ambiguous():
    drawn = pawdoku.generate("jigsaw", 60, seed=1)["puzzle"].str.split(":").list.last()
    maps = [(FAULTS / "blank_jigsaw.txt").read_text().strip(), *drawn]
    assert set(pawdoku.grade("jigsaw", maps)["status"]) == {"ambiguous"}
