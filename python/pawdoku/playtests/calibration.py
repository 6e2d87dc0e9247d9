"""`calibrate`: from what players sent back to times, rejects, a rule file and a report."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from pawdoku import extras
from pawdoku.decoding import PathLike
from pawdoku.errors import InputError
from pawdoku.files.atomic import write_texts
from pawdoku.files.tables import Source, one_or_many
from pawdoku.files.writing import csv_text
from pawdoku.options import log
from pawdoku.playtests.logs import Log
from pawdoku.rules import Rules, RulesLike
from pawdoku.wording import counted

FORMAT = 1
FEWEST_PUZZLES = 20
"""Weights and the scale are fitted only with at least this many solved puzzles."""

_OUTPUTS = ("times.csv", "rejects.csv", "rules.toml", "report.html")
_FAULTS_SHOWN = 20


def _sources(logs: Source | Iterable[Source], output: PathLike | None) -> Iterator[Source]:
    outputs = {Path(output, name).resolve() for name in _OUTPUTS} if output is not None else set()
    for source in one_or_many(logs):
        if isinstance(source, str | os.PathLike) and Path(source).is_dir():
            paths = [
                path for path in sorted(Path(source).glob("*.json")) if path.name != "playtest.json"
            ]
            if not paths:
                raise InputError(f"{source}: this folder holds no results files (*.json)")
            yield from paths
        elif isinstance(source, str | os.PathLike) and Path(source).resolve() in outputs:
            raise InputError(f"{source}: the output would overwrite this log; name another folder")
        else:
            yield source


def calibrate(
    rules: RulesLike,
    logs: Source | Iterable[Source],
    output: PathLike | None = None,
    *,
    practice: bool = True,
    skip_bad: bool = False,
) -> dict[str, Any]:
    """Correct solve times for player and practice, and fit the grader to them; see `docs/playtests.md`."""
    extras.require("calibrate", "Calibration")
    from pawdoku.playtests import findings, report, weights

    rules = Rules.load(rules)
    read = Log(rules, list(_sources(logs, output)))
    if read.faults and not skip_bad:
        more = [f"... and {len(read.faults) - _FAULTS_SHOWN} more"] * (
            len(read.faults) > _FAULTS_SHOWN
        )
        raise InputError(
            "\n".join(
                [
                    *read.faults[:_FAULTS_SHOWN],
                    *more,
                    "Mend these, or leave them out with --skip-bad.",
                ]
            )
        )
    if not read.plays:
        raise InputError(
            "\n".join([*read.faults[:_FAULTS_SHOWN], "the logs hold no plays beyond warm-ups"])
        )
    found = findings.find(rules, read.plays, practice)
    warnings = [*(f"{fault}; left out" for fault in read.faults), *read.remarks, *found.warnings]
    solved = found.puzzles.drop_nulls("observed")
    fit = weights.WeightFit(None, None, {}, None)
    if solved.height < FEWEST_PUZZLES:
        warnings.append(
            f"too little data: {counted(solved.height, 'puzzle')} solved, and a "
            f"fit needs {FEWEST_PUZZLES}; the defaults are kept"
        )
    elif not found.confounded:
        fit = weights.fit_weights(rules, solved["puzzle"], solved["observed"].log().to_numpy())
    rounded = pl.col("seconds", "low", "high").round_sig_figs(4)
    times, rejects = (
        found.puzzles.select("id", "puzzle", rounded, "plays", "solves"),
        findings.rejects(found.puzzles),
    )
    estimates = found.estimates
    summary = {
        "format": FORMAT,
        "plays": len(read.plays),
        "players": len(estimates.players),
        "practice": {"exponent": estimates.exponent, "interval": list(estimates.exponent_interval)}
        if practice
        else None,
        "cross_validated": {"before": fit.before, "after": fit.after},
        "weights": fit.weights,
        "scale": fit.scale,
        "times": times.to_dicts(),
        "rejects": rejects.to_dicts(),
        "warnings": warnings,
    }
    for warning in warnings:
        log.warning("warning: %s", warning)
    if output is not None:
        page = report.report_html(
            rules, found, read.plays, summary, list(calibration_lines(summary))
        )
        texts = (
            csv_text(times),
            csv_text(rejects),
            weights.rule_file_with(rules, fit.weights, fit.scale),
            page,
        )
        write_texts({Path(output, name): text for name, text in zip(_OUTPUTS, texts, strict=True)})
        log.info("wrote %s in %s", ", ".join(_OUTPUTS), output)
    return summary


def calibration_lines(summary: Mapping[str, Any]) -> Iterator[str]:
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
