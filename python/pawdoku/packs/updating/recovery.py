"""The choices behind a pack that stores none, as far as its levels and the files beside it show."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from pawdoku.errors import InputError
from pawdoku.files.pack_file import LEVELS, PAGE
from pawdoku.records import Level, Pack
from pawdoku.rules import Rules
from pawdoku.support.decoding import read_text
from pawdoku.support.documents import MAX_DOCUMENT_CHARS, read_json
from pawdoku.support.options import log

UNRECOVERABLE = ("max_notes", "max_cases", "allow_repeats")

_SYMMETRIES = ("quarter-turn", "half-turn", "mirror", "diagonal")
"""The first implies the second."""
_MOST = 0.75
"""Picks need not be symmetric, and some cannot be told from other levels."""
_BEFORE_TRANSLATIONS = 1
"""A version of the grader."""
_PAGE_DATA = re.compile(r'<script id="page" type="application/json">(.*?)</script>')
_UNREADABLE = (OSError, ValueError, LookupError, TypeError, RecursionError)


def recovered_choices(document: Pack, rules: Rules) -> dict[str, object]:
    levels = document["levels"]
    untimed = [one for one in levels if one["basis"] == "technique" and not one.get("seconds")]
    sides = {round(len(level["puzzle"].split(":")[0]) ** 0.5) for level in untimed}
    is_by_effort = _rises(untimed, "effort") and not _rises(untimed, "score")
    teaches = any(level.get("teaches") for level in levels)
    return {
        "curve": "teach" if teaches else "effort" if is_by_effort else None,
        "side": (min(sides), max(sides)) if sides - {rules.side} else None,
        "symmetry": _symmetry(rules, [level["puzzle"] for level in untimed]),
    }


def _rises(levels: Sequence[Level], column: str) -> bool:
    return all(
        a["tier"] != b["tier"] or a["grade"].get(column, 0) <= b["grade"].get(column, 0)
        for a, b in pairwise(levels)
    )


def _symmetry(rules: Rules, puzzles: list[str]) -> str | None:
    found = []
    for name in _SYMMETRIES:
        with suppress(InputError):
            if sum(rules._game.symmetric(puzzles, name)) > _MOST * len(puzzles):
                found.append(name)
    # Boards that show only numbers have every symmetry.
    return found[0] if 0 < len(found) < len(_SYMMETRIES) else None


def recovered_translation(document: Pack, path: Path) -> dict[str, Any] | None:
    """The page holds the whole catalogue. The list of levels only shows that there was one."""
    if document["grader"]["version"] == _BEFORE_TRANSLATIONS:
        return None
    ids = [level["id"] for level in document["levels"]]
    with suppress(*_UNREADABLE):
        text = read_text(path.with_name(PAGE), MAX_DOCUMENT_CHARS)
        page = json.loads(_PAGE_DATA.findall(text)[0])
        if [level["id"] for level in page["levels"]] == ids:
            return dict(page["messages"]) if page["messages"] else None
    verdict = "it may have been translated"
    with suppress(*_UNREADABLE):
        brief = read_json(path.with_name(LEVELS))
        told = zip(document["rules"]["rules"], brief["sentences"][1:], strict=True)
        is_reworded = any(rule.get("text", sentence) != sentence for rule, sentence in told)
        if is_reworded and [level["id"] for level in brief["levels"]] == ids:
            verdict = f"it was translated, as its {LEVELS} shows"
    log.warning(
        "%s: %s, but no %s beside it holds a catalogue: without --messages, the update is in English",
        path,
        verdict,
        PAGE,
    )
    return None
