"""`pack --all-rules` and `--min-crux`."""

import json

import pawdoku
import polars as pl
import pytest
from pawdoku import InputError, PawdokuError, Rules, pack

FILTERS = {"all_rules": True, "min_crux": 0.4}
EVERY_RULE = "1 2 3 4"


def structure(levels):
    rows = pawdoku.grade("christmas", [level["puzzle"] for level in levels], structure=True)
    return rows.select("needed_rules", "crux").rows()


def passing(levels):
    return [needed == EVERY_RULE and crux >= 0.4 for needed, crux in structure(levels)]


@pytest.fixture(scope="module")
def corpus():
    """Easy puzzles within a pack's limits."""
    rows = pawdoku.generate(
        "christmas", 400, tier="easy", max_notes=6, max_cases=8, structure=True, seed=3
    )
    return rows.with_columns(
        passes=(pl.col("needed_rules") == EVERY_RULE) & (pl.col("crux") >= 0.4)
    )


def test_fresh_levels_pass_and_verify_checks_their_structure(cli, tmp_path):
    options = ["--easy", 3, "--medium", 3, "--hard", 0, "--seed", 1, "-o", "."]
    cli("pack", "christmas", *options, "--all-rules", "--min-crux", 0.4)
    document = json.loads((tmp_path / "pack.json").read_text())
    levels = document["levels"]
    assert passing(levels) == [True] * 6
    assert [(one["grade"]["needed_rules"], one["grade"]["crux"]) for one in levels] == structure(
        levels
    )
    assert pawdoku.verify(tmp_path).faults == []
    levels[1]["grade"]["needed_rules"] = "1"
    (tmp_path / "pack.json").write_text(json.dumps(document))
    assert pawdoku.verify(tmp_path).faults == [
        "level 2: the grade has changed: needed_rules is 1 2 3 4, not 1"
    ]


def test_a_pack_without_filters_has_no_structure():
    (level,) = pack("pets", easy=1, medium=0, hard=0, seed=1)["levels"]
    assert not {"needed_rules", "crux", "new_rules"} & {*level, *level["grade"]}


def test_a_corpus_gives_all_that_pass_and_then_names_the_causes(corpus):
    good = corpus.filter("passes")["id"]
    options = {"corpus": corpus.select("puzzle"), "medium": 0, "hard": 0, "seed": 1, **FILTERS}
    levels = pack("christmas", easy=len(good), allow_repeats=True, **options)["levels"]
    assert {level["id"] for level in levels} == {*good}
    with pytest.raises(PawdokuError, match="easy is 1 short") as error:
        pack("christmas", easy=len(good) + 1, allow_repeats=True, **options)
    unneeded, early = (
        (~corpus["needed_rules"].str.contains("1")).sum(),
        (corpus["crux"] < 0.4).sum(),
    )
    assert f"{unneeded} with no need of rule 1 (--all-rules)" in str(error.value)
    assert f"{early} with a crux under --min-crux 0.4" in str(error.value)


def test_a_corpus_in_several_parts_gives_the_same_pack(corpus, monkeypatch):
    def made():
        quotas = {"easy": 5, "medium": 0, "hard": 0}
        return pack("christmas", corpus=corpus.select("puzzle"), **quotas, min_crux=0.1, seed=1)

    whole, read = made(), pawdoku.packs.candidates.batches_of
    monkeypatch.setattr(
        "pawdoku.packs.candidates.batches_of",
        lambda *given: (part for batch in read(*given) for part in batch.iter_slices(90)),
    )
    assert made() == whole


def test_times_are_filtered_but_picks_and_shipped_levels_stay(corpus, tmp_path, caplog):
    good = corpus.filter("passes")["puzzle"][0]
    timed, picked = corpus.filter(needed_rules="2 3 4")["puzzle"][:2]
    options = {"easy": 3, "medium": 0, "hard": 0, "seed": 1, **FILTERS}
    times = pl.DataFrame({"puzzle": [good, timed], "seconds": [60, 70]})
    picks = pl.DataFrame({"puzzle": [picked]})
    levels = pack("christmas", tmp_path, times=times, picks=picks, **options)["levels"]
    puzzles = [level["puzzle"] for level in levels]
    assert good in puzzles and timed not in puzzles
    assert passing(levels) == [puzzle != picked for puzzle in puzzles] and picked in puzzles
    assert "left out: it is a puzzle with no need of rule 1 (--all-rules)" in caplog.text
    grown = pack("christmas", update=tmp_path, **options | {"easy": 5})["levels"]
    assert grown[:3] == levels and passing(grown[3:]) == [True, True]


def test_only_short_levels_and_lessons_are_exempt():
    levels = pack("christmas", easy=16, medium=6, hard=0, curve="teach", seed=1, **FILTERS)[
        "levels"
    ]
    passes = passing(levels)
    others = [
        ok for level, ok in zip(levels[8:], passes[8:], strict=True) if "teaches" not in level
    ]
    assert not passes[0] and len(others) >= 8 and all(others)


def test_a_rule_that_no_puzzle_needs_is_named():
    keys = Rules.load("queens").to_dict()
    rules = Rules.from_dict(keys | {"side": 6, "rules": keys["rules"] * 2})
    with pytest.raises(PawdokuError, match=r"cannot fill the pack.* 0 needed rule 1"):
        pack(rules, easy=2, medium=0, hard=0, all_rules=True, seed=1)


@pytest.mark.parametrize("share", [-0.1, 1, "0.4", float("nan")])
def test_a_crux_must_be_a_share(share):
    with pytest.raises(InputError, match="min_crux must be a share"):
        pack("pets", min_crux=share)
