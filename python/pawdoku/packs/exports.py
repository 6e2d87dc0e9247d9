"""The files of a pack."""

from __future__ import annotations

import json
from collections.abc import Sequence
from datetime import date
from typing import cast

from pawdoku.files.atomic import write_files
from pawdoku.files.pack_file import LEVELS, LEVELS_KIND, PACK, PAGE, is_daily, pack_text
from pawdoku.records import TIERS, Level, Pack
from pawdoku.rendering.pages import render, rule_values
from pawdoku.rendering.play import PageLevel, play_page
from pawdoku.rendering.svg import board_svg, step_svg
from pawdoku.rules import Rules
from pawdoku.steps import step_from
from pawdoku.support import extras
from pawdoku.support.decoding import PathLike, as_path
from pawdoku.support.english import counted
from pawdoku.support.options import log

_EXAMPLE_STEPS = 4
_PLAYERS_KEYS = ("id", "tier", "puzzle", "solution", "teaches", "new_rules", "former_ids")


def _worked_example(rules: Rules, level: Level) -> list[str]:
    """Its first steps, short of the last one, which is the reader's."""
    steps = [*map(step_from, level["steps"])][:-1][:_EXAMPLE_STEPS]
    return [step_svg(rules, level["puzzle"], steps[: done + 1]) for done in range(len(steps))]


def _in_words(iso: str) -> str:
    day = date.fromisoformat(iso)
    return f"{day:%A} {day.day} {day:%B %Y}"


def _booklet(rules: Rules, document: Pack) -> str:
    values, levels, is_dated = rule_values(rules), document["levels"], is_daily(document)
    drawn = [
        {
            "number": number,
            "tier": level["tier"],
            "date": level["date"] if is_dated else None,
            "day": _in_words(level["date"]) if is_dated else None,
            "new_rules": level.get("new_rules", []),
            "puzzle": board_svg(rules, level["puzzle"], values["sprites"]),
            "solution": board_svg(rules, level["solution"], values["sprites"]),
        }
        for number, level in enumerate(levels, 1)
    ]
    tiers = [(tier, [level for level in drawn if level["tier"] == tier]) for tier in TIERS]
    example = _worked_example(rules, levels[0]) if levels else []
    has_cards = any("new_rules" in level for level in levels)
    return render(
        "booklet.html", example=example, levels=drawn, tiers=tiers, has_cards=has_cards, **values
    )


def _levels_text(rules: Rules, document: Pack, levels: Sequence[PageLevel]) -> str:
    """All that a game with the engine needs."""
    # Readers of tables look for `levels` near the start, and art can make the rules long.
    head = {"format": document["format"], "kind": LEVELS_KIND, "levels": levels}
    told = {"rules": document["rules"], "sentences": rules.sentences}
    return json.dumps(head | told, separators=(",", ":"))


def _page_levels(document: Pack) -> list[PageLevel]:
    # In another pack, a date is a note of the designer's.
    keys = ("date",) * is_daily(document) + _PLAYERS_KEYS
    levels = map(dict, document["levels"])
    return [cast(PageLevel, {key: one[key] for key in keys if key in one}) for one in levels]


def write_pack(rules: Rules, document: Pack, folder: PathLike) -> None:
    """The pack first, so that nothing that goes wrong with a page can cost it."""
    levels = _page_levels(document)
    folder, pages = as_path(folder), {}
    write_files(folder, {PACK: pack_text(document), LEVELS: _levels_text(rules, document, levels)})
    if message := extras.missing("pages", "Writing the pack's pages"):
        log.warning("%s", message)
    else:
        pages = {
            "booklet.html": _booklet(rules, document),
            PAGE: play_page(
                rules,
                levels,
                None,
                published=document["choices"].get("publish", False),
                former_saves=document.get("former_saves", []),
            ),
        }
        write_files(folder, pages)
    log.info(
        "wrote %s to %s",
        counted(len(levels), "level"),
        ", ".join(str(folder / name) for name in (PACK, LEVELS, *pages)),
    )
