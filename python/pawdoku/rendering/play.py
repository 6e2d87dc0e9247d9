"""The page on which people play."""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
from collections.abc import Sequence
from functools import cache
from typing import NotRequired, TypedDict

from pawdoku.embedding import engine_file
from pawdoku.rendering.areas import Areas
from pawdoku.rendering.pages import render, rule_values
from pawdoku.rendering.svg import extra_units
from pawdoku.rules import Rules, pieces_of

RESULTS_FORMAT = 1
RESULTS_KIND = "pawdoku-results"


class PageLevel(TypedDict):
    id: str
    puzzle: str
    solution: str
    tier: NotRequired[str]
    warm_up: NotRequired[bool]


@cache
def _engine() -> dict[str, str]:
    packed = gzip.compress(engine_file("pawdoku.wasm"), mtime=0)
    return {
        "loader": engine_file("pawdoku.mjs").decode(),
        "module": base64.b64encode(packed).decode(),
    }


def play_page(rules: Rules, levels: Sequence[PageLevel], player: str | None) -> str:
    """A `player` gets a batch to play in order; otherwise any level can be picked."""
    fingerprint = rules._game.about["fingerprint"]
    # Names the batch in results and in the browser's storage. A pack keeps it through updates.
    contents = [level["puzzle"] for level in levels] if player else sorted(pieces_of(rules).items())
    batch = hashlib.sha256(json.dumps([fingerprint, player, contents]).encode())
    values, areas = rule_values(rules), [Areas.of(rules, level["puzzle"]) for level in levels]
    page = {
        "results": {
            "format": RESULTS_FORMAT,
            "kind": RESULTS_KIND,
            "rules": {"name": rules.name, "fingerprint": fingerprint},
            "batch": batch.hexdigest()[:16],
            "player": player,
        },
        # Written anew, so that the designer's comments stay at home.
        "rules": Rules.from_dict(rules.to_dict()).source,
        "messages": rules._translation,
        "sprites": values["sprites"].ids,
        "levels": [
            {**level, "colours": own.colours(), "letters": own.letters()}
            if own.are_regions
            else level
            for level, own in zip(levels, areas, strict=True)
        ],
        "extraUnits": {side: extra_units(rules, side) for side in {own.side for own in areas}},
    }
    return render("play.html", page=page, engine=_engine(), **values)
