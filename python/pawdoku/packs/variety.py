"""Keeps repeated solutions and near-copies out of a pack."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from pawdoku.records import Result
from pawdoku.rules import Rules

# Under some symmetry, a near-copy has this share of another level's shown pieces, or of its solution.
_SAME_PIECES = 0.75
_SAME_SOLUTION = 0.85
# Terrain and the walls between regions count as pieces, and any two maps share about half of theirs.
_SAME_WITH_WALLS = 0.85


def _walls(images: NDArray[np.uint8], side: int) -> list[NDArray[np.bool_]]:
    regions = images[:, -(side**2) :].reshape(-1, side, side)
    return [(np.diff(regions, axis=axis) != 0).reshape(len(images), -1) for axis in (1, 2)]


class Variety:
    def __init__(self, rules: Rules, allow_repeats: bool) -> None:
        self._rules, self._allow_repeats = rules, allow_repeats
        self._without_clues = str.maketrans(dict.fromkeys(rules.clues.values(), "."))
        self._ids: set[str] = set()
        self._boards: dict[int, list[NDArray[np.uint8]]] = {}
        """For each side, the puzzles and the solutions so far."""

    def _images(self, row: Result) -> list[NDArray[np.uint8]]:
        cells, colon, layers = row["solution"].partition(":")
        boards = row["puzzle"], cells.translate(self._without_clues) + colon + layers
        # An image has the cells, any terrain, then any regions. Terrain is no part of a solution.
        lengths = len(cells) * (1 + bool(self._rules.terrain)), len(cells)
        has_regions, found = self._rules.regions in ("irregular", "jigsaw"), []
        for board, length in zip(boards, lengths, strict=True):
            texts = self._rules._game.call("images", puzzle=board)
            codes = np.frombuffer("".join(texts).encode(), np.uint8) - np.uint8(ord("0"))
            images = codes.reshape(len(texts), -1)
            walls = _walls(images, row["side"]) if has_regions else []
            found.append(np.hstack([images[:, :length], *walls]))
        return found

    def add(self, row: Result) -> None:
        self._ids.add(row["id"])
        if not self._allow_repeats:
            images = self._images(row)
            earlier = self._boards.get(row["side"], [own[:0] for own in images])
            self._boards[row["side"]] = [
                np.vstack([seen, own[:1]]) for seen, own in zip(earlier, images, strict=True)
            ]

    def admits(self, row: Result) -> bool:
        if row["id"] in self._ids or self._allow_repeats or row["side"] not in self._boards:
            return row["id"] not in self._ids
        limits = [_SAME_WITH_WALLS] * 2 if ":" in row["puzzle"] else [_SAME_PIECES, _SAME_SOLUTION]
        boards = self._boards[row["side"]]
        for seen, images, limit in zip(boards, self._images(row), limits, strict=True):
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
