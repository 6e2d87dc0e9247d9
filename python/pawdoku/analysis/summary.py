"""One pass over a table, in batches, so that its size does not matter."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pawdoku import engine
from pawdoku.analysis.boards import BoardCounts
from pawdoku.analysis.curve import curve_of, week_of
from pawdoku.analysis.records import Pair, Summary
from pawdoku.errors import InputError
from pawdoku.files.atomic import write_files
from pawdoku.files.batches import LINE, own_columns
from pawdoku.files.delimited import column_name
from pawdoku.files.numbers import AmbiguousNumberError, numbers
from pawdoku.files.reading import is_pack, stored_rules
from pawdoku.files.request import Reading
from pawdoku.files.tables import Source, batches_of, label_of, path_of
from pawdoku.records import TIERS
from pawdoku.rules import pieces_of
from pawdoku.support import extras
from pawdoku.support.correlation import spearman_by_formula, spearman_interval
from pawdoku.support.decoding import PathLike, as_path, clean_text
from pawdoku.support.options import log
from pawdoku.support.progress import Bar

FORMAT = 1
SAMPLE_ROWS = 100_000
"""Quantiles, correlations and plots rest on a uniform sample of this many rows."""
MAX_MEASURES = 60
_IN_MATRIX = 12
_TEXT_COLUMNS = ("id", "puzzle", "solution", "tier", "status", "error", "hardest", "why")
_READABLE = (pl.String, pl.Categorical, pl.Enum, pl.Duration, pl.Time)
_DRAW = "__draw"


@dataclass
class _Pass:
    label: str
    against: str | None
    reading: Reading
    rows: int = 0
    measures: list[str] | None = None
    counts: dict[str, Counter[str]] = field(
        default_factory=lambda: {"tier": Counter(), "status": Counter()}
    )
    totals: list[pl.DataFrame] = field(default_factory=list)
    sample: pl.DataFrame | None = None
    boards: BoardCounts = field(default_factory=BoardCounts)
    filled: dict[str, None] = field(default_factory=dict)
    """The columns that hold anything, in order."""
    warnings: dict[str, str] = field(default_factory=dict)
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def _numbers(self, batch: pl.DataFrame, name: str) -> pl.Series:
        try:
            return numbers(batch, name, self.reading, self.label)
        except InputError as error:
            if name == self.against:
                raise
            nothing = pl.Series(name, [None] * batch.height, pl.Float64)
            is_ambiguous = isinstance(error, AmbiguousNumberError)
            values = (
                nothing
                if is_ambiguous
                else numbers(batch, name, self.reading, self.label, strict=False)
            )
            if not is_ambiguous and values.count() < batch[name].count() / 2:
                return nothing
            self.warnings.setdefault(name, f"{error}; left out")
            return values

    def add(self, batch: pl.DataFrame) -> None:
        if self.measures is None:
            if self.against and self.against not in batch.columns:
                hint = engine.suggest(self.against, own_columns(batch))
                raise InputError(f"{self.label} has no column {self.against!r}; {hint}")
            usable = [
                name
                for name in own_columns(batch)
                if batch[name].dtype.is_numeric() or batch[name].dtype in _READABLE
            ]
            self.measures = [
                name for name in usable if name not in _TEXT_COLUMNS and name != self.against
            ]
            if len(self.measures) > MAX_MEASURES:
                self.warnings[LINE] = (
                    f"only the first {MAX_MEASURES} columns of numbers are analysed"
                )
            self.measures = self.measures[:MAX_MEASURES] + ([self.against] if self.against else [])
        values = pl.DataFrame(
            [
                pl.Series(_DRAW, self.rng.random(batch.height)),
                *(self._numbers(batch, name) for name in self.measures),
            ]
        )
        for name in self.counts.keys() & batch.columns:
            labels = batch[name].cast(pl.String).str.to_lowercase()
            self.counts[name].update(dict(labels.drop_nulls().value_counts().rows()))
            values = values.with_columns(labels) if name == "tier" else values
        self.totals += [_totals(values[name]) for name in self.measures]
        if self.sample is not None:
            full = self.sample.height == SAMPLE_ROWS
            values = pl.concat(
                [
                    self.sample,
                    values.filter(values[_DRAW] < self.sample[_DRAW].max()) if full else values,
                ]
            )
        self.sample = (
            values.bottom_k(SAMPLE_ROWS, by=_DRAW) if values.height > SAMPLE_ROWS else values
        )
        self.filled |= {name: None for name in own_columns(batch) if batch[name].count()}
        self.boards.add(batch)
        self.rows += batch.height


def _totals(values: pl.Series) -> pl.DataFrame:
    column = pl.col(values.name)
    return values.to_frame().select(
        name=pl.lit(values.name),
        n=column.count(),
        sum=column.sum(),
        min=column.min(),
        max=column.max(),
        used=(column > 0).sum(),
    )


def _shares(counts: Counter[str]) -> dict[str, float]:
    order = [
        *(tier for tier in TIERS if tier in counts),
        *(name for name, _ in counts.most_common(20)),
    ]
    return {name: counts[name] / counts.total() for name in order}


def _distributions(totals: pl.DataFrame, sample: pl.DataFrame) -> dict[str, dict[str, Any]]:
    return {
        row["name"]: {
            "n": row["n"],
            "mean": row["sum"] / row["n"],
            "min": row["min"],
            **{
                key: sample[row["name"]].quantile(q, "linear")
                for key, q in (("p10", 0.1), ("median", 0.5), ("p90", 0.9))
            },
            "max": row["max"],
        }
        for row in totals.iter_rows(named=True)
    }


def _compare(summary: Summary, sample: pl.DataFrame, against: str, measures: list[str]) -> None:
    target = sample[against].to_numpy()
    correlations = {
        name: spearman_interval(sample[name].to_numpy(), target)
        for name in measures
        if name != against
    }
    tiers = [tier for tier in TIERS if "tier" in sample.columns]
    medians: dict[str, Any] = {tier: sample.filter(tier=tier)[against].median() for tier in tiers}
    medians = {tier: median for tier, median in medians.items() if median is not None}
    summary["warnings"] += [
        f"{lower} was slower than {higher}: the median of {against} "
        f"is {medians[lower]:g} against {medians[higher]:g}"
        for lower, higher in combinations(medians, 2)
        if medians[lower] > medians[higher]
    ]
    summary.update({"against": against, "correlations": correlations, "tier_medians": medians})


def _summarise(seen: _Pass, sample: pl.DataFrame, names: dict[str, str]) -> Summary:
    totals = pl.concat(seen.totals or [_totals(pl.Series("none", [], pl.Float64))])
    totals = totals.group_by("name", maintain_order=True).agg(
        pl.col("n", "used").cast(pl.Int64).sum(), pl.sum("sum"), pl.min("min"), pl.max("max")
    )
    totals = totals.filter(pl.col("n") > 0)
    is_technique = pl.col("name").str.starts_with("uses_")
    varying = totals.filter(pl.col("min") < pl.col("max"), ~is_technique)["name"].head(_IN_MATRIX)
    matrix: dict[str, dict[str, float | None]] = {name: {name: 1.0} for name in varying}
    pairs: list[Pair] = []
    for a, b in combinations(varying, 2):
        found = spearman_by_formula(sample[a].to_numpy(), sample[b].to_numpy())
        matrix[a][b] = matrix[b][a] = found["spearman"]
        pairs.append({"measures": [a, b], **found})
    summary: Summary = {
        "format": FORMAT,
        "rows": seen.rows,
        "sampled_rows": sample.height,
        "statuses": _shares(seen.counts["status"]),
        "tiers": _shares(seen.counts["tier"]),
        "techniques": {
            name[5:]: used / n
            for name, used, n in totals.filter(is_technique).select("name", "used", "n").rows()
        },
        "distributions": _distributions(totals.filter(~is_technique), sample),
        "between_measures": {a: {b: matrix[a][b] for b in varying} for a in varying},
        "pairs": pairs,
        "duplicate_rate": seen.boards.puzzles.rate(),
        "repeated_solution_rate": seen.boards.solutions.rate(),
        "heat_maps": seen.boards.heat_maps(names),
        "warnings": list(seen.warnings.values()),
    }
    if ignored := [name for name in seen.filled if name not in (*_TEXT_COLUMNS, *totals["name"])]:
        summary["warnings"].append(f"{seen.label}: ignored columns: {', '.join(ignored)}")
    if seen.against:
        _compare(summary, sample, seen.against, totals["name"].to_list())
    return summary


def analyze(
    table: Source,
    *,
    against: str | None = None,
    output: PathLike | None = None,
    clock: str | None = None,
    progress: bool | None = None,
) -> Summary:
    """Summarise any table, corpus or pack; with `output`, also write an HTML report."""
    if output is not None:
        if Path(output).suffix.lower() not in (".html", ".htm"):
            raise InputError(f"{output}: a report is an .html file")
        extras.require("reports", "A report")
    remarks: list[str] = []
    reading = Reading(column=against, clock=clock, listener=remarks.append)
    seen = _Pass(label_of(table), column_name(against) if against else None, reading)
    with Bar("analysing", None, progress) as bar:
        for batch in batches_of(table, (), reading):
            seen.add(batch)
            bar.advance(batch.height)
    if seen.sample is None or not seen.rows:
        raise InputError(f"{seen.label}: there are no rows")
    rules = stored_rules(path) if (path := path_of(table)) else None
    names = {symbol: name for name, symbol in pieces_of(rules).items()} if rules else {}
    summary = _summarise(seen, seen.sample, names)
    is_whole_pack = path and is_pack(as_path(path)) and seen.rows <= SAMPLE_ROWS
    if is_whole_pack and (curve := curve_of(seen.sample)):
        summary["curve"] = curve
    if is_whole_pack and (week := week_of(seen.sample)):
        summary["week"] = week
    summary["warnings"] += remarks
    for warning in summary["warnings"]:
        log.warning("warning: %s", warning)
    if output is not None:
        from pawdoku.analysis.report import report_html

        title = rules.title if rules else clean_text(Path(seen.label).name)
        output, page = as_path(output), report_html(title, rules, summary, seen.sample)
        write_files(output.parent, {output.name: page})
    return summary
