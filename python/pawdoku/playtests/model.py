"""Log time = puzzle + player + practice, as a Bayesian model sampled by Gibbs.

A puzzle is the grader's prediction plus a heavy-tailed effect of its own. A play is either ordinary
or a stray, such as a timer left running. An unsolved play's true time lies above its recorded one.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from pawdoku.playtests.chains import BATCH, Agreement, agreement
from pawdoku.support.correlation import Floats
from pawdoku.support.progress import Bar

USUAL_EXPONENT = -0.3
REFERENCE_ORDER = 10
CHAINS = 4
_BURN_IN = 100
_DRAWS = 14 * BATCH
_STRIDES = (1, 4)
"""The steps to a draw: at first, and in a longer run if the chains disagree."""
_UNSETTLED_SHARE = 0.01
"""No longer run is made for fewer of the puzzles than this."""
_JUMP_EVERY, _JUMP = 2, 1.5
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
    """Both are NaN where the chains disagree."""
    predicted: Floats
    """What the grades alone say."""
    players: Floats
    exponent: float
    exponent_interval: list[float] | None
    adjusted: Floats
    """Each play with its player and practice taken out, and no shrinking."""
    stray: Floats
    """Each play's probability of being a stray."""
    unshrunk: Floats
    """Each puzzle's mean corrected time, in a column for each of several draws."""
    precisions: Floats
    """How closely each of those should follow the grades."""
    is_settled: bool
    """Whether the chains agree on what all puzzles share. If not, there is no interval at all."""
    agreement: Agreement
    """On what they share, and then on each puzzle."""
    steps: int
    """Of each chain."""


class _Sampler:
    def __init__(self, data: Observations, exponent: float | None, chain: int) -> None:
        self.data, self.rng, self.steps = data, np.random.default_rng(chain), 0
        self.unsolved = np.flatnonzero(~data.solved)
        self.stray_odds = special.logit(_STRAY_SHARE / data.means_of)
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
        self.shared, self.players = self.prior_means, np.zeros(player_count)
        self.tails, self.times = np.ones(self.puzzle_count), data.log_seconds.copy()
        # Chains start far apart, or their agreeing would show nothing.
        spreads = np.array([_NOISE[0], _PUZZLE_SPREAD[0], _PLAYER_SPREAD[0]])
        spreads *= self.rng.lognormal(0, 0.7, 3)
        self.noise, self.puzzle_spread, self.player_spread = map(float, spreads**2)
        self.own = self.rng.normal(0, 3 * _PUZZLE_SPREAD[0], self.puzzle_count)
        slowness = self.times - self.shared @ self.design
        self.stray = slowness > np.quantile(slowness, 1 - chain / CHAINS / 2)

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

    def _expected(self) -> Floats:
        own, players = self.own[self.data.puzzle], self.players[self.data.player]
        return np.asarray(self.shared @ self.design + own + players)

    def _log_chances(self, expected: Floats) -> tuple[Floats, Floats]:
        """Of each recorded time as a stray, and as an ordinary play."""

        def log_likelihood(shift: float, deviation: Floats | float) -> Floats:
            z = (self.data.log_seconds - expected - shift) / deviation
            values: Floats = -z * z / 2 - np.log(deviation)
            values[self.unsolved] = special.log_ndtr(-z[self.unsolved])
            return values

        return (
            log_likelihood(_STRAY_SHIFT, _STRAY_DEVIATION) + self.stray_odds,
            log_likelihood(0, np.sqrt(self.noise / self.data.means_of)),
        )

    def _jump(self) -> None:
        """A Metropolis move for each puzzle, with strays and tails summed out.

        Gibbs alone seldom crosses from "a slow puzzle" to "a stray play", as each confirms itself.
        """
        puzzle, expected = self.data.puzzle, self._expected()

        def log_posterior(move: Floats) -> Floats:
            plays = np.logaddexp(*self._log_chances(expected + move[puzzle]))
            prior = np.log1p((self.own + move) ** 2 / self.puzzle_spread / _TAIL_DEGREES)
            return np.asarray(np.bincount(puzzle, plays) - (_TAIL_DEGREES + 1) / 2 * prior)

        move = self.rng.normal(0, _JUMP, self.puzzle_count)
        gain = log_posterior(move) - log_posterior(0 * move)
        self.own = self.own + move * (gain > -self.rng.exponential(size=self.puzzle_count))

    def _draw_strays_and_unsolved(self, expected: Floats) -> None:
        unsolved, odds = self.unsolved, np.subtract(*self._log_chances(expected))
        self.stray = self.rng.random(len(odds)) < special.expit(odds)
        centre = (expected + _STRAY_SHIFT * self.stray)[unsolved]
        deviation = self._deviations()[unsolved]
        beyond = special.log_ndtr((centre - self.data.log_seconds[unsolved]) / deviation)
        beyond -= self.rng.exponential(size=len(unsolved))
        self.times[unsolved] = centre - deviation * special.ndtri_exp(beyond)

    def step(self) -> None:
        self._draw_effects()
        self.steps += 1
        if self.steps % _JUMP_EVERY == 0:
            self._jump()
        expected = self._expected()
        self._draw_strays_and_unsolved(expected)
        self.noise = self._variance(
            _NOISE, ((self.times - expected) ** 2 * self.data.means_of)[~self.stray]
        )
        self.tails = self.rng.chisquare(_TAIL_DEGREES + 1, self.puzzle_count) / (
            _TAIL_DEGREES + self.own**2 / self.puzzle_spread
        )
        self.puzzle_spread = self._variance(_PUZZLE_SPREAD, self.tails * self.own**2)
        self.player_spread = self._variance(_PLAYER_SPREAD, self.players**2)

    def unshrunk(self) -> Floats:
        """Each puzzle's mean corrected time, with a likely time in place of a stray."""
        data, expected = self.data, self._expected()
        likely = self.rng.normal(0, np.sqrt(self.noise / data.means_of))
        errors = np.where(self.stray, likely, self.times - expected)
        totals = np.bincount(data.puzzle, errors * data.means_of)
        means = totals / np.bincount(data.puzzle, data.means_of)
        return np.asarray(self.grades @ self.shared[:3] + self.own + means)


