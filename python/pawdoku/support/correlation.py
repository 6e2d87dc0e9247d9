"""Spearman correlations with bootstrap intervals."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

RESAMPLES = 1000
_LARGEST_RESAMPLE = 2000


def _ranks(values: Floats) -> Floats:
    """Mid-ranks along each row."""
    _, codes = np.unique(values, return_inverse=True)
    codes = codes.reshape(values.shape)
    distinct = codes.max() + 1
    slots = codes + distinct * np.arange(len(values))[:, None]
    counts = np.bincount(slots.ravel(), minlength=distinct * len(values)).reshape(-1, distinct)
    ranks: Floats = (counts.cumsum(axis=1) - counts / 2).ravel()[slots]
    return ranks


def _row_by_row(x: Floats, y: Floats) -> Floats:
    a, b = (ranks - ranks.mean(axis=1, keepdims=True) for ranks in (_ranks(x), _ranks(y)))
    with np.errstate(invalid="ignore"):
        correlations: Floats = (a * b).sum(axis=1) / np.sqrt(
            (a * a).sum(axis=1) * (b * b).sum(axis=1)
        )
    return correlations


def spearman(x: Floats, y: Floats) -> float | None:
    """Over the pairs where both are finite; None if fewer than three, or if either is constant."""
    both = np.isfinite(x) & np.isfinite(y)
    value = _row_by_row(x[both][None], y[both][None])[0] if both.sum() >= 3 else np.nan
    return float(value) if np.isfinite(value) else None


def spearman_interval(x: Floats, y: Floats) -> dict[str, float | int | None]:
    """`spearman`, its 95% percentile interval `low` and `high`, and the pairs `n`."""
    both = np.isfinite(x) & np.isfinite(y)
    x, y, n = x[both], y[both], int(both.sum())
    value = spearman(x, y)
    if value is None:
        return {"spearman": None, "low": None, "high": None, "n": n}
    # A large table is resampled at a smaller size, and the spread scaled down to its own.
    size, rng = min(n, _LARGEST_RESAMPLE), np.random.default_rng(0)
    pool = rng.permutation(n)[:size]
    picks = pool[rng.integers(size, size=(RESAMPLES, size))]
    centre = value if size == n else spearman(x[pool], y[pool])
    if centre is None:
        return {"spearman": value, "low": None, "high": None, "n": n}
    spread = np.nanquantile(_row_by_row(x[picks], y[picks]), [0.025, 0.975]) - centre
    low, high = np.clip(value + spread * np.sqrt(size / n), -1, 1)
    return {"spearman": value, "low": float(low), "high": float(high), "n": n}
