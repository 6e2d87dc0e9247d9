"""The tier policy: techniques gate, and times only sort."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from pawdoku.packs.candidate import Candidate
from pawdoku.records import Level
from pawdoku.support.english import spoken
from pawdoku.support.options import log

PlayOrder: TypeAlias = Callable[[Sequence[Candidate]], list[Candidate]]


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def by_technique(row: Candidate) -> Candidate:
    tier, hardest = row.result["tier"], spoken(row.result["hardest"] or "none")
    time = (
        ", and it is untimed"
        if row.seconds is None
        else f"; its time of {clock(row.seconds)} only orders it"
    )
    return replace(
        row, tier=tier, basis="technique", why=f"Its hardest technique, {hardest}, is {tier}{time}."
    )


def allows(basis: str, ships_in: str, needs: str) -> bool:
    """Whether a level whose techniques are of the tier `needs` may ship in a tier on this basis."""
    return {"pick": True, "technique": ships_in == needs, "time": "easy" not in (ships_in, needs)}[
        basis
    ]


def as_shipped(row: Candidate, level: Level) -> Candidate:
    """A level stays where it shipped. If it now grades otherwise, that is the designer's pick."""
    tier, basis, why = level["tier"], level["basis"], level["why"]
    if not allows(basis, tier, row.result["tier"]):
        basis, why = (
            "pick",
            f"It shipped as {tier} and stays there, though its techniques are now {row.result['tier']}.",
        )
    elif basis == "technique" and level["grade"].get("hardest") != row.result["hardest"]:
        why = by_technique(replace(row, seconds=level.get("seconds"))).why
    return Candidate(row.result, level.get("seconds"), tier, basis, why, shipped=level)


def by_pick(row: Candidate, tier: str) -> Candidate:
    return replace(row, tier=tier, basis="pick", why=f"Picked for {tier} by the designer.")


def assign_timed(
    rows: Sequence[Candidate], room: Mapping[str, int], bands: tuple[float, float] | None
) -> list[Candidate]:
    """Gives timed rows their tier. Without bands, they are cut in the ratio of the room left."""
    assigned = [by_technique(row) for row in rows if row.result["tier"] == "easy"]
    others = sorted(
        (row for row in rows if row.result["tier"] != "easy"), key=lambda row: row.seconds or 0
    )
    faster = math.ceil(len(others) * room["medium"] / max(room["medium"] + room["hard"], 1))
    if bands is None and len(others) == 1 and room["medium"] and room["hard"]:
        log.warning(
            "one time has no other to be sorted against, so its puzzle ships as medium; see --bands"
        )
    for rank, row in enumerate(others):
        minutes = (row.seconds or 0) / 60
        if bands is None:
            tier = "medium" if rank < faster else "hard"
            where = (
                f"is among the {'faster' if tier == 'medium' else 'slower'} of the timed puzzles"
            )
        else:
            tier = "medium" if minutes < bands[1] else "hard"
            band = "easy" if minutes < bands[0] else tier
            where = f"is in the {band} band of {bands[0]:g} and {bands[1]:g} minutes"
        why = f"It needs more than easy techniques, and its time of {clock(row.seconds or 0)} {where}."
        assigned.append(replace(row, tier=tier, basis="time", why=why))
    return assigned


def play_order(scale: Mapping[str, float] | None, curve: str) -> PlayOrder:
    """By time where known; else by predicted time if there is a `scale`; else by the curve."""

    def key(row: Candidate) -> tuple[float, ...]:
        if row.seconds is not None:
            return (row.seconds,)
        if scale:
            return (scale["seconds"] * row.result["effort"] ** scale["exponent"],)
        score, effort = row.result["score"], row.result["effort"]
        return (score, effort) if curve == "score" else (effort, score)

    def ordered(rows: Sequence[Candidate]) -> list[Candidate]:
        if scale:
            return sorted(rows, key=key)
        # Seconds and scores share no scale, so the two ordered lists are interleaved by relative rank.
        lists = [
            sorted((row for row in rows if (row.seconds is None) == untimed), key=key)
            for untimed in (False, True)
        ]
        ranked = [
            ((rank + 0.5) / len(part), row) for part in lists for rank, row in enumerate(part)
        ]
        return [row for _, row in sorted(ranked, key=lambda pair: pair[0])]

    return ordered


def take_near(
    rows: list[Candidate], target: float, take: Callable[[Candidate], bool]
) -> Candidate | None:
    """Removes and returns the row that is nearest to a share of the way up `rows` and can be taken."""
    while rows:
        if take(row := rows.pop(min(int(target * len(rows)), len(rows) - 1))):
            return row
    return None


def spread(
    rows: Sequence[Candidate], count: int, take: Callable[[Candidate], bool]
) -> list[Candidate]:
    """Up to `count` of the ordered `rows`, evenly over their range."""
    left, chosen = list(rows), []
    for step in range(count):
        # Earlier choices came from below the target, so it lies that much further down what is left.
        index = max((step + 0.5) / count * len(rows) - (len(rows) - len(left)), 0)
        if row := take_near(left, index / max(len(left), 1), take):
            chosen.append(row)
    return chosen
