"""Counts over the boards of a table: where pieces land, and what repeats."""

from __future__ import annotations

import math

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pawdoku.files.columns import ID_PATTERN
from pawdoku.support.options import MAX_SIDE, MIN_SIDE

_BOARD_LENGTHS = [side * side for side in range(MIN_SIDE, MAX_SIDE + 1)]
_WEIGHTS = np.random.default_rng(0).integers(2**63, size=MAX_SIDE**2, dtype=np.uint64) * 2 + 1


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


def _matrix(boards: pl.Series, length: int) -> NDArray[np.uint8]:
    return np.frombuffer(boards.str.join("").item().encode(), np.uint8).reshape(-1, length)


class BoardCounts:
    def __init__(self) -> None:
        self.puzzles, self.solutions = Repeats(), Repeats()
        self._counts: dict[int, NDArray[np.int64]] = {}
        """By a board's length: how often each cell holds each character."""
        self._is_entity: NDArray[np.bool_] | None = None

    def add(self, batch: pl.DataFrame) -> None:
        names = [name for name in ("puzzle", "solution") if batch.schema.get(name) == pl.String]
        if not names:
            return
        cells = batch.select(names)
        if cells.select(pl.any_horizontal(pl.all().str.contains(":", literal=True).any())).item():
            cells = cells.select(pl.all().str.replace("(?s):.*", ""))
        lengths = pl.all().str.len_bytes()
        is_board = pl.all().str.contains(r"^[0-9A-Za-z._]+$") & lengths.is_in(_BOARD_LENGTHS)
        cells = cells.select(pl.when(is_board).then(pl.all()))
        if "puzzle" in names:
            texts = batch["puzzle"].zip_with(cells["puzzle"].is_not_null(), cells["puzzle"])
            ids = batch["id"].cast(pl.String) if "id" in batch.columns else texts
            is_id = ids.str.contains(f"^{ID_PATTERN}$").fill_null(False)
            self.puzzles.add(ids.zip_with(is_id, texts).drop_nulls().hash().to_numpy())
        for length in cells[names[0]].drop_nulls().str.len_bytes().unique():
            boards = cells.select(pl.when(lengths == length).then(pl.all()))
            fullest = boards.select(pl.coalesce(names[::-1])).to_series().drop_nulls()
            counts = self._counts.setdefault(length, np.zeros((length, 128), np.int64))
            for cell, symbols in enumerate(_matrix(fullest, length).T):
                counts[cell] += np.bincount(symbols, minlength=128)
            if len(names) == 2 and (solved := boards.drop_nulls()).height:
                self._add_solutions(*(_matrix(solved[name], length) for name in names))

    def _add_solutions(self, puzzles: NDArray[np.uint8], solutions: NDArray[np.uint8]) -> None:
        if self._is_entity is None:
            # What a solution adds to its puzzle are entities; clues are no part of a repeat.
            self._is_entity = np.bincount(solutions[puzzles != solutions], minlength=128) > 0
        placed = np.where(self._is_entity, np.arange(128), 0).astype(np.uint8)[solutions]
        self.solutions.add(
            np.einsum("ij,j->i", placed, _WEIGHTS[: placed.shape[1]], dtype=np.uint64)
        )

    def heat_maps(self, names: dict[str, str]) -> dict[str, list[list[float]]]:
        """For each piece, the share of boards that have it in each cell. `names` is by symbol.

        Of several sides, only the commonest counts.
        """
        if not self._counts:
            return {}
        counts = max(self._counts.values(), key=lambda counts: (counts[0].sum(), len(counts)))
        shares = (counts / counts[0].sum()).reshape(math.isqrt(len(counts)), -1, 128)
        symbols = [chr(code) for code in np.flatnonzero(counts.sum(axis=0))]
        return {
            names.get(symbol, symbol): shares[:, :, ord(symbol)].tolist()
            for symbol in symbols
            if symbol in names or symbol not in "._x0"
        }
