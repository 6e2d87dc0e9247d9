"""A summary as one HTML page."""

from __future__ import annotations

import polars as pl

from pawdoku.analysis.lines import correlation_rows, distribution_rows, headlines
from pawdoku.analysis.records import Summary
from pawdoku.records import TIERS
from pawdoku.rendering import plots
from pawdoku.support.english import spoken

_SCATTERS = 12


def report_html(title: str, summary: Summary, sample: pl.DataFrame) -> str:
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
            f"{row['measure']}: {row['spearman']:.2f}",
            sample.select(*tier, x=sample[row["measure"]], y=sample[against]),
            row["measure"],
            against,
        )
        for row in correlations[:_SCATTERS]
    ]
    sections = [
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
        ("Between measures", [], [plots.correlation_grid(matrix)] if len(matrix) > 1 else []),
        (
            "Where pieces land",
            [],
            [plots.heat_map(spoken(name), rows) for name, rows in summary["heat_maps"].items()],
        ),
    ]
    return plots.render_with_plots(
        "analysis.html",
        title=title,
        headlines=list(headlines(summary)),
        warnings=summary["warnings"],
        sections=[{"title": name, "rows": rows, "plots": drawn} for name, rows, drawn in sections],
    )
