"""Log time = puzzle + player + practice, as a Bayesian model sampled by Gibbs.

A puzzle is the grader's prediction plus a heavy-tailed effect of its own. A play is either ordinary
or a stray, such as a timer left running. An unsolved play's true time lies above its recorded one.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from pawdoku.support.correlation import Floats

USUAL_EXPONENT = -0.3
REFERENCE_ORDER = 10
_BURN_IN = 300
_DRAWS = 1500
STEPS = _BURN_IN + _DRAWS
# Priors: (mean, deviation) of each slope; (scale, weight in observations) of each spread.
_EFFORT_SLOPE = (0.7, 0.5)
_SCORE_SLOPE = (0.0, 0.3)
_EXPONENT_DEVIATION = 0.25
_NOISE = (0.3, 10)
_PUZZLE_SPREAD = (0.25, 3)
_PLAYER_SPREAD = (0.4, 3)
_TAIL_DEGREES = 5
_STRAY_SHARE, _STRAY_SHIFT, _STRAY_DEVIATION = 0.02, 1.5, 1.5


@dataclass(frozen=True)
class Observations:
    """One entry for each play, but `grades`: log effort and log score for each puzzle."""

    puzzle: NDArray[np.int64]
    player: NDArray[np.int64]
    log_seconds: Floats
    order: Floats
    solved: NDArray[np.bool_]
    means_of: Floats
    grades: Floats


@dataclass(frozen=True)
class Estimates:
    """Log seconds for the median player on their tenth puzzle."""

    puzzles: Floats
    low: Floats
    high: Floats
    predicted: Floats
    """What the grades alone say."""
    players: Floats
    exponent: float
    exponent_interval: tuple[float, float]
    adjusted: Floats
    """Each play with its player and practice taken out, and no shrinking."""
    stray: Floats
    """Each play's probability of being a stray."""


