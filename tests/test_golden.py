"""What each built-in rule set gives for fixed seeds. `make golden` rewrites it, after a change of version."""

import dataclasses
import hashlib
import json
import random
from pathlib import Path

import pawdoku
import pytest
from helpers import GERMAN_FILE, PETS, TIERS, half_played, up_to_tier, with_cell
from positions import FIRING, instances

GOLDEN = Path(__file__).parent / "golden"
OPEN_FIELD = {"regions": "none", "side": 6, "max_givens": 30}
MEADOW = pawdoku.Rules.from_dict(
    OPEN_FIELD
    | {
        "name": "meadow",
        "per_unit": "any",
        "entities": {"sheep": "S", "goat": "G"},
        "clues": {"rock": "R"},
        "rules": [
            {"each": "empty", "sees": "sheep", "within": "orthogonal", "at_least": 1},
            {"each": "goat", "sees": "empty", "within": "orthogonal", "at_least": 2},
            {"each": "rock", "sees": "empty", "within": "king", "exactly": "number"},
            {"each": "row", "sees": "goat", "exactly": "number"},
            {"each": "sheep", "sees": "sheep", "within": "orthogonal", "at_most": 0},
        ],
    }
)
SUNS_APART = pawdoku.Rules.from_dict(
    OPEN_FIELD
    | {
        "name": "suns-apart",
        "per_unit": "equal",
        "entities": {"sun": "S", "moon": "M"},
        "rules": [{"each": "sun", "sees": "sun", "within": "king", "at_most": 3}],
    }
)


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def behaviour(name):
    found = {"versions": [pawdoku.GRADER_VERSION, pawdoku.GENERATOR_VERSION]}
    for tier in TIERS:
        rows = pawdoku.generate(name, 20, tier=tier, seed=1, effort=True).to_dicts()
        puzzles, rng = [pawdoku.Puzzle(name, row["puzzle"]) for row in rows], random.Random(1)
        steps = [puzzle.steps(only_needed=only) for puzzle in puzzles for only in (True, False)]
        hints = [puzzle.hint(half_played(puzzle, rng)) for puzzle in puzzles * 2]
        found[tier] = {
            "first row": {key: value for key, value in rows[0].items() if value},
            "its steps": [step.text for step in steps[0] if step.cases > 1],
            "rows": digest(rows),
            "steps": digest([[*map(dataclasses.asdict, some)] for some in steps]),
            "hints": digest([*map(dataclasses.asdict, hints)]),
        }
    return found


def sentences(messages):
    steps = [
        step
        for technique, rules, pieces, gone, *_ in FIRING
        for step in instances(technique, pawdoku.Rules.load(rules, messages), pieces, gone)
    ]
    puzzle = pawdoku.Puzzle("pets", PETS, messages=messages)
    found = {}
    farm = pawdoku.generate("farm", 5, tier="hard", seed=1)["puzzle"]
    steps += puzzle.steps() + [
        step for text in farm for step in pawdoku.Puzzle("farm", text, messages=messages).steps()
    ]
    for name in ("queens", "star-battle"):
        for text in pawdoku.generate(name, 40, tier="hard", seed=1)["puzzle"]:
            steps += pawdoku.Puzzle(name, text, messages=messages).steps()
    for rules in ("tango", "tents", "akari", "minesweeper", "paddock", MEADOW, SUNS_APART):
        for text in pawdoku.generate(rules, 4, tier="hard", seed=1)["puzzle"]:
            steps += pawdoku.Puzzle(rules, text, messages=messages).steps(only_needed=False)
    for step in steps:
        is_met = "subject" in step.args and step.args.get("count") == 0
        found.setdefault("count.met" if is_met else step.key, step.text)
    boards = {
        "wrong_piece": with_cell(PETS, 0, "D"),
        "wrong_mark": with_cell(PETS, 5, "x"),
        "solved": puzzle.solve(),
    }
    found |= {f"hint.{key}": puzzle.hint(board).text for key, board in boards.items()}
    found["hint.wrong_note"] = puzzle.hint(ruled_out=[(6, "dog")]).text
    helpless = pawdoku.Puzzle(up_to_tier(puzzle.rules, None), PETS, messages=messages)
    return found | {"hint.stuck": helpless.hint().text}


def in_both_languages():
    english, german = sentences(None), sentences(GERMAN_FILE)
    return {key: [english[key], german[key]] for key in sorted(english)}


def test_every_steps_and_hints_sentence_is_pinned():
    pinned, rules = (
        json.loads((GOLDEN / "sentences.json").read_bytes()),
        pawdoku.Rules.load("tents"),
    )
    assert in_both_languages() == pinned
    kinds = {"hint", "empty", "count", *rules.to_dict()["techniques"]}
    assert set(pinned) == {key for key in rules.messages["messages"] if key.split(".")[0] in kinds}


@pytest.mark.parametrize("name", pawdoku.Rules.built_in())
def test_rows_efforts_steps_and_hints_stay(name):
    assert behaviour(name) == json.loads((GOLDEN / f"{name}.json").read_text())


if __name__ == "__main__":
    for name in pawdoku.Rules.built_in():
        (GOLDEN / f"{name}.json").write_text(json.dumps(behaviour(name), indent=1) + "\n")
    text = json.dumps(in_both_languages(), indent=1, ensure_ascii=False)
    (GOLDEN / "sentences.json").write_text(text + "\n", encoding="utf-8")
