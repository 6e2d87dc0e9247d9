"""The calibration's report."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from pawdoku.analysis.rule_check.trials import Bench
from pawdoku.grading.limits import NO_LIMITS
from pawdoku.playtests.chains import FEWEST_EFFECTIVE_DRAWS, MOST_R_HAT
from pawdoku.playtests.effects import FALSE_ALARMS, FEW_PUZZLES, Effect, feature_of
from pawdoku.playtests.findings import Findings
from pawdoku.playtests.model import REFERENCE_ORDER
from pawdoku.playtests.plays import FEELINGS, Play
from pawdoku.playtests.stalls import replay
from pawdoku.playtests.summary import Calibration, calibration_lines
from pawdoku.playtests.weights import EMPTY_MARK, present_weights
from pawdoku.records import TIERS
from pawdoku.rendering import plots
from pawdoku.rendering.svg import board_svg
from pawdoku.rendering.terms import definitions
from pawdoku.rules import Rules
from pawdoku.support.correlation import spearman_interval, stated
from pawdoku.support.english import spoken
from pawdoku.support.options import thread_count

_CURVES = 24
_REJECTS_DRAWN = 48
_ROWS_SHOWN = 10
_TERMS = (
    *("corrected time", "tier", "clues", "givens", "rounds", "score", "effort", "weight"),
    *("Spearman", "95% interval", "cross-validated", "stall", "reject"),
)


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
        rho = spearman_interval(
            shown[name].cast(pl.Float64).to_numpy(), shown["observed"].to_numpy()
        )
        if rho["spearman"] is not None:
            drawn.append(
                plots.scatter(
                    label,
                    stated(rho, "puzzle"),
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
        fitted = np.exp(effect) * (pl.col("order") / REFERENCE_ORDER) ** found.estimates.exponent
        curves.append(
            plays.filter("solved").select(name="player", x="order", y="against_puzzle", line=fitted)
        )
    if (points := pl.concat(curves)).is_empty():
        return []
    return [plots.curves("Each player's times", points, "puzzles played", "time ÷ puzzle's time")]


def _in_use(rules: Rules, puzzles: pl.DataFrame) -> list[str]:
    """The techniques that these puzzles use, or a sample of each tier does."""
    bench = Bench(NO_LIMITS, thread_count(None))
    trials = [bench.trial(rules, tier) for tier in TIERS]
    return [
        name
        for name in rules.techniques
        if puzzles[f"uses_{name}"].sum() or any(trial.uses(name) for trial in trials)
    ]


def _feelings(found: Findings) -> list[dict[str, Any]]:
    plays = found.plays.select("id", pl.col("felt").cast(pl.String)).join(found.puzzles, "id")
    groups = {felt: plays.filter(felt=felt) for felt in FEELINGS}
    return [
        {"felt": felt, "plays": group.height, "median corrected seconds": group["seconds"].median()}
        | {f"graded {tier}": (group["tier"] == tier).sum() for tier in TIERS}
        for felt, group in groups.items()
        if group.height
    ]


def _effects(title: str, axis: str, effects: Sequence[Effect], *counts: str) -> dict[str, Any]:
    """A plot of those with an interval, and a table of all."""
    rows = [{"name": str(feature_of(effect)), **effect} for effect in effects]
    known = [row for row in rows if row["verdict"] != "unknown"]
    table = [
        {"technique or rule": row["name"]}
        | {name: row[name] for name in ("puzzles", *counts)}
        | {
            "factor (interval)": "{factor:.2f} ({low:.2f} to {high:.2f})".format_map(row)
            if row in known
            else "",
            "verdict": row["verdict"],
            "note": row["note"],
        }
        for row in rows
    ]
    return {"plots": [plots.factors(title, axis, known)] if known else [], "table": table}


def report_html(
    rules: Rules,
    found: Findings,
    plays: Sequence[Play],
    summary: Calibration,
    plotter: plots.Plotter,
) -> str:
    puzzles, present = found.puzzles, present_weights(rules)
    (needs, stuck), in_use = replay(rules, plays), _in_use(rules, puzzles)
    rejected = [row["id"] for row in summary["rejects"]]
    least_known = (
        puzzles.filter(~pl.col("id").is_in(rejected))
        .sort(pl.col("high") / pl.col("low"), descending=True, maintain_order=True)
        .head(_ROWS_SHOWN)
    )
    return plots.render_with_plots(
        "calibration.html",
        plotter,
        title=f"{rules.title}: calibration",
        headlines=list(calibration_lines(summary)),
        terms=definitions([*_TERMS, *in_use], rules),
        warnings=summary["warnings"],
        false_alarms=FALSE_ALARMS,
        sentences=rules.sentences,
        costs=_effects("Time beyond the grade", "times as long", summary["costs"]),
        gatherings=_effects(
            "Stalls against steps met",
            "times their share",
            summary["stalls"],
            *("met", "stalls", "expected", "players"),
        ),
        chains=summary["chains"],
        limits={"r_hat": MOST_R_HAT, "effective_draws": FEWEST_EFFECTIVE_DRAWS},
        grades=_against_grades(puzzles),
        curves=_learning_curves(found) if summary["practice"] else [],
        weights=[
            {"weight of": spoken(name), "before": present[name], "fitted": value}
            for name, value in summary["weights"].items()
            if name in (*in_use, EMPTY_MARK)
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
        rejects=[
            row | {"svg": board_svg(rules, row["puzzle"]) if number < _REJECTS_DRAWN else ""}
            for number, row in enumerate(summary["rejects"])
        ],
        least_known=least_known.select(
            "id", "tier", "plays", pl.col("seconds", "low", "high").round().cast(pl.Int64)
        ).to_dicts(),
        untested=[
            spoken(name) for name in in_use if (puzzles[f"uses_{name}"] > 0).sum() < FEW_PUZZLES
        ],
    )
