import gzip
import json
import logging

import jsonschema
import pawdoku
import pawdoku.support.extras
import polars as pl
import pytest
from helpers import PETS, SAMPLES, TIERS, make_rules, with_cell
from oracle import Oracle
from pawdoku import InputError, PawdokuError, Rules, generate, pack, verify
from pawdoku.embedding import engine_file

SMALL = {"easy": 3, "medium": 4, "hard": 5, "seed": 1}


def puzzles(tier, n):
    return generate("pets", n, tier=tier, seed=7, max_notes=4, max_cases=4)["puzzle"].to_list()


def of_tier(document, tier, key="puzzle"):
    return [level[key] for level in document["levels"] if level["tier"] == tier]


@pytest.fixture
def shipped(tmp_path):
    pack("pets", tmp_path / "v1", **SMALL)
    return json.loads((tmp_path / "v1" / "pack.json").read_text())


def test_the_default_pack(cli, tmp_path):
    cli("pack", "pets", "--seed", 1, "-o", "out")
    document = json.loads((tmp_path / "out" / "pack.json").read_text())
    jsonschema.validate(document, pawdoku.pack_schema())
    assert document == pack("pets", seed=1, threads=1)
    assert [level["tier"] for level in document["levels"]] == ["easy"] * 30 + ["medium"] * 50 + [
        "hard"
    ] * 70
    grades = [level["grade"] for level in document["levels"]]
    order = [(TIERS.index(grade["tier"]), grade["score"], grade["effort"]) for grade in grades]
    assert order == sorted(order)
    assert max(grade["notes"] for grade in grades) <= 6
    assert len({level["solution"].replace("C", ".") for level in document["levels"]}) == 150
    assert "150 levels, 0 faults" in cli("verify", "out/pack.json").stdout
    # The engine, in base 64, has a bound of its own in test_hosts.py.
    engine = len(gzip.compress(engine_file("pawdoku.wasm"))) * 4 // 3
    assert (tmp_path / "out" / "play.html").stat().st_size - engine <= 200_000
    assert (tmp_path / "out" / "booklet.html").read_text().count("<figure>") == 300 + 4


@pytest.mark.parametrize(
    "rules",
    [*Rules.built_in(), make_rules((2, 4), "ABCD", "P", [("A", "BC", "king", "at_least", 2)], 20)],
)
def test_every_rule_sets_pack_verifies(tmp_path, rules):
    pack(rules, tmp_path, easy=6, medium=12, hard=12, seed=2)
    assert verify(tmp_path).faults == []


def test_techniques_gate_and_times_only_sort():
    (easy,), medium, hard = puzzles("easy", 1), puzzles("medium", 2), puzzles("hard", 2)
    times = pl.DataFrame(
        {"puzzle": [easy, *hard, *medium], "seconds": ["8:00", "1:20", "400", "500", "100"]}
    )
    for options in ({"easy": 1, "medium": 2, "hard": 2}, {"bands": "3,6"}):
        document = pack("pets", times=times, seed=1, **options)
        assert of_tier(document, "easy") == [easy]
        assert of_tier(document, "medium") == [hard[0], medium[1]]
        assert of_tier(document, "hard") == [hard[1], medium[0]]
        assert "1:20" in of_tier(document, "medium", "why")[0]


def test_timed_puzzles_come_first_and_untimed_ones_keep_their_tier():
    corpus = generate("pets", 400, seed=3, max_notes=4, max_cases=4)
    timed = corpus.filter(tier="hard").head(4).select("id", seconds=pl.Series([400, 300, 200, 100]))
    document = pack("pets", corpus=corpus, times=timed, easy=2, medium=6, hard=6, seed=1)
    assert [level["id"] for level in document["levels"] if level["seconds"]] == timed[
        "id"
    ].reverse().to_list()
    assert all(
        level["tier"] == level["grade"]["tier"]
        for level in document["levels"]
        if not level["seconds"]
    )
    with pytest.raises(InputError, match="line 1: no puzzle with this id"):
        pack("pets", times=timed, seed=1)


