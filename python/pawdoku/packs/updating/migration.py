"""Carries a pack's levels over a change of rules."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, permutations, product

from pawdoku.grading.batches import results_of
from pawdoku.records import Level, Result
from pawdoku.rules import Rules

_TABLES = ("entities", "clues", "terrain", "marks")
_GUESSES, _LEVELS_A_GUESS = 24, 12
_GONE = "?"
"""For the symbol of a piece that the new rules lack. No board that has it can be read."""
_MARK = re.compile(r"(-r\d+c\d+=)(.)")
_UNFAIR = {
    "invalid": "its board does not fit the new rules",
    "unsolvable": "it has no solution now",
    "ambiguous": "it has several solutions now",
    "needs_trial": "it needs trial and error now",
    "undecided": "the search cannot decide it now",
}


@dataclass(frozen=True)
class Carried:
    shipped: Level
    level: Level | None
    """With its present id and text, unless it has to be replaced."""
    loss: str = ""
    """Why it has to be."""


@dataclass(frozen=True)
class Respelling:
    """Turns a board of the old rules into one of the new."""

    old: Rules
    new: Rules
    symbols: Mapping[str, Mapping[str, str]]
    """For each table of pieces, the new symbols by the old."""

    def __call__(self, board: str) -> str:
        cells = str.maketrans({**self.symbols["entities"], **self.symbols["clues"]})
        terrain, marks = str.maketrans({**self.symbols["terrain"]}), self.symbols["marks"]
        old = dict(zip(self.old._game.about["layers"], board.split(":"), strict=False))
        new = {
            "cells": old["cells"].translate(cells),
            "regions": old.get("regions", _GONE),
            "terrain": old.get("terrain", "." * len(old["cells"])).translate(terrain),
            "entries": _MARK.sub(lambda m: m[1] + marks.get(m[2], _GONE), old.get("entries", "")),
        }
        return ":".join(new[layer] for layer in self.new._game.about["layers"])

    def carry(self, levels: Sequence[Level], threads: int | None) -> list[Carried]:
        boards = [self(level["puzzle"]) for level in levels]
        rows, taken, carried = results_of(self.new, boards, threads, effort=False), set(), []
        for level, row in zip(levels, rows, strict=True):
            if row["status"] != "fair":
                carried.append(Carried(level, None, _UNFAIR[row["status"]]))
            elif row["solution"].split(":")[0] != self(level["solution"]).split(":")[0]:
                carried.append(Carried(level, None, "it has another solution now"))
            elif row["id"] in taken:
                carried.append(Carried(level, None, "it is the same as an earlier level now"))
            else:
                taken.add(row["id"])
                carried.append(Carried(level, _renewed(level, row)))
        return carried


def _renewed(old: Level, row: Result) -> Level:
    level = old.copy()
    level["id"], level["puzzle"], level["solution"] = row["id"], row["puzzle"], row["solution"]
    # They are numbers in the old list of rules.
    level.pop("new_rules", None)
    if old["id"] != row["id"]:
        earlier = [*old.get("former_ids", ()), old["id"]]
        level["former_ids"] = [id for id in earlier if id != row["id"]]
    return level


def rules_with_stale_texts(old: Rules, new: Rules) -> list[int]:
    """The numbers of the rules that have changed, while the sentence that players read has not."""
    before, after = (
        [rule | {"hide": None} for rule in rules._game.rules_by_name()] for rules in (old, new)
    )
    texts = {rule["text"] for rule in before if rule.get("text")}
    numbered = enumerate(after, 1)
    return [number for number, rule in numbered if rule.get("text") in texts and rule not in before]


def _pairings(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """A piece that keeps its name is itself. Any other may be any new one, likeliest by symbol."""
    named = {symbol: new[name] for name, symbol in old.items() if name in new}
    gone = [symbol for name, symbol in old.items() if name not in new]
    come = [symbol for name, symbol in new.items() if name not in old]
    same = [symbol for symbol in gone if symbol in come]
    gone, come = (same + [one for one in own if one not in same] for own in (gone, come))
    for order in permutations(come + [_GONE] * (len(gone) - len(come)), len(gone)):
        yield named | dict(zip(gone, order, strict=True))


def respelling(old: Rules, new: Rules, levels: Sequence[Level]) -> Respelling:
    """Of the likeliest ways to pair renamed pieces, the one that keeps the most levels."""
    tables = ([*islice(_pairings(getattr(old, t), getattr(new, t)), _GUESSES)] for t in _TABLES)
    guesses = [
        Respelling(old, new, dict(zip(_TABLES, symbols, strict=True)))
        for symbols in islice(product(*tables), _GUESSES)
    ]
    sample = levels[:: max(len(levels) // _LEVELS_A_GUESS, 1)]
    return max(guesses, key=lambda one: sum(not lot.loss for lot in one.carry(sample, 1)))
