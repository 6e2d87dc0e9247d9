import re

import pawdoku
import polars as pl
import pytest
from helpers import PETS, PETS_SOLUTION, rule_file


def test_rules_list_and_show(cli):
    assert all(name in cli("rules", "list").stdout for name in ["pets", "classic"])
    assert pawdoku.Rules(cli("rules", "show", "monsters").stdout) == pawdoku.Rules.load("monsters")


@pytest.mark.parametrize("extension", ["csv", "jsonl", "parquet", "txt"])
def test_each_format_holds_the_same_rows_and_reads_back(cli, tmp_path, extension):
    expected = pawdoku.generate("classic", 20, seed=4)
    assert cli("generate", "classic", "-n", 20, "--seed", 4, "-o", f"a.{extension}").stdout == ""
    cli("grade", "classic", f"a.{extension}", "-o", "b.parquet")
    assert pl.read_parquet(tmp_path / "b.parquet").equals(expected)
    readers = {"csv": pl.read_csv, "jsonl": pl.read_ndjson, "parquet": pl.read_parquet}
    if extension in readers:
        assert readers[extension](tmp_path / f"a.{extension}", schema=expected.schema).equals(
            expected
        )


def test_without_a_seed_or_a_file_a_person_gets_both(cli):
    done = cli("generate", "pets", "-n", 2)
    seed = int(done.stderr.split()[1])
    assert all(puzzle in done.stdout for puzzle in pawdoku.generate("pets", 2, seed=seed)["puzzle"])


def test_grade_reports_bad_rows_and_exits_zero(cli, tmp_path):
    (tmp_path / "in.txt").write_text(
        f"{PETS}\n\n=SUM{PETS[5:]}\x1b[2J\n{PETS.replace('H', 'Z')}\n{PETS}\n"
    )
    done = cli("grade", "pets", "in.txt", "-o", "out.csv")
    rows = pl.read_csv(tmp_path / "out.csv")
    assert rows["solution"].to_list() == [PETS_SOLUTION, None, None, PETS_SOLUTION]
    assert rows["puzzle"][1].startswith("'=SUM")
    assert "in.txt, line 4: cell r9c1" in done.stderr
    assert "\x1b" not in cli("grade", "pets", "in.txt").stdout


def test_explain_draws_each_round_and_shows_names_as_text(cli, tmp_path):
    source = pawdoku.Rules.load("pets").source.replace('"Pets"', '"[red]Pets\\u001b[2J"')
    (tmp_path / "mine.toml").write_text(source)
    shown = cli("explain", "mine.toml", PETS).stdout
    assert "[red]Pets\\x1b[2J" in shown
    assert shown.count("+-------+-------+-------+") > 40
    assert "Solved: fair, hard" in shown


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["generate", "pest"], 2, 'did you mean "pets"'),
        (["generate", "pets", "-n", "-1"], 2, "n must be at least 0"),
        (["generate", "pets", "-o", "a.docx"], 2, "unknown output format"),
        (["grade", "pets", "gone.txt"], 2, "gone.txt: cannot be read"),
        (["explain", "pets", "HD"], 2, "found 2 cells"),
    ],
)
def test_bad_input(cli, tmp_path, arguments, status, message):
    assert message in cli(*arguments, status=status).stderr
    assert not list(tmp_path.iterdir())


def test_giving_up_leaves_the_output_alone_and_keeps_what_was_found(cli, tmp_path):
    (tmp_path / "tiny.toml").write_text(rule_file((2, 2), max_givens=4))
    (tmp_path / "out.csv").write_text("earlier")
    assert (
        "repeated a puzzle"
        in cli("generate", "tiny.toml", "-n", 999, "-o", "out.csv", status=1).stderr
    )
    assert (tmp_path / "out.csv").read_text() == "earlier"
    assert pl.read_csv(tmp_path / "out.partial.csv").height > 0


@pytest.mark.parametrize("command", ["", "rules", "pack", "daily", "playtest", "calibrate"])
def test_help_is_whole_and_switches_take_no_value(cli, command):
    text = cli(*command.split(), "--help").stdout
    assert "Show this message" in text
    assert not re.search(r"<bool>|--\S+ <list|…|[a-z,]\.\.\.$", text, re.MULTILINE)
