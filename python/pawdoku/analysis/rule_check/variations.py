"""A game with some of its rules edited, added or dropped."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from pawdoku.errors import RuleError
from pawdoku.records import RuleKeys
from pawdoku.rules import Rules, has_entries, pieces_of
from pawdoku.support.english import listing

BOUNDS, _FLAGS = ("at_least", "at_most", "exactly"), ("own", "hide")
_COUNT_KEYS = (*BOUNDS, *_FLAGS)
_REACHES = (
    ["orthogonal"],
    ["diagonal"],
    ["king"],
    ["knight"],
    ["up", "down"],
    ["left", "right"],
    ["up", "down", "left", "right"],
)
_COUNTS: tuple[RuleKeys, ...] = (
    {"at_most": 0},
    {"at_most": 1},
    {"at_least": 1},
    {"at_least": 2},
    {"exactly": 1},
    {"exactly": 2},
    {"exactly": "number"},
)
# What a player can be told: of new sentences, and of rules unless the game has more already.
_MOST_WORDS, _MOST_RULES = 20, 4
# So many draws in a row that give nothing new mean that there is nothing new.
_MOST_MISSES = 200


def without(rule: RuleKeys, *keys: str) -> RuleKeys:
    return {key: value for key, value in rule.items() if key not in keys}


def as_written(rule: RuleKeys) -> RuleKeys:
    """As a person would write it: a name needs no list, and two equal bounds are one."""
    if (count := rule.get("at_least")) and count == rule.get("at_most"):
        rule = without(rule, "at_least", "at_most") | {"exactly": count}

    def plain(value: object) -> object:
        match value:
            case [str(name)]:
                return name
            case dict(clause):
                return as_written(clause)
        return value

    return {key: plain(value) for key, value in rule.items()}


def key_list(keys: RuleKeys) -> str:
    return listing([f"`{key} = {json.dumps(value)}`" for key, value in as_written(keys).items()])


def valid_rules(keys: RuleKeys) -> Rules | None:
    try:
        return Rules.from_dict(keys)
    except RuleError:
        return None


@dataclass(frozen=True, eq=False)
class Variation:
    base: Rules
    original: tuple[RuleKeys, ...]
    slots: tuple[RuleKeys | None, ...]
    """Each original rule as it is now, or None if it is dropped; then those that are added."""
    edits: int = 0

    @staticmethod
    def of(base: Rules) -> Variation:
        original = tuple(base._game.rules_by_name())
        return Variation(base, original, original)

    def with_rule(self, index: int, rule: RuleKeys | None) -> Variation:
        """An index past the end adds it. The engine words it anew, as its text is no longer true."""
        slots = (*self.slots[:index], rule and without(rule, "text"), *self.slots[index + 1 :])
        return replace(self, slots=slots, edits=self.edits + 1)

    @property
    def keys(self) -> RuleKeys:
        rules = [as_written(rule) for rule in self.slots if rule]
        # Its times were measured on another game.
        return without(self.base.to_dict(), "calibration") | {"rules": rules}

    @cached_property
    def _rules(self) -> Rules | None:
        return valid_rules(self.keys)

    @property
    def is_valid(self) -> bool:
        return self._rules is not None

    @property
    def rules(self) -> Rules:
        return self._rules or Rules.from_dict(self.keys)

    def _changed(self) -> Iterator[tuple[int, str | None]]:
        """Each slot that differs from the original, with its sentence."""
        sentences = iter(self.rules.sentences[1:])
        for index, rule in enumerate(self.slots):
            sentence = next(sentences) if rule else None
            if rule != (self.original[index] if index < len(self.original) else None):
                yield index, sentence

    def in_words(self) -> list[str]:
        def told(index: int, sentence: str | None) -> str:
            if index >= len(self.original):
                return f"A new rule: {sentence}"
            if sentence is None:
                return f"Rule {index + 1} is dropped."
            return f"Rule {index + 1} becomes: {sentence}"

        return [told(*change) for change in self._changed()]

    def in_keys(self) -> str:
        """As in "with `at_most = 1` in rule 2"."""

        def told(index: int) -> str:
            if (rule := self.slots[index]) is None:
                return f"without rule {index + 1}"
            if index >= len(self.original):
                return f"with a rule of {key_list(rule)}"
            old, new = as_written(without(self.original[index], "text")), as_written(rule)
            added = key_list({key: value for key, value in new.items() if old.get(key) != value})
            gone = listing([f"`{key}`" for key in old if key not in new])
            both = f"with {added}" + f" in place of {gone}" * bool(gone)
            return f"{both if added else f'without {gone}'} in rule {index + 1}"

        return listing([told(index) for index, _ in self._changed()])

    def is_modest(self) -> bool:
        """Whether it is short enough to tell, and brings no numbers into a game without."""
        longest = max((len((sentence or "").split()) for _, sentence in self._changed()), default=0)
        count = len(self.rules.sentences) - 1
        is_of_its_kind = has_entries(self.base) or not has_entries(self.rules)
        return (
            is_of_its_kind
            and longest <= _MOST_WORDS
            and count <= max(len(self.original), _MOST_RULES)
        )

    def edited(self, random: Random, fixed: Sequence[int], may_add: bool) -> Variation:
        """After one more edit at random, which spares the `fixed` rules. It may not be valid."""
        free = [
            (index, rule) for index, rule in enumerate(self.slots) if rule and index not in fixed
        ]
        pieces = list(pieces_of(self.base))
        if not free or (may_add and random.random() < 1 / 3):
            each, sees = ([random.choice(pieces)] for _ in range(2))
            rule = {"each": each, "sees": sees, "within": random.choice(_REACHES)}
            return self.with_rule(len(self.slots), rule | random.choice(_COUNTS))
        index, rule = random.choice(free)
        kinds = [_recounted(rule), _recast(rule, pieces)] * 3 + [[None]]
        kinds += [_moved(rule)] * 3 * ("within" in rule)
        return self.with_rule(index, random.choice(random.choice(kinds)))


def _moved(rule: RuleKeys) -> list[RuleKeys | None]:
    return [rule | {"within": reach} for reach in _REACHES]


def _recounted(rule: RuleKeys) -> list[RuleKeys | None]:
    counts = {key: value for key, value in as_written(rule).items() if key in _COUNT_KEYS}
    nudged = [
        counts | {key: count + step}
        for key, count in counts.items()
        for step in (-1, 1)
        if type(count) is int
    ]
    flipped = [without(counts, key) if key in counts else counts | {key: True} for key in _FLAGS]
    return [without(rule, *_COUNT_KEYS) | other for other in (*_COUNTS, *nudged, *flipped)]


def _recast(rule: RuleKeys, pieces: Sequence[str]) -> list[RuleKeys | None]:
    """With another answer to who sees whom: one piece alone, one more or less, or the two swapped."""
    return [
        rule | {"each": rule["sees"], "sees": rule["each"]},
        *(
            rule | {key: names}
            for key in ("each", "sees")
            for piece in pieces
            for names in ([piece], _toggled(rule[key], piece))
        ),
    ]


def _toggled(names: list[str], name: str) -> list[str]:
    return [other for other in names if other != name] if name in names else [*names, name]


@dataclass(frozen=True)
class Variator:
    """Draws variations that are valid and modest, and new in more than their names or a turn."""

    random: Random
    seen: set[str]
    fixed: Sequence[int] = ()
    may_add: bool = True

    @staticmethod
    def of(base: Rules, seed: int, fixed: Sequence[int] = (), may_add: bool = True) -> Variator:
        return Variator(Random(seed), {base._game.likeness()}, fixed, may_add)

    def draw(self, parents: Sequence[Variation], count: int) -> list[Variation]:
        """Each is one edit away from one of `parents`. Fewer than `count` if there are no more."""
        found, misses = list[Variation](), 0
        while len(found) < count and misses < _MOST_MISSES:
            one = self.random.choice(parents).edited(self.random, self.fixed, self.may_add)
            misses += 1
            likeness = one.is_valid and one.is_modest() and one.rules._game.likeness()
            if likeness and likeness not in self.seen:
                self.seen.add(likeness)
                found.append(one)
                misses = 0
        return found
