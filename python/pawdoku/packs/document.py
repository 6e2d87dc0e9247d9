"""From the selected levels to the contents of `pack.json`."""

from __future__ import annotations

import copy
from collections.abc import Sequence

from pawdoku.packs.candidate import Candidate
from pawdoku.packs.choices import Choices
from pawdoku.packs.updating.shipped import Shipped
from pawdoku.records import Level, Pack, Weeks, grade_of
from pawdoku.rules import Rules, grader_of

_FORMAT_WITH_HISTORY = 3
"""An update by a release that reads only lower ones would drop dates and players' progress."""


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
    if candidate.date:
        level = {"date": candidate.date} | level
    # A shipped level keeps its former ids, and any keys that its designer added.
    level = candidate.shipped | level if candidate.shipped else level
    level.pop("teaches", None)
    level.pop("new_rules", None)
    if candidate.teaches:
        level["teaches"] = candidate.teaches
    if candidate.new_rules is not None:
        level["new_rules"] = candidate.new_rules
    return level


def pack_document(
    rules: Rules,
    choices: Choices,
    candidates: Sequence[Candidate],
    shipped: Shipped,
    weeks: Weeks | None,
) -> Pack:
    levels = [_level(rules, candidate) for candidate in candidates]
    has_history = weeks or shipped.former_saves or any("former_ids" in one for one in levels)
    document = Pack(
        format=max(rules._game.about["pack_format"], _FORMAT_WITH_HISTORY * bool(has_history)),
        grader=grader_of(rules),
        rules=rules.to_dict(),
        choices=choices.stored(),
        # A pick may bring a retired level back.
        retired=sorted(shipped.retired - {level["id"] for level in levels}),
        levels=levels,
    )
    if puzzles := {*shipped.retired_puzzles} - {level["puzzle"] for level in levels}:
        document["retired_puzzles"] = sorted(puzzles)
    if weeks:
        document["weeks"] = weeks
    if shipped.former_saves:
        document["former_saves"] = shipped.former_saves
    if rules._translation is not None:
        document["translation"] = copy.deepcopy(dict(rules._translation))
    return document
