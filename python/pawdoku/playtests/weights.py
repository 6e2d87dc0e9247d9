"""Fits the techniques' weights, the cost of an empty mark, and the scale from effort to seconds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import optimize, special

from pawdoku.engine import GRADER_VERSION, with_settings
from pawdoku.grading.batches import grade
from pawdoku.playtests.summary import Gain
from pawdoku.records import TIERS
from pawdoku.rules import Rules
from pawdoku.support.correlation import Correlation, Floats, spearman_interval
from pawdoku.support.progress import Bar

EMPTY_MARK = "empty_mark"
FOLDS = 5
_STEP = 0.4
_NOISE = 0.3
_PULL = 0.7
"""The prior deviation of a log weight from its present value."""
_FARTHEST = 2.0
_TIER_GAP = 0.05
_LEAST = 0.005
_LEAST_EXPONENT = 0.05

_Key = tuple[str, ...]


@dataclass(frozen=True)
class WeightFit:
    correlations: dict[str, Correlation]
    """Cross-validated: `before` with the present weights, and `after` with fitted ones."""
    weights: dict[str, float]
    """Empty unless they cross-validate better, beyond noise."""
    scale: dict[str, float] | None
    gain: Gain | None = None


def present_weights(rules: Rules) -> dict[str, float]:
    data = rules.to_dict()
    weights = {
        name: setting["weight"]
        for name, setting in data["techniques"].items()
        if setting["enabled"]
    }
    return weights | {EMPTY_MARK: data["effort"][EMPTY_MARK]}


def _settings(weights: dict[str, float], scale: dict[str, float] | None) -> dict[_Key, float]:
    values: dict[_Key, float] = {
        ("effort", name) if name == EMPTY_MARK else ("techniques", name, "weight"): value
        for name, value in weights.items()
    }
    calibration = scale | {"grader": GRADER_VERSION} if scale else {}
    return values | {("calibration", name): value for name, value in calibration.items()}


def rules_with(rules: Rules, weights: dict[str, float], scale: dict[str, float] | None) -> Rules:
    """Its `source` is the designer's file with these values set."""
    # That file goes in another folder, so it holds its pictures itself.
    icons = rules.to_dict()["icons"].items()
    art: dict[_Key, str] = {
        ("icons", name): icon for name, icon in icons if icon.startswith("data:")
    }
    return Rules(with_settings(rules.source, {**_settings(weights, scale), **art}))


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")


def _line(log_effort: Floats, log_seconds: Floats) -> Floats:
    """A robust intercept and slope."""

    def errors(line: Floats) -> Floats:
        return np.asarray(line[0] + line[1] * log_effort - log_seconds)

    fit = optimize.least_squares(
        errors, [np.median(log_seconds), 0.0], loss="soft_l1", f_scale=_NOISE
    )
    return np.asarray(fit.x)


