"""Puzzles as other sudoku tools write them."""

import pawdoku
import polars as pl
import pytest
import xlsxwriter
from helpers import FAULTS, PETS
from pawdoku import InputError, Puzzle
from pawdoku.files import puzzle_lists

A = "...4..75......3...19.8...3...8..5..6..52.8.9.........7.4......3.7..92..426......."
B = "..3....6...7.9..8.68....4........723...8......9.7.....4....25..5...7....8..91...7"
SOLVED = Puzzle("classic", A).solve()


def rows(puzzle):
    return [puzzle[start : start + 9] for start in range(0, 81, 9)]


def grid(puzzle, row="{}{}{}", rule=None, edges=(), gap="", blank="."):
    lines = []
    for number, cells in enumerate(rows(puzzle.replace(".", blank))):
        lines += [rule] * (rule is not None and number in (3, 6))
        boxes = (gap.join(cells[start : start + 3]) for start in (0, 3, 6))
        lines.append(row.format(*boxes, number=number + 1, letter="ABCDEFGHJ"[number]))
    return "\n".join([*edges[:1], *lines, *edges[1:]])


@pytest.fixture
def read(tmp_path):
    def grade(content, rules="classic", name="a.txt", **options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return pl.concat(pawdoku.grade_file(rules, tmp_path / name, **options))

    return grade


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *(
            (name, [A, B])
            for name in (
                "trailing_comment.txt",
                "extra_fields.txt",
                "titled_grids.txt",
                "no_header.csv",
                "two.opensudoku",
            )
        ),
        ("star_corners.ss", [A]),
        ("other_header.csv", [A]),
        ("dashes.txt", (FAULTS / "dashes.txt").read_text().replace("-", ".").split()),
        ("x_blanks.ss", (FAULTS / "dashes.txt").read_text().replace("-", ".").split()[:1]),
    ],
)
def test_known_faults(name, expected):
    assert pl.concat(pawdoku.grade_file("classic", FAULTS / name))["puzzle"].to_list() == expected


GRIDS = {
    "plain": {},
    "spaced bands": {"row": "{}  {}  {}", "gap": " ", "rule": ""},
    "dotted corners": {
        "row": "| {} | {} | {} |",
        "gap": " ",
        "rule": ":-------+-------+-------:",
        "edges": (".-------.-------.-------.", "'-------'-------'-------'"),
    },
    "box drawing": {
        "row": "║{}│{}│{}║",
        "rule": "╟───┼───┼───╢",
        "edges": ("╔═══╤═══╤═══╗", "╚═══╧═══╧═══╝"),
    },
    "stars": {"row": "* {} * {} * {} *", "gap": " ", "rule": "*" * 25, "edges": ("*" * 25,) * 2},
    "hashes": {"row": "#{}#{}#{}#", "rule": "#" * 13, "edges": ("#" * 13,) * 2},
    "bangs": {"row": "{}!{}!{}", "rule": "---!---!---"},
    "dashes in dashes": {"row": "{}|{}|{}", "rule": "---|---|---", "blank": "-"},
    "dashes in crosses": {"row": "{}|{}|{}", "rule": "---+---+---", "blank": "-"},
    "dashes alone": {"blank": "-"},
    "star blanks": {"blank": "*", "gap": " ", "row": "{} {} {}"},
    "nine dashes": {"rule": "-" * 9, "edges": ("-" * 9,) * 2},
    "numbered": {
        "row": "{number} | {} | {} | {} |",
        "gap": " ",
        "edges": ("    1 2 3   4 5 6   7 8 9",),
    },
    "lettered": {"row": "{letter}: {} {} {}", "gap": " "},
    "numbered bare": {"row": "{number} {} {} {}", "gap": " ", "edges": ("  1 2 3 4 5 6 7 8 9",)},
    "quoted": {"row": "> {} {} {}", "blank": "·"},
    "table cells": {"row": "| {} | {} | {} |", "gap": " | ", "blank": " "},
    "commas": {"row": "{},{},{}", "gap": ",", "blank": "0"},
    "lists": {"row": " [{}, {}, {}],", "gap": ", ", "blank": "0", "edges": ("[", "]")},
    "dated": {"edges": ("2024-01-15", "1.2/1.2/1.2")},
    "statistics": {"edges": ("Puzzle", "Number of Givens: 25\nTime: 0.123456")},
}