def test_picks_overrule_the_policy(tmp_path):
    first, second = puzzles("hard", 2)
    picks = pl.DataFrame({"puzzle": [first, second], "tier": ["Easy", None], "position": [2, 1]})
    document = pack("pets", tmp_path, picks=picks, **SMALL)
    assert (of_tier(document, "easy")[1], of_tier(document, "hard")[0]) == (first, second)
    assert verify(tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"picks": pl.DataFrame({"puzzle": ["." * 81]})}, "only fair puzzles"),
        ({"picks": pl.DataFrame({"puzzle": [PETS], "position": [9]})}, "no room"),
        ({"picks": pl.DataFrame({"puzzle": [PETS], "tier": ["hrad"]})}, "line 1: unknown tier"),
        ({"times": pl.DataFrame({"puzzle": [PETS], "seconds": [0]})}, "more than zero"),
        ({"times": pl.DataFrame({"puzzle": [PETS]})}, "no `seconds` column"),
        ({"times": pl.DataFrame({"puzzle": ["HD"], "seconds": [9]})}, "line 1: found 2 cells"),
        ({"bands": "3,7"}, "need --times"),
    ],
)
def test_bad_inputs(options, message):
    with pytest.raises(InputError, match=message):
        pack("pets", **SMALL, **options)


def test_a_corpus_is_regraded_and_spread_over_its_range():
    corpus = generate("pets", 1500, seed=1)
    rules = Rules(Rules.load("pets").source + '[techniques.intersection]\ntier = "easy"')
    document = pack(rules, corpus=corpus, easy=20, medium=0, hard=20, seed=1)
    assert "intersection" in {grade["hardest"] for grade in of_tier(document, "easy", "grade")}
    scores, pool = (
        [grade["score"] for grade in of_tier(document, "hard", "grade")],
        corpus.filter(tier="hard")["score"],
    )
    assert scores[0] < pool.quantile(0.15) and scores[-1] > pool.quantile(0.85)


def test_an_unmet_quota_is_named_and_nothing_is_written(tmp_path):
    (puzzle,) = puzzles("easy", 1)
    solution = pawdoku.Puzzle("pets", puzzle).solve()
    more_given = with_cell(
        puzzle,
        next(i for i in range(81) if puzzle[i] != solution[i]),
        next(b for a, b in zip(puzzle, solution, strict=True) if a != b),
    )
    corpus = pl.DataFrame(
        {"puzzle": [*Oracle(Rules.load("pets").source).images(puzzle), more_given, "." * 81]}
    )
    with pytest.raises(PawdokuError, match="easy is 1 short of 2"):
        pack("pets", tmp_path / "out", corpus=corpus, easy=2, medium=0, hard=0, seed=1)
    assert not list(tmp_path.iterdir())
    assert (
        len(
            pack("pets", corpus=corpus, easy=2, medium=0, hard=0, seed=1, allow_repeats=True)[
                "levels"
            ]
        )
        == 2
    )


def test_levels_json_has_what_a_game_needs_and_little_else(tmp_path, shipped):
    brief = json.loads((path := tmp_path / "v1" / "levels.json").read_text())
    keys = ("id", "tier", "puzzle", "solution")
    assert brief["levels"] == [{key: level[key] for key in keys} for level in shipped["levels"]]
    assert (
        Rules.from_dict(brief["rules"]).sentences
        == brief["sentences"]
        == Rules.load("pets").sentences
    )
    for stored in (path, SAMPLES / "levels-1.json"):
        assert set(pl.concat(pawdoku.grade_file("pets", stored))["status"]) == {"fair"}


def test_an_earlier_pack_can_be_excluded(tmp_path, shipped):
    sequel = pack("pets", exclude=tmp_path / "v1" / "pack.json", **SMALL)
    assert {level["id"] for level in shipped["levels"]}.isdisjoint(
        level["id"] for level in sequel["levels"]
    )


def test_an_update_moves_no_kept_level(tmp_path, shipped, caplog):
    caplog.set_level(logging.INFO)
    rejected = shipped["levels"][4]
    (tmp_path / "rejects.txt").write_text(rejected["id"])
    updated = pack(
        "pets",
        tmp_path / "v2",
        update=tmp_path / "v1",
        exclude=tmp_path / "rejects.txt",
        easy=5,
        seed=1,
    )
    places = {(level["tier"], level["position"]): level for level in updated["levels"]}
    assert all(
        places[level["tier"], level["position"]] == level
        for level in shipped["levels"]
        if level != rejected
    )
    assert (len(places), updated["retired"]) == (14, [rejected["id"]])
    assert f"medium 2: replaced {rejected['id']} with {places['medium', 2]['id']}" in caplog.text
    assert verify(tmp_path / "v2")
    with pytest.raises(InputError, match="no room"):
        pack("pets", update=tmp_path / "v1", easy=2, seed=1)
    with pytest.raises(InputError, match="other rules"):
        pack("farm", update=tmp_path / "v1", seed=1)


