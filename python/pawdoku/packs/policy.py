"""The tier policy: techniques gate, and times only sort."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

from pawdoku.options import log
from pawdoku.packs.candidates import Row
from pawdoku.rules import Rules
from pawdoku.wording import spoken


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def by_technique(row: Row) -> Row:
    timed = row.get("seconds") is not None
    why = f"Its hardest technique, {spoken(row['hardest'] or 'none')}, is {row['tier']}"
    why += (
        f"; its time of {clock(row['seconds'])} only orders it."
        if timed
        else ", and it is untimed."
    )
    return row | {"ships_in": row["tier"], "basis": "technique", "why": why}


def by_pick(row: Row, tier: str) -> Row:
    return row | {"ships_in": tier, "basis": "pick", "why": f"Picked for {tier} by the designer."}


def assign_timed(
    rows: Sequence[Row], room: Mapping[str, int], bands: tuple[float, float] | None
) -> list[Row]:
    """Gives timed rows their tier. Without bands, they are cut in the ratio of the room left."""
    assigned = [by_technique(row) for row in rows if row["tier"] == "easy"]
    others = sorted((row for row in rows if row["tier"] != "easy"), key=lambda row: row["seconds"])
    faster = math.ceil(len(others) * room["medium"] / max(room["medium"] + room["hard"], 1))
    if bands is None and len(others) == 1 and room["medium"] and room["hard"]:
        log.warning(
            "one time has no other to be sorted against, so its puzzle ships as medium; see --bands"
        )
    for rank, row in enumerate(others):
        minutes = row["seconds"] / 60
        if bands is None:
            tier = "medium" if rank < faster else "hard"
            where = (
                f"is among the {'faster' if tier == 'medium' else 'slower'} of the timed puzzles"
            )
        else:
            tier = "medium" if minutes < bands[1] else "hard"
            band = "easy" if minutes < bands[0] else tier
            where = f"is in the {band} band of {bands[0]:g} and {bands[1]:g} minutes"
        why = (
            f"It needs more than easy techniques, and its time of {clock(row['seconds'])} {where}."
        )
        assigned.append(row | {"ships_in": tier, "basis": "time", "why": why})
    return assigned


def difficulty_key(rules: Rules) -> Callable[[Row], tuple[float, ...]]:
    """Time where known; else predicted time if the rules are calibrated; else score, then effort."""
    scale = rules.to_dict().get("calibration")

    def key(row: Row) -> tuple[float, ...]:
        if row.get("seconds") is not None:
            return (row["seconds"],)
        if scale:
            return (scale["seconds"] * row["effort"] ** scale["exponent"],)
        return row["score"], row["effort"]

    return key


def in_play_order(rules: Rules, rows: Sequence[Row]) -> list[Row]:
    key = difficulty_key(rules)
    if "calibration" in rules.to_dict():
        return sorted(rows, key=key)
    # Seconds and scores share no scale, so the two ordered lists are interleaved by relative rank.
    lists = [
        sorted((row for row in rows if (row.get("seconds") is None) == untimed), key=key)
        for untimed in (False, True)
    ]
    ranked = [((rank + 0.5) / len(part), row) for part in lists for rank, row in enumerate(part)]
    return [row for _, row in sorted(ranked, key=lambda pair: pair[0])]


def take_near(rows: list[Row], target: float, take: Callable[[Row], bool]) -> Row | None:
    """Removes and returns the row that is nearest to a share of the way up `rows` and can be taken."""
    while rows:
        if take(row := rows.pop(min(int(target * len(rows)), len(rows) - 1))):
            return row
    return None


def spread(rows: Sequence[Row], count: int, take: Callable[[Row], bool]) -> list[Row]:
    """Up to `count` of the ordered `rows`, evenly over their range."""
    left, chosen = list(rows), []
    for step in range(count):
        # Earlier choices came from below the target, so it lies that much further down what is left.
        index = max((step + 0.5) / count * len(rows) - (len(rows) - len(left)), 0)
        if row := take_near(left, index / max(len(left), 1), take):
            chosen.append(row)
    return chosen
