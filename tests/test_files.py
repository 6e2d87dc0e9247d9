"""Files as people save them."""

import datetime
import json

import pawdoku
import polars as pl
import pytest
import xlsxwriter
from helpers import FAULTS, PETS
from pawdoku import InputError
from pawdoku.files.request import Reading
from pawdoku.packs.inputs import read_times

CLASSIC = pawdoku.Rules.load("classic")
A, B = pawdoku.generate(CLASSIC, 2, seed=1)["puzzle"].str.replace_all(".", "0", literal=True)
CLEAN = f"puzzle,seconds\n{A},200\n{B},90.5\n"
GRID = "\n".join(A[start : start + 9] for start in range(0, 81, 9))


def times(path, clock=None):
    return [
        (named.puzzle.replace(".", "0"), named.seconds)
        for named in read_times(path, CLASSIC, Reading(CLASSIC, clock=clock)).values()
    ]


def graded(path, rules=CLASSIC):
    return pl.concat(pawdoku.grade_file(rules, path))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        ("sep=;\n" + CLEAN.replace(",", ";").replace(".", ",")).encode(),
        f'Café times, week 1\n\n Puzzle , SECONDS ,\n\n\'{A},3:20,\n,,\n{B},"90,5",\n'.encode(
            "cp1252"
        ),
        f'seconds,puzzle\n0:03:20,"{GRID}"\n1:30.5,="{B}"'.encode(),
        "\n".join(
            json.dumps({"Puzzle": p, "seconds": s}) for p, s in [(A, 200), (B, 90.5)]
        ).encode(),
    ],
    ids=range(7),
)
def test_text_tables(tmp_path, content):
    (path := tmp_path / "times.csv").write_bytes(content)
    assert times(path) == [(A, 200), (B, 90.5)]


def test_json_arrays_of_rows_or_of_puzzles(tmp_path):
    rows = [{"puzzle": A, "seconds": 200}, {"puzzle": B, "seconds": 90.5}]
    (path := tmp_path / "times.json").write_text(json.dumps(rows, indent=2))
    assert times(path) == [(A, 200), (B, 90.5)]
    path.write_text(json.dumps([A, None, B]))
    assert graded(path)["status"].to_list() == ["fair", "invalid", "fair"]


def test_minutes_typed_as_decimals_and_unread_sheets_are_named(tmp_path, caplog):
    with xlsxwriter.Workbook(path := tmp_path / "times.xlsx") as book:
        for name in ("Ann", "Bob"):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["puzzle", "seconds"])
            sheet.write_row(1, 0, [A, 3.2])
    assert times(path) == [(A, 3.2)]
    assert "only the sheet Ann is read, not Bob" in caplog.text and "as 3:20" in caplog.text


@pytest.mark.parametrize("rest", [",", "30,no"])
def test_a_row_without_a_solves_time_is_named(tmp_path, caplog, rest):
    (path := tmp_path / "times.csv").write_text(
        f"puzzle,seconds,finished\n{A},200,yes\n{B},{rest}\n"
    )
    assert times(path) == [(A, 200)]
    assert "the first is line 3" in caplog.text


def test_a_workbook_with_a_cover_sheet_a_title_and_times(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "times.xlsx") as book:
        book.add_worksheet().write(0, 0, "Notes")
        sheet = book.add_worksheet()
        sheet.write(1, 1, "Week 1")
        sheet.write_row(3, 1, ["Puzzle", "Seconds"])
        sheet.write_string(4, 1, A)
        sheet.write_datetime(
            4, 2, datetime.time(0, 3, 20), book.add_format({"num_format": "h:mm:ss"})
        )
        sheet.write_row(6, 1, [B, 90.5])
    assert times(path) == [(A, 200), (B, 90.5)]


