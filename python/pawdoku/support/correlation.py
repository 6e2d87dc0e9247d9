"""Spearman correlations, each with its count and its 95% interval."""

from __future__ import annotations

from typing import TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from pawdoku.support.english import counted

Floats: TypeAlias = NDArray[np.float64]

RESAMPLES = 1000
_LARGEST_RESAMPLE = 2000


class Correlation(TypedDict):
    spearman: float | None
    low: float | None
    high: float | None
    n: int


def stated(correlation: Correlation, noun: str) -> str:
    value, low, high = correlation["spearman"], correlation["low"], correlation["high"]
    count = counted(correlation["n"], noun)
    if value is None or low is None or high is None:
        return f"too little variety in {count}"
    return f"Spearman {value:.2f}, 95% interval {low:.2f} to {high:.2f}, {count}"


def direction(correlation: Correlation) -> int:
    """1 or -1 if the whole interval lies on that side of zero, else 0."""
    return int((correlation["low"] or 0) > 0) - int((correlation["high"] or 0) < 0)


def _ranks(values: Floats, picks: NDArray[np.int64]) -> Floats:
    """Centred mid-ranks among the values that each row of `picks` names."""
    distinct, codes = np.unique(values, return_inverse=True)
    slots = codes[picks] + len(distinct) * np.arange(len(picks))[:, None]
    counts = np.bincount(slots.ravel(), minlength=len(distinct) * len(picks))
    counts = counts.reshape(len(picks), -1)
    ranks: Floats = (counts.cumsum(axis=1) - (counts + picks.shape[1]) / 2).ravel()[slots]
    return ranks


def _row_by_row(x: Floats, y: Floats, picks: NDArray[np.int64]) -> Floats:
    a, b = _ranks(x, picks), _ranks(y, picks)
    with np.errstate(invalid="ignore"):
        correlations: Floats = (a * b).sum(axis=1) / np.sqrt(
            (a * a).sum(axis=1) * (b * b).sum(axis=1)
        )
    return correlations


def spearman(x: Floats, y: Floats) -> float | None:
    """Over the pairs where both are finite; None if fewer than three, or if either is constant."""
    both = np.isfinite(x) & np.isfinite(y)
    each = np.arange(both.sum())
    value = _row_by_row(x[both], y[both], each[None])[0] if len(each) >= 3 else np.nan
    return float(value) if np.isfinite(value) else None


def spearman_by_formula(x: Floats, y: Floats) -> Correlation:
    """With Bonett and Wright's interval, for where there are too many pairs to resample."""
    value, n = spearman(x, y), int((np.isfinite(x) & np.isfinite(y)).sum())
    if value is None:
        return {"spearman": None, "low": None, "high": None, "n": n}
    if n == 3:
        return {"spearman": value, "low": -1.0, "high": 1.0, "n": n}
    centre = np.arctanh(np.clip(value, -1 + 1e-12, 1 - 1e-12))
    low, high = np.tanh(centre + np.array([-1.96, 1.96]) * np.sqrt((1 + value**2 / 2) / (n - 3)))
    return {
        "spearman": value,
        "low": min(float(low), value),
        "high": max(float(high), value),
        "n": n,
    }


def spearman_interval(x: Floats, y: Floats) -> Correlation:
    """With a percentile interval from resamples."""
    both = np.isfinite(x) & np.isfinite(y)
    x, y, n = x[both], y[both], int(both.sum())
    value = spearman(x, y)
    if value is None:
        return {"spearman": None, "low": None, "high": None, "n": n}
    # A large table is resampled at a smaller size, and the spread scaled down to its own.
    size, rng = min(n, _LARGEST_RESAMPLE), np.random.default_rng(0)
    pool = rng.permutation(n)[:size]
    picks = rng.integers(size, size=(RESAMPLES, size))
    centre = value if size == n else spearman(x[pool], y[pool])
    if centre is None:
        return {"spearman": value, "low": None, "high": None, "n": n}
    spread = np.nanquantile(_row_by_row(x[pool], y[pool], picks), [0.025, 0.975]) - centre
    low, high = np.clip(value + spread * np.sqrt(size / n), -1, 1)
    return {"spearman": value, "low": float(low), "high": float(high), "n": n}
