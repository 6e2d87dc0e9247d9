"""Plots as inline SVG. Users' names appear only as data and titles, never as field names."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import polars as pl

from pawdoku.records import TIERS
from pawdoku.rendering.pages import render
from pawdoku.rendering.pieces import xml_safe, xml_text
from pawdoku.support.isolation import Isolated, IsolatedError
from pawdoku.support.options import log

_BLUE = "#3b6fb6"
_TIER_COLOURS = ("#2a9d6f", "#e0a020", "#c8453b")
_POINTS = 1500
_FAILURES_BORNE = 3


@dataclass(frozen=True)
class Plot:
    chart: Any
    title: str
    width: int = 225
    height: int = 170
    subtitle: str = ""
    panels: int = 0
    """If not 0, each `name` in the data gets a panel of that size, so many to a row."""

    def specification(self) -> Any:
        lines = textwrap.wrap(self.subtitle, self.width // 5)
        title = alt.Title(
            self.title, subtitle=lines, anchor="start", fontSize=13, subtitleFontSize=11
        )
        chart = self.chart.properties(width=self.width, height=self.height)
        if self.panels:
            header = alt.Header(labelFontSize=12, labelFontWeight="bold", labelLimit=self.width)
            chart = chart.facet(alt.Facet("name:N", title=None, header=header), columns=self.panels)
        chart = chart.properties(title=title).configure_view(stroke=None)
        chart = chart.configure_axis(gridColor="#eee", titleFontWeight="normal")
        return _drawable(chart.to_dict(validate=False))


def _drawable(value: Any) -> Any:
    """The library measures text by way of XML, and aborts on what XML cannot hold."""
    if isinstance(value, dict):
        return {key: _drawable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(_drawable, value)]
    return xml_safe(value) if isinstance(value, str) else value


class Plotter(Isolated):
    """Draws plots as SVG. One that fails becomes a message, and so do all after a few have."""

    def __init__(self) -> None:
        super().__init__("vl_convert", "vegalite_to_svg")
        self.failures: list[str] = []

    def warm_up(self) -> None:
        """The library takes a second to start, which can pass while other work is done."""
        self.send_ahead(
            {"mark": "text", "data": {"values": [{}]}, "title": "."}, allowed_base_urls=[]
        )

    def draw(self, plot: Plot) -> str:
        if len(self.failures) < _FAILURES_BORNE:
            try:
                return str(self(plot.specification(), allowed_base_urls=[]))
            except IsolatedError as error:
                self.failures.append(str(error))
        else:
            self.failures.append(self.failures[-1])
        message = f'The plot "{plot.title}" could not be drawn: {self.failures[-1]}.'
        return f'<p class="warning">{xml_text(message)}</p>'


def render_with_plots(template: str, plotter: Plotter | None = None, **values: Any) -> str:
    with plotter or Plotter() as plotter:
        page = render(template, draw=plotter.draw, **values)
    if failures := plotter.failures:
        log.warning(
            "warning: %d of the report's plots could not be drawn: %s", len(failures), failures[0]
        )
    return page


def _chart(frame: pl.DataFrame) -> Any:
    return alt.Chart({"values": frame.to_dicts()})


def _tiers(frame: pl.DataFrame, *channels: Any) -> list[Any]:
    """Colour, and shape for print, where the frame has tiers."""
    present = [tier for tier in TIERS if "tier" in frame.columns and tier in frame["tier"]]
    ranges = {alt.Color: _TIER_COLOURS, alt.Shape: ("circle", "square", "triangle-up")}
    return [
        channel(
            "tier:N",
            title=None,
            scale=alt.Scale(
                domain=present, range=[ranges[channel][TIERS.index(tier)] for tier in present]
            ),
        )
        for channel in (channels if present else ())
    ]


def shares(title: str, values: Mapping[str, float]) -> Plot:
    frame = pl.DataFrame({"name": list(values), "share": list(values.values())})
    x = alt.X(
        "share:Q",
        title=None,
        axis=alt.Axis(format="%", tickCount=4),
        scale=alt.Scale(domain=[0, 1]),
    )
    bars = _chart(frame).mark_bar(color=_BLUE).encode(x, alt.Y("name:N", sort=None, title=None))
    return Plot(bars, title, height=22 * len(values))


def factors(title: str, x_name: str, rows: Sequence[Mapping[str, Any]]) -> Plot:
    """Each row has a `name`, and a `factor` from `low` to `high`, which stands out if it is not 1."""
    least = 1 / 8  # A log scale has no zero.
    values = [
        {name: max(row[name], least) for name in ("factor", "low", "high")}
        | {"name": row["name"], "side": (row["low"] > 1) - (row["high"] < 1)}
        for row in rows
    ]
    style: dict[str, Any] = {
        "title": x_name,
        "scale": alt.Scale(type="log", nice=False, padding=12),
        "axis": alt.Axis(values=[0.25, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20, 50], format="~g"),
    }
    sides = alt.Scale(domain=[-1, 0, 1], range=[_BLUE, "#888", _TIER_COLOURS[-1]])
    base = alt.Chart({"values": values}).encode(
        alt.Y("name:N", sort=None, title=None), alt.Color("side:N", scale=sides, legend=None)
    )
    even = alt.Chart({"values": [{"factor": 1}]}).mark_rule(strokeDash=[3, 3])
    layers = (
        even.encode(alt.X("factor:Q", **style))
        + base.mark_rule(strokeWidth=2).encode(alt.X("low:Q", **style), alt.X2("high:Q"))
        + base.mark_point(filled=True, size=60, opacity=1).encode(alt.X("factor:Q", **style))
    )
    return Plot(layers, title, 420, 24 * len(rows))


def histogram(name: str, frame: pl.DataFrame) -> Plot:
    """`frame` has `value`, and may have `tier`."""
    frame = frame.drop_nulls("value")
    low, high = (float(frame["value"].quantile(q) or 0) for q in (0, 0.999))
    width = (high - low) / 30 or 1.0
    ticks: Any = alt.Undefined
    if (frame["value"] % 1 == 0).all():
        ticks = list(range(int(low), int(high) + 1)) if high - low < 6 else ticks
        width, low = max(round(width), 1), low - 0.5
    start = ((pl.col("value").clip(upper_bound=high) - low) / width).floor() * width + low
    counts = frame.group_by(start.alias("start"), pl.exclude("value")).len().sort(pl.all())
    counts = counts.with_columns(end=pl.col("start") + width, share=pl.col("len") / frame.height)
    x = alt.X(
        "start:Q",
        bin="binned",
        title=None,
        axis=alt.Axis(tickCount=6, format=",.6~r", tickMinStep=width, values=ticks),
    )
    y = alt.Y("share:Q", title=None, axis=alt.Axis(format="%", tickCount=4))
    return Plot(
        _chart(counts)
        .mark_bar(color=_BLUE)
        .encode(x, alt.X2("end:Q"), y, *_tiers(counts, alt.Color)),
        name,
    )


def scatter(
    title: str, subtitle: str, frame: pl.DataFrame, x_name: str, y_name: str, log_y: bool = False
) -> Plot:
    """`frame` has `x` and `y`, and may have `tier`."""
    frame = frame.drop_nulls(["x", "y"])
    frame = frame.sample(min(frame.height, _POINTS), seed=0)
    x = alt.X(
        "x:Q", title=x_name, scale=alt.Scale(zero=False, padding=8), axis=alt.Axis(tickCount=6)
    )
    scale = alt.Scale(type="log", nice=False, padding=8) if log_y else alt.Scale(zero=False)
    y = alt.Y("y:Q", title=y_name, scale=scale, axis=alt.Axis(tickCount=5))
    points = _chart(frame).mark_point(filled=True, size=26, opacity=0.65, color=_BLUE)
    return Plot(
        points.encode(x, y, *_tiers(frame, alt.Color, alt.Shape)),
        title,
        height=200,
        subtitle=subtitle,
    )


def correlation_grid(pairs: Sequence[Mapping[str, Any]]) -> Plot:
    """Each pair is a correlation, with the measures `a` and `b`."""
    cells = [
        {"a": pair["a"], "b": pair["b"], "r": pair["spearman"]}
        | {"small": [f"{pair['low']:.2f} to {pair['high']:.2f}", f"n = {pair['n']:,}"]}
        for pair in pairs
        if pair["spearman"] is not None
    ]
    across, down = (list(dict.fromkeys(pair[key] for pair in pairs)) for key in "ab")
    base = alt.Chart({"values": cells}).encode(
        alt.X("a:N", scale=alt.Scale(domain=across), title=None, axis=alt.Axis(labelAngle=-40)),
        alt.Y("b:N", scale=alt.Scale(domain=down), title=None),
    )
    colour = alt.Color(
        "r:Q",
        legend=None,
        scale=alt.Scale(domain=[-1, 0, 1], range=["#e8a15c", "#fff", "#8fb5e6"], interpolate="rgb"),
    )
    value = base.mark_text(fontSize=12, fontWeight="bold", dy=-12).encode(
        alt.Text("r:Q", format=".2f")
    )
    small = base.mark_text(fontSize=10, dy=2).encode(alt.Text("small:N"))
    layers = base.mark_rect(stroke="#fff").encode(colour) + value + small
    return Plot(
        layers, "Spearman correlation, 95% interval and count", 78 * len(across), 46 * len(down)
    )


def effort_by_level(frame: pl.DataFrame, subtitle: str) -> Plot:
    """`frame` has `level`, `effort`, `tier`, and in `introduces` a label or nothing."""
    x = alt.X(
        "level:Q",
        scale=alt.Scale(nice=False, padding=12, zero=False),
        axis=alt.Axis(tickMinStep=1, format="d"),
    )
    y = alt.Y(
        "effort:Q", scale=alt.Scale(type="log", nice=False, padding=12), axis=alt.Axis(tickCount=6)
    )
    levels, lessons = (
        _chart(frame).encode(x, y),
        _chart(frame.filter(pl.col("introduces") != "")).encode(x),
    )
    label = lessons.mark_text(
        angle=270, align="right", baseline="bottom", dy=-2, fontSize=11, limit=200
    )
    layers = (
        lessons.mark_rule(color="#999", strokeDash=[3, 3])
        + levels.mark_line(color="#bbb", strokeWidth=1)
        + levels.mark_point(filled=True, size=34, opacity=1).encode(
            *_tiers(frame, alt.Color, alt.Shape)
        )
        + label.encode(alt.Text("introduces:N"), y=alt.value(2))
    )
    return Plot(
        layers, "Effort by level, and where each technique is first needed", 860, 300, subtitle
    )


def heat_map(name: str, rows: Sequence[Sequence[float]]) -> Plot:
    cells = [
        {"row": r, "column": c, "share": share}
        for r, row in enumerate(rows, 1)
        for c, share in enumerate(row, 1)
    ]
    colour = alt.Color(
        "share:Q",
        title=None,
        legend=alt.Legend(format=".0%", gradientLength=150),
        scale=alt.Scale(scheme="blues", zero=True),
    )
    x, y = alt.X("column:O", title=None, axis=alt.Axis(labelAngle=0)), alt.Y("row:O", title=None)
    return Plot(_chart(pl.DataFrame(cells)).mark_rect().encode(x, y, colour), name, 170, 170)


def curves(title: str, frame: pl.DataFrame, x_name: str, y_name: str) -> Plot:
    """For each `name`, points `x` and `y` under a fitted `line`, on a log scale."""
    x = alt.X("x:Q", title=x_name, axis=alt.Axis(tickCount=6, tickMinStep=1))
    style: dict[str, Any] = {
        "title": y_name,
        "scale": alt.Scale(type="log", nice=False, padding=8),
        "axis": alt.Axis(values=[0.1, 0.2, 0.5, 0.7, 1, 1.5, 2, 5, 10], format="~g"),
    }
    base = _chart(frame.sample(min(frame.height, _POINTS), seed=0))
    points = base.mark_point(filled=True, size=26, color=_BLUE).encode(x, alt.Y("y:Q", **style))
    line = base.mark_line(color="#222").encode(x, alt.Y("line:Q", **style))
    return Plot(points + line, title, 220, 120, panels=4)