def test_a_puzzle_that_a_spreadsheet_made_a_number_is_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["puzzle", float(A), B])
    (tmp_path / "a.csv").write_text(f"puzzle\n5.3E+80\n{B}\n")
    for name in ("a.xlsx", "a.csv"):
        rows = graded(tmp_path / name)
        assert rows["status"].to_list() == ["invalid", "fair"]
        assert (
            rows["error"][0].startswith("line 2")
            and "a spreadsheet has rounded" in rows["error"][0]
        )


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("1,234", "90.5", 1234),
        ("1,234", "90,5", 1.234),
        ("1.234", "90,5", 1234),
        ("1.234", "90.5", 1.234),
        ("1 234,5", "90", 1234.5),
        ("1,234.5", "90", 1234.5),
        ("1:00:01", "0:03:20", 3601),
        ("0:45:00", "0:03:20", 2700),
        ("0:03:00", "0:05:00", 180),
        ("3:20:00", "0:03:20", "took for hours"),
        ("3:20:00", "200", "took for hours"),
        ("3:20:00 AM", "200", "took for hours"),
        ("0:45:00", "0:50:00", "took for hours"),
        ("1,234", "200", "decimal or a thousands"),
        ("1.234", "200", "decimal or a thousands"),
        ("3:20:00", "1:30:00", "took for hours"),
        ("3:75", "200", "not a number"),
        ("inf", "200", "not a number"),
    ],
)
def test_numbers_are_read_by_their_column_and_never_guessed(tmp_path, first, second, expected):
    (path := tmp_path / "times.csv").write_text(f"puzzle;seconds\n{A};{first}\n{B};{second}\n")
    if isinstance(expected, str):
        with pytest.raises(InputError, match=f"line 2: seconds '{first}' .*{expected}"):
            times(path)
    else:
        assert times(path)[0][1] == expected


def test_grids_and_lines_in_one_text_file(tmp_path):
    (path := tmp_path / "a.txt").write_text(f"# mine\n{GRID}\n{GRID[1:]}\n\n{GRID[:40]}\n\n{B}\n")
    assert graded(path)["status"].to_list() == ["fair", "invalid", "invalid", "fair"]


@pytest.mark.parametrize(
    "bad", ['"never closed,1', f"{PETS},1,2", ",1", "x" * 5000 + ",1"], ids=range(4)
)
def test_a_bad_row_spoils_itself_only(tmp_path, bad):
    (path := tmp_path / "a.csv").write_text(f"puzzle,n\n{PETS},0\n{bad}\n{PETS},2\n")
    rows = graded(path, "pets")
    assert (rows["status"].to_list(), rows["n"][2]) == (["fair", "invalid", "fair"], "2")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "no puzzles"),
        ("a.csv", b"board,seconds\n1,2\n", "no puzzles of classic"),
        ("a.json", b'[{"puzzle": ', "line 1: cut off"),
        ("a.jsonl", b"\n{puzzle: 1}", "line 2: not valid JSON"),
        ("a.parquet", b"PAR1 cut off", "not a whole Parquet file"),
        ("a.xlsx", b"PK\x03\x04 cut off", "not a readable workbook"),
        ("a.txt", b"\x89PNG\0\0\0\1", "not text"),
        ("a.txt", b"1" * 2**21, "longer than the limit"),
    ],
    ids=range(8),
)
def test_unreadable_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        graded(tmp_path / name)


def test_typed_times_wait_for_the_flag(cli, tmp_path):
    command = [
        "pack",
        "pets",
        "--times",
        FAULTS / "typed_times.xlsx",
        "--bands",
        "3,7",
        "-o",
        "out",
    ]
    assert "line 2: seconds '3:20:00'" in (error := cli(*command, status=2).stderr)
    assert "--clock minutes" in error and not list(tmp_path.iterdir())
    cli(*command, "--clock", "minutes", "--max-notes", 99, "--max-cases", 99)
    levels = json.loads((tmp_path / "out" / "pack.json").read_text())["levels"]
    assert sorted(level["seconds"] for level in levels) == [45, 200, 725]


@pytest.mark.parametrize(("clock", "expected"), [("minutes", [1530, 45]), ("hours", [91800, 2700])])
def test_the_flag_says_what_a_clock_time_counts(tmp_path, clock, expected):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet, style = book.add_worksheet(), book.add_format({"num_format": "[h]:mm:ss"})
        sheet.write_column(0, 0, ["puzzle", A, B])
        sheet.write_column(0, 1, ["seconds", 25.5 / 24, 0.75 / 24], style)
    (tmp_path / "a.csv").write_text(f"puzzle,seconds\n{A},25:30:00\n{B},12:45:00 AM\n")
    durations = [datetime.timedelta(hours=hours) for hours in (25.5, 0.75)]
    for source in (
        tmp_path / "a.xlsx",
        tmp_path / "a.csv",
        pl.DataFrame({"puzzle": [A, B], "seconds": durations}),
    ):
        assert [seconds for _, seconds in times(source, clock)] == expected
        with pytest.raises(InputError, match="--clock"):
            times(source)


