"""A record is read whole, or refused for its true cause. No remainder of one is graded."""

import hashlib
import json
import os
import re
import subprocess
import sys
from functools import cache
from math import isqrt

import pawdoku
import polars as pl
import pytest
from helpers import FAULTS
from pawdoku import InputError, Puzzle, PuzzleError

FILES = FAULTS / "files"
A = "...4..75......3...19.8...3...8..5..6..52.8.9.........7.4......3.7..92..426......."
JIGSAWS = [
    line.replace(",", ":") for line in (FILES / "jigsaw_columns.csv").read_text().split()[1:]
]
TENTS = ".T............T..T..T...T:r1=1/r2=1/r3=1/r4=2/r5=0/c1=1/c2=0/c3=2/c4=0/c5=2"
COLOURS = [f"#{number * 0x0F1317:06x}" for number in range(1, 17)]


@cache
def made(rules, side=None):
    if rules == "jigsaw":
        return JIGSAWS
    return pawdoku.generate(rules, 2, side=side, seed=1)["puzzle"].to_list()


def rows(layer):
    side = isqrt(len(layer))
    return [layer[start : start + side] for start in range(0, side * side, side)]


def grid(layer, between=""):
    return "\n".join(between.join(row) for row in rows(layer))


def regions(puzzle, labels=range(16)):
    return [labels[ord(letter) - ord("A")] for letter in puzzle.split(":")[1]]


def graded(rules, path, **options):
    return pl.concat(pawdoku.grade_file(rules, path, **options))


@pytest.fixture
def read(tmp_path):
    """Each record's puzzle, or its error."""

    def puzzles(rules, content, name="a.txt", **options):
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (tmp_path / name).write_text(text, encoding="utf-8")
        try:
            found = graded(rules, tmp_path / name, **options)
        except InputError as error:
            return [str(error)]
        texts = pl.when(pl.col("status") == "invalid").then("error").otherwise("puzzle")
        return found.select(texts).to_series().to_list()

    return puzzles


@pytest.mark.parametrize(
    ("rules", "name", "count"),
    [
        ("jigsaw", "jigsaw_columns.csv", 2),
        ("jigsaw", "jigsaw_zeros.txt", 2),
        ("jigsaw", "map_first.txt", 1),
        ("queens", "hex_colours.txt", 1),
        ("queens", "game_levels.json", 2),
        ("queens", "indented.json", 1),
        ("queens", "bare_array.json", 1),
        ("classic", "null_blanks.jsonl", 2),
        ("classic", "export_v3.opensudoku", 2),
        ("classic", "export_v5.opensudoku", 2),
        ("classic", "simple_sudoku_copy.txt", 1),
        ("queens", "level_source.ts", 1),
    ],
)
def test_known_files_are_read(rules, name, count):
    assert graded(rules, FILES / name)["status"].to_list() == ["fair"] * count


@pytest.mark.parametrize(
    ("rules", "name", "cause"),
    [
        ("queens", "too_large.txt", "line 1: the grid has 25 rows of 25 cells, .* at most 16"),
        ("queens", "sbn.txt", "form (that )?is (not )?known"),
        ("queens", "label_per_line.ts", "nothing in it has a form that is known"),
        ("star-battle", "size_prefix.txt", "line 1: this form is not known"),
    ],
)
def test_known_files_are_refused_with_a_form_that_works(rules, name, cause):
    with pytest.raises(InputError, match=cause) as raised:
        graded(rules, FILES / name)
    assert Puzzle(rules, str(raised.value).split()[-1]).grade()["status"] == "fair"


def test_known_files_with_one_bad_record():
    stars = graded("star-battle", FILES / "stars_field.jsonl")
    assert stars["status"].to_list() == ["fair", "invalid"]
    assert stars["error"][1] == "line 2: `stars` is 1, but these rules have per_unit = 2"
    addresses = graded("queens", FILES / "addresses.txt")
    assert addresses["puzzle"].to_list()[:3] == ["." * 16 + ":AABBACBBCCDBCDDD"] * 3
    assert addresses["error"][3].startswith("line 4: the address holds a saved file")


