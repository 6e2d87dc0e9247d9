"""Life after launch: the choices that an update keeps, migrations, art, and sequels."""

import json
import logging

import jsonschema
import pawdoku
import polars as pl
import pytest
from helpers import GERMAN_FILE, SAMPLES, shown_cells
from oracle import Oracle
from pawdoku import InputError, PawdokuError, Puzzle, Rules, daily, pack, verify
from pawdoku.rendering.play import saves_name

FEW = {"easy": 3, "medium": 3, "hard": 0, "seed": 1}
PETS = Rules.load("pets").to_dict()
NO_CATS_NEAR = {"each": "cat", "sees": "cat", "within": [[1, 1], [1, -1], [0, 2]], "at_most": 0}
MIGRATED = SAMPLES / "pack-3-migrated.json"


def pets_with(*rules, **keys):
    return Rules.from_dict(PETS | {"rules": [*PETS["rules"], *rules]} | keys)


def ids(document):
    return [level["id"] for level in document["levels"]]


def is_half_turn(level):
    return {80 - cell for cell in shown_cells(level["puzzle"])} == {*shown_cells(level["puzzle"])}


def is_german(level):
    return all("Z" in step["text"] for step in level["steps"] if step["placements"])


@pytest.fixture
def pages(monkeypatch):
    """The keywords that each play page was made with."""
    made = []
    monkeypatch.setattr(
        "pawdoku.packs.exports.play_page", lambda *_, **keywords: made.append(keywords) or ""
    )
    return made


def test_an_update_keeps_every_choice_until_it_is_switched_off(cli, tmp_path, pages):
    choices = {"curve": "effort", "symmetry": "half-turn", "max_notes": 3, "max_cases": 4}
    choices |= {"all_rules": True, "min_crux": 0.1, "allow_repeats": True, "publish": True}
    shipped = pack("pets", tmp_path, messages=GERMAN_FILE, **choices, **FEW)
    jsonschema.validate(shipped, pawdoku.pack_schema(1))
    assert pack("pets", update=tmp_path, seed=2) == shipped
    grown = pack("pets", tmp_path, update=tmp_path, medium=8, seed=2)
    assert grown["choices"] == choices and [page["published"] for page in pages] == [True, True]
    for level in grown["levels"]:
        grade = level["grade"]
        assert is_half_turn(level) and is_german(level)
        assert grade["notes"] <= 3 and grade["cases"] <= 4 and grade["crux"] >= 0.1
    assert "Katze" in json.loads((tmp_path / "levels.json").read_text())["sentences"][1]

    off = "--symmetry none --messages none --no-all-rules --no-publish --max-notes 6 --medium 12"
    told = cli("pack", "pets", "--update", ".", *off.split(), "--seed", 2, "-o", "plain").stderr
    assert "keeping --curve effort, --max-cases 4, --min-crux 0.1 and --allow-repeats" in told
    plain = json.loads((tmp_path / "plain" / "pack.json").read_text())
    assert [*plain["choices"]] == ["curve", "max_cases", "min_crux", "allow_repeats"]
    assert not any(map(is_german, plain["levels"])) and not is_half_turn(plain["levels"][-1])


def test_sides_are_kept_and_dropped(tmp_path):
    pack("queens", tmp_path, side="6..7", **FEW)
    for side, sides in [(None, {6, 7}), ("none", {8}), (5, {5})]:
        new = pack("queens", update=tmp_path, side=side, hard=2, seed=1)["levels"][6:]
        assert {level["grade"]["side"] for level in new} <= sides


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("choices", {"curve": "steep"}, "pack.json: choices: unknown curve"),
        ("choices", {"side": "big"}, "choices.side must be array"),
        ("translation", {"format": 1}, "pack.json: its translation is damaged"),
    ],
)
def test_damaged_choices_are_named(tmp_path, key, value, message):
    (tmp_path / "pack.json").write_text(json.dumps(pack("pets", **FEW) | {key: value}))
    with pytest.raises(InputError, match=message):
        pack("pets", update=tmp_path, seed=1)


def test_art_and_texts_are_no_change_of_rules(tmp_path, caplog):
    def drawn(picture, **keys):
        return pets_with(icons={"dog": f"data:image/png;base64,{picture * 100_000}"}, **keys)

    shipped = pack(drawn("A"), tmp_path, messages=GERMAN_FILE, **FEW)
    jsonschema.validate(shipped, pawdoku.pack_schema(3))
    redrawn = drawn("B", title="Pets II")
    updated = pack(redrawn, tmp_path, update=tmp_path, seed=1)
    assert updated["levels"] == shipped["levels"] and "former_saves" not in updated
    assert "its translation lacks 'Pets II'" in caplog.text
    brief = json.loads((tmp_path / "levels.json").read_text())
    assert brief["format"] == 3 and Rules.from_dict(brief["rules"]) == redrawn
    assert verify(tmp_path).faults == []
    assert pl.concat(pawdoku.grade_file("pets", tmp_path / "levels.json")).height == 6
    assert pack("pets", update=tmp_path, seed=1)["format"] == 1


