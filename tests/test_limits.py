"""A file past a limit is refused before it is read, and the message names the limit."""

import json
import os
import random
import sys
import zipfile

import pawdoku
import polars as pl
import pytest
import xlsxwriter
from helpers import PETS, SAMPLES
from pawdoku import InputError, Rules
from pawdoku.files import batches, whole_tables, workbook_limits
from pawdoku.files.spreadsheets import sheets_of
from pawdoku.playtests import logs
from pawdoku.support import documents
from pawdoku.support.isolation import Isolated

OTHER = PETS[::-1]
ONE_LEVEL = {"easy": 1, "medium": 0, "hard": 0, "seed": 1}
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on memory")


def graded(path):
    return pl.concat(pawdoku.grade_file("pets", path))


def sparse(path, start, size):
    """It takes no room on disk, and reading a large one to its end would take minutes."""
    path.write_bytes(start)
    os.truncate(path, size)
    return path


def pack_with(option):
    return lambda path: pawdoku.pack("pets", **{option: path}, **ONE_LEVEL)


def calibrated(path):
    return pawdoku.calibrate("pets", path)


DOCUMENTS = {
    "rows": ("a.json", '[{"puzzle": ', graded),
    "pack": ("pack.json", '{"format": 1, "levels": ', pawdoku.verify),
    "manifest": ("manifest.json", '{"format": ', lambda path: pawdoku.scan_corpus(path.parent)),
    "results": ("a.json", '{"format": 1, "plays": ', calibrated),
    "messages": ("a.json", '{"format": ', lambda path: Rules.load("pets", messages=path)),
}


@pytest.mark.parametrize(("name", "start", "read"), DOCUMENTS.values(), ids=DOCUMENTS)
def test_the_size_and_nesting_of_documents(tmp_path, name, start, read):
    with pytest.raises(pawdoku.PawdokuError, match=f"{name}: too large; the limit is 256 MiB"):
        read(sparse(tmp_path / name, start.encode(), (256 << 20) + 1))
    (tmp_path / name).write_text(start + "[" * 100)
    with pytest.raises(pawdoku.PawdokuError, match=f"{name}: nested too deeply; the limit is 100"):
        read(tmp_path / name)


def test_the_size_and_nesting_of_a_rule_file(tmp_path):
    with pytest.raises(InputError, match="the limit is 1 MiB"):
        Rules.load(sparse(tmp_path / "a.toml", b"", (1 << 20) + 1))
    source = Rules.load("pets").source.encode()
    (tmp_path / "a.toml").write_bytes((source + b"#").ljust(1 << 20))
    assert Rules.load(tmp_path / "a.toml").name == Rules.load("pets").name
    with pytest.raises(InputError, match="recurs"):
        Rules("a = " + "[" * 100_000)


def test_nesting_counts_no_bracket_inside_a_string(monkeypatch):
    rng = random.Random(1)

    def text():
        return "".join(rng.choices('[]{}"\\é', k=rng.randrange(5)))

    def nested(depth):
        if not depth:
            return text()
        items = [nested(depth - 1), nested(rng.randrange(depth))]
        return items if rng.random() < 0.5 else {text() + str(n): x for n, x in enumerate(items)}

    monkeypatch.setattr(documents, "MAX_NESTING", 4)
    for _ in range(300):
        assert documents.parse_json(json.dumps(value := nested(4))) == value
        with pytest.raises(ValueError, match="nested too deeply"):
            documents.parse_json(json.dumps(nested(5)))


def test_a_deep_line_of_json_spoils_itself_only(tmp_path):
    lines = (f'{{"puzzle": "{PETS}", "a": {"[" * n}{"]" * n}}}\n' for n in (99, 100, 1))
    (tmp_path / "a.jsonl").write_text("".join(lines))
    rows = graded(tmp_path / "a.jsonl")
    assert rows["status"].to_list() == ["fair", "invalid", "fair"]
    assert "the limit is 100 levels" in rows["error"][1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", "<opensudoku>\n" + "<a>\n" * 100, "nested too deeply; the limit is 100"),
        ("a.xml", '<opensudoku>\n<game data="' + "0\n" * 2**20, "limit of 1 MiB"),
        ("a.csv", "puzzle" + ",a" * 16_384 + f"\n{PETS},1\n", "the limit is 16,384"),
        ("a.csv", "Title\n" + "a;" * 400_000 + f"puzzle\n1;{PETS}\n", "the limit is 16,384"),
        ("a.jsonl", "".join(f'{{"k{n}": 1}}\n' for n in range(16_385)), "the limit is 16,384"),
    ],
    ids=range(5),
)
def test_text_that_is_too_deep_or_too_wide(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=rf"{name}, line \d+: .*{message}"):
        graded(tmp_path / name)


def test_a_parquet_file_that_is_too_wide(tmp_path):
    pl.DataFrame(schema={f"c{n}": pl.Int8 for n in range(16_385)}).write_parquet(tmp_path / "a.pq")
    with pytest.raises(InputError, match=r"a\.pq: too many columns; the limit is 16,384"):
        graded(tmp_path / "a.pq")


def test_blank_columns_do_not_count_and_a_wide_row_spoils_itself_only(tmp_path):
    blank = "," * 20_000
    (tmp_path / "a.csv").write_text(f"puzzle,n{blank}\n{PETS},1{blank}\n{PETS}{',1' * 20_000}\n")
    assert graded(tmp_path / "a.csv")["status"].to_list() == ["fair", "invalid"]


