"""A summary as sentences and tables, for the terminal and the report alike."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from pawdoku.analysis.records import Summary
from pawdoku.rendering.terminal import aligned


def headlines(summary: Summary) -> Iterator[str]:
    sampled = summary["sampled_rows"]
    remark = f"; quantiles, correlations and plots use a sample of {sampled:,}"
    yield f"{summary['rows']:,} rows{remark * (sampled < summary['rows'])}."
    rates = {
        "Duplicates": summary["duplicate_rate"],
        "Repeated solutions": summary["repeated_solution_rate"],
    }
    if known := [f"{name}: {rate:.2%}." for name, rate in rates.items() if rate is not None]:
        yield " ".join(known)


def distribution_rows(summary: Summary) -> list[dict[str, Any]]:
    return [{"measure": name, **row} for name, row in summary["distributions"].items()]


def correlation_rows(summary: Summary) -> list[dict[str, Any]]:
    """The strongest first."""
    known = {
        name: row
        for name, row in summary.get("correlations", {}).items()
        if row["spearman"] is not None
    }
    return [
        {"measure": name, **{key: value and round(value, 2) for key, value in row.items()}}
        for name, row in sorted(known.items(), key=lambda item: -abs(item[1]["spearman"] or 0))
    ]


def share_list(shares: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {share:.1%}" for name, share in shares.items() if share)


def summary_lines(summary: Summary) -> Iterator[str]:
    yield from headlines(summary)
    shares = {
        "Statuses": summary["statuses"],
        "Tiers": summary["tiers"],
        "Puzzles that use": summary["techniques"],
    }
    yield from (f"{title}: {share_list(values)}" for title, values in shares.items() if values)
    matrix = [
        {" ": name, **{other: r and round(r, 2) for other, r in row.items()}}
        for name, row in summary["between_measures"].items()
    ]
    tables = {
        "Distributions": distribution_rows(summary),
        "Spearman correlation between measures": matrix if len(matrix) > 1 else [],
        f"Spearman correlation with {summary.get('against')} (95% interval)": correlation_rows(
            summary
        ),
    }
    for title, rows in tables.items():
        if rows:
            yield from ["", title, *aligned(pl.DataFrame(rows))]