class _Fitter:
    def __init__(self, rules: Rules, puzzles: pl.Series, bar: Bar) -> None:
        self._rules, self._puzzles, self._bar = rules, puzzles, bar
        present = present_weights(rules)
        self._names, self._start = list(present), np.log(np.maximum([*present.values()], _LEAST))
        self.present = self.log_effort({})
        # Effort is close to linear in the log weights, and its slopes do not depend on any time.
        self._slopes = np.column_stack([self._slope(index) for index in range(len(present))])
        table = rules.to_dict()["techniques"]
        tiers = [TIERS.index(table[name]["tier"]) for name in self._names[:-1]]
        unit = np.eye(len(present) + 2)
        pairs = [
            (low, high)
            for low, below in enumerate(tiers)
            for high, above in enumerate(tiers)
            if below < above
        ]
        self._order = (
            [optimize.LinearConstraint([unit[high] - unit[low] for low, high in pairs], _TIER_GAP)]
            if pairs
            else []
        )

    def log_effort(self, weights: dict[str, float]) -> Floats:
        rules = rules_with(self._rules, weights, {"seconds": 1.0})  # Any scale but a stale one.
        efforts = grade(rules, self._puzzles, effort=True, progress=False)["effort"]
        self._bar.advance(len(efforts))
        return efforts.clip(lower_bound=_LEAST).log().to_numpy()

    def _slope(self, index: int) -> Floats:
        name = self._names[index]
        if name != EMPTY_MARK and name not in self._rules.techniques:
            return np.zeros(len(self._puzzles))
        more, less = (
            self.log_effort({name: min(float(np.exp(self._start[index] + step)), 1e3)})
            for step in (_STEP, -_STEP)
        )
        return (more - less) / (2 * _STEP)

    def fit(self, log_seconds: Floats, used: Any) -> dict[str, float]:
        effort, slopes, target = self.present[used], self._slopes[used], log_seconds[used]

        def cost_and_gradient(x: Floats) -> tuple[float, Floats]:
            shifts = x[:-2] - self._start
            shifted = effort + slopes @ shifts
            errors = (x[-2] + x[-1] * shifted - target) / _NOISE
            losses = np.sqrt(1 + errors**2)
            pulls = errors / losses / _NOISE
            cost = losses.sum() + (shifts**2).sum() / (2 * _PULL**2)
            gradient = [*(x[-1] * pulls @ slopes + shifts / _PULL**2), pulls.sum(), pulls @ shifted]
            return float(cost / len(target)), np.array(gradient) / len(target)

        bounds = [(None, min(start + _FARTHEST, 6.9)) for start in self._start] + [(None, None)] * 2
        first = np.append(self._start, _line(effort, target))
        fit = optimize.minimize(
            cost_and_gradient,
            first,
            jac=True,
            method="SLSQP",
            bounds=bounds,
            constraints=self._order,
            tol=1e-9,
        )
        return (
            dict(zip(self._names, map(_rounded, np.exp(fit.x[:-2])), strict=True))
            if fit.success
            else {}
        )


def fit_weights(
    rules: Rules, puzzles: pl.Series, log_seconds: Floats, progress: bool | None
) -> WeightFit:
    """`log_seconds` must not be shrunk towards the grader, or the fit would confirm itself."""
    with Bar("fitting weights", None, progress) as bar:
        return _cross_validated(_Fitter(rules, puzzles, bar), log_seconds)


def _gain(before: Floats, after: Floats, log_seconds: Floats) -> Gain:
    """The difference of two Spearman correlations is a mean over puzzles, so it has a paired interval."""
    ranks = np.array([pl.Series(one).rank().to_numpy() for one in (before, after, log_seconds)])
    ranks -= ranks.mean(axis=1, keepdims=True)
    old, new, truth = ranks / np.maximum(ranks.std(axis=1, keepdims=True), 1e-9)
    gains = ((old - truth) ** 2 - (new - truth) ** 2) / 2
    mean, count = float(gains.mean()), len(gains)
    reach = float(special.stdtrit(count - 1, 0.975) * gains.std(ddof=1) / np.sqrt(count))
    return Gain(spearman=mean, low=mean - reach, high=mean + reach)


def _cross_validated(fitter: _Fitter, log_seconds: Floats) -> WeightFit:
    count = len(log_seconds)
    folds, held_out = np.random.default_rng(0).permutation(count) % FOLDS, np.zeros((2, count))
    for fold in range(FOLDS):
        used = folds != fold
        for row, effort in enumerate(
            [fitter.present, fitter.log_effort(fitter.fit(log_seconds, used))]
        ):
            intercept, slope = _line(effort[used], log_seconds[used])
            held_out[row, ~used] = intercept + max(slope, _LEAST_EXPONENT) * effort[~used]
    correlations = {
        name: spearman_interval(predicted, log_seconds)
        for name, predicted in zip(("before", "after"), held_out, strict=True)
    }
    before, after = (found["spearman"] for found in correlations.values())
    # Weights that predict nothing are no improvement, even on worse ones.
    chance = 2 / np.sqrt(count)
    gain = _gain(held_out[0], held_out[1], log_seconds)
    is_better = gain["low"] > 0 and (after or 0) > chance
    weights = fitter.fit(log_seconds, folds >= 0) if is_better else {}
    intercept, slope = _line(fitter.log_effort(weights), log_seconds)
    predicts = _LEAST_EXPONENT <= slope <= 10 and ((after if weights else before) or 0) > chance
    scale = (
        {"seconds": _rounded(np.exp(intercept)), "exponent": _rounded(slope)} if predicts else None
    )
    return WeightFit(correlations, weights, scale, gain)