def test_a_players_digits_are_no_givens(read):
    library = graded("classic", FILES / "hodoku_library.txt")
    assert library.select("tier", "givens").rows() == [("hard", 25)]
    cells = ["+3", *A[1:]]
    assert read("classic", f"{''.join(cells)} +1.5\n\n{grid(cells, ' ')}") == [A, A]
    assert read("classic", "+".join(rows(A))) == [A]
    assert read("jigsaw", "+4" + JIGSAWS[0][1:]) == JIGSAWS[:1]
    first, second = read("classic", f"{grid(A)}\n\n{grid('3' + A[1:])}")
    assert first == A and "may be a player's position" in second
    mask = [cell != "." for cell in A]
    records = [{"board": board, "fixed": mask} for board in (A, "3" + A[1:])]
    first, second = read("classic", records, "a.json")
    assert first == A and "`fixed` shows other cells" in second


@pytest.mark.parametrize(("version", "notes"), [(1, "1,2,"), (2, "5"), (4, "5|0"), (5, "5|0|2")])
def test_an_opensudoku_export_of_any_length(read, version, notes):
    cells = "".join(f"9|{notes}|1|" if cell == "." else f"{cell}|{notes}|0|" for cell in A)
    games = [
        f'<game note="{"x" * 400_000}" data="version: {n}&#10;{cells}"/>' for n in (version, 9)
    ]
    found = read("classic", f"<opensudoku>{games[0] * 3}{games[1]}</opensudoku>")
    assert found[:3] == [A] * 3 and "version 9 is not known" in found[3]


def as_array(layer):
    return rows([None if cell == "." else cell for cell in layer])


