"""Which techniques and rules cost players more time than a puzzle's effort predicts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from pawdoku.grading.batches import as_results
from pawdoku.playtests.effects import FEW_PUZZLES, ONE_TAIL, Effect, Feature, effect, tail
from pawdoku.playtests.findings import Findings
from pawdoku.playtests.summary import FEWEST_PUZZLES
from pawdoku.records import Result, needed_rules, techniques_used
from pawdoku.rules import Rules
from pawdoku.support.correlation import Floats
from pawdoku.support.english import listing


@dataclass(frozen=True)
class _Shift:
    """In log time, between the puzzles with a feature and those without."""

    size: float
    error: float
    degrees: int

    @property
    def chance(self) -> float:
        return float(special.stdtr(self.degrees, -abs(self.size) / self.error))

    def factors(self, beyond: float) -> tuple[float, ...]:
        reach = -special.stdtrit(self.degrees, beyond) * self.error
        return tuple(np.exp(np.clip(self.size + np.array([0, -reach, reach]), -20, 20)))


class _Regression:
    """Weighted least squares of log time on log effort and some features."""

    def __init__(
        self, times: Floats, precisions: Floats, effort: Floats, has: dict[Feature, Floats]
    ) -> None:
        """`times` has a column for each of several draws of the corrected times."""
        self._scale, self._has = np.sqrt(precisions)[:, None], has
        self._times, self._base = times * self._scale, [np.ones(len(effort)), effort]

    def shift(self, feature: Feature, beside: Sequence[Feature]) -> _Shift | None:
        """None if effort and the features `beside` it already say which puzzles have it."""
        columns = [self._has[other] for other in beside if other != feature]
        design = np.column_stack([*self._base, *columns, self._has[feature]]) * self._scale
        rank = int(np.linalg.matrix_rank(design))
        degrees = len(design) - rank
        if rank == np.linalg.matrix_rank(design[:, :-1]) or degrees < 1:
            return None
        solver = np.linalg.pinv(design)
        fitted = solver @ self._times
        squares = (self._times - design @ fitted) ** 2
        leverage = np.minimum((design * solver.T).sum(axis=1), 0.99)
        # The larger of the usual variance, and one that lets each puzzle have its own noise (HC2).
        usual = (solver[-1] ** 2).sum() * squares.sum(axis=0).mean() / degrees
        robust = solver[-1] ** 2 @ (squares.mean(axis=1) / (1 - leverage))
        # Rubin's rule adds what is unknown about players, practice, strays and unfinished plays.
        variance = max(usual, robust) + fitted[-1].var(ddof=1)
        return _Shift(float(fitted[-1].mean()), float(np.sqrt(variance)), degrees)

    def chance(self, feature: Feature, beside: Sequence[Feature]) -> float:
        return shift.chance if (shift := self.shift(feature, beside)) else 1.0

    def causes(self, beyond: float) -> list[Feature]:
        """The clearest first, so that one which merely comes with it is not blamed too."""
        found: list[Feature] = []
        while rest := {one: self.chance(one, found) for one in self._has if one not in found}:
            clearest = min(rest, key=rest.__getitem__)
            if rest[clearest] >= beyond:
                break
            found.append(clearest)
        return found

    def rivals(self, cause: Feature, causes: Sequence[Feature], beyond: float) -> list[Feature]:
        """Those of nearly the same puzzles, or that are clear in its place and leave it unclear."""
        others = [other for other in causes if other != cause]

        def is_rival(rival: Feature) -> bool:
            if (self._has[rival] != self._has[cause]).sum() < FEW_PUZZLES:
                return True
            instead, beside = self.chance(rival, others), self.chance(cause, [*others, rival])
            return any(instead < level <= beside for level in (beyond, ONE_TAIL))

        return [rival for rival in self._has if rival not in causes and is_rival(rival)]


def _presence(rules: Rules, rows: Sequence[Result]) -> dict[Feature, NDArray[np.bool_]]:
    used, needed = [*map(techniques_used, rows)], [*map(needed_rules, rows)]
    return {
        Feature(technique=name): np.array([name in names for names in used], bool)
        for name in rules.techniques
    } | {
        Feature(rule=number): np.array([number in numbers for numbers in needed], bool)
        for number in range(1, len(rules.sentences))
    }


def _obstacle(found: Findings, puzzles: int) -> str:
    if not found.estimates.is_settled:
        return "the chains disagree"
    if puzzles < FEWEST_PUZZLES:
        return f"that takes the times of {FEWEST_PUZZLES} fair puzzles"
    return "order is confounded with difficulty" if found.confounded else ""


def _lopsided(has: NDArray[np.bool_]) -> str:
    if has.sum() < FEW_PUZZLES:
        return "too few puzzles have it" if has.any() else "no puzzle has it"
    if (~has).sum() < FEW_PUZZLES:
        return "every puzzle has it" if has.all() else "nearly every puzzle has it"
    return ""


def costs(rules: Rules, found: Findings) -> list[Effect]:
    """For each technique and rule: the time of puzzles that have it, over that of like ones without."""
    usable = (found.puzzles["status"] == "fair") & found.puzzles["low"].is_not_null()
    puzzles, kept = found.puzzles.filter(usable), usable.to_numpy()
    presence = _presence(rules, as_results(puzzles))
    obstacle = _obstacle(found, puzzles.height)
    unknown = {feature: obstacle or _lopsided(has) for feature, has in presence.items()}
    # Features of the very same puzzles are one comparison.
    twins: dict[bytes, list[Feature]] = {}
    for feature, has in presence.items():
        if not unknown[feature]:
            twins.setdefault(has.tobytes(), []).append(feature)
    groups = {group[0]: group for group in twins.values()}
    regression = _Regression(
        found.estimates.unshrunk[kept],
        found.estimates.precisions[kept],
        found.log_effort[kept],
        {feature: presence[feature].astype(float) for feature in groups},
    )
    beyond = tail(len(groups))
    causes = regression.causes(beyond)

    def judged(feature: Feature) -> Effect:
        has = presence[feature]
        if unknown[feature]:
            return effect(feature, int(has.sum()), None, unknown[feature])
        first = twins[has.tobytes()][0]
        if (shift := regression.shift(first, causes)) is None:
            return effect(feature, int(has.sum()), None, "the others say which puzzles have it")
        rivals = regression.rivals(first, causes, beyond) if first in causes else []
        alike = [str(one) for rival in (first, *rivals) for one in groups[rival] if one != feature]
        note = f"it cannot be told from {listing(alike)}" if alike else ""
        return effect(feature, int(has.sum()), shift.factors(beyond), note)

    return [*map(judged, presence)]
