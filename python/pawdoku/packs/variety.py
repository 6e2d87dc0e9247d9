"""Keeps repeated solutions and near-copies out of a pack."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from pawdoku.records import Result
from pawdoku.rules import Rules

# Under some symmetry, a near-copy has this share of another level's shown pieces, or of its solution.
_SAME_PIECES = 0.75
_SAME_SOLUTION = 0.85


class Variety:
    def __init__(self, rules: Rules, allow_repeats: bool) -> None:
        self._rules, self._allow_repeats = rules, allow_repeats
        self._without_clues = str.maketrans(dict.fromkeys(rules.clues.values(), "."))
        self._ids: set[str] = set()
        self._boards = [np.empty((0, rules.side**2), np.uint8)] * 2

    def _images(self, row: Result) -> list[NDArray[np.uint8]]:
        boards = row["puzzle"], row["solution"].translate(self._without_clues)
        images = (self._rules._game.call("images", puzzle=board).encode() for board in boards)
        return [
            np.frombuffer(codes, np.uint8).reshape(-1, len(boards[0])) - np.uint8(ord("0"))
            for codes in images
        ]

    def add(self, row: Result) -> None:
        self._ids.add(row["id"])
        if not self._allow_repeats:
            self._boards = [
                np.vstack([seen, images[:1]])
                for seen, images in zip(self._boards, self._images(row), strict=True)
            ]

    def admits(self, row: Result) -> bool:
        if row["id"] in self._ids or self._allow_repeats:
            return row["id"] not in self._ids
        for seen, images, limit in zip(
            self._boards, self._images(row), (_SAME_PIECES, _SAME_SOLUTION), strict=True
        ):
            pieces = np.maximum(np.count_nonzero(seen, axis=1), np.count_nonzero(images[0]))
            for image in images:
                filled = np.flatnonzero(image)
                if ((seen[:, filled] == image[filled]).sum(axis=1) >= limit * pieces).any():
                    return False
        return True

    def take(self, row: Result) -> bool:
        """Adds the row if it is admitted."""
        if admitted := self.admits(row):
            self.add(row)
        return admitted