@pytest.mark.parametrize("curve", ["score", "teach"])
def test_migrations_keep_what_still_works_and_remember_it(tmp_path, caplog, pages, curve):
    caplog.set_level(logging.INFO)
    first = pack("pets", tmp_path, easy=6, medium=8, hard=0, curve=curve, seed=1)
    rules = pets_with(NO_CATS_NEAR)
    with pytest.raises(InputError, match=r"other rules.*--migrate"):
        pack(rules, update=tmp_path, seed=1)
    second = pack(rules, tmp_path, update=tmp_path, migrate=True, seed=1)
    kept = 0
    for old, new in zip(first["levels"], second["levels"], strict=True):
        now, place = Puzzle(rules, old["puzzle"]).grade(), f"{old['tier']} {old['position']}"
        assert (new["tier"], new["position"]) == (old["tier"], old["position"])
        if (now["status"], now["solution"]) == ("fair", old["solution"]):
            kept += 1
            assert (new["id"], new["former_ids"]) == (now["id"], [old["id"]])
            assert f"{place}: kept {old['id']} as {new['id']}" in caplog.text
        else:
            assert "former_ids" not in new and old["id"] in second["retired"]
            assert f"{place}: replaced {old['id']} with {new['id']}: it has no" in caplog.text
    assert 0 < kept < 14 and f"kept {kept} of 14 levels" in caplog.text
    assert second["format"] == 3 and verify(tmp_path).faults == []
    assert pack(rules, update=tmp_path, seed=1) == second

    later = pets_with(NO_CATS_NEAR | {"within": [[1, 1], [1, -1]]})
    third = pack(later, tmp_path, update=tmp_path, migrate=True, seed=1)
    assert [level["former_ids"] for level in third["levels"]] == [
        [*level.get("former_ids", []), level["id"]] for level in second["levels"]
    ]
    assert pages[-1]["former_saves"] == [saves_name(Rules.load("pets")), saves_name(rules)]
    brief = json.loads((tmp_path / "levels.json").read_text())["levels"]
    assert [one["former_ids"] for one in brief] == [one["former_ids"] for one in third["levels"]]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("pets", {'"H"': '"D"', '"D"': '"H"'}),
        ("pets", {"dog": "wolf", "cat": "lynx", '"C"': '"L"'}),
        # The symbol D passes to the other piece.
        ("pets", {"human": "dragon", '"H"': '"D"', "dog": "knight", '"D"': '"K"'}),
        ("tango", {'"E"': '"D"', '"D"': '"E"', '"S"': '"R"'}),
        ("pond", {"water": "lake", '"W"': '"L"'}),
    ],
)
def test_new_names_and_symbols_lose_no_level(tmp_path, name, changes):
    shipped, text = pack(name, tmp_path, **FEW), json.dumps(Rules.load(name).to_dict())
    for number, old in enumerate(changes):
        assert old in text
        text = text.replace(old, f"<{number}>")
    for number, new in enumerate(changes.values()):
        text = text.replace(f"<{number}>", new)
    migrated = pack(
        Rules.from_dict(json.loads(text)), tmp_path, update=tmp_path, migrate=True, seed=2
    )
    assert ids(migrated) == ids(shipped) and verify(tmp_path).faults == []
    assert migrated["former_saves"] == [saves_name(Rules.load(name))]


def test_a_migration_names_a_changed_rule_that_kept_its_text(tmp_path, caplog):
    pack("pets", tmp_path, **FEW)
    first, second = PETS["rules"]
    for text, is_named in [("Dogs need humans around them.", False), (second["text"], True)]:
        rules = pets_with(rules=[first, second | {"within": "king", "text": text}])
        pack(rules, update=tmp_path, migrate=True, easy=3, medium=3, seed=1)
        assert ("rule 2 has changed, but its `text` has not" in caplog.text) == is_named
    assert "rule 1 has changed" not in caplog.text


def test_only_a_pack_that_loses_levels_is_told_of_updates(tmp_path, caplog):
    pack("pets", tmp_path, **FEW)
    pack(pets_with(title="Cats and Dogs"), tmp_path, update=tmp_path, seed=1)
    assert "see --update" not in caplog.text
    pack("pets", tmp_path, **FEW | {"seed": 2})
    assert "has 6 levels that the new pack lacks" in caplog.text


