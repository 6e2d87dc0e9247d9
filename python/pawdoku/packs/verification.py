"""`verify`: proves a pack's levels again."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from pawdoku import _engine
from pawdoku.decoding import PathLike
from pawdoku.files.pack_file import pack_path, read_pack, schema_fault
from pawdoku.grading import count_solutions, grade
from pawdoku.packs.candidates import Row
from pawdoku.packs.exports import grade_of
from pawdoku.packs.replay import incomplete_step, underived_step, unsound_step
from pawdoku.rules import TIERS, Rules


@dataclass(frozen=True)
class Verification:
    levels: int
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        """True if the pack has no faults."""
        return not self.faults


def _faults(rules: Rules, level: Row, row: Row, solutions: int) -> Iterator[str]:
    """What is wrong under any grader."""
    if solutions != 1:
        yield f"the puzzle is {row['status']}{': ' + row['error'] if row['error'] else ''}"
        return
    if level["id"] != row["id"]:
        yield "the id is not this puzzle's: a clue, a given or the id was changed"
    if level["solution"] != row["solution"]:
        yield "the solution is not this puzzle's"
    if fault := unsound_step(rules, row["puzzle"], row["solution"], level["steps"]):
        yield fault


def _tier_fault(level: Row) -> str | None:
    ships_in, needs = level["tier"], level["grade"]["tier"]
    allowed = {
        "pick": True,
        "technique": ships_in == needs,
        "time": "easy" not in (ships_in, needs),
    }
    return (
        None
        if allowed[level["basis"]]
        else f"its tier is {ships_in}, but its techniques are {needs}"
    )


def _regraded(rules: Rules, level: Row, row: Row) -> Iterator[str]:
    """Where this grader disagrees with a sound level."""
    if row["status"] != "fair":
        yield f"the puzzle is {row['status']}"
        return

    def same(old: object, new: object) -> bool:
        return (
            math.isclose(old, new)
            if isinstance(old, int | float) and isinstance(new, float)
            else old == new
        )

    now = grade_of(row)
    changed = [
        f"{name} is {now[name]}, not {old}"
        for name, old in level["grade"].items()
        if not same(old, now.get(name, old))
    ]
    if changed:
        yield f"the grade has changed: {', '.join(changed)}"
    replayed = rules, row["puzzle"], level["steps"]
    if fault := underived_step(*replayed) or incomplete_step(*replayed):
        yield fault


def verify(path: PathLike) -> Verification:
    """Prove every level of a pack. Under another grader version, a changed grade is a warning."""
    document = read_pack(path, check_levels=False)
    rules = Rules.from_dict(document["rules"], str(pack_path(path)))
    result, levels = Verification(len(document["levels"])), {}
    for number, level in enumerate(document["levels"], 1):
        if fault := schema_fault("level", level):
            result.faults.append(f"level {number}: {fault}")
        else:
            levels[number] = level
    if not document["levels"]:
        result.faults.append("the pack has no levels")
    version = document["grader"]["version"]
    disagreements = result.faults if version == _engine.GRADER_VERSION else result.warnings
    if disagreements is result.warnings:
        result.warnings.append(
            f"the pack was graded by version {version}; this is {_engine.GRADER_VERSION}"
        )
    if document["grader"]["techniques"] != document["rules"].get("techniques"):
        disagreements.append("the grader's technique table is not that of the rules")
    puzzles = [level["puzzle"] for level in levels.values()]
    rows, counts = grade(rules, puzzles, effort=True).to_dicts(), count_solutions(rules, puzzles)
    for (number, level), row, solutions in zip(levels.items(), rows, counts, strict=True):
        faults = list(_faults(rules, level, row, solutions))
        disagreements += (
            f"level {number}: {text}" for text in ([] if faults else _regraded(rules, level, row))
        )
        result.faults.extend(
            f"level {number}: {text}" for text in [*faults, _tier_fault(level)] if text
        )
    result.faults.extend(_order_faults(levels))
    return result


def _order_faults(levels: dict[int, Row]) -> Iterator[str]:
    first: dict[str, int] = {}
    last: Counter[str] = Counter()
    for number, level in levels.items():
        tier, previous = level["tier"], levels.get(number - 1)
        if first.setdefault(level["id"], number) != number:
            yield f"level {number}: it repeats level {first[level['id']]}"
        if previous and TIERS.index(tier) < TIERS.index(previous["tier"]):
            yield f"level {number}: its tier is {tier}, but it follows a {previous['tier']} level"
        elif (previous or number == 1) and level["position"] != last[tier] + 1:
            yield (
                f"level {number}: it is out of place as {tier} "
                f"{level['position']}: a tier or the order was changed"
            )
        last[tier] = level["position"]
