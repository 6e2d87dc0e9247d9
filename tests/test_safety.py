"""Nothing of the user's is destroyed, and nothing takes the process down."""

import json
import os
import signal
import subprocess
import sys

import pawdoku
import polars as pl
import pytest
import xlsxwriter
from helpers import FAULTS, PETS, SAMPLES
from pawdoku import InputError, Rules, pack
from pawdoku.files.atomic import workspace
from pawdoku.playtests.weights import rules_with

SMALL = {"easy": 2, "medium": 0, "hard": 0}
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def copies(folder):
    """But for those of levels.json."""
    return [
        path.read_bytes()
        for path in sorted(folder.glob("[!l]*.replaced*"), key=lambda path: len(path.name))
    ]


def test_every_replaced_pack_is_kept_once(tmp_path):
    versions = []
    for seed in (1, 1, 2, 3, 1, 2):
        pack("pets", tmp_path, seed=seed, **SMALL)
        versions.append((tmp_path / "pack.json").read_bytes())
    assert sorted(copies(tmp_path)) == sorted(set(versions))
    assert (tmp_path / "pack.replaced.json").read_bytes() == versions[0]
    pack("pets", tmp_path, update=tmp_path, easy=3, seed=1)
    assert len(copies(tmp_path)) == 3


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("pack.json", "\n]", ",\n]"),
        ("pack.json", '"format": 1,', '"format": 1, "author": "Ann",'),
        ("pack.json", '"format": 1,', '"format": 99,'),
        ("pack.json", "has one cell left", "hat nur ein Feld"),
        ("booklet.html", "Solutions", "Answers"),
    ],
)
def test_an_edited_file_is_kept(tmp_path, name, old, new):
    pack("pets", tmp_path, seed=1, **SMALL)
    (tmp_path / name).write_bytes(
        edited := (tmp_path / name).read_bytes().replace(old.encode(), new.encode())
    )
    pack("pets", tmp_path, seed=1, **SMALL)
    assert copies(tmp_path) == [edited]


def test_grading_a_file_onto_itself_keeps_its_title(cli, tmp_path):
    (tmp_path / "in.csv").write_bytes(
        original := f"Week 1\npuzzle,n\n{PETS},1\n# more soon\n".encode()
    )
    assert "in.replaced.csv" in cli("grade", "pets", "in.csv", "-o", "in.csv").stderr
    cli("grade", "pets", "in.csv", "-o", "in.csv")
    assert copies(tmp_path) == [original]


@pytest.mark.parametrize("extension", ["csv", "jsonl", "parquet", "txt"])
def test_a_table_is_kept_only_if_rows_would_be_lost(tmp_path, extension):
    rows, path = pawdoku.generate("pets", 9, seed=1), tmp_path / f"a.{extension}"
    for table in (rows.head(5), rows.head(5), rows):
        pawdoku.write_table(table, path)
    whole = path.read_bytes()
    assert not copies(tmp_path)
    pawdoku.write_table(rows.head(5), path)
    assert copies(tmp_path) == [whole]


@posix
def test_what_a_killed_run_left_is_cleared_but_not_a_running_ones(tmp_path):
    script = f"""
import os, pawdoku
def batches():
    yield pawdoku.generate("pets", 1, seed=1)
    os.kill(os.getpid(), 9)
pawdoku.write_table(batches(), {str(tmp_path / "a.parquet")!r})
"""
    subprocess.run([sys.executable, "-c", script])
    assert list(tmp_path.iterdir())
    (tmp_path / ".0123456789ab.pawdoku-tmp").write_text("half a file")
    with workspace(tmp_path, tmp_path) as running:
        pawdoku.write_table(pl.DataFrame({"puzzle": [PETS]}), tmp_path / "b.txt")
        assert running.is_dir()
    assert [path.name for path in tmp_path.iterdir()] == ["b.txt"]


def test_control_characters_are_drawn(cli, tmp_path):
    assert (
        "could not be drawn"
        not in cli("calibrate", "pets", FAULTS / "control_character.csv", "-o", ".").stderr
    )
    assert "Ann\ufffdLee" in (tmp_path / "report.html").read_text(encoding="utf-8")
    pawdoku.analyze(
        pl.DataFrame({"a\x01\ufffe": [1, 2, 3], "tier": ["\x02", "b", "b"]}),
        output=tmp_path / "a.html",
    )
    assert "could not be drawn" not in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_library_that_aborts_costs_only_its_plots(tmp_path, monkeypatch, caplog):
    (tmp_path / "vl_convert.py").write_text("import os\nos._exit(134)")
    monkeypatch.syspath_prepend(tmp_path)
    pawdoku.calibrate("pets", FAULTS / "other_columns.csv", tmp_path)
    assert "plots could not be drawn" in caplog.text
    assert "could not be drawn" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert pl.read_csv(tmp_path / "times.csv").height == 6


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_a_cap_on_address_space(cli, tmp_path):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))

    cli("analyze", FAULTS / "pandas_index.csv", "-o", "a.html", preexec_fn=cap)
    assert "Distributions" in (tmp_path / "a.html").read_text(encoding="utf-8")
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        (sheet := book.add_worksheet()).write_column(0, 0, ["puzzle", PETS])
        sheet.write("XFD1048576", "stray")
    assert (
        "not a readable workbook" in cli("grade", "pets", "a.xlsx", status=2, preexec_fn=cap).stderr
    )


@pytest.mark.parametrize(
    "source",
    [
        (FAULTS / "split_tables.toml").read_text() + "# mine\n",
        'icons = {\n  cat = "\\e", # mine\n}\n' + Rules.load("pets").source,
    ],
    ids=["split tables", "TOML 1.1"],
)
def test_every_fitted_value_reaches_the_rule_file(source):
    rules = Rules(source)
    weights = {name: 20.0 + n for n, name in enumerate(rules.to_dict()["techniques"])}
    text = rules_with(rules, weights | {"empty_mark": 0.5}, {"seconds": 9.0}).source
    written = Rules(text).to_dict()
    assert {name: row["weight"] for name, row in written["techniques"].items()} == weights
    assert (written["effort"]["empty_mark"], "# mine" in text) == (0.5, True)


def test_redirected_output_is_utf8(cli, tmp_path):
    source = Rules.load("pets").source + '[icons]\ncat = "🐱\t"\n'
    (tmp_path / "mine.toml").write_text(source, encoding="utf-8")
    shown = cli(
        "rules", "show", "mine.toml", env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    ).stdout
    assert Rules(shown) == Rules(source)


def test_a_misshapen_grade_is_named(tmp_path):
    document = json.loads((SAMPLES / "pack-1.json").read_text())
    document["levels"][0]["grade"]["cases"] = [1]
    (path := tmp_path / "pack.json").write_text(json.dumps(document))
    assert pawdoku.verify(path).faults == ["level 1: level.grade.cases must be number or null"]
    for call in (pawdoku.analyze, lambda path: pack("pets", corpus=path, seed=1)):
        with pytest.raises(InputError, match=r"level 1: level\.grade\.cases must be"):
            call(path)


@posix
def test_ctrl_c_during_start_up_is_one_line(cli, tmp_path):
    (tmp_path / "typer.py").write_text("import os, time\nos.kill(os.getpid(), 2)\ntime.sleep(60)")
    done = cli("rules", "list", status=130, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL))
    assert done.stderr == "interrupted\n"
