"""Files of puzzles with numbers and marks, as we write them and as users bring them."""

import json

import pawdoku
import polars as pl
import pytest
import xlsxwriter
from pawdoku import InputError, Puzzle

TENTS = [
    ".T............T..T..T...T:r1=1/r2=1/r3=1/r4=2/r5=0/c1=1/c2=0/c3=2/c4=0/c5=2",
    "..TT..........T.TT.......:r1=2/r2=0/r3=0/r4=2/r5=1/c1=1/c2=1/c3=1/c4=0/c5=2",
]
AKARI = [
    ".W..........W...W.WW...W.:r1c2=2/r3c3=2/r4c2=3/r4c4=2",
    ".W....W.......W....W.WW..:r1c2=1/r2c2=1/r4c5=0/r5c2=0/r5c3=1",
]
AKARI_IN_DIGITS = [".2..........2...3.2W...W.", ".1....1.......W....0.01.."]
TANGO = [
    "S....S..........M.....SS...S.......M:r2c4-r2c5=D/r4c3-r4c4=E/r5c2-r5c3=E",
    "................M.S..........S....M.:r1c2-r1c3=E/r2c2-r3c2=D/r3c2-r4c2=D/r3c3-r3c4=E/"
    "r4c2-r5c2=D/r5c1-r5c2=D/r5c2-r5c3=D",
]
PUZZLES = {"tents": TENTS, "akari": AKARI, "tango": TANGO}
TABLES = [("tents", ".csv"), ("tango", ".xlsx"), ("akari", ".json"), ("tango", ".parquet")]


def read(rules, path):
    rows = pl.concat(pawdoku.grade_file(rules, path))
    assert set(rows["status"]) == {"fair"}, rows["error"].to_list()
    return rows["puzzle"].to_list()


def save(rows, path):
    """In the format of the path's extension. Only text formats may have no header."""
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    elif path.suffix == ".parquet":
        pl.DataFrame(rows[1:], schema=rows[0], orient="row").write_parquet(path)
    elif path.suffix == ".json":
        path.write_text(json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]))
    else:
        separator = {".csv": ";", ".txt": " "}[path.suffix]
        path.write_text("\n".join(separator.join(map(str, row)) for row in rows))
    return path


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".jsonl", ".parquet"])
@pytest.mark.parametrize("name", PUZZLES)
def test_what_we_write_is_read_again(tmp_path, name, suffix):
    path = tmp_path / f"graded{suffix}"
    pawdoku.write_table(pawdoku.grade(name, PUZZLES[name]), path)
    assert read(name, path) == PUZZLES[name]


@pytest.mark.parametrize(("name", "suffix"), TABLES)
def test_puzzles_are_found_beside_their_solutions(tmp_path, name, suffix):
    rows = [[Puzzle(name, text).solve(), text, "r1=2 gives it away"] for text in PUZZLES[name]]
    path = save([["answer", "board", "note"], *rows], tmp_path / f"levels{suffix}")
    assert read(name, path) == PUZZLES[name]


@pytest.mark.parametrize(("name", "suffix"), TABLES)
def test_entries_in_columns_of_their_own_are_not_lost(tmp_path, caplog, name, suffix):
    rows = [text.replace("/", ":", 1).split(":") for text in PUZZLES[name]]
    path = save([["cells", "first", "rest"], *rows], tmp_path / f"levels{suffix}")
    assert read(name, path) == PUZZLES[name]
    assert "taking a part of each puzzle from the column `rest`" in caplog.text


def test_a_frame_may_keep_its_entries_apart_or_repeat_them():
    cells, entries = zip(*(text.split(":") for text in TENTS), strict=True)
    apart = pl.DataFrame({"puzzle": cells, "numbers": entries})
    assert pawdoku.grade("tents", apart)["puzzle"].to_list() == TENTS
    assert pawdoku.count_solutions("tents", apart).tolist() == [1, 1]
    repeated = pawdoku.grade("tents", apart.with_columns(puzzle=pl.Series(TENTS)))
    assert repeated.select("puzzle", "numbers").rows() == [*zip(TENTS, entries, strict=True)]


@pytest.mark.parametrize("suffix", [".txt", ".xlsx"])
def test_grids_with_digits_are_read(tmp_path, suffix):
    cells = [int(cell) if cell.isdigit() else cell for cell in "".join(AKARI_IN_DIGITS)]
    rows = [cells[start : start + 5] for start in range(0, len(cells), 5)]
    assert read("akari", save([*rows[:5], [], *rows[5:]], tmp_path / f"grids{suffix}")) == AKARI


@pytest.mark.parametrize(
    ("name", "entry", "cause"),
    [
        ("tents", "r6=1", "has no r6"),
        ("tents", "r1=2", "r1 already has a number"),
        ("akari", "r4c5=4", "can be at most"),
        ("tango", "r1c1-r2c2=E", "share an edge"),
    ],
)
def test_a_bad_entry_is_named_with_its_line(tmp_path, name, entry, cause):
    path = tmp_path / "levels.txt"
    path.write_text(f"# Monday\n{PUZZLES[name][0]}/{entry}\n")
    with pytest.raises(InputError, match=f'line 2: entry "{entry}": .*{cause}'):
        list(pawdoku.grade_file(name, path))


def test_text_with_entries_is_no_formula_in_a_spreadsheet(tmp_path):
    texts = [TENTS[0], TENTS[0].replace(".", "-"), "=1/r2=1"]
    pawdoku.write_table(pl.DataFrame({"puzzle": texts}), tmp_path / "levels.csv")
    lines = (tmp_path / "levels.csv").read_text().splitlines()
    assert lines[1:] == [texts[0], f"'{texts[1]}", f"'{texts[2]}"]
    assert pl.concat(pawdoku.grade_file("tents", tmp_path / "levels.csv"))["puzzle"][1] == TENTS[0]


def test_an_array_warns_that_it_has_no_numbers(caplog):
    cells = Puzzle("tents", TENTS[0]).to_numpy()
    assert pawdoku.grade("tents", [cells])["puzzle"][0] == TENTS[0][:26]
    assert "read with no numbers or marks" in caplog.text


@pytest.mark.parametrize("name", PUZZLES)
def test_a_line_without_a_header_may_have_the_solution_too(tmp_path, name):
    rows = [[7, text, Puzzle(name, text).solve()] for text in PUZZLES[name]]
    assert read(name, save(rows, tmp_path / "levels.csv")) == PUZZLES[name]


@pytest.mark.parametrize("open_cell", [".", ""])
def test_an_empty_row_between_a_spreadsheets_grids_shifts_nothing(tmp_path, open_cell):
    cells = [cell.replace(".", open_cell) for cell in "".join(AKARI_IN_DIGITS)]
    rows = [cells[start : start + 5] for start in range(0, len(cells), 5)]
    assert read("akari", save([*rows[:5], [""] * 5, *rows[5:]], tmp_path / "grids.csv")) == AKARI


def test_entries_may_follow_a_grid_whose_last_row_is_empty(tmp_path):
    cells, entries = TENTS[1].split(":")
    rows = [[*cells[start : start + 5]] for start in range(0, 25, 5)]
    rows = [[cell.strip(".") for cell in row] for row in rows]
    assert read("tents", save([*rows, [entries]], tmp_path / "grid.csv")) == TENTS[1:]