LAYOUTS = {
    "fields": lambda both: "\n".join(f"{a},7,{b},easy" for a, b in both),
    "lines": lambda both: "\n".join(f"{a}\n{b}" for a, b in both),
    "grids": lambda both: "\n".join(f"{grid(a)}\n{grid(b)}" for a, b in both),
    "titled grids": lambda both: "\n".join(
        f"Puzzle 12\n{grid(a, ' ')}\n\nSecond layer:\n{grid(b, ' ')}\n" for a, b in both
    ),
    "columns": lambda both: "one;n;two\n" + "\n".join(f"{a};1;{b}" for a, b in both),
    "nested": lambda both: {
        "data": {"easy": [{"n": 1, "board": {"a": as_array(a), "b": b}} for a, b in both]}
    },
    "pairs": lambda both: json.dumps([[a, b] for a, b in both]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("rules", "blank"), [("jigsaw", "."), ("jigsaw", "0"), ("pond", ".")])
def test_layers_are_put_together_in_any_order(read, rules, blank, order, layout):
    both = [puzzle.replace(".", blank).split(":")[::order] for puzzle in made(rules)]
    name = "a.json" if layout in ("nested", "pairs") else "a.txt"
    assert read(rules, LAYOUTS[layout](both), name) == made(rules)


@pytest.mark.parametrize("labels", ["012345678", "123456789"])
def test_digits_are_told_apart_as_givens_regions_and_solution(read, labels):
    cells, solution = JIGSAWS[0][:81].replace(".", "0"), Puzzle("jigsaw", JIGSAWS[0]).solve()[:81]
    layers = [cells, "".join(regions(JIGSAWS[0], labels)), solution]
    for a, b, c in [(0, 1, 2), (1, 0, 2), (0, 2, 1)]:
        ordered = [layers[a], layers[b], layers[c]]
        for text in (" ".join(ordered), "a,b,c\n" + ",".join(ordered)):
            assert read("jigsaw", text) == JIGSAWS[:1]
        assert read("jigsaw", "\n\n".join(map(grid, ordered * 2))) == JIGSAWS[:1] * 2


def test_a_layer_is_never_graded_without_the_other(read):
    (cells, areas), (other_cells, other_areas) = (puzzle.split(":") for puzzle in JIGSAWS)
    for header in ("", "puzzle,regions\n", "givens,regions\n"):
        first, second = read("jigsaw", f"{header}{cells[1:]},{areas}\n{other_cells},{other_areas}")
        assert "found 80 cells" in first and second == JIGSAWS[1]
    first, second = read("jigsaw", "\n\n".join(map(grid, [cells, areas, other_areas])))
    assert first == JIGSAWS[0] and "this map has no cells" in second
    (only,) = read("jigsaw", "\n\n".join(map(grid, [areas, other_cells, other_areas])))
    assert "not clear which belong together" in only
    (only,) = read("jigsaw", [{"regions": areas, "givens": [[0, 1, 9]]}], "a.json")
    assert "`givens` shows other cells" in only
    for text in (f"{cells} {areas}", f"puzzle\n{JIGSAWS[0]}", f"{grid(cells)}\n\n{grid(areas)}"):
        (only,) = read("classic", text)
        assert "map of regions" in only
    with pytest.raises(PuzzleError, match="cells with no regions"):
        Puzzle("jigsaw", cells.replace(".", "0"))


def test_a_board_that_may_have_lost_a_part_is_never_graded_in_silence(read, caplog):
    read("jigsaw", "\n".join(JIGSAWS)), read("tents", TENTS), read("queens", "ABCD" * 4)
    assert "their form is not known" not in caplog.text
    read("jigsaw", f"{JIGSAWS[0]}\n{'.' * 81}{JIGSAWS[1][81:]}")
    assert "line 2: this board has no givens" in caplog.text
    read("tango", "." * 36 + "\nequal A1 A2")
    assert "line 1: this board has no numbers or marks" in caplog.text


def test_numbers_in_an_unknown_form_are_not_dropped(read):
    cells, counts = TENTS[:25], {"rows": [1, 1, 1, 2, 0], "cols": [1, 0, 2, 0, 2]}
    for content, name in [
        ([{"grid": cells} | counts], "a.json"),
        (f"puzzle,across,down\n{cells},11120,10202", "a.csv"),
        (f"{grid(cells)}\nrows: 1 1 1 2 0\ncolumns: 1 0 2 0 2", "a.txt"),
        (f"1 1 1 2 0\n1 0 2 0 2\n\n{grid(cells)}", "a.txt"),
    ]:
        (only,) = read("tents", content, name)
        assert "in a form that is not known" in only
    assert "there are 7 rows" in read("tents", f"1 1 1 2 0\n1 0 2 0 2\n{grid(cells)}")[0]
    assert read("tents", [{"grid": TENTS} | counts], "a.json") == [TENTS]
    frame = pl.DataFrame([{"puzzle": cells} | counts, {"puzzle": TENTS} | counts])
    graded_frame = pawdoku.grade("tents", frame)
    assert graded_frame.select("status", "puzzle").rows() == [("invalid", cells), ("fair", TENTS)]
    assert graded_frame["error"][0].startswith("`rows` may hold the numbers")
    assert pawdoku.count_solutions("tents", frame).tolist() == [-1, 1]


@pytest.mark.parametrize("side", [4, 6, 7, 9])
def test_maps_in_any_labels_and_containers(read, side):
    puzzles = made("queens", side)
    for labels in (COLOURS, [colour[1:] for colour in COLOURS], [f"r{n:03}" for n in range(16)]):
        for between in (" ", "  ", ","):
            grids = [grid(regions(puzzle, labels), between) for puzzle in puzzles]
            assert read("queens", "\n\n".join(grids)) == read("queens", "\n".join(grids)) == puzzles
    arrays = [rows(regions(puzzle)) for puzzle in puzzles]
    marks = [
        rows([int(cell == "Q") for cell in Puzzle("queens", p).solve()[: side**2]]) for p in puzzles
    ]
    for document in [
        arrays,
        [regions(puzzle) for puzzle in puzzles],
        {"boards": arrays},
        {"2027-01-04": {"map": arrays[0]}, "2027-01-05": {"map": arrays[1]}},
        {
            "levels": [
                {"size": side, "grid": a, "queens": b} for a, b in zip(arrays, marks, strict=True)
            ]
        },
    ]:
        assert read("queens", document, "a.json") == puzzles
    assert read("queens", "\n".join(map(json.dumps, arrays)), "a.jsonl") == puzzles
    titled = [f"Level {n}: {puzzles[0].split(':')[1]}" for n in range(8)]
    assert read("queens", "\n".join(titled)) == puzzles[:1] * 8


def test_no_part_of_a_larger_grid_is_a_board(read):
    first, second = (puzzle.split(":")[1] for puzzle in made("queens", 6))
    tall = [*rows(first), rows(first)[-1]]
    error, good = read("queens", "\n".join([*tall, "", grid(second)]))
    assert "7 rows" in error and good == made("queens", 6)[1]
    for name in ("a.json", "a.jsonl"):
        (only,) = read("queens", json.dumps([[*first[n : n + 9]] for n in range(0, 36, 9)]), name)
        assert "but there are 4 rows" in only
    large = (FILES / "too_large.txt").read_text().split()
    for content, name in [(grid("".join(large), " "), "a.txt"), (large, "a.json")]:
        (only,) = read("queens", content, name)
        assert "at most 16" in only
    (only,) = read("tents", "\n".join([TENTS[:25]] * 25))
    assert "at most 16" in only
    small = made("queens", 5)[0]
    assert read("queens", "\n".join([small[26:]] * 25)) == [small] * 25


def test_a_boards_own_fields_must_agree_with_it(read):
    puzzle = made("queens", 6)[0]
    array, text = rows(regions(puzzle)), grid(puzzle[37:])
    for content, name, cause in [
        ({"stars": 2, "levels": [{"map": array}]}, "a.json", "`stars` is 2"),
        ([{"map": array, "meta": {"starsPerRow": 2}}], "a.json", "`starsPerRow` is 2"),
        ([{"map": array, "gridSize": "7x7"}], "a.json", "is 7x7, but the board is 6×6"),
        (f"regions,num_stars\n{puzzle[37:]},2", "a.csv", "`num_stars` is 2"),
        (f"stars: 2\n{text}", "a.txt", "`stars` is 2"),
        (f"6 6 2\n{text}", "a.txt", "`stars` is 2"),
    ]:
        (only,) = read("queens", content, name)
        assert cause in only
        agreeing = re.sub("7x7", "6x6", json.dumps(content)) if "7x7" in cause else None
        assert agreeing is None or read("queens", agreeing, name) == [puzzle]
    assert read("queens", f"stars: 1\nsize: 6\n{text}") == [puzzle]
    assert read("classic", f"puzzle,stars,size\n{A},4,3") == [A]


@pytest.mark.parametrize("rules", ["classic", "queens", "jigsaw", "pond", "tents", "binairo"])
def test_ordinary_fields_get_no_puzzle_refused(read, rules):
    fields = {
        "sha": hashlib.sha256(b"1").hexdigest(),
        "first_move": "r3c4=2",
        "image": {"width": 32, "height": 32},
        "font": {"size": 14},
        "unlocked_by": [1, 2],
    }
    rated = zip(made(rules), [2, 5], strict=True)
    levels = [{"puzzle": puzzle, "stars": stars} | fields for puzzle, stars in rated]
    assert read(rules, levels, "a.json") == made(rules)


@pytest.mark.parametrize(
    "title",
    [
        "2024-01-01",
        "Level 1 (easy)",
        "id: 1\nsize: 9\ntime: 3:20",
        "Queens #12",
        "Queens 3",
        "3. ★★★",
        "★★ 3",
        "Difficulty: 3 stars",
    ],
)
def test_titles_get_no_grid_refused(read, title):
    for rules, puzzles in [("pond", made("pond")), ("queens", made("queens", 9))]:
        grids = ["\n\n".join(map(grid, puzzle.split(":"))) for puzzle in puzzles]
        assert read(rules, "\n\n".join(f"{title}\n{text}" for text in grids)) == puzzles


@pytest.mark.parametrize("title", ["2 stars", "6x6 2★", "Stars per row: 2", "2-star", "queens: 2"])
def test_a_title_may_contradict_the_rules(read, title):
    (only,) = read("queens", f"{title}\n{grid(made('queens', 6)[0][37:])}")
    assert "is 2, but these rules have per_unit = 1" in only


def test_a_solution_in_crosses_is_no_layer(read):
    puzzle = made("queens", 6)[0]
    crosses = Puzzle("queens", puzzle).solve()[:36].replace("Q", "x").replace(".", "-")
    text = f"areas\n{grid(regions(puzzle, '123456'), ' ')}\nsolution\n{grid(crosses, ' ')}"
    assert read("queens", text) == [puzzle]


def test_a_row_too_many_is_not_cut_off(read):
    cells, areas = JIGSAWS[0].split(":")
    (only,) = read("jigsaw", f"{cells[:9]}\n{grid(cells)}\n\n{grid(areas)}")
    assert "there are 10 rows" in only


@pytest.mark.parametrize(
    "givens",
    [
        [[0, 1, 9], [4, 4, 2]],
        [{"row": 0, "col": 1, "value": 9}],
        {"r1c2": 9, "r5c5": 2},
        [-1] * 80 + [9],
        "a5b3c12d4e6_8g",
    ],
)
def test_givens_in_an_unknown_form_are_not_dropped(read, givens):
    (only,) = read("jigsaw", [{"regions": JIGSAWS[0][82:], "digits": givens}], "a.json")
    assert "`digits` may hold the givens" in only


def test_more_numbers_in_unknown_forms(read):
    cells, entries = TENTS.split(":")
    for content, name in [
        (f"{grid(cells)}\n\n11120\n10202", "a.txt"),
        (f"{grid(cells)}\nRow counts: 1 1 1 2 0", "a.txt"),
        (f"puzzle,r1,r2\n{cells},1,1", "a.csv"),
        ({"rows": [1, 1, 1, 2, 0], "levels": [{"grid": cells}]}, "a.json"),
    ]:
        (only,) = read("tents", content, name)
        assert "in a form that is not known" in only
    assert "not known" in read("tango", f"{'.' * 35}S A1=A2")[0]
    assert "must follow it" in read("tents", f"{entries}\n{grid(cells)}\n\n" * 2)[0]
    assert "these rules have none" in read("binairo", f"{grid('.' * 35 + 'S')}\nr1c1-r1c2=E")[0]


def test_parts_of_other_games_are_not_dropped(read):
    cages = [{"sum": 10, "cells": [0, 1, 2]}]
    assert "`cages` is a part" in read("classic", [{"grid": A, "cages": cages}], "a.json")[0]
    board = "1..." + "." * 12
    (only,) = read("minesweeper", [{"grid": board, "mines": 3}], "a.json")
    assert "lacks the entry board=3" in only
    (only,) = read("minesweeper", [{"grid": f"{board}:board=3", "mines": 3}], "a.json")
    assert only == f"S{board[1:]}:board=3/r1c1=1"
    for other_walls in ("1..x" + "." * 12, "0110" * 4):
        assert "W for a clue without a number" in read("akari", grid(other_walls))[0]


def test_arrays_of_other_programs(read):
    from_zero = [None if cell == "." else int(cell) - 1 for cell in A]
    for content in ([from_zero], [{"puzzle": from_zero}]):
        assert "counts from 0" in read("classic", content, "a.json")[0]
    floats = [float(cell) for cell in A.replace(".", "0")]
    mask = [int(cell != ".") for cell in A]
    assert read("classic", [{"board": floats, "shown": mask}], "a.json") == [A]
    puzzle = made("queens", 4)[0]
    colours = rows(regions(puzzle, ["red", "light blue", "dark blue", "green"]))
    assert read("queens", [{"regions": colours}], "a.json") == [puzzle]


@pytest.mark.parametrize("rules", ["classic", "tents"])
def test_no_level_is_dropped_without_a_word(read, caplog, rules):
    first, second = made(rules)
    assert read(rules, {"easy": [first], "hard": [second] * 2}, "a.json") == [first, second, second]
    for wrap in (lambda text: {"grid": text}, lambda text: [{"grid": text}]):
        good, damaged = read(rules, {"one": wrap(first), "two": wrap(second[1:])}, "a.json")
        assert good == first and damaged.startswith("line 2: ")
        *damaged, good = read(
            rules,
            {"week": [*[wrap(second[1:])] * 30, wrap(first)], "bonus": [wrap(first)]},
            "a.json",
        )
        assert len(damaged) == 31 and good == damaged[-1] == first
    for document in [
        {"levels": [{"grid": first}], "bonus": [{"grid": second}]},
        [{"puzzle": first, "bonus": [second, first]}],
    ]:
        caplog.clear()
        assert read(rules, document, "a.json") == [first]
        assert "the boards in `bonus` are not read" in caplog.text


def test_our_own_levels_may_have_any_side():
    found = graded("queens", FAULTS.parent / "samples" / "levels-2.json")
    assert found["status"].to_list() == ["fair"] * 4


IN_A_FORK = """
import multiprocessing, sys, pawdoku, polars as pl
cells, regions = sys.argv[1].split(":")
frame = pl.DataFrame({"givens": cells, "regions": regions, "size": [9, 7]}).select(pl.all())
def statuses():
    return pawdoku.grade("jigsaw", frame)["status"].to_list()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(*pool.apply_async(statuses).get(30))
"""


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_a_forked_child_joins_and_refuses_the_rows_of_a_frame():
    command = [sys.executable, "-c", IN_A_FORK, JIGSAWS[0]]
    assert subprocess.check_output(command, text=True).split() == ["fair", "invalid"]
