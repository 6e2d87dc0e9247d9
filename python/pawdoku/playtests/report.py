"""The calibration's report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from pawdoku.playtests.findings import Findings, what_was_needed
from pawdoku.playtests.model import REFERENCE_ORDER
from pawdoku.playtests.plays import FEELINGS, Play
from pawdoku.playtests.summary import Calibration, calibration_lines
from pawdoku.playtests.weights import present_weights
from pawdoku.records import TIERS
from pawdoku.rendering import plots
from pawdoku.rendering.svg import board_svg
from pawdoku.rules import Rules
from pawdoku.support.correlation import spearman
from pawdoku.support.english import spoken

_CURVES = 24
_STALLS_REPLAYED = 5000
_STALLS_SHOWN = 24
_ROWS_SHOWN = 10
_FEW_PUZZLES = 5


def _against_grades(puzzles: pl.DataFrame) -> list[plots.Plot]:
    shown = puzzles.with_columns(clues=pl.col("clues") + pl.col("givens")).drop_nulls("observed")
    tier = ["tier"] if not shown["tier"].null_count() else []
    drawn = []
    for name, label in {
        "clues": "clues and givens",
        "rounds": "rounds",
        "score": "score",
        "effort": "effort",
    }.items():
        rho = spearman(shown[name].cast(pl.Float64).to_numpy(), shown["observed"].to_numpy())
        if rho is not None:
            drawn.append(
                plots.scatter(
                    f"{label}: Spearman {rho:.2f}",
                    shown.select(*tier, x=name, y="observed"),
                    label,
                    "seconds",
                    True,
                )
            )
    return drawn


def _learning_curves(found: Findings) -> list[plots.Plot]:
    players = found.plays.sort("player").partition_by("player")[:_CURVES]
    curves = []
    for plays, effect in zip(players, found.estimates.players, strict=False):
        if not plays["solved"].any():
            continue
        fitted = np.exp(effect) * (pl.col("order") / REFERENCE_ORDER) ** found.estimates.exponent
        curves.append(
            plots.curve(
                plays["player"][0],
                plays.filter("solved").select(x="order", y="against_puzzle", line=fitted),
                "puzzles played",
                "time ÷ puzzle's time",
            )
        )
    return curves


def _stalls(rules: Rules, plays: Sequence[Play]) -> tuple[Counter[str], list[dict[str, Any]]]:
    stalls = sorted(
        ((play, stall) for play in plays for stall in play.stalls),
        key=lambda pair: (not pair[1].note, pair[1].kind != "stuck"),
    )
    needs: Counter[str] = Counter()
    shown: list[dict[str, Any]] = []
    for play, stall in stalls[:_STALLS_REPLAYED]:
        needed = what_was_needed(rules, play.puzzle, stall.board) if stall.board else None
        needs.update([needed] if needed else [])
        if stall.note or (stall.kind == "stuck" and len(shown) < _STALLS_SHOWN):
            board = stall.board if stall.board and not str(needed).startswith("(") else play.puzzle
            svg = (
                board_svg(rules, rules._game.identify(board)[0])
                if len(shown) < _STALLS_SHOWN
                else ""
            )
            shown.append(
                {
                    "player": play.player,
                    "id": play.id,
                    "needed": needed,
                    "note": stall.note,
                    "svg": svg,
                }
            )
    return needs, shown


def _feelings(found: Findings) -> list[dict[str, Any]]:
    plays = found.plays.select("id", pl.col("felt").cast(pl.String)).join(found.puzzles, "id")
    groups = {felt: plays.filter(felt=felt) for felt in FEELINGS}
    return [
        {"felt": felt, "plays": group.height, "median corrected seconds": group["seconds"].median()}
        | {f"graded {tier}": (group["tier"] == tier).sum() for tier in TIERS}
        for felt, group in groups.items()
        if group.height
    ]


def report_html(
    rules: Rules,
    found: Findings,
    plays: Sequence[Play],
    summary: Calibration,
) -> str:
    puzzles, present = found.puzzles, present_weights(rules)
    needs, stuck = _stalls(rules, plays)
    rejected = [row["id"] for row in summary["rejects"]]
    least_known = (
        puzzles.filter(~pl.col("id").is_in(rejected))
        .sort(pl.col("high") / pl.col("low"), descending=True)
        .head(_ROWS_SHOWN)
    )
    return plots.render_with_plots(
        "calibration.html",
        title=f"{rules.title}: calibration",
        headlines=list(calibration_lines(summary)),
        warnings=summary["warnings"],
        grades=_against_grades(puzzles),
        curves=_learning_curves(found) if summary["practice"] else [],
        weights=[
            {"weight of": spoken(name), "before": present[name], "fitted": value}
            for name, value in summary["weights"].items()
        ],
        needs=[
            plots.shares(
                f"What {needs.total()} stalls needed",
                {name: n / needs.total() for name, n in needs.most_common()},
            )
        ]
        if needs
        else [],
        stuck=stuck,
        feelings=_feelings(found),
        rejects=[{"id": row["id"], "reason": row["reason"]} for row in summary["rejects"]],
        least_known=least_known.select(
            "id", "tier", "plays", pl.col("seconds", "low", "high").round().cast(pl.Int64)
        ).to_dicts(),
        untested=[
            spoken(name)
            for name in rules.techniques
            if (puzzles[f"uses_{name}"] > 0).sum() < _FEW_PUZZLES
        ],
    )
