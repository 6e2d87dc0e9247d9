"""`verify`: proves a pack's levels again."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from pawdoku import engine
from pawdoku.errors import InputError
from pawdoku.files.pack_file import is_daily, pack_path, read_pack, schema_fault
from pawdoku.packs import policy
from pawdoku.packs.dates import date_faults
from pawdoku.packs.teaching.rule_use import RuleUse
from pawdoku.records import TIERS, Level, Result, first_uses, grade_of
from pawdoku.rules import Rules
from pawdoku.support.decoding import PathLike, clean_text
from pawdoku.support.options import thread_count


@dataclass(frozen=True)
class Verification:
    levels: int
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        """True if the pack has no faults."""
        return not self.faults


def _is_unique(rules: Rules, row: Result) -> bool:
    """By the exact search, which shares nothing with the techniques."""
    try:
        return len(rules._game.solutions(row["puzzle"], 2)) == 1
    except InputError:
        # Fairness proves uniqueness too, where a large board is beyond the search.
        return row["status"] == "fair"


def _prove(rules: Rules, level: Level, grader: int) -> tuple[list[str], list[str]]:
    """What is wrong under any grader; and, for a sound level, where this grader disagrees."""
    structure = not level["grade"].keys().isdisjoint({"needed_rules", "crux"})
    row = rules._game.grade(clean_text(level["puzzle"]), effort=True, structure=structure)
    if not _is_unique(rules, row):
        return [f"the puzzle is {row['status']}{': ' + row['error'] if row['error'] else ''}"], []
    try:
        unsound, underived = rules._game.replay(
            row["puzzle"], row["solution"], level["steps"], grader
        )
    except InputError as error:
        unsound, underived = str(error), None
    checks = {
        "the id is not this puzzle's: a clue, a given or the id was changed": level["id"]
        != row["id"],
        "the solution is not this puzzle's": level["solution"] != row["solution"],
        str(unsound): bool(unsound),
    }
    if faults := [fault for fault, is_wrong in checks.items() if is_wrong]:
        return faults, []
    if row["status"] != "fair":
        return [], [f"the puzzle is {row['status']}"]
    return [], [*filter(None, [_changed_grade(level, row), underived])]


def _tier_fault(level: Level) -> str | None:
    ships_in, needs = level["tier"], level["grade"]["tier"]
    if policy.allows(level["basis"], ships_in, needs):
        return None
    return f"its tier is {ships_in}, but its techniques are {needs}"


def _changed_grade(level: Level, row: Result) -> str | None:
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
    return f"the grade has changed: {', '.join(changed)}" if changed else None


def verify(path: PathLike) -> Verification:
    """Prove every level of a pack. Under another grader version, a changed grade is a warning."""
    document = read_pack(path, check_levels=False)
    rules = Rules.from_dict(document["rules"], str(pack_path(path)))
    result, levels = Verification(len(document["levels"])), {}
    version = document["grader"]["version"]

    def examine(level: Level) -> str | tuple[list[str], list[str]]:
        return schema_fault("level", level, document["format"]) or _prove(rules, level, version)

    # One thread checks a level's shape while the engine, which needs no lock, proves another.
    with ThreadPoolExecutor(thread_count(None)) as pool:
        found = list(pool.map(examine, document["levels"]))
    proofs = []
    for number, (level, finding) in enumerate(zip(document["levels"], found, strict=True), 1):
        if isinstance(finding, str):
            result.faults.append(f"level {number}: {finding}")
        else:
            levels[number] = level
            proofs.append(finding)
    if not document["levels"]:
        result.faults.append("the pack has no levels")
    disagreements = result.faults if version == engine.GRADER_VERSION else result.warnings
    if disagreements is result.warnings:
        result.warnings.append(
            f"the pack was graded by version {version}; this is {engine.GRADER_VERSION}"
        )
    if document["grader"]["techniques"] != document["rules"].get("techniques"):
        disagreements.append("the grader's technique table is not that of the rules")
    for (number, level), (faults, changes) in zip(levels.items(), proofs, strict=True):
        disagreements += (f"level {number}: {text}" for text in changes)
        result.faults.extend(
            f"level {number}: {text}" for text in [*faults, _tier_fault(level)] if text
        )
    is_dated = is_daily(document)
    if is_dated:
        result.faults.extend(date_faults(document["weeks"], levels))
    result.faults.extend([*_order_faults(levels, is_dated), *_lesson_faults(levels)])
    # Which rules are new at a level depends on all those before it, so they must be sound.
    if len(levels) == result.levels and not any(faults for faults, _ in proofs):
        disagreements += _card_faults(rules, levels)
    return result


def _lesson_faults(levels: dict[int, Level]) -> Iterator[str]:
    grades = (level["grade"] for level in levels.values())
    for (number, level), new in zip(levels.items(), first_uses(grades), strict=True):
        if (name := level.get("teaches")) and name not in new:
            yield f"level {number}: it is said to teach {name}, but is not the first to use it"


def _card_faults(rules: Rules, levels: dict[int, Level]) -> Iterator[str]:
    if not any("new_rules" in level for level in levels.values()):
        return
    use, met = RuleUse(rules), set[int]()
    for number, level in levels.items():
        said, new = {*level.get("new_rules", ())}, {*use.beyond(met, clean_text(level["puzzle"]))}
        for rule in sorted(new - said):
            yield f"level {number}: it is the first to call on rule {rule}, but lacks it in new_rules"
        for rule in sorted(said - new):
            yield f"level {number}: it has rule {rule} in new_rules, but is not the first to call on it"
        met |= new


def _order_faults(levels: dict[int, Level], is_dated: bool) -> Iterator[str]:
    first: dict[str, int] = {}
    last: Counter[str] = Counter()
    # Where tiers alternate, a level of unknown shape could be missing from any tier's count.
    can_count = not is_dated or len(levels) == max(levels, default=0)
    for number, level in levels.items():
        tier, previous = level["tier"], levels.get(number - 1)
        if first.setdefault(level["id"], number) != number:
            yield f"level {number}: it repeats level {first[level['id']]}"
        for id in level.get("former_ids", ()):
            if first.setdefault(id, number) != number:
                yield f"level {number}: its former id {id} also belongs to level {first[id]}"
        if previous and not is_dated and TIERS.index(tier) < TIERS.index(previous["tier"]):
            yield f"level {number}: its tier is {tier}, but it follows a {previous['tier']} level"
        elif can_count and (previous or number == 1) and level["position"] != last[tier] + 1:
            yield (
                f"level {number}: it is out of place as {tier} "
                f"{level['position']}: a tier or the order was changed"
            )
        last[tier] = level["position"]
