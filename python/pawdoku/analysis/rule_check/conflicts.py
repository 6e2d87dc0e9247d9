"""The fewest rules that leave no board, or no place for a clue."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations, islice

from pawdoku.analysis.rule_check.changes import with_only
from pawdoku.rules import Rules

_MOST_SEARCHES = 64
_MOST_CONFLICTS = 3


@dataclass(frozen=True)
class Conflict:
    indices: tuple[int, ...]
    witness: str | None
    """A unit that is plainly left no cell."""


def _conflict(rules: Rules, indices: tuple[int, ...], clue: str | None) -> Conflict | None:
    fewer = with_only(rules, indices)
    exists, witness = fewer._game.fit(clue) if fewer else (None, None)
    return Conflict(indices, witness) if exists is False else None


def smallest_conflicts(rules: Rules, clue: str | None = None) -> list[Conflict]:
    """Sets of rules, all of one size, that are proved to leave no board; with `clue`, none that has it.

    Among many rules it may be one set that is not the smallest, but from which none could be dropped.
    """
    everything, found = range(len(rules.to_dict()["rules"])), list[Conflict]()
    sizes = range(len(everything) + 1)
    subsets = (subset for size in sizes for subset in combinations(everything, size))
    for subset in islice(subsets, _MOST_SEARCHES):
        if found and (len(found) == _MOST_CONFLICTS or len(subset) > len(found[0].indices)):
            break
        found += filter(None, [_conflict(rules, subset, clue)])
    if found or 2 ** len(everything) <= _MOST_SEARCHES:
        return found
    whole = _conflict(rules, tuple(everything), clue)
    return [_shrunk(rules, whole, clue)] if whole else []


def _shrunk(rules: Rules, conflict: Conflict, clue: str | None) -> Conflict:
    """Drops halves of the rules, then quarters, and so on."""
    for halvings in range(len(conflict.indices).bit_length(), -1, -1):
        before, size = conflict.indices, 2**halvings
        for start in range(0, len(before), size):
            rest = tuple(i for i in conflict.indices if i not in before[start : start + size])
            conflict = _conflict(rules, rest, clue) or conflict
    return conflict
