"""Packs: the ordered levels that a game ships."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pawdoku.decoding import PathLike
from pawdoku.files.atomic import write_texts
from pawdoku.generation import generate
from pawdoku.options import seed_or_drawn, whole_number
from pawdoku.puzzle import Puzzle
from pawdoku.rules import TIERS, Rules, RulesLike, grader_of

FORMAT = 1


def pack(
    rules: RulesLike,
    output: PathLike,
    *,
    easy: int = 30,
    medium: int = 50,
    hard: int = 70,
    seed: int | None = None,
) -> dict[str, Any]:
    """Fill the quotas by technique tier, order each tier by score, and write `pack.json`."""
    rules, seed = Rules.load(rules), seed_or_drawn(seed)
    levels = []
    for tier, quota in zip(TIERS, (easy, medium, hard), strict=True):
        if not whole_number(tier, quota):
            continue
        for row in (
            generate(rules, quota, tier=tier, seed=seed).sort("score", "id").iter_rows(named=True)
        ):
            level = {name: row.pop(name) for name in ("id", "puzzle", "solution")}
            steps = [
                asdict(step) for step in Puzzle(rules, level["puzzle"]).steps(only_needed=True)
            ]
            levels.append(level | {"tier": tier, "grade": row, "steps": steps})
    document = {
        "format": FORMAT,
        "grader": grader_of(rules),
        "rules": rules.to_dict(),
        "levels": levels,
    }
    write_texts({Path(output, "pack.json"): json.dumps(document)})
    return document
