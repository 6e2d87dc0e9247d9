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
    date: NotRequired[str]
    former_ids: NotRequired[list[str]]
    warm_up: NotRequired[bool]


def _name(rules: Rules, player: str | None, contents: object, assists: Sequence[str] = ()) -> str:
    named = [rules._game.about["fingerprint"], player, contents, *assists]
    return hashlib.sha256(json.dumps(named).encode()).hexdigest()[:16]


def saves_name(rules: Rules) -> str:
    """Under which a pack's page saves progress. It stays through updates, but not a change of rules."""
    return _name(rules, None, sorted(pieces_of(rules).items()))


def play_page(
    rules: Rules,
    levels: Sequence[PageLevel],
    player: str | None,
    assists: Sequence[str] = (),
    *,
    published: bool = False,
    former_saves: Sequence[str] = (),
) -> str:
    """A `player` gets a batch to play in order, with `assists`; otherwise both can be picked.

    Dated levels make a daily page, which is always published.
    """
    is_daily = player is None and any("date" in level for level in levels)
    published = published or is_daily
    puzzles = [level["puzzle"] for level in levels]
    page = {
        "results": {
            "format": RESULTS_FORMAT,
            "kind": RESULTS_KIND,
            "rules": {"name": rules.name, "fingerprint": rules._game.about["fingerprint"]},
            "batch": _name(rules, player, puzzles, assists) if player else saves_name(rules),
            "player": player,
        },
        "assists": assists,
        # The public has no need of the solutions, and could look them up.
        "levels": [{**level, "solution": None} for level in levels] if published else levels,
        "isDaily": is_daily,
        "formerSaves": former_saves,
    }
    return render_app("play-published.html" if published else "play-testing.html", rules, page)