def _run(samplers: list[_Sampler], exponent: float | None, stride: int, bar: Bar) -> Estimates:
    data, grades = samplers[0].data, samplers[0].grades
    shared = np.empty((CHAINS, _DRAWS, len(samplers[0].shared)))
    speeds = np.empty((CHAINS, _DRAWS, len(samplers[0].players)))
    own = np.empty((CHAINS, _DRAWS, len(grades)), np.float32)
    stray, unshrunk, variances = np.zeros(len(data.puzzle)), [], []
    for chain, sampler in enumerate(samplers):
        for draw in range(-_BURN_IN, _DRAWS):
            for _ in range(stride):
                sampler.step()
            bar.advance(1)
            if draw >= 0:
                at = chain, draw
                shared[at], speeds[at], own[at] = sampler.shared, sampler.players, sampler.own
                stray += sampler.stray / (CHAINS * _DRAWS)
                if draw % BATCH == 0:
                    unshrunk.append(sampler.unshrunk())
                    variances.append((sampler.puzzle_spread, sampler.noise))
    median_player = np.median(speeds, axis=2, keepdims=True)
    shared[..., :1] += median_player
    draws = np.concatenate([shared, shared[..., :3] @ grades.T + own], axis=2)
    agreed, first_puzzle = agreement(draws), shared.shape[2]
    is_settled = bool(agreed.holds[:first_puzzle].all())
    low, middle, high = np.quantile(draws, [0.025, 0.5, 0.975], axis=(0, 1))
    low, high = np.where(agreed.holds & is_settled, [low, high], np.nan)
    usual, interval = float(middle[3]), [float(low[3]), float(high[3])] if is_settled else None
    if exponent is not None:
        usual, interval = exponent, [exponent] * 2
    players = (speeds - median_player).mean(axis=(0, 1))
    spread, noise = np.mean(variances, axis=0)
    return Estimates(
        puzzles=middle[first_puzzle:],
        low=low[first_puzzle:],
        high=high[first_puzzle:],
        predicted=grades @ shared[..., :3].mean(axis=(0, 1)),
        players=players,
        exponent=usual,
        exponent_interval=interval,
        adjusted=data.log_seconds - players[data.player] - usual * samplers[0].practice,
        stray=stray,
        unshrunk=np.column_stack(unshrunk),
        precisions=1 / (spread + noise / np.bincount(data.puzzle, data.means_of)),
        is_settled=is_settled,
        agreement=agreed,
        steps=samplers[0].steps,
    )


def estimate(data: Observations, exponent: float | None, progress: bool | None) -> Estimates:
    """`exponent` fixes the practice exponent; None fits it."""
    samplers = [_Sampler(data, exponent, chain) for chain in range(CHAINS)]
    for stride in _STRIDES:
        label = "correcting times" if stride == 1 else "correcting times in a longer run"
        with Bar(label, CHAINS * (_BURN_IN + _DRAWS), progress) as bar:
            found = _run(samplers, exponent, stride, bar)
        if np.isnan(found.low).mean() < _UNSETTLED_SHARE:
            break
    return found
