"""Frames and paths as callers have them."""

import datetime
import json
import subprocess
import sys

import pandas as pd
import pawdoku
import polars as pl
import pyarrow as pa
import pytest
from helpers import PETS, SAMPLES

PUZZLES = pawdoku.generate("pets", 4, tier="hard", seed=1, max_notes=4)["puzzle"].to_list()
TABLE = {
    "puzzle": PUZZLES,
    "seconds": [200.0, 95.417, 300.0, 400.0],
    "player": ["a", "a", "b", "b"],
}
QUOTAS = {"easy": 0, "medium": 1, "hard": 1, "seed": 1}


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        pa.table,
        pl.LazyFrame,
        lambda data: pd.DataFrame(data).set_index("puzzle"),
        lambda data: pd.DataFrame(data).astype({"puzzle": "category"}),
        lambda data: pa.table(data).to_reader(),
    ],
)
def test_every_call_takes_every_kind_of_table(tmp_path, make):
    calls = [
        lambda table: pawdoku.grade("pets", table).to_dicts(),
        lambda table: pawdoku.count_solutions("pets", table).tolist(),
        lambda table: pawdoku.analyze(table, against="seconds"),
        lambda table: pawdoku.pack("pets", times=table, **QUOTAS),
        lambda table: pawdoku.pack("pets", exclude=table, **QUOTAS),
        lambda table: pawdoku.pack("pets", corpus=table, **QUOTAS | {"medium": 0}),
        lambda table: pawdoku.playtest("pets", table, tmp_path, players=1, batch=2, seed=1),
        lambda table: (
            pawdoku.write_table(table, tmp_path / "a.csv") or (tmp_path / "a.csv").read_text()
        ),
    ]
    assert [call(make(TABLE)) for call in calls] == [call(pl.DataFrame(TABLE)) for call in calls]


def test_a_pandas_column_of_several_types():
    table = pd.DataFrame(TABLE | {"seconds": [200, 95.417, "DNF", "3:20"], 7: None})
    assert pawdoku.analyze(table)["distributions"]["seconds"]["min"] == 95.417
    assert pawdoku.calibrate("pets", table)["plays"] == 3


def test_pandas_needs_no_pyarrow():
    script = f"""
import sys; sys.modules["pyarrow"] = None
import pandas, pawdoku
table = pandas.DataFrame({{"quiz": ["{PETS}", None], "t": pandas.to_timedelta([200, None], "s")}})
print(pawdoku.grade("pets", table)["status"].to_list(), pawdoku.analyze(table)["distributions"]["t"]["max"])
"""
    assert (
        subprocess.check_output([sys.executable, "-c", script], text=True)
        == "['fair', 'invalid'] 200.0\n"
    )


@pytest.mark.parametrize("extension", ["csv", "jsonl", "parquet", "txt"])
def test_any_column_passes_through_to_any_output(tmp_path, extension):
    table = pl.DataFrame(
        {
            "puzzle": pl.Series([PETS], dtype=pl.Categorical),
            "kind": pl.Series(["=1+1"], dtype=pl.Categorical),
            "seconds": [datetime.timedelta(seconds=95.417)],
            "raw": [b"@a\xff"],
            "nested": [{"parts": [b"a"]}],
        }
    )
    table.write_parquet(tmp_path / "in.parquet")
    pawdoku.write_table(
        pawdoku.grade_file("pets", tmp_path / "in.parquet"), path := tmp_path / f"a.{extension}"
    )
    (row,) = pl.concat(pawdoku.grade_file("pets", path)).to_dicts()
    assert row["puzzle"] == PETS
    if extension != "txt":
        assert (row["kind"], row["raw"]) == (
            "=1+1",
            b"@a\xff" if extension == "parquet" else "@a\\xff",
        )
        assert pawdoku.analyze(path)["distributions"]["seconds"]["max"] == pytest.approx(95.417)
    if extension == "csv":
        assert ",'=1+1,95.417,'@a" in path.read_text()


def test_what_is_escaped_reads_back_unchanged(tmp_path):
    notes = ["=A1", "'=A1", "''+1", "-5", "'-5", "'tis", "- dash", "@me", "\t=x"]
    pawdoku.write_table(pl.DataFrame({"puzzle": PETS, "=note": notes}), tmp_path / "a.csv")
    assert pl.concat(pawdoku.grade_file("pets", tmp_path / "a.csv"))["=note"].to_list() == notes


def test_a_tilde_is_the_home_folder_and_litter_is_ignored(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    for folder in ("corpus", "results"):
        (tmp_path / folder).mkdir()
        for name in (".DS_Store", "._part-000000.parquet", "._results.json"):
            (tmp_path / folder / name).write_bytes(b"\0\5\26\7")
    (tmp_path / "results" / "a.json").write_bytes((SAMPLES / "results-1.json").read_bytes())
    (tmp_path / "mine.toml").write_text(pawdoku.Rules.load("pets").source)
    pawdoku.generate_corpus("~/mine.toml", 40, "~/corpus", seed=1)
    assert pawdoku.scan_corpus("~/corpus").collect().height == 40
    pawdoku.write_table(pawdoku.grade_file("pets", "~/corpus"), "~/a.csv")
    pawdoku.pack("pets", "~/pack", corpus="~/a.csv", **QUOTAS)
    pawdoku.pack("pets", "~/pack", update="~/pack", seed=1)
    pawdoku.playtest("pets", "~/pack", "~/test", players=1, batch=2, seed=1)
    assert pawdoku.verify("~/pack") and pawdoku.analyze("~/pack", output="~/a.html")["rows"] == 2
    assert pawdoku.calibrate("pets", "~/results", "~/fit")["plays"] == 2
    assert json.loads((tmp_path / "test" / "playtest.json").read_text())["seed"] == 1
    assert not list((tmp_path / "work").iterdir())
