"""`daily`, and what `verify` and `analyze` make of its packs."""

import json
from datetime import date, datetime, timedelta
from itertools import pairwise

import jsonschema
import pawdoku
import polars as pl
import pytest
from helpers import SAMPLES
from pawdoku import InputError, PawdokuError, Rules, daily, pack, verify

MONDAY = date(2027, 1, 4)
USUAL = ["easy", "easy", "medium", "medium", "medium", "hard", "hard"]
SAMPLE = SAMPLES / "pack-3-daily.json"


def weekday(level):
    return date.fromisoformat(level["date"]).weekday()


def check_days(levels, first, count):
    assert [one["date"] for one in levels] == [str(first + timedelta(n)) for n in range(count)]
    for before, level in pairwise(levels):
        assert weekday(level) == 0 or before["grade"]["effort"] < level["grade"]["effort"]


def test_a_year_by_default_and_its_files(cli, tmp_path):
    cli("daily", "monsters", "--start", "2028-01-01", "--seed", 1, "-o", ".")
    document, brief = (json.loads((tmp_path / n).read_text()) for n in ("pack.json", "levels.json"))
    jsonschema.validate(document | {"levels": document["levels"][:7]}, pawdoku.pack_schema(3))
    levels = document["levels"]
    check_days(levels, date(2028, 1, 1), 365)
    assert all(one["tier"] == one["grade"]["tier"] == USUAL[weekday(one)] for one in levels)
    keys = ("date", "id", "tier", "puzzle", "solution")
    assert brief["levels"] == [{key: level[key] for key in keys} for level in levels]
    assert (brief["format"], document["choices"]) == (3, {"publish": True})
    assert "365 levels, 0 faults" in cli("verify", ".").stdout


@pytest.mark.parametrize(
    ("name", "offset"),
    [*zip(["pets", "queens", "tango", "tents", "pond"], [0, 2, 3, 5, 6], strict=True)],
)
def test_effort_rises_from_any_first_day_and_through_an_update(tmp_path, name, offset):
    first = MONDAY + timedelta(offset)
    shipped = daily(name, tmp_path, start=first, days=10, seed=1)["levels"]
    grown = daily(name, tmp_path, update=tmp_path, days=24, seed=1)["levels"]
    assert grown[:10] == shipped
    check_days(grown, first, 24)
    assert verify(tmp_path) == pawdoku.Verification(24)
    assert not list(tmp_path.glob("*.replaced*"))


def test_threads_change_nothing_and_filters_hold_in_an_update(tmp_path):
    options = {"start": datetime(2027, 1, 4, 23), "days": 3, "side": 6, "max_cases": 3, "seed": 1}
    assert daily("queens", tmp_path, threads=1, **options) == daily("queens", threads=2, **options)
    grown = daily("queens", update=tmp_path, days=9, seed=2)["levels"]
    assert all(one["grade"]["side"] == 6 and one["grade"]["cases"] <= 3 for one in grown)


def test_a_week_is_kept_and_a_new_one_begins_after_the_shipped_days(tmp_path):
    daily("pets", tmp_path, start=MONDAY, days=3, week="Easy, " * 6 + "hard", seed=1)
    kept = daily("pets", tmp_path, update=tmp_path, days=9, seed=1)["levels"]
    check_days(kept, MONDAY, 9)
    grown = daily("pets", tmp_path, update=tmp_path, days=14, week=["medium"] * 7, seed=1)["levels"]
    tiers = ["easy"] * 6 + ["hard"] + ["easy"] * 2 + ["medium"] * 5
    assert [level["tier"] for level in grown] == tiers and grown[:9] == kept
    assert verify(tmp_path).faults == []


def test_a_week_may_step_down(caplog):
    week = USUAL[::-1]
    levels = daily("pets", start=MONDAY, days=7, week=week, seed=1)["levels"]
    assert [level["tier"] for level in levels] == week and not caplog.text


def test_a_corpus_is_used_to_its_last_puzzle_and_falls_are_named(caplog):
    rows = pawdoku.generate("pets", 200, effort=True, max_notes=6, max_cases=8, seed=1)
    easy, medium = (rows.filter(tier=tier).sort("effort") for tier in ("easy", "medium"))
    corpus = pl.concat([easy.tail(2), medium.head(1)])
    levels = daily("pets", start=MONDAY, days=3, corpus=corpus, seed=1)["levels"]
    assert [level["id"] for level in levels] == corpus["id"].to_list()
    assert "does not rise every day in 1 of 1 week, first on 2027-01-06" in caplog.text
    with pytest.raises(PawdokuError, match=r"medium is 1 short of 2.*--week"):
        daily("pets", start=MONDAY, days=4, corpus=corpus, seed=1)


def test_an_exclusion_changes_a_day_only_with_migrate(caplog):
    shipped = json.loads(SAMPLE.read_text())["levels"]
    options = {"update": SAMPLE, "exclude": pl.DataFrame({"id": [shipped[5]["id"]]}), "seed": 1}

    def changed(levels):
        return [a["date"] for a, b in zip(shipped, levels, strict=True) if a["id"] != b["id"]]

    assert changed(daily("queens", **options)["levels"]) == []
    assert "no day changes without --migrate" in caplog.text
    levels = daily("queens", migrate=True, **options)["levels"]
    assert changed(levels) == [shipped[5]["date"]]
    assert [one["date"] for one in levels] == [one["date"] for one in shipped]


