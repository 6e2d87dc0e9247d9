"""The page on which people play."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from pawdoku.rendering.pages import render, rule_values
from pawdoku.rules import Rules, pieces_of
from pawdoku.steps import stored_steps

RESULTS_FORMAT = 1
RESULTS_KIND = "pawdoku-results"

_STEP_KEYS = ("text", "sources", "placements", "empty", "needs")


def play_page(rules: Rules, levels: Sequence[Mapping[str, Any]], player: str | None) -> str:
    """A `player` gets a batch to play in order, without tiers; otherwise any level can be picked."""
    values, fingerprint = rule_values(rules), rules._engine.fingerprint()
    shown = ("id", "puzzle", "solution", "warm_up" if player else "tier")
    # Names the batch in results and in the browser's storage. A pack keeps it through updates.
    contents = [level["puzzle"] for level in levels] if player else sorted(pieces_of(rules).items())
    batch = hashlib.sha256(json.dumps([fingerprint, player, contents]).encode())
    game = {
        "results": {
            "format": RESULTS_FORMAT,
            "kind": RESULTS_KIND,
            "rules": {"name": rules.name, "fingerprint": fingerprint},
            "batch": batch.hexdigest()[:16],
            "player": player,
        },
        "box": rules.box,
        "entities": list(rules.entities.items()),
        "clues": list(rules.clues.items()),
        "sprites": values["sprites"].ids,
        "unitRule": values["sentences"][0],
        "rules": [
            rule | {"text": text}
            for rule, text in zip(rules.to_dict()["rules"], values["sentences"][1:], strict=True)
        ],
        "levels": [
            {key: level.get(key) for key in shown}
            | {
                "steps": [
                    {key: step[key] for key in _STEP_KEYS} | {"targets": step["args"]["targets"]}
                    for step in level.get("steps") or stored_steps(rules, level["puzzle"])
                ]
            }
            for level in levels
        ],
    }
    return render("play.html", title=rules.title, game=game, **values)
