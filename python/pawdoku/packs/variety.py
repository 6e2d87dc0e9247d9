"""Keeps repeated solutions and near-copies out of a pack."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pawdoku.records import Result
from pawdoku.rules import Rules
from pawdoku.support.english import counted
from pawdoku.support.options import log

# Under some symmetry, a near-copy has this share of another level's shown pieces, or of its solution.
_SAME_PIECES = 0.75
_SAME_SOLUTION = 0.85
# Terrain and the walls between regions count as pieces, and any two maps share about half of theirs.
_SAME_WITH_WALLS = 0.85

Images: TypeAlias = NDArray[np.uint8]
"""A row for each symmetry, with a code for each thing that a board could show; 0 if it does not."""


class _Forms(NamedTuple):
    side: int
    puzzle: Images
    solution: Images
    placement: str


def _images(texts: list[str]) -> Images:
    codes = np.frombuffer("".join(texts).encode("latin-1"), np.uint8) - np.uint8(ord("0"))
    return codes.reshape(len(texts), -1)


def _forms(rules: Rules, row: Result) -> _Forms:
    looks = rules._game.looks(row["puzzle"], row["solution"])
    puzzle, solution = _images(looks["puzzle"]), _images(looks["solution"])
    return _Forms(row["side"], puzzle, solution, looks["placement"])


class _Stack:
    """Boards of one side, each in one of its images."""

    def __init__(self) -> None:
        self._waiting: list[Images] = []
        self._boards: Images | None = None

    def add(self, images: Images) -> None:
        self._waiting.append(images[:1].copy())

    def has_like(self, images: Images, share: float) -> bool:
        if self._waiting:
            earlier = [] if self._boards is None else [self._boards]
            self._boards, self._waiting = np.vstack(earlier + self._waiting), []
            self._pieces = np.count_nonzero(self._boards, axis=1)
        if self._boards is None:
            return False
        enough = share * np.maximum(self._pieces, np.count_nonzero(images[0]))
        for image in images:
            filled = np.flatnonzero(image)
            if ((self._boards[:, filled] == image[filled]).sum(axis=1) >= enough).any():
                return True
        return False


class _Known:
    """Puzzles and their solutions."""

    def __init__(self) -> None:
        self.placements: set[str] = set()
        self._puzzles: dict[int, _Stack] = defaultdict(_Stack)
        self._solutions: dict[int, _Stack] = defaultdict(_Stack)

    def add(self, forms: _Forms) -> None:
        self.placements.add(forms.placement)
        self._puzzles[forms.side].add(forms.puzzle)
        self._solutions[forms.side].add(forms.solution)

    def has_like(self, forms: _Forms, of_puzzle: float, of_solution: float) -> bool:
        solutions, puzzles = self._solutions[forms.side], self._puzzles[forms.side]
        return solutions.has_like(forms.solution, of_solution) or puzzles.has_like(
            forms.puzzle, of_puzzle
        )


class Variety:
    def __init__(self, rules: Rules, allow_repeats: bool) -> None:
        self._rules, self._allow_repeats = rules, allow_repeats
        has_walls = {"regions", "terrain"} & {*rules._game.about["layers"]}
        self._shares = [_SAME_WITH_WALLS] * 2 if has_walls else [_SAME_PIECES, _SAME_SOLUTION]
        self._ids: set[str] = set()
        self._levels, self._excluded = _Known(), _Known()
        self.like_a_level: set[str] = set()
        self.like_excluded: set[str] = set()
        """With the one above, the ids that `take` has refused."""
        self.may_come_close = False
        """Whether `loosen` applies to the pack's own levels too, beside the excluded puzzles."""
        self._is_loose, self._close = False, 0

    def exclude(self, rows: Iterable[Result]) -> None:
        for row in rows:
            if row["solution"]:
                self._excluded.add(_forms(self._rules, row))

    def anew(self) -> Variety:
        """With the same excluded puzzles, and no levels."""
        other = Variety(self._rules, self._allow_repeats)
        other._excluded = self._excluded
        return other

    def add(self, row: Result) -> None:
        self._ids.add(row["id"])
        if not self._allow_repeats:
            self._levels.add(_forms(self._rules, row))

    def _refusals_for(self, forms: _Forms, is_loose: bool) -> set[str] | None:
        """The record of refused ids that this puzzle belongs in, if any."""
        strict = self._shares
        loose = [strict[0], 1.0] if is_loose else strict
        if forms.placement in self._excluded.placements or self._excluded.has_like(forms, *loose):
            return self.like_excluded
        is_like = self._levels.has_like(forms, *(loose if self.may_come_close else strict))
        return self.like_a_level if is_like else None

    def admits(self, row: Result) -> bool:
        if row["id"] in self._ids or self._allow_repeats:
            return row["id"] not in self._ids
        return self._refusals_for(_forms(self._rules, row), self._is_loose) is None

    def take(self, row: Result) -> bool:
        """Adds the row if it is admitted."""
        if any(row["id"] in ids for ids in (self._ids, self.like_a_level, self.like_excluded)):
            return False
        if not self._allow_repeats:
            forms = _forms(self._rules, row)
            if (refusals := self._refusals_for(forms, self._is_loose)) is not None:
                refusals.add(row["id"])
                return False
            self._close += self._is_loose and self._refusals_for(forms, False) is not None
            self._levels.add(forms)
        self._ids.add(row["id"])
        return True

    def loosen(self) -> bool:
        """From now on a solution need only differ, however little. False if that changes nothing."""
        if self._is_loose or not (
            self.like_excluded or (self.may_come_close and self.like_a_level)
        ):
            return False
        self._is_loose, self.like_excluded, self.like_a_level = True, set(), set()
        return True

    def warn_if_close(self) -> None:
        if self._close:
            log.warning(
                "there are too few solutions to keep all levels far apart: in %s, "
                "the solution is close to %s, though never the same",
                counted(self._close, "level"),
                "another" if self.may_come_close else "that of an excluded puzzle",
            )