def test_a_migration_replaces_days_in_their_places(tmp_path):
    shipped = daily("pets", tmp_path, start=MONDAY, days=14, seed=1)["levels"]
    keys = Rules.load("pets").to_dict()
    ban = {"each": "cat", "sees": "cat", "within": [[1, 1], [1, -1], [0, 2], [2, 0]], "at_most": 0}
    rules = Rules.from_dict(keys | {"rules": [*keys["rules"], ban]})
    levels = daily(rules, tmp_path, update=tmp_path, migrate=True, seed=1)["levels"]
    check_days(levels, MONDAY, 14)
    kept = [
        (old["puzzle"] == new["puzzle"], new.get("former_ids") == [old["id"]])
        for old, new in zip(shipped, levels, strict=True)
    ]
    assert {*kept} == {(True, True), (False, False)} and verify(tmp_path).faults == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs its first day"),
        ({"start": "04/01/2027"}, "year-month-day"),
        ({"start": "2027-02-29"}, "year-month-day"),
        ({"start": "9999-12-01"}, "the calendar's end"),
        ({"start": MONDAY, "days": 0}, "days must be at least 1"),
        ({"start": MONDAY, "days": 10**6}, "days must be at most 3660"),
        ({"start": MONDAY, "week": "easy,hard"}, "seven tiers"),
        ({"start": MONDAY, "week": 7}, "seven tiers"),
        ({"start": MONDAY, "week": "easy " * 6 + "hrad"}, "unknown tier 'hrad'"),
        ({"start": MONDAY, "migrate": True}, "--migrate needs --update"),
        ({"update": SAMPLE, "start": MONDAY}, "starts on 2027-02-25"),
        ({"update": SAMPLE, "days": 3}, "to add 3, give --days 11"),
        ({"update": SAMPLES / "pack-1.json"}, "not a daily pack"),
    ],
)
def test_bad_requests(options, message):
    with pytest.raises(InputError, match=message):
        daily("queens", seed=1, **options)


def test_pack_refuses_to_update_a_daily_pack():
    with pytest.raises(InputError, match="update it with `pawdoku daily`"):
        pack("queens", update=SAMPLE, seed=1)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda days: days[3].update(date="2027-02-30"), "level 4: 2027-02-30 is not a day"),
        (lambda days: days[3].update(date="28.2.2027"), "level 4: level.date must match"),
        (lambda days: days[3].pop("date"), "level 4: it has no date"),
        (lambda days: days[3].update(date="2027-02-27"), "level 4: its date, 2027-02-27, is also"),
        (lambda days: days[3].update(date="2027-05-02"), "level 4: its date is 2027-05-02, which"),
        (lambda days: days.pop(3), "level 4: its date is 2027-03-01, which is not the day after"),
        (lambda days: days.pop(0), "level 1: its date is 2027-02-26, but the pack starts on"),
        (
            lambda days: days[7].update(tier="hard", basis="pick"),
            "2027-03-04 is a Thursday, which is",
        ),
    ],
)
def test_verify_names_a_wrong_day_and_an_update_refuses_it(tmp_path, change, fault):
    document = json.loads(SAMPLE.read_text())
    change(document["levels"])
    (tmp_path / "pack.json").write_text(json.dumps(document))
    first, *others = verify(tmp_path).faults
    assert fault in first and all("out of place" in other for other in others)
    with pytest.raises(InputError, match=r"level \d"):
        daily("queens", update=tmp_path, seed=1)


def test_the_stored_sample_opens_whole(caplog):
    stored = json.loads(SAMPLE.read_text())["levels"]
    assert verify(SAMPLE).faults == []
    grown = daily("queens", update=SAMPLE, days=9, seed=1)["levels"]
    assert [(one["date"], one["id"]) for one in grown[:8]] == [(o["date"], o["id"]) for o in stored]
    pack("queens", corpus=SAMPLE, easy=1, medium=0, hard=0, seed=1)
    pack("queens", exclude=SAMPLE, easy=1, medium=0, hard=0, seed=1)
    assert "ignored" not in caplog.text


def test_analyze_follows_the_weekday():
    summary = pawdoku.analyze(SAMPLE, against="weekday")
    assert "curve" not in summary and summary["warnings"] == []
    assert summary["correlations"]["effort"]["spearman"] > 0.9


def test_analyze_says_how_the_week_rises():
    days = [
        (date.fromisoformat(one["date"]), one) for one in json.loads(SAMPLE.read_text())["levels"]
    ]
    week = pawdoku.analyze(SAMPLE)["week"]
    assert week["steps"] == week["rises"] == sum(day.weekday() > 0 for day, _ in days[1:])
    mondays = [level["grade"]["effort"] for day, level in days if day.weekday() == 0]
    assert min(mondays) <= week["medians"]["Monday"] <= max(mondays)
