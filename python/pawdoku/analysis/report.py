"""A summary as one HTML page."""

from __future__ import annotations

import polars as pl

from pawdoku.analysis.conclusions import conclusions
from pawdoku.analysis.lines import correlation_rows, distribution_rows
from pawdoku.analysis.records import Summary
from pawdoku.records import TIERS
from pawdoku.rendering import plots
from pawdoku.rendering.terms import definitions
from pawdoku.rules import Rules
from pawdoku.support.correlation import stated
from pawdoku.support.english import spoken

_SCATTERS = 12


def _terms(summary: Summary) -> list[str]:
    return [
        *summary["statuses"],
        *["tier"] * bool(summary["tiers"]),
        *summary["distributions"],
        *["duplicates"] * (summary["duplicate_rate"] is not None),
        *["repeated solutions"] * (summary["repeated_solution_rate"] is not None),
        *("p10 and p90", "Spearman", "95% interval"),
        *summary["techniques"],
    ]


def _effort_by_level(summary: Summary) -> list[plots.Plot]:
    if "curve" not in summary:
        return []
    levels = [
        {"level": number, **level, "introduces": ", ".join(map(spoken, level["introduces"]))}
        for number, level in enumerate(summary["curve"]["levels"], 1)
    ]
    return [plots.effort_by_level(pl.DataFrame(levels), stated(summary["curve"]["rise"], "level"))]


def report_html(title: str, rules: Rules | None, summary: Summary, sample: pl.DataFrame) -> str:
    known = "tier" in sample.columns and sample["tier"].is_in(TIERS).all(ignore_nulls=False)
    tier = ["tier"] if known else []
    against, correlations = summary.get("against", ""), correlation_rows(summary)
    techniques = {spoken(name): share for name, share in summary["techniques"].items() if share}
    shares = {
        "Statuses": summary["statuses"],
        "Tiers": summary["tiers"],
        "Puzzles that use a technique": techniques,
    }
    matrix = summary["between_measures"]
    scatters = [
        plots.scatter(
            row["measure"],
            stated(summary["correlations"][row["measure"]], "row"),
            sample.select(*tier, x=sample[row["measure"]], y=sample[against]),
            row["measure"],
            against,
        )
        for row in correlations[:_SCATTERS]
    ]
    grid = [
        {"a": pair["measures"][0], "b": pair["measures"][1], **pair} for pair in summary["pairs"]
    ]
    sections = [
        ("The curve", [], _effort_by_level(summary)),
        (
            "Shares",
            [],
            [plots.shares(name, values) for name, values in shares.items() if len(values) > 1],
        ),
        (f"Spearman correlation with {against}, with its 95% interval", correlations, scatters),
        (
            "Distributions",
            distribution_rows(summary),
            [plots.histogram(name, sample.select(*tier, value=sample[name])) for name in matrix],
        ),
        ("Between measures", [], [plots.correlation_grid(grid)] if grid else []),
        (
            "Where pieces land",
            [],
            [plots.heat_map(spoken(name), rows) for name, rows in summary["heat_maps"].items()],
        ),
    ]
    return plots.render_with_plots(
        "analysis.html",
        title=title,
        headlines=list(conclusions(summary)),
        terms=definitions(_terms(summary), rules),
        warnings=summary["warnings"],
        sections=[{"title": name, "rows": rows, "plots": drawn} for name, rows, drawn in sections],
    )
