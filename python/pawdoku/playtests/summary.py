"""What `calibrate` returns, and the same in sentences."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypedDict

FORMAT = 1
FEWEST_PUZZLES = 20
"""Weights and the scale are fitted only with at least this many solved puzzles."""


class Practice(TypedDict):
    exponent: float
    interval: list[float]


class Calibration(TypedDict):
    format: int
    plays: int
    players: int
    practice: Practice | None
    cross_validated: dict[str, float | None]
    weights: dict[str, float]
    scale: dict[str, float] | None
    times: list[dict[str, Any]]
    """The rows of `times.csv`."""
    rejects: list[dict[str, str]]
    warnings: list[str]


def calibration_lines(summary: Calibration) -> Iterator[str]:
    yield (
        f"Plays: {summary['plays']}. Puzzles: {len(summary['times'])}. Players: "
        f"{summary['players']}. Rejects: {len(summary['rejects'])}."
    )
    if practice := summary["practice"]:
        low, high = practice["interval"]
        certainty = "assumed" if low == high else f"95% interval {low:.2f} to {high:.2f}"
        yield (
            "Practice: time goes with the number of puzzles played to the "
            f"power {practice['exponent']:.2f} ({certainty})."
        )
    before, after = summary["cross_validated"].values()
    if before is not None and after is not None:
        verdict = (
            "The fitted weights are in rules.toml."
            if summary["weights"]
            else "That is no improvement, so the weights are kept."
        )
        yield (
            f"Cross-validated Spearman correlation of effort with time: {before:.3f} "
            f"before, {after:.3f} with fitted weights. {verdict}"
        )
    if scale := summary["scale"]:
        yield f"Scale: seconds = {scale['seconds']:g} × effort ^ {scale['exponent']:g}."
    elif before is not None:
        yield "Effort predicts these times no better than chance, so no scale is written."
