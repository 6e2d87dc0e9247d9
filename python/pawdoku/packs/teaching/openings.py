"""Short levels for the start of a pack: they have extra givens, and their clues still matter."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from itertools import takewhile

from pawdoku.grading.batches import count_solutions
from pawdoku.packs.candidates import Pool
from pawdoku.records import Piece, Result
from pawdoku.rules import Rules, has_entries

_FEWEST_PLACEMENTS = 4
_RUNGS = 5
_PER_RUNG = 32
# Where clues are to matter, most short levels are thrown away.
_PER_RUNG_WITH_CLUES = 160
# Givens come in orbits of up to four.
_SLACK = 3


def placements(row: Result) -> int:
    """How many pieces the player has to place."""
    pairs = zip(row["puzzle"], row["solution"], strict=True)
    return sum(shown != solved and solved != "." for shown, solved in pairs)


def openings(pool: Pool, techniques: Sequence[str], whole: Sequence[Result]) -> list[Result]:
    """For each hardest technique, levels from a few placements up to as many as `whole` puzzles have."""
    rules = pool.rules
    side = pool.sides[0] if pool.sides else rules.side
    pieces, short = max(_usual_pieces(rules, whole, side), 2), list[Result]()
    fewest = min(_FEWEST_PLACEMENTS, pieces - 1)
    growth = max(min(pieces, *map(placements, whole)) / fewest, 1) ** (1 / _RUNGS)
    # Without a quota, a solution may have hardly any entities beyond the givens.
    least = 0 if all(entity["quota"] for entity in rules._game.about["entities"]) else fewest
    count = _PER_RUNG_WITH_CLUES if rules.clues or has_entries(rules) else _PER_RUNG
    for givens in sorted({pieces - round(fewest * growth**rung) for rung in range(_RUNGS)}):
        most = min(givens + _SLACK, pieces - 1)
        generous = Rules.from_dict(rules.to_dict() | {"max_givens": most})
        for name in techniques:
            # Effort and notes cost more than all else, so they wait for those that are kept.
            rows = pool.seek(
                generous,
                count,
                hardest=name,
                side=side,
                givens=(givens, most),
                effort=False,
                structure=False,
                max_notes=None,
            )
            short += [row for row in rows if placements(row) >= least]
    puzzles = [row["puzzle"] for row in short]
    for name in techniques[1:]:
        own = [row for row in whole if row["hardest"] == name][:_PER_RUNG]
        puzzles += [_played_up_to(rules, row, name) for row in own]
    telling = pool.usable(_with_telling_clues(rules, puzzles))
    return (
        telling + pool.usable(_first_steps(short, telling, techniques[0]))
        if telling
        else pool.usable(puzzles)
    )


def _first_steps(short: Sequence[Result], telling: Sequence[Result], technique: str) -> list[str]:
    """Where the first technique has no use for clues on a nearly full board, levels without that."""
    own = [placements(row) for row in telling if row["hardest"] == technique]
    shortest = min(own, default=math.inf)
    if shortest <= _FEWEST_PLACEMENTS + _SLACK:
        return []
    return [
        row["puzzle"] for row in short if row["hardest"] == technique and placements(row) < shortest
    ]


def _usual_pieces(rules: Rules, whole: Sequence[Result], side: int) -> int:
    """How many entities a solution has: by its quota, or else as densely as in `whole` puzzles."""
    at_side = rules if side == rules.side else Rules.from_dict(rules.to_dict() | {"side": side})

    def count(entity: Piece) -> float:
        if quota := entity["quota"]:
            return quota * side
        boards = (row["solution"][: row["side"] ** 2] for row in whole)
        return side**2 * statistics.median(one.count(entity["symbol"]) / len(one) for one in boards)

    return round(sum(map(count, at_side._game.about["entities"])))


def _played_up_to(rules: Rules, row: Result, technique: str) -> str:
    """The puzzle with all that is placed before `technique` is first needed."""
    cells = list(row["puzzle"])
    steps = rules._game.steps(row["puzzle"], only_needed=True)
    for step in takewhile(lambda step: step["technique"] != technique, steps):
        for cell, entity in step["placements"]:
            cells[cell] = rules.entities[entity]
    return "".join(cells)


def _with_telling_clues(rules: Rules, puzzles: Sequence[str]) -> list[str]:
    """Those that the givens do not settle without the clues, numbers and marks."""
    bare = [*map(rules._game.without_clues, puzzles)]
    counts = count_solutions(rules, bare, progress=False)
    return [puzzle for puzzle, count in zip(puzzles, counts, strict=True) if count != 1]
