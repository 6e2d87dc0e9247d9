"""What each built-in rule set gives for fixed seeds. `make golden` rewrites it, after a change of version."""

import dataclasses
import hashlib
import json
import random
from pathlib import Path

import pawdoku
import pytest
from helpers import TIERS, half_played

GOLDEN = Path(__file__).parent / "golden"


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


@pytest.mark.parametrize("name", pawdoku.Rules.built_in())
def test_rows_efforts_steps_and_hints_stay(name):
    assert behaviour(name) == json.loads((GOLDEN / f"{name}.json").read_text())


if __name__ == "__main__":
    for name in pawdoku.Rules.built_in():
        (GOLDEN / f"{name}.json").write_text(json.dumps(behaviour(name), indent=1) + "\n")
