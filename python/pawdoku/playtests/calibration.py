"""`calibrate`: from what players sent back to times, rejects, a rule file and a report."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from pawdoku.errors import InputError
from pawdoku.files.atomic import write_files
from pawdoku.files.tables import Source, one_or_many, path_of
from pawdoku.files.writing import csv_text
from pawdoku.playtests.answers import cost_answers, stall_answers
from pawdoku.playtests.effects import Effect
from pawdoku.playtests.logs import Log
from pawdoku.playtests.summary import (
    FEWEST_PUZZLES,
    FORMAT,
    Calibration,
    Chains,
    Gathering,
    Practice,
)
from pawdoku.rules import Rules, RulesLike
from pawdoku.support import extras
from pawdoku.support.decoding import PathLike, as_path, is_litter
from pawdoku.support.english import counted
from pawdoku.support.options import log

# These need the extra, so they are imported once it is known to be there.
if TYPE_CHECKING:
    from pawdoku.playtests.findings import Findings
    from pawdoku.playtests.weights import WeightFit

_OUTPUTS = ("times.csv", "rejects.csv", "costs.csv", "stalls.csv", "rules.toml", "report.html")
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
    progress: bool | None = None,
) -> Calibration:
    """Correct solve times for player and practice, and fit the grader to them; see `docs/playtests.md`."""
    extras.require("calibrate", "Calibration")
    from pawdoku.rendering.plots import Plotter

    rules, output = Rules.load(rules), None if output is None else as_path(output)
    read = Log(rules, list(_sources(logs, output)), column, clock)
    _refuse_faults(read, skip_bad)
    with Plotter() as plotter:
        if output is not None:
            plotter.warm_up()
        from pawdoku.playtests.costs import costs
        from pawdoku.playtests.findings import find
        from pawdoku.playtests.gatherings import gatherings
        from pawdoku.playtests.report import report_html

        found = find(rules, read.plays, practice, progress)
        warnings = [
            *(f"{fault}; left out" for fault in read.faults),
            *read.remarks,
            *found.warnings,
        ]
        fit = _fit(rules, found, warnings, progress)
        stalls = gatherings(rules, read.plays, progress)
        summary = _summary(rules, found, fit, costs(rules, found), stalls, practice, warnings)
        for warning in warnings:
            log.warning("warning: %s", warning)
        if output is not None:
            _write_results(rules, found, summary, output)
            report = report_html(rules, found, read.plays, summary, plotter)
            write_files(output, {"report.html": report})
            log.info("wrote %s in %s", ", ".join(_OUTPUTS), output)
    return summary


def _refuse_faults(read: Log, skip_bad: bool) -> None:
    shown, more = read.faults[:_FAULTS_SHOWN], len(read.faults) - _FAULTS_SHOWN
    shown += [f"... and {more} more"] * (more > 0)
    if read.faults and not skip_bad:
        raise InputError("\n".join([*shown, "Mend these, or leave them out with --skip-bad."]))
    if not read.plays:
        raise InputError("\n".join([*shown, "the logs hold no plays beyond warm-ups"]))


def _fit(rules: Rules, found: Findings, warnings: list[str], progress: bool | None) -> WeightFit:
    from pawdoku.playtests.weights import WeightFit, fit_weights

    solved = found.puzzles.drop_nulls("observed")
    if solved.height < FEWEST_PUZZLES:
        warnings.append(
            f"too little data: {counted(solved.height, 'puzzle')} solved, and a "
            f"fit needs {FEWEST_PUZZLES}; the defaults are kept"
        )
    elif found.estimates.is_settled and not found.confounded:
        return fit_weights(rules, solved["puzzle"], solved["observed"].log().to_numpy(), progress)
    return WeightFit({}, {}, None)


def _summary(
    rules: Rules,
    found: Findings,
    fit: WeightFit,
    costs: list[Effect],
    stalls: list[Gathering],
    practice: bool,
    warnings: list[str],
) -> Calibration:
    from pawdoku.playtests.model import CHAINS

    estimates, agreement = found.estimates, found.estimates.agreement
    learning = Practice(exponent=estimates.exponent, interval=estimates.exponent_interval)
    return Calibration(
        format=FORMAT,
        plays=found.plays.height,
        players=len(estimates.players),
        practice=learning if practice else None,
        cross_validated=dict.fromkeys(("before", "after"))
        | {name: found["spearman"] for name, found in fit.correlations.items()},
        correlations=fit.correlations,
        weights=fit.weights,
        scale=fit.scale,
        times=found.times().to_dicts(),
        rejects=found.rejects().to_dicts(),
        warnings=warnings,
        answers=[*cost_answers(rules, costs), *stall_answers(rules, stalls)],
        costs=costs,
        stalls=stalls,
        gain=fit.gain,
        chains=Chains(
            count=CHAINS,
            steps=estimates.steps,
            agree=bool(agreement.holds.all()),
            r_hat=round(float(agreement.r_hat.max()), 3),
            effective_draws=int(agreement.effective_draws.min()),
        ),
    )


def _write_results(rules: Rules, found: Findings, summary: Calibration, output: Path) -> None:
    from pawdoku.playtests.weights import rules_with

    weights, scale = summary["weights"], summary["scale"]
    results = {
        "times.csv": csv_text(found.times()),
        "rejects.csv": csv_text(found.rejects()),
        "costs.csv": csv_text(pl.DataFrame(summary["costs"], [*Effect.__annotations__])),
        "stalls.csv": csv_text(pl.DataFrame(summary["stalls"], [*Gathering.__annotations__])),
        "rules.toml": rules_with(rules, weights, scale).source,
    }
    write_files(output, results)
