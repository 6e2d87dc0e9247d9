"""The files of a pack."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence

from pawdoku.files.atomic import write_files
from pawdoku.files.pack_file import LEVELS, LEVELS_KIND, PACK, pack_text
from pawdoku.packs.candidate import Candidate
from pawdoku.records import TIERS, Level, Pack, grade_of
from pawdoku.rendering.pages import render, rule_values
from pawdoku.rendering.play import PageLevel, play_page
from pawdoku.rendering.svg import board_svg, step_svg
from pawdoku.rules import Rules, grader_of
from pawdoku.steps import step_from
from pawdoku.support import extras
from pawdoku.support.decoding import PathLike, as_path
from pawdoku.support.english import counted
from pawdoku.support.options import log

_EXAMPLE_STEPS = 4


def _level(rules: Rules, candidate: Candidate) -> Level:
    result = candidate.result
    level = Level(
        id=candidate.id,
        tier=candidate.tier,
        position=candidate.position,
        basis=candidate.basis,
        why=candidate.why,
        seconds=candidate.seconds,
        puzzle=result["puzzle"],
        solution=result["solution"],
        grade=grade_of(result),
        steps=rules._game.steps(result["puzzle"], only_needed=True),
    )
    # A shipped level keeps any keys that its designer added.
    level = candidate.shipped | level if candidate.shipped else level
    level.pop("teaches", None)
    level.pop("new_rules", None)
    if candidate.teaches:
        level["teaches"] = candidate.teaches
    if candidate.new_rules is not None:
        level["new_rules"] = candidate.new_rules
    return level


def pack_document(rules: Rules, candidates: Sequence[Candidate], retired: Collection[str]) -> Pack:
    levels = [_level(rules, candidate) for candidate in candidates]
    return Pack(
        format=rules._game.about["pack_format"],
        grader=grader_of(rules),
        rules=rules.to_dict(),
        retired=sorted(retired),
        levels=levels,
    )


def _worked_example(rules: Rules, level: Level) -> list[str]:
    """Its first steps, short of the last one, which is the reader's."""
    steps = [*map(step_from, level["steps"])][:-1][:_EXAMPLE_STEPS]
    return [step_svg(rules, level["puzzle"], steps[: done + 1]) for done in range(len(steps))]


def _booklet(rules: Rules, levels: Sequence[Level]) -> str:
    values = rule_values(rules)
    drawn = [
        {
            "number": number,
            "tier": level["tier"],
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


def _levels_text(rules: Rules, levels: Sequence[PageLevel]) -> str:
    """All that a game with the engine needs."""
    head = {
        "format": rules._game.about["pack_format"],
        "kind": LEVELS_KIND,
        "rules": rules.to_dict(),
    }
    return json.dumps(
        head | {"sentences": rules.sentences, "levels": levels}, separators=(",", ":")
    )


def _page_level(level: Level) -> PageLevel:
    shown = PageLevel(
        id=level["id"], tier=level["tier"], puzzle=level["puzzle"], solution=level["solution"]
    )
    if "teaches" in level:
        shown["teaches"] = level["teaches"]
    if "new_rules" in level:
        shown["new_rules"] = level["new_rules"]
    return shown


def write_pack(rules: Rules, document: Pack, folder: PathLike) -> None:
    """The pack first, so that nothing that goes wrong with a page can cost it."""
    levels = [*map(_page_level, document["levels"])]
    folder, pages = as_path(folder), {}
    write_files(folder, {PACK: pack_text(document), LEVELS: _levels_text(rules, levels)})
    if message := extras.missing("pages", "Writing the pack's pages"):
        log.warning("%s", message)
    else:
        pages = {
            "booklet.html": _booklet(rules, document["levels"]),
            "play.html": play_page(rules, levels, None),
        }
        write_files(folder, pages)
    log.info(
        "wrote %s to %s",
        counted(len(levels), "level"),
        ", ".join(str(folder / name) for name in (PACK, LEVELS, *pages)),
    )
