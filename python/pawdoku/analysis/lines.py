"""A summary as tables, for the terminal and the report alike."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from pawdoku.analysis.conclusions import conclusions
from pawdoku.analysis.records import Summary
from pawdoku.rendering.terminal import aligned
from pawdoku.support.correlation import Correlation

_PAIRS_PRINTED = 10


def distribution_rows(summary: Summary) -> list[dict[str, Any]]:
    return [{"measure": name, **row} for name, row in summary["distributions"].items()]


def _strongest_first(heading: str, correlations: Mapping[str, Correlation]) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [
        {heading: name, **{key: found[key] for key in ("spearman", "low", "high", "n")}}
        for name, found in correlations.items()
        if found["spearman"] is not None
    ]
    return [
        {key: round(value, 2) if isinstance(value, float) else value for key, value in row.items()}
        for row in sorted(rows, key=lambda row: -abs(row["spearman"]))
    ]


def correlation_rows(summary: Summary) -> list[dict[str, Any]]:
    return _strongest_first("measure", summary.get("correlations", {}))


def share_list(shares: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {share:.1%}" for name, share in shares.items() if share)


def summary_lines(summary: Summary) -> Iterator[str]:
    yield from conclusions(summary)
    shares = {
        "Statuses": summary["statuses"],
        "Tiers": summary["tiers"],
        "Puzzles that use": summary["techniques"],
    }
    yield from (f"{title}: {share_list(values)}" for title, values in shares.items() if values)
    pairs = {" and ".join(pair["measures"]): pair for pair in summary["pairs"]}
    tables = {
        "Distributions": distribution_rows(summary),
        "The strongest Spearman correlations between measures (95% interval)": _strongest_first(
            "measures", pairs
        )[:_PAIRS_PRINTED],
        f"Spearman correlation with {summary.get('against')} (95% interval)": correlation_rows(
            summary
        ),
    }
    for title, rows in tables.items():
        if rows:
            yield from ["", title, *aligned(pl.DataFrame(rows))]
