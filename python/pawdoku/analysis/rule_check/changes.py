"""Changes to a rule file that are worth a try. Only a trial tells whether one helps."""

from __future__ import annotations

import string
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from pawdoku.analysis.rule_check.variations import BOUNDS, Variation, valid_rules, without
from pawdoku.records import RuleKeys
from pawdoku.rules import Rules, pieces_of
from pawdoku.support.english import listing

_BOXES = ([2, 2], [2, 3], [2, 4], [3, 3], [2, 5], [3, 4])
# Far enough that entities in equal shares find sides which they divide.
_SIDE_STEPS = (-1, 1, -2, 2, 3, -3, 4, -4)
_MOST_SIZES = 5
_DENSITY_FACTORS = (2 / 3, 3 / 2, 1 / 3)
_GIVEN_STEPS = (1, 2, 4, 8, 16, 32, 64, 128)


@dataclass(frozen=True)
class Change:
    text: str
    """As in "with `max_givens = 2`"."""
    rules: Rules


def _valid(text: str, keys: RuleKeys) -> Iterator[Change]:
    """The change, unless it makes the file wrong."""
    if rules := valid_rules(keys):
        yield Change(text, rules)


def numbered(indices: Sequence[int]) -> str:
    return f"rule{'s' * (len(indices) > 1)} {listing([str(index + 1) for index in indices])}"


def with_only(rules: Rules, kept: Collection[int]) -> Rules | None:
    """With just those of its rules, by index."""
    keys = rules.to_dict()
    return valid_rules(keys | {"rules": [keys["rules"][index] for index in kept]})


def _quotas(rules: Rules) -> list[int | None]:
    return [entity["quota"] for entity in rules._game.about["entities"]]


def _most_in_a_unit(rules: Rules) -> int:
    return min(sum(quota or rules.side for quota in _quotas(rules)), rules.side)


def more_givens(rules: Rules) -> Iterator[Change]:
    """From few to many."""
    keys, most = rules.to_dict(), _most_in_a_unit(rules) * rules.side - 1
    for count in sorted({min(rules.max_givens + step, most) for step in _GIVEN_STEPS}):
        if count > rules.max_givens:
            yield from _valid(f"with `max_givens = {count}`", keys | {"max_givens": count})


def other_sizes(rules: Rules) -> list[Change]:
    """The nearest first."""
    key, values = ("box", _BOXES) if rules.box else ("side", [rules.side + n for n in _SIDE_STEPS])
    keys = rules.to_dict() | {"rules": rules._game.rules_by_name()}
    # With boxes, "equal" has become a number, which would leave a larger board unfilled.
    share, also = rules.side / len(rules.entities), ""
    if rules.box and rules.per_unit == share > 1:
        keys["per_unit"], also = "equal", ' and `per_unit = "equal"`'
    changes = [
        change
        for value in values
        for change in _valid(f"with `{key} = {value}`{also}", keys | {key: value})
        if change.rules.side != rules.side
    ]
    return sorted(changes, key=lambda change: abs(change.rules.side - rules.side))[:_MOST_SIZES]


def other_densities(rules: Rules) -> Iterator[Change]:
    keys = rules.to_dict()
    for name, share in keys.get("density", {}).items():
        for other in (float(f"{share * factor:.2g}") for factor in _DENSITY_FACTORS if share):
            changed = keys | {"density": keys["density"] | {name: other}}
            yield from _valid(f"with `{name} = {other}` under `[density]`", changed)


def line_numbers(rules: Rules) -> Iterator[Change]:
    """They tell what quotas would, of an entity that has none."""
    for name, quota in zip(rules.entities, _quotas(rules), strict=True):
        if quota is None:
            rule = {"each": ["row", "column"], "sees": name, "exactly": "number"}
            yield from _with_rule(rules, len(rules.sentences) - 1, rule)


def hidden_numbers(rules: Rules) -> Iterator[Change]:
    """For each rule that shows all of its numbers."""
    for index, rule in enumerate(Variation.of(rules).original):
        if rule.get("exactly") == "number" and not rule.get("hide"):
            yield from _with_rule(rules, index, rule | {"hide": True})