def first_step(level, kind):
    return next(step for step in level["steps"] if step[kind])


def move_a_clue(level):
    level["puzzle"] = level["puzzle"].replace("C", ".", 1)


def use_a_step_early(level):
    level["steps"].insert(0, {**level["steps"][-1], "needs": [], "round": 0})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (move_a_clue, "the (puzzle is|id is not)"),
        (lambda level: level.update(solution=level["solution"][::-1]), "the solution is not"),
        (lambda level: level.update(tier="easy"), "its tier is easy"),
        (lambda level: level["grade"].update(score=1.0), "score is"),
        (
            lambda level: first_step(level, "placements")["placements"][0].__setitem__(1, "cat"),
            "an entity that",
        ),
        (
            lambda level: first_step(level, "placements").update(
                eliminations=first_step(level, "placements")["placements"]
            ),
            "contradicts",
        ),
        (
            lambda level: first_step(level, "eliminations").update(technique="fish"),
            "does not follow by fish",
        ),
        (use_a_step_early, "step 1 does not follow"),
        (lambda level: level["steps"].pop(), "do not place every entity"),
        (lambda level: level.pop("steps"), "must contain"),
    ],
)
def test_verify_names_each_fault(tmp_path, shipped, change, message):
    change(shipped["levels"][8])
    (tmp_path / "pack.json").write_text(json.dumps(shipped))
    assert (
        pl.Series(verify(tmp_path / "pack.json").faults, dtype=pl.String)
        .str.contains(f"^level 9: .*{message}")
        .any()
    )


def test_under_another_grader_a_changed_grade_only_warns(cli, tmp_path, shipped):
    shipped["levels"][0]["grade"]["score"] += 1
    (tmp_path / "pack.json").write_text(json.dumps(shipped))
    assert "level 1: the grade has changed" in cli("verify", "pack.json", status=1).stdout
    shipped["grader"]["version"] = 0
    (tmp_path / "pack.json").write_text(json.dumps(shipped))
    assert "level 1: the grade has changed" in cli("verify", "pack.json").stderr


def test_the_stored_sample_opens_whole():
    assert verify(SAMPLES / "pack-1.json")
    updated = pack("pets", update=SAMPLES / "pack-1.json", seed=1)
    stored = json.loads((SAMPLES / "pack-1.json").read_text())
    assert [level["puzzle"] for level in updated["levels"]] == [
        level["puzzle"] for level in stored["levels"]
    ]


def test_without_the_extra_the_pack_is_written_and_the_extra_named(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(pawdoku.support.extras, "find_spec", lambda _: None)
    pack("pets", tmp_path, **SMALL)
    assert {path.name for path in tmp_path.iterdir()} == {"pack.json", "levels.json"}
    assert "pip install 'pawdoku[pages]'" in caplog.text


@pytest.mark.parametrize("name", Rules.built_in())
def test_a_pack_verifies_after_a_tool_reorders_its_keys_and_respells_its_numbers(tmp_path, name):
    document = pack(name, **SMALL)
    for table in ("entities", "clues"):
        document["rules"][table] = dict(reversed(document["rules"][table].items()))
    (tmp_path / "pack.json").write_text(
        json.dumps(json.loads(json.dumps(document), parse_int=float))
    )
    assert verify(tmp_path / "pack.json").faults == []


@pytest.mark.parametrize("name", ["needs", "sources"])
def test_verify_names_a_step_that_would_give_a_poor_hint(tmp_path, name):
    document = pack("pets", **SMALL)
    next(step for step in document["levels"][-1]["steps"] if step["needs"] and step["sources"])[
        name
    ].pop()
    (tmp_path / "pack.json").write_text(json.dumps(document))
    assert f"lacks some of its {name}" in verify(tmp_path / "pack.json").faults[0]


def test_a_pack_that_is_written_over_is_kept(tmp_path, caplog):
    pack("pets", tmp_path, **SMALL)
    shipped = (tmp_path / "pack.json").read_text()
    pack("pets", tmp_path, **SMALL)
    assert not (tmp_path / "pack.replaced.json").exists()
    pack("pets", tmp_path, **SMALL | {"seed": 2})
    assert (tmp_path / "pack.replaced.json").read_text() == shipped
    assert "see --update" in caplog.text
