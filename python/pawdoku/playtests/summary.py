"""What `calibrate` returns, and the same in sentences."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypedDict

from pawdoku.playtests.effects import Effect
from pawdoku.support.correlation import Correlation, direction, stated
from pawdoku.support.english import counted

FORMAT = 1
FEWEST_PUZZLES = 20
"""Weights and the scale are fitted only with at least this many solved puzzles."""


class Practice(TypedDict):
    exponent: float
    interval: list[float] | None
    """None if the chains disagree."""


class Gathering(Effect):
    met: int
    """The positions in which it was the next step."""
    stalls: int
    expected: float
    """Its stalls, had each play's fallen evenly on that play's positions."""
    players: int
    """How many stalled there."""


class Gain(TypedDict):
    """What fitted weights add to the cross-validated correlation, with its 95% interval."""

    spearman: float
    low: float
    high: float


class Chains(TypedDict):
    """The figures are those of the quantity on which they agree least."""

    count: int
    steps: int
    agree: bool
    r_hat: float
    effective_draws: int


class Calibration(TypedDict):
    format: int
    plays: int
    players: int
    practice: Practice | None
    cross_validated: dict[str, float | None]
    correlations: dict[str, Correlation]
    """The same, with their intervals; empty without a fit."""
    weights: dict[str, float]
    scale: dict[str, float] | None
    times: list[dict[str, Any]]
    """The rows of `times.csv`."""
    rejects: list[dict[str, str]]
    warnings: list[str]
    answers: list[str]
    """`costs` and `stalls` in sentences."""
    costs: list[Effect]
    stalls: list[Gathering]
    gain: Gain | None
    chains: Chains


def calibration_lines(summary: Calibration) -> Iterator[str]:
    yield (
        f"Plays: {summary['plays']}. Puzzles: {len(summary['times'])}. Players: "
        f"{summary['players']}. Rejects: {len(summary['rejects'])}."
    )
    yield from summary["answers"]
    yield from _fit_lines(summary)
    if rejects := summary["rejects"]:
        yield f"Leave {counted(len(rejects), 'puzzle')} out of the pack: rejects.csv says why."
    if practice := summary["practice"]:
        certainty = "no interval, as the chains disagree"
        if practice["interval"]:
            low, high = practice["interval"]
            certainty = "assumed" if low == high else f"95% interval {low:.2f} to {high:.2f}"
        change = 2 ** practice["exponent"] - 1
        yield (
            "Practice: time goes with the number of puzzles played to the "
            f"power {practice['exponent']:.2f} ({certainty}), so twice the practice makes "
            f"a player's times {abs(change):.0%} {'longer' if change > 0 else 'shorter'}."
        )


def _fit_lines(summary: Calibration) -> Iterator[str]:
    if not (gain := summary["gain"]):
        yield "No weights were fitted, so the grades stay as they are."
        return
    before, after = (summary["correlations"][name] for name in ("before", "after"))
    verdict = "predicts" if direction(before) > 0 else "does not clearly predict"
    yield f"As it stands, effort {verdict} these times (cross-validated {stated(before, 'puzzle')})."
    gained = f"{gain['spearman']:+.3f} (95% interval {gain['low']:+.3f} to {gain['high']:+.3f})"
    if summary["weights"]:
        yield (
            f"Fitted weights do better ({stated(after, 'puzzle')}), and are in rules.toml. "
            f"Their gain of {gained} is beyond noise."
        )
    else:
        reason = (
            "They predict no better than chance."
            if gain["low"] > 0
            else f"They change the correlation by {gained}, which is no gain beyond noise."
        )
        yield (
            f"Fitted weights are no improvement ({stated(after, 'puzzle')}), "
            f"so the weights are kept. {reason}"
        )
    if scale := summary["scale"]:
        yield f"Scale: seconds = {scale['seconds']:g} × effort ^ {scale['exponent']:g}."
    else:
        yield "Effort predicts these times no better than chance, so no scale is written."