def _with_rule(rules: Rules, index: int, rule: RuleKeys, text: str = "") -> Iterator[Change]:
    if (varied := Variation.of(rules).with_rule(index, rule)).is_valid:
        yield Change(f"{text} in rule {index + 1}" if text else varied.in_keys(), varied.rules)


def looser_rules(rules: Rules, indices: Sequence[int]) -> Iterator[Change]:
    """Each of those rules with one bound eased, and then left out."""
    original = Variation.of(rules).original
    for index in indices:
        rule = original[index]
        least, most = rule.get("at_least", 0), rule.get("at_most")
        if rule.get("own"):
            yield from _with_rule(rules, index, without(rule, "own"))
        if isinstance(counts := rule.get("exactly"), list):
            eased = [("at_least", counts[0])] * (counts[0] > 0) + [("at_most", counts[-1])]
        elif least and most is not None:
            eased = [("at_least", least), ("at_most", most)]
        else:
            eased = (
                [("at_least", least - 1)] * (least > 1) if most is None else [("at_most", most + 1)]
            )
        for key, count in eased:
            eased_rule = without(rule, *BOUNDS) | {key: count}
            yield from _with_rule(rules, index, eased_rule, f"with just `{key} = {count}`")
        yield from without_rules(rules, [index])


def without_rules(rules: Rules, indices: Sequence[int]) -> Iterator[Change]:
    kept = [index for index in range(len(rules.to_dict()["rules"])) if index not in indices]
    if fewer := with_only(rules, kept):
        yield Change(f"without {numbered(indices)}", fewer)


def _with_new_clue(rules: Rules, name: str) -> tuple[RuleKeys, str, str]:
    """The keys, the clue's name, and its line in the file."""
    taken = {symbol.upper() for symbol in pieces_of(rules).values()} | {"X"}
    symbols = name[0].upper() + string.ascii_uppercase + string.digits
    symbol = next((symbol for symbol in symbols if symbol not in taken), "X")
    while name in pieces_of(rules) | rules.terrain | rules.marks:
        name = f"new_{name}"
    return rules.to_dict() | {"clues": rules.clues | {name: symbol}}, name, f'`{name} = "{symbol}"`'


def filler_clue(rules: Rules) -> Iterator[Change]:
    keys, _, line = _with_new_clue(rules, "rock")
    return _valid(f"with a clue {line} that only fills its cell", keys)


def walls(rules: Rules, clue: str) -> Iterator[Change]:
    """A new clue that blocks the rays of the rules about `clue`."""
    keys, name, line = _with_new_clue(rules, "wall")
    indices = []
    for index, rule in enumerate(keys["rules"]):
        blocked = rule | {"blocked_by": [*rule.get("blocked_by", []), name]}
        # The engine takes the key only on a ray.
        if clue in rule["each"] + rule["sees"] and valid_rules(keys | {"rules": [blocked]}):
            keys["rules"][index] = blocked
            indices.append(index)
    if indices:
        text = f'with a clue {line} and `blocked_by = "{name}"` in {numbered(indices)}'
        yield from _valid(text, keys)


def without_clue(rules: Rules, clue: str) -> Iterator[Change]:
    """Or a mark. Nothing if the rules need it for more than its own."""
    keys = rules.to_dict()
    for table in ("clues", "marks", "density", "icons", "plurals"):
        keys.get(table, {}).pop(clue, None)
    keys["rules"] = [rule for rule in keys["rules"] if rule["each"] != [clue]]
    return _valid("without it and its rules", keys)


def moved_techniques(rules: Rules, names: Sequence[str], tier: str) -> Iterator[Change]:
    keys = rules.to_dict()
    for name in names:
        table = keys["techniques"] | {name: {"tier": tier}}
        text = f'with `tier = "{tier}"` under `[techniques.{name}]`'
        yield from _valid(text, keys | {"techniques": table})
