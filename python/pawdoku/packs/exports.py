"""The files of a pack."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from pawdoku import extras
from pawdoku.decoding import PathLike, as_path
from pawdoku.files.atomic import write_files
from pawdoku.files.pack_file import FORMAT, PACK, pack_text
from pawdoku.options import log
from pawdoku.packs.candidates import Row
from pawdoku.rendering.pages import render, rule_values
from pawdoku.rendering.play import play_page
from pawdoku.rendering.svg import board_svg
from pawdoku.rules import TIERS, Rules, grader_of
from pawdoku.steps import stored_steps

_LEVEL_KEYS = ("id", "position", "basis", "why", "seconds", "puzzle", "solution")
_NOT_GRADE = {*_LEVEL_KEYS, "ships_in", "shipped", "status", "error", "trial_depth"}


def grade_of(row: Row) -> Row:
    return {name: value for name, value in row.items() if name not in _NOT_GRADE}


def pack_document(rules: Rules, rows: Sequence[Row], retired: Collection[str]) -> dict[str, Any]:
    levels = [
        # A shipped level keeps any keys that its designer added.
        row.get("shipped", {})
        | {"id": row["id"], "tier": row["ships_in"]}
        | {name: row.get(name) for name in _LEVEL_KEYS}
        | {
            "grade": grade_of(row),
            "steps": stored_steps(rules, row["puzzle"]),
        }
        for row in rows
    ]
    return {
        "format": FORMAT,
        "grader": grader_of(rules),
        "rules": rules.to_dict(),
        "retired": sorted(retired),
        "levels": levels,
    }


def _booklet(rules: Rules, levels: Sequence[Row]) -> str:
    values = rule_values(rules)
    drawn = [
        {"number": number, "tier": level["tier"]}
        | {
            name: board_svg(rules, level[name], values["sprites"])
            for name in ("puzzle", "solution")
        }
        for number, level in enumerate(levels, 1)
    ]
    tiers = [(tier, [level for level in drawn if level["tier"] == tier]) for tier in TIERS]
    return render("booklet.html", title=rules.title, levels=drawn, tiers=tiers, **values)


def write_pack(rules: Rules, document: dict[str, Any], folder: PathLike) -> None:
    """The pack first, so that nothing that goes wrong with a page can cost it."""
    folder, levels, pages = as_path(folder), document["levels"], {}
    write_files(folder, {PACK: pack_text(document)})
    if message := extras.missing("pages", "Writing the pack's pages"):
        log.warning("%s", message)
    else:
        pages = {
            "booklet.html": _booklet(rules, levels),
            "play.html": play_page(rules, levels, None),
        }
        write_files(folder, pages)
    written = ", ".join(str(folder / name) for name in (PACK, *pages))
    log.info("wrote %d levels to %s", len(levels), written)