class _Sampler:
    def __init__(self, data: Observations, exponent: float | None) -> None:
        self.data, self.rng = data, np.random.default_rng(0)
        self.puzzle_count, player_count = len(data.grades), data.player.max() + 1
        self.grades = np.column_stack(
            [np.ones(self.puzzle_count), data.grades - data.grades.mean(axis=0)]
        )
        self.practice = np.log(data.order / REFERENCE_ORDER)
        # The shared effects, one to a row: the level, two slopes and the exponent.
        self.design = np.vstack([self.grades[data.puzzle].T, self.practice])
        practice_prior = (
            (USUAL_EXPONENT, _EXPONENT_DEVIATION) if exponent is None else (exponent, 1e-6)
        )
        level_prior = (float(np.median(data.log_seconds)), 10.0)
        priors = np.array([level_prior, _EFFORT_SLOPE, _SCORE_SLOPE, practice_prior])
        self.prior_means, self.prior_precisions = priors[:, 0], priors[:, 1] ** -2
        self.noise, self.puzzle_spread = _NOISE[0] ** 2, _PUZZLE_SPREAD[0] ** 2
        self.players, self.player_spread = np.zeros(player_count), _PLAYER_SPREAD[0] ** 2
        self.tails, self.times = np.ones(self.puzzle_count), data.log_seconds.copy()
        self.shared, self.own = self.prior_means, np.zeros(self.puzzle_count)
        # Start from each puzzle's fastest play, so that one slow play is a stray but several are not.
        residuals, fastest = (
            self.times - self.shared @ self.design,
            np.full(self.puzzle_count, np.inf),
        )
        np.minimum.at(fastest, data.puzzle, residuals)
        fastest[np.bincount(data.puzzle, data.means_of) == 1] = 0
        self.stray = residuals - fastest[data.puzzle] > 2

    def _variance(self, prior: tuple[float, int], squares: Floats) -> float:
        return float(
            (prior[1] * prior[0] ** 2 + squares.sum()) / self.rng.chisquare(prior[1] + len(squares))
        )

    def _deviations(self) -> Floats:
        deviations: Floats = np.where(
            self.stray, _STRAY_DEVIATION, np.sqrt(self.noise / self.data.means_of)
        )
        return deviations

    def _draw_with_shared(
        self, group: NDArray[np.int64], prior: Floats | float, targets: Floats, weights: Floats
    ) -> Floats:
        """The puzzles' effects or the players', and the shared ones with them.

        A play has one of each group, so their block is diagonal and is integrated out first. The
        work is then linear in the plays.
        """
        weighted = self.design * weights
        own_precision = np.bincount(group, weights) + prior
        own_target = np.bincount(group, weights * targets)
        coupling = np.array([np.bincount(group, row) for row in weighted])
        scaled = coupling / own_precision
        precision = weighted @ self.design.T + np.diag(self.prior_precisions) - scaled @ coupling.T
        target = weighted @ targets + self.prior_precisions * self.prior_means - scaled @ own_target
        jitter = np.linalg.cholesky(precision) @ self.rng.standard_normal(len(target))
        self.shared = np.linalg.solve(precision, target + jitter)
        own = (own_target - self.shared @ coupling) / own_precision
        return np.asarray(own + self.rng.standard_normal(len(own)) / np.sqrt(own_precision))

    def _draw_effects(self) -> None:
        puzzle, player, weights = self.data.puzzle, self.data.player, self._deviations() ** -2
        targets = self.times - _STRAY_SHIFT * self.stray
        self.players = self._draw_with_shared(
            player, 1 / self.player_spread, targets - self.own[puzzle], weights
        )
        self.own = self._draw_with_shared(
            puzzle, self.tails / self.puzzle_spread, targets - self.players[player], weights
        )

    def _draw_strays_and_unsolved(self, expected: Floats) -> None:
        unsolved = np.flatnonzero(~self.data.solved)

        def log_likelihood(shift: float, deviation: Floats | float) -> Floats:
            z = (self.data.log_seconds - expected - shift) / deviation
            values: Floats = -z * z / 2 - np.log(deviation)
            values[unsolved] = special.log_ndtr(-z[unsolved])
            return values

        odds = log_likelihood(_STRAY_SHIFT, _STRAY_DEVIATION) - log_likelihood(
            0, np.sqrt(self.noise / self.data.means_of)
        )
        self.stray = self.rng.random(len(odds)) < special.expit(
            odds + special.logit(_STRAY_SHARE / self.data.means_of)
        )
        centre = (expected + _STRAY_SHIFT * self.stray)[unsolved]
        deviation = self._deviations()[unsolved]
        beyond = special.log_ndtr((centre - self.data.log_seconds[unsolved]) / deviation)
        beyond -= self.rng.exponential(size=len(unsolved))
        self.times[unsolved] = centre - deviation * special.ndtri_exp(beyond)

    def step(self) -> None:
        self._draw_effects()
        expected = (
            self.shared @ self.design + self.own[self.data.puzzle] + self.players[self.data.player]
        )
        self._draw_strays_and_unsolved(expected)
        self.noise = self._variance(
            _NOISE, ((self.times - expected) ** 2 * self.data.means_of)[~self.stray]
        )
        self.tails = self.rng.chisquare(_TAIL_DEGREES + 1, self.puzzle_count) / (
            _TAIL_DEGREES + self.own**2 / self.puzzle_spread
        )
        self.puzzle_spread = self._variance(_PUZZLE_SPREAD, self.tails * self.own**2)
        self.player_spread = self._variance(_PLAYER_SPREAD, self.players**2)


def estimate(
    data: Observations, exponent: float | None, advance: Callable[[int], None]
) -> Estimates:
    """`exponent` fixes the practice exponent; None fits it. `advance` hears of each of the `STEPS`."""
    sampler = _Sampler(data, exponent)
    shared, speeds = (np.empty((_DRAWS, len(one))) for one in (sampler.shared, sampler.players))
    own, stray = np.empty((_DRAWS, sampler.puzzle_count), np.float32), np.zeros(len(data.puzzle))
    for draw in range(-_BURN_IN, _DRAWS):
        sampler.step()
        advance(1)
        if draw >= 0:
            shared[draw], speeds[draw], own[draw] = sampler.shared, sampler.players, sampler.own
            stray += sampler.stray / _DRAWS
    median_player = np.median(speeds, axis=1, keepdims=True)
    predicted = shared[:, :3] @ sampler.grades.T + median_player
    low, middle, high = np.quantile(predicted + own, [0.025, 0.5, 0.975], axis=0)
    players = (speeds - median_player).mean(axis=0)
    slowest, usual, fastest = map(
        float,
        np.quantile(shared[:, 3], [0.025, 0.5, 0.975]) if exponent is None else [exponent] * 3,
    )
    adjusted = data.log_seconds - players[data.player] - usual * sampler.practice
    return Estimates(
        middle,
        low,
        high,
        predicted.mean(axis=0),
        players,
        usual,
        (slowest, fastest),
        adjusted,
        stray,
    )