@pytest.mark.parametrize("style", GRIDS.values(), ids=GRIDS)
@pytest.mark.parametrize(("rules", "puzzles"), [("classic", [A, B]), ("pets", [PETS, PETS[::-1]])])
def test_grids(read, style, rules, puzzles):
    drawn = [grid(puzzle, **style) for puzzle in puzzles]
    assert read("\n\n".join(drawn), rules)["puzzle"].to_list() == puzzles
    assert Puzzle(rules, drawn[0]).text == puzzles[0]


@pytest.mark.parametrize(
    "line",
    [
        "{} 1.2",
        "17\t{}\tnice one",
        "a1;{};",
        "{}|7.1",
        "#12 {}",
        ":0000:x:{}:::",
        '"{}", 2',
        "https://example.org/?p={}&x=1",
        f"{{}} {SOLVED}",
        f"{SOLVED},{{}}",
        "12. {} // hard",
    ],
)
@pytest.mark.parametrize("blank", ".0-*X")
def test_lines(read, line, blank):
    lines = [line.format(puzzle.replace(".", blank)) for puzzle in (A, B)]
    assert read("\n".join(["My puzzles", "-" * 81, *lines]))["puzzle"].to_list() == [A, B]
    assert Puzzle("classic", lines[0]).text == A


@pytest.mark.parametrize("separator", [" ", ",", "/"])
def test_a_line_in_groups(read, separator):
    assert read(f"{separator.join(rows(A))} 1.2\n{separator.join(B)}")["puzzle"].to_list() == [A, B]


def test_other_fields_are_kept_and_other_lines_counted(read, caplog):
    found = read(f'Week 1\n7,{A},"easy, really"\n# mine\n8,{B},\nThat is all\n')
    assert found.select("column_1", "column_3").rows() == [("7", "easy, really"), ("8", None)]
    assert "skipped 2 lines that are no puzzle; the first is line 1" in caplog.text
    fields = pl.concat(pawdoku.grade_file("classic", FAULTS / "extra_fields.txt"))
    assert fields.select("^column_.*$").rows() == [
        ("00ab12cd34ef", "1.2"),
        ("ED=1.5/1.2/1.2", None),
    ]


@pytest.mark.parametrize(
    "damaged",
    [
        A[:80] + " 5",
        A + "1",
        A.replace(".", "?"),
        A.replace(".", " "),
        A[:30],
        f"{A[:40]}?{A[41:]} 1.2",
        f"{A[1:]},{SOLVED}",
        "5.3E+80",
        grid(A)[:-10],
        grid(A) + "\n" + rows(A)[0],
        grid(A).replace("19.8", "19"),
        grid(A, rule="")[1:],
    ],
    ids=range(12),
)
def test_a_damaged_puzzle_is_one_invalid_row(read, damaged):
    assert read(f"{B}\n\n{damaged}\n\n{grid(B)}")["status"].to_list() == ["fair", "invalid", "fair"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"{A}\n{SOLVED}\n{B}\n{SOLVED}", [A, B, SOLVED]),
        (f"Puzzle:\n{grid(A)}\nSolution:\n{grid(SOLVED)}\n\n{grid(B)}", [A, B]),
        (f"[Puzzle]\n{grid(A)}\n[State]\n{grid('3' + A[1:])}", [A]),
        (f"[code]{grid(A)}[/code]\nPuzzle 2: {grid(B)} SE 7.2", [A, B]),
        (f"{A.replace('...', '…')}\n**{B}**\n:01:+3{A[1:]}:", [A, B, A]),
        (f'puzzle,by\n{A},"\n{B},"\n{A},Ann', [A, B, A]),
        (f"| Name | Puzzle |\n|---|:---:|\n| a | {A} |", [A]),
        (f"5.3E+80,hard\n{A},easy", [None, A]),
        ("\n".join([grid(A), grid(B)[:-10], grid(A), grid(B)]), [A, None, A, B]),
    ],
    ids=range(9),
)
def test_no_puzzle_is_lost_or_invented(read, content, expected):
    found = read(content).select(pl.when(pl.col("status") != "invalid").then("puzzle"))
    assert found["puzzle"].to_list() == expected


