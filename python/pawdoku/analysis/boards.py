"""Counts over the boards of a table: where pieces land, and what repeats."""

from __future__ import annotations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pawdoku.files.columns import ID_PATTERN

_BOARD_LENGTHS = [side * side for side in range(4, 10)]
_WEIGHTS = np.random.default_rng(0).integers(2**63, size=81, dtype=np.uint64) * 2 + 1


class Repeats:
    """Counts repeated values by their 64-bit hashes."""

    def __init__(self) -> None:
        self._hashes: list[NDArray[np.uint64]] = []

    def add(self, hashes: NDArray[np.uint64]) -> None:
        self._hashes.append(hashes)

    def rate(self) -> float | None:
        """The share of values that repeat an earlier one."""
        hashes = np.concatenate(self._hashes or [np.empty(0, np.uint64)])
        hashes.sort()
        return (
            float(np.count_nonzero(hashes[1:] == hashes[:-1]) / len(hashes))
            if len(hashes)
            else None
        )


class BoardCounts:
    def __init__(self) -> None:
        self.puzzles, self.solutions = Repeats(), Repeats()
        self._length = 0
        self._boards = 0
        self._counts = np.zeros((0, 128), np.int64)
        self._is_entity: NDArray[np.bool_] | None = None

    def _matrix(self, boards: pl.Series) -> NDArray[np.uint8]:
        return np.frombuffer(boards.str.join("").item().encode(), np.uint8).reshape(
            -1, self._length
        )

    def add(self, batch: pl.DataFrame) -> None:
        names = [name for name in ("puzzle", "solution") if batch.schema.get(name) == pl.String]
        if not names:
            return
        is_board = pl.all().str.contains(r"^[0-9A-Za-z._]+$") & pl.all().str.len_bytes().is_in(
            _BOARD_LENGTHS
        )
        boards = batch.select(names).select(pl.when(is_board).then(pl.all()))
        lengths = boards[names[0]].drop_nulls().str.len_bytes().mode()
        if not self._length and lengths.len():
            self._length = int(lengths[0])
            self._counts = np.zeros((self._length, 128), np.int64)
        if not self._length:
            return
        boards = boards.select(pl.when(pl.all().str.len_bytes() == self._length).then(pl.all()))
        if "puzzle" in names:
            ids = batch["id"].cast(pl.String) if "id" in batch.columns else boards["puzzle"]
            is_id = ids.str.contains(f"^{ID_PATTERN}$").fill_null(False)
            self.puzzles.add(ids.zip_with(is_id, boards["puzzle"]).drop_nulls().hash().to_numpy())
        fullest = self._matrix(boards.select(pl.coalesce(names[::-1])).to_series().drop_nulls())
        self._boards += len(fullest)
        for cell in range(self._length):
            self._counts[cell] += np.bincount(fullest[:, cell], minlength=128)
        if len(names) == 2 and (solved := boards.drop_nulls()).height:
            self._add_solutions(self._matrix(solved["puzzle"]), self._matrix(solved["solution"]))

    def _add_solutions(self, puzzles: NDArray[np.uint8], solutions: NDArray[np.uint8]) -> None:
        if self._is_entity is None:
            # What a solution adds to its puzzle are entities; clues are no part of a repeat.
            self._is_entity = np.bincount(solutions[puzzles != solutions], minlength=128) > 0
        placed = np.where(self._is_entity, np.arange(128), 0).astype(np.uint8)[solutions]
        self.solutions.add(np.einsum("ij,j->i", placed, _WEIGHTS[: self._length], dtype=np.uint64))

    def heat_maps(self, names: dict[str, str]) -> dict[str, list[list[float]]]:
        """For each piece, the share of boards that have it in each cell. `names` is by symbol."""
        side = round(self._length**0.5)
        symbols = [chr(code) for code in np.flatnonzero(self._counts.sum(axis=0))]
        return {
            names.get(symbol, symbol): (self._counts[:, ord(symbol)] / self._boards)
            .reshape(side, side)
            .tolist()
            for symbol in symbols
            if symbol in names or symbol not in "._x0"
        }