def test_a_repeated_name_does_not_grow_without_end():
    names = batches.unique_names(["a"] * 16_384)
    assert names[:3] == ["a", "a_", "a__"] and names[-1] == "a_16384"
    assert len(set(names)) == 16_384


@pytest.mark.parametrize("extension", ["csv", "jsonl", "parquet"])
def test_a_wide_table_comes_in_shorter_batches(tmp_path, monkeypatch, extension):
    table = pl.DataFrame({"puzzle": [PETS] * 50} | {f"c{n}": [*map(str, range(50))] for n in "abc"})
    pawdoku.write_table(table, path := tmp_path / f"a.{extension}")
    monkeypatch.setattr(batches, "_BATCH_CELLS", 40)
    parts = list(pawdoku.grade_file("pets", path))
    assert max(part.height for part in parts) <= 10
    assert pl.concat(parts).select(table.columns).equals(table)


@pytest.mark.parametrize(
    "read", [*map(pack_with, ["times", "picks", "exclude"]), calibrated], ids=range(4)
)
def test_tables_that_are_held_whole(tmp_path, monkeypatch, read):
    with pytest.raises(pawdoku.PawdokuError, match=r"a\.csv: too large .* the limit is 2 GiB"):
        read(sparse(tmp_path / "a.csv", b"puzzle,seconds\n", (2 << 30) + 1))
    monkeypatch.setattr(whole_tables, "MAX_ROWS", 3)
    # Had a row been read, its puzzle would be the error.
    table = pl.DataFrame({"puzzle": ["none"] * 4, "seconds": 60})
    pawdoku.generate_corpus("pets", 4, tmp_path / "corpus", seed=1)
    for name in ("b.csv", "b.parquet"):
        pawdoku.write_table(table, tmp_path / name)
    for name in ["b.csv", "b.parquet"] + ["corpus"] * (read is not calibrated):
        with pytest.raises(pawdoku.PawdokuError, match=f"{name}: too many rows .* the limit is 3"):
            read(tmp_path / name)


def test_plays_are_counted_before_they_are_read(monkeypatch):
    monkeypatch.setattr(logs, "MAX_PLAYS", 1)
    table = pl.DataFrame({"puzzle": [PETS, OTHER], "seconds": ["60", "DNF"]})
    assert len(logs.Log(Rules.load("pets"), [table]).plays) == 1
    unreadable = pl.DataFrame({"puzzle": ["none"] * 2, "seconds": 60})
    for sources in ([table, table], [unreadable], [SAMPLES / "results-1.json"]):
        with pytest.raises(InputError, match="too many plays; the limit is 1 in all"):
            pawdoku.calibrate("pets", sources, skip_bad=True)


def workbook(path, change=lambda book, sheet: None):
    with xlsxwriter.Workbook(path) as book:
        (sheet := book.add_worksheet("Mine")).write_column(0, 0, ["puzzle", PETS])
        change(book, sheet)
    return path


@pytest.mark.parametrize("hide", ["hide", "very_hidden"])
def test_a_hidden_sheet_is_never_read(tmp_path, caplog, hide):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        old, new = book.add_worksheet("Old & gone"), book.add_worksheet()
        old.write_column(0, 0, ["puzzle", OTHER])
        old.write("XFD1048576", "stray")
        new.write_column(0, 0, ["puzzle", PETS])
        new.activate()
        getattr(old, hide)()
    assert graded(tmp_path / "a.xlsx")["puzzle"].to_list() == [PETS]
    assert "hidden sheets are not read: Old & gone" in caplog.text


def test_a_far_cell_is_named_unless_it_has_only_a_style(tmp_path):
    def scattered(_, sheet):
        sheet.write("CV1", 1)
        sheet.write("A500001", "stray")

    with pytest.raises(InputError, match="A1 to CV500001 of the sheet Mine; the limit is 50,000,0"):
        graded(workbook(tmp_path / "a.xlsx", scattered))

    def styled(book, sheet):
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))

    assert graded(workbook(tmp_path / "a.xlsx", styled))["puzzle"].to_list() == [PETS]


def test_a_cell_that_straddles_two_chunks_is_seen(tmp_path, monkeypatch):
    path = workbook(tmp_path / "a.xlsx", lambda _, sheet: sheet.write("XFD1048576", 1))
    monkeypatch.setattr(workbook_limits, "_CHUNK_BYTES", 7)
    with pytest.raises(InputError, match="A1 to XFD1048576"):
        workbook_limits.hidden_sheets_of_checked(path)


def test_the_size_of_a_workbook_packed_and_unpacked(tmp_path):
    with pytest.raises(InputError, match="at most 200 MiB"):
        sheets_of(sparse(tmp_path / "a.xlsx", b"PK\x03\x04", (200 << 20) + 1))
    with zipfile.ZipFile(workbook(tmp_path / "a.xlsx"), "a") as archive:
        archive.writestr("more.xml", "")
        archive.getinfo("more.xml").file_size = 101 << 20
    with pytest.raises(InputError, match=r"unpacks to 101 MiB; the limit .* is 100 MiB"):
        graded(tmp_path / "a.xlsx")


@linux
def test_an_isolated_process_can_cap_its_memory():
    script = "from pawdoku.support.isolation import cap_memory; cap_memory(1 << 30); bytes(2 << 30)"
    with Isolated("builtins", "exec") as run, pytest.raises(Exception, match="MemoryError"):
        run(script, {})