def test_a_stored_number_is_never_ambiguous(tmp_path):
    timed = read_times(
        FAULTS / "typed_numbers.jsonl", pets := pawdoku.Rules.load("pets"), Reading(pets)
    )
    assert [named.seconds for named in timed.values()] == [200, 95.417, 61.002, 300, 125.125, 754]

    def workbook(*seconds):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
            (sheet := book.add_worksheet()).write_column(0, 0, ["puzzle", A, B])
            sheet.write_column(0, 1, ["seconds", *seconds])
        return tmp_path / "a.xlsx"

    assert times(workbook(95.417, "90,5")) == [(A, 95.417), (B, 90.5)]
    pawdoku.write_table(graded(workbook(95.417, 200)), tmp_path / "graded.csv")
    assert times(tmp_path / "graded.csv") == [(A, 95.417), (B, 200)]
    with pytest.raises(InputError, match="decimal or a thousands"):
        times(workbook("1,234", 90.5))


@pytest.mark.parametrize(
    "content",
    [
        (FAULTS / "pandas_index.csv").read_text(),
        (FAULTS / "pandas_index.csv").read_text().replace("47.0", "n/a"),
        "Week 1,,\n\n,score,seconds\n" + "".join(f"p{n},{n},{n}\n" for n in range(8)),
        "score,,seconds,\n" + "".join(f"{n},a,{n},b\n" for n in range(8)),
        "Tester,Ann\n\nname,tier,score,seconds\n" + "".join(f"a,easy,{n},{n}\n" for n in range(8)),
    ],
    ids=range(5),
)
def test_a_blank_header_cell_does_not_move_the_header(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    summary = pawdoku.analyze(tmp_path / "a.csv")
    assert summary["rows"] == 8 and {"score", "seconds"} <= summary["distributions"].keys()


def test_other_names_for_a_logs_columns_are_read():
    summary = pawdoku.calibrate("pets", FAULTS / "other_columns.csv")
    assert (summary["players"], sum(row["solves"] for row in summary["times"])) == (2, 5)
    assert "`tester` as `player`" in summary["warnings"][0]


COMMANDS = {
    "times": lambda table, _: pawdoku.pack("pets", times=table, easy=1, medium=1, hard=1, seed=1),
    "calibrate": lambda table, _: pawdoku.calibrate("pets", table),
    "analyze": lambda table, _: pawdoku.analyze(table, against="seconds"),
    "from": lambda table, _: pawdoku.pack("pets", corpus=table, easy=0, medium=0, hard=1, seed=1),
    "picks": lambda table, _: pawdoku.pack("pets", picks=table, easy=0, medium=0, hard=3, seed=1),
    "exclude": lambda table, _: pawdoku.pack(
        "pets", exclude=table, easy=1, medium=0, hard=0, seed=1
    ),
    "playtest": lambda table, folder: pawdoku.playtest("pets", table, folder, players=1, batch=2),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_names_ignored_columns_and_takes_dnf_alike(tmp_path, caplog, command):
    puzzles = pawdoku.generate("pets", 3, tier="hard", seed=1, max_notes=4)["puzzle"]
    table = pl.DataFrame({"puzzle": puzzles, "seconds": ["200", "DNF", "3:20"], "mood": "calm"})
    table.write_csv(tmp_path / "a.csv")
    COMMANDS[command](tmp_path / "a.csv", tmp_path)
    assert (
        len([line for line in caplog.messages if "ignored columns" in line and "mood" in line]) == 1
    )
    reads_times = command in ("times", "calibrate", "analyze")
    assert ("line 3: seconds is 'DNF'; such rows have no time" in caplog.text) == reads_times


def test_a_play_that_is_too_fast_is_called_that():
    warnings = pawdoku.calibrate("classic", FAULTS / "too_fast.csv")["warnings"]
    (warning,) = [text for text in warnings if ": 4 seconds" in text]
    assert "too fast" in warning and "timer" not in warning
