"""`calibrate`: from what players sent back to times, rejects, a rule file and a report."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from pawdoku import extras
from pawdoku.decoding import PathLike, as_path, is_litter
from pawdoku.errors import InputError, PawdokuError
from pawdoku.files.atomic import write_files
from pawdoku.files.tables import Source, one_or_many, path_of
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


def _sources(logs: Source | Iterable[Source], output: Path | None) -> Iterator[Source]:
    outputs = {(output / name).resolve() for name in _OUTPUTS} if output else set()
    for source in one_or_many(logs):
        path = None if (named := path_of(source)) is None else as_path(named)
        if path and path.is_dir():
            paths = [
                found
                for found in sorted(path.glob("*.json"))
                if not found.name.startswith("playtest.") and not is_litter(found)
            ]
            if not paths:
                raise InputError(f"{source}: this folder holds no results files (*.json)")
            yield from paths
        elif path and path.resolve() in outputs:
            raise InputError(f"{source}: the output would overwrite this log; name another folder")
        elif not (path and is_litter(path)):
            yield source


def calibrate(
    rules: RulesLike,
    logs: Source | Iterable[Source],
    output: PathLike | None = None,
    *,
    practice: bool = True,
    skip_bad: bool = False,
    column: str | None = None,
    clock: str | None = None,
) -> dict[str, Any]:
    """Correct solve times for player and practice, and fit the grader to them; see `docs/playtests.md`."""
    extras.require("calibrate", "Calibration")
    from pawdoku.playtests import findings, report, weights

    rules, output = Rules.load(rules), None if output is None else as_path(output)
    read = Log(rules, list(_sources(logs, output)), column, clock)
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
        fitted = weights.rule_file_with(rules, fit.weights, fit.scale)
        results = csv_text(times), csv_text(rejects), fitted
        write_files(output, dict(zip(_OUTPUTS[:-1], results, strict=True)))
        if Rules.load(output / "rules.toml") != weights.rules_with(rules, fit.weights, fit.scale):
            raise PawdokuError(f"{output / 'rules.toml'} does not read back with the fitted values")
        headlines = list(calibration_lines(summary))
        write_files(
            output,
            {"report.html": report.report_html(rules, found, read.plays, summary, headlines)},
        )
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
