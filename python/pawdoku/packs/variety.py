"""Keeps repeated solutions and near-copies out of a pack."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pawdoku.records import Result
from pawdoku.rules import Rules

# Under some symmetry, a near-copy has this share of another level's shown pieces, or of its solution.
_SAME_PIECES = 0.75
_SAME_SOLUTION = 0.85
# Terrain and the walls between regions count as pieces, and any two maps share about half of theirs.
_SAME_WITH_WALLS = 0.85

_FIRST_PIECE = 2
_KINDS_OF_PLACE = 5

Images: TypeAlias = NDArray[np.uint8]
"""A row for each symmetry, with a code for each thing that a board could show; 0 if it does not."""


def _walls(regions: Images, side: int) -> Images:
    grids = regions.reshape(-1, side, side)
    walls = [(np.diff(grids, axis=axis) != 0).reshape(len(grids), -1) for axis in (1, 2)]
    return np.hstack(walls).astype(np.uint8)


def _by_place(numbers: Images, side: int) -> Images:
    """From four codes for each number that is shown."""
    kinds, rows, columns, values = numbers.reshape(len(numbers), -1, 4).transpose(2, 0, 1)
    places = np.zeros((len(numbers), _KINDS_OF_PLACE, side, side), np.uint8)
    places[np.arange(len(numbers))[:, None], kinds, rows, columns] = values + 1
    return places.reshape(len(numbers), -1)


def _layers(rules: Rules, board: str, side: int) -> dict[str, Images]:
    """The parts of a board's form, as `docs/formats.md` has it under "Ids", that these rules use."""
    texts, about = rules._game.call("images", puzzle=board), rules._game.about
    codes = np.frombuffer("".join(texts).encode("latin-1"), np.uint8) - np.uint8(ord("0"))
    rest, layers = codes.reshape(len(texts), -1), {}
    grids = [name for name in ("cells", "terrain", "regions") if name in about["layers"]]
    for name in grids + ["marks to the right", "marks below"] * bool(rules.marks):
        layers[name], rest = np.hsplit(rest, [side**2])
    if "regions" in layers:
        layers["regions"] = _walls(layers["regions"], side)
    if about["numbered"]:
        layers["numbers"] = _by_place(rest, side)
    return layers


class Variety:
    def __init__(self, rules: Rules, allow_repeats: bool) -> None:
        self._rules, self._allow_repeats = rules, allow_repeats
        has_walls = {"regions", "terrain"} & {*rules._game.about["layers"]}
        self._limits = [_SAME_WITH_WALLS] * 2 if has_walls else [_SAME_PIECES, _SAME_SOLUTION]
        self._ids: set[str] = set()
        self._boards: dict[int, list[Images]] = {}
        """For each side, the puzzles and the solutions so far."""

    def _images(self, row: Result) -> list[Images]:
        puzzle = _layers(self._rules, row["puzzle"], row["side"])
        solved = _layers(self._rules, row["solution"], row["side"])
        # A solution is its entities, which have the first labels, and its regions.
        entities = solved["cells"] * (solved["cells"] < _FIRST_PIECE + len(self._rules.entities))
        walls = [solved["regions"]] if "regions" in solved else []
        return [np.hstack([*puzzle.values()]), np.hstack([entities, *walls])]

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
        boards = self._boards[row["side"]]
        for seen, images, limit in zip(boards, self._images(row), self._limits, strict=True):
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