def test_an_empty_row_between_sparse_grids(read):
    drawn = grid(PETS, "{},{},{}", gap=",", blank=" ").replace(" ", "")
    assert read(f"\n{',' * 8}\n".join([drawn] * 3), "pets")["puzzle"].to_list() == [PETS] * 3


def test_grids_that_straddle_batches(read, monkeypatch):
    monkeypatch.setattr(puzzle_lists, "BATCH_ROWS", 150)
    drawn = "\n".join(f"Grid {n}\n{grid(A, rule='')}" for n in range(60))
    assert read(drawn)["puzzle"].to_list() == [A] * 60


def test_the_column_of_unsolved_boards_is_taken_unless_there_are_two(read, caplog):
    found = read(f"Set 1\npuzzle;answer;Start\n1;{SOLVED};{A}\nTotal: 1\n")
    assert found.select("puzzle", "input_puzzle", "answer").rows() == [(A, "1", SOLVED)]
    assert "from the column `start`" in caplog.text
    for content, column in [
        (f"a,b\n{A},{B}", "B"),
        (f"{A} {B}", "column_2"),
        (f'{{"a":"{A}","b":"{B}"}}', "b"),
    ]:
        with pytest.raises(InputError, match=r"choose one .*--column"):
            read(content)
        assert read(content, column=column)["puzzle"].to_list() == [B]
    with pytest.raises(InputError, match='did you mean "quiz"'):
        read(f"quiz,b\n{A},{B}", column="quizz")


@pytest.mark.parametrize(
    "cells",
    [
        [["quiz", "n"], [A, 1]],
        [[1, A]],
        [[cell.strip(".") or None for cell in row] for row in rows(A)],
    ],
)
def test_workbooks_without_our_header(tmp_path, cells):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(cells):
            sheet.write_row(number, 0, row)
    assert pl.concat(pawdoku.grade_file("classic", tmp_path / "a.xlsx"))["puzzle"].to_list() == [A]


def test_x_is_a_mark_where_cells_may_stay_empty_or_other_blanks_stand_beside_it():
    assert Puzzle("pets", PETS.replace(".", "X")).text == PETS.replace(".", "x")
    assert Puzzle("classic", "x" + A[1:]).text == "x" + A[1:]


def test_damaged_xml_is_named(read):
    text = (FAULTS / "two.opensudoku").read_text()
    assert read("\n" + text.replace('"0004', '"004'))["error"][0].startswith("line 4: found 80")
    with pytest.raises(InputError, match="line 4: cut off"):
        read(text[:-30])


def test_the_command_line(cli, tmp_path):
    for text in ((FAULTS / "star_corners.ss").read_text(), A.replace(".", "-")):
        assert "Solved: fair" in cli("explain", "classic", text).stdout
    (tmp_path / "a.txt").write_text(f"Nothing here\n{A[1:]}\n")
    assert (
        "no puzzles of classic" in cli("grade", "classic", "a.txt", "-o", "b.csv", status=2).stderr
    )
    assert not (tmp_path / "b.csv").exists()
    assert (
        "ignored columns: solutions" in cli("grade", "classic", FAULTS / "other_header.csv").stderr
    )