def test_a_migration_to_another_game_replaces_everything(tmp_path):
    pack("pets", tmp_path, **FEW)
    levels = pack("tents", tmp_path, update=tmp_path, migrate=True, seed=1)["levels"]
    assert len(levels) == 6 and not any("former_ids" in level for level in levels)
    assert verify(tmp_path).faults == []


def test_the_stored_migrated_pack_opens_whole():
    stored = json.loads(MIGRATED.read_text())
    assert verify(MIGRATED).faults == []
    updated = pack(Rules.from_dict(stored["rules"]), update=MIGRATED, seed=1)
    assert updated["former_saves"] == stored["former_saves"] == [saves_name(Rules.load("pets"))]
    former = [[one.get("former_ids") for one in own["levels"]] for own in (stored, updated)]
    assert former[0] == former[1] and any(former[0])


SMALL = Rules.from_dict(PETS | {"box": [2, 3]})


def solutions(rules, document):
    """Each as the least of its images, without clues or layers."""
    oracle, bare = Oracle(rules.source), str.maketrans(dict.fromkeys(rules.clues.values(), "."))
    boards = (level["solution"].translate(bare) for level in document["levels"])
    return {min(image.split(":")[0] for image in oracle.images(board)) for board in boards}


@pytest.mark.parametrize(
    "rules", [SMALL, Rules.from_dict(Rules.load("queens").to_dict() | {"side": 7})], ids=["6", "7"]
)
def test_no_excluded_solution_returns(tmp_path, rules):
    quotas, days = {"easy": 20, "medium": 0, "hard": 0}, {"start": "2027-01-04", "days": 21}
    first = solutions(rules, pack(rules, tmp_path, **quotas, seed=1))
    for make, options in [(pack, quotas), (daily, days | {"week": ["easy"] * 7})]:
        assert first & solutions(rules, make(rules, **options, seed=2))
        for source in (tmp_path, tmp_path / "levels.json"):
            assert not first & solutions(rules, make(rules, **options, exclude=source, seed=2))


def test_a_retired_level_does_not_return_with_another_clue(tmp_path, caplog):
    (level,) = pack("pets", tmp_path, easy=1, medium=0, hard=0, seed=1)["levels"]
    puzzle, solution = level["puzzle"], level["solution"]
    cell = next(cell for cell in shown_cells(solution) if puzzle[cell] == ".")
    copy = pl.DataFrame({"puzzle": [(puzzle[:cell] + solution[cell] + puzzle[cell + 1 :])[::-1]]})
    by_id = pl.DataFrame({"id": [level["id"]]})
    pack("pets", tmp_path, update=tmp_path, exclude=by_id, seed=1)
    assert "without a board" not in caplog.text
    options = {"update": tmp_path, "corpus": copy, "easy": 2, "seed": 1}
    with pytest.raises(PawdokuError, match="1 near-copies of excluded puzzles"):
        pack("pets", **options)
    assert len(pack("pets", allow_repeats=True, **options)["levels"]) == 2
    pack("pets", exclude=by_id, **FEW)
    assert "--exclude has 1 id without a board" in caplog.text


def test_a_game_with_too_few_solutions_says_so(tmp_path):
    options = {"easy": 25, "medium": 0, "hard": 0, "side": 5, "seed": 1}
    pack("queens", tmp_path, **options)
    with pytest.raises(PawdokuError, match=r"too few solutions.*--side.*--allow-repeats"):
        pack("queens", exclude=tmp_path, **options)


def test_solutions_come_close_only_when_they_must(tmp_path, caplog):
    rules, near = Rules.load("tango"), []
    rows = pawdoku.generate(rules, 60, tier="easy", max_notes=6, max_cases=8, seed=1)
    for a in rows.iter_rows(named=True):
        for b in rows.iter_rows(named=True):
            if (
                sum(x != y for x, y in zip(a["solution"][:36], b["solution"][:36], strict=True))
                == 4
            ):
                near = [a["puzzle"], b["puzzle"]]
    corpus = pl.DataFrame({"puzzle": near})
    one = {"easy": 1, "medium": 0, "hard": 0, "seed": 1}
    (level,) = pack(rules, corpus=corpus, exclude=corpus.head(1), **one)["levels"]
    assert level["puzzle"] == near[1] and "close to that of an excluded puzzle" in caplog.text
    assert len(daily(rules, corpus=corpus, start="2027-01-04", days=2, seed=1)["levels"]) == 2
    assert "in 1 level, the solution is close to another" in caplog.text
    with pytest.raises(PawdokuError, match="easy is 1 short"):
        pack(rules, corpus=corpus, **one | {"easy": 2})
