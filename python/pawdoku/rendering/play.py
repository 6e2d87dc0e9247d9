"""The page on which people play."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from typing import NotRequired, TypedDict

from pawdoku.rendering.pages import render_app
from pawdoku.rules import Rules, pieces_of

RESULTS_FORMAT = 1
RESULTS_KIND = "pawdoku-results"
ASSISTS = ("crosses", "shading")


class PageLevel(TypedDict):
    id: str
    puzzle: str
    solution: str
    tier: NotRequired[str]
    teaches: NotRequired[str]
    new_rules: NotRequired[list[int]]
    warm_up: NotRequired[bool]


def play_page(
    rules: Rules, levels: Sequence[PageLevel], player: str | None, assists: Sequence[str] = ()
) -> str:
    """A `player` gets a batch to play in order, with `assists`; otherwise both can be picked."""
    fingerprint = rules._game.about["fingerprint"]
    # Names the batch in results and in the browser's storage. A pack keeps it through updates.
    contents = [level["puzzle"] for level in levels] if player else sorted(pieces_of(rules).items())
    batch = hashlib.sha256(json.dumps([fingerprint, player, contents, *assists]).encode())
    page = {
        "results": {
            "format": RESULTS_FORMAT,
            "kind": RESULTS_KIND,
            "rules": {"name": rules.name, "fingerprint": fingerprint},
            "batch": batch.hexdigest()[:16],
            "player": player,
        },
        "assists": assists,
        "levels": levels,
    }
    return render_app("play.html", rules, page)
