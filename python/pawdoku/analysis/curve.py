"""How a pack unfolds from its first level to its last."""

from __future__ import annotations

import numpy as np
import polars as pl

from pawdoku.analysis.records import Curve, CurveLevel, Week
from pawdoku.files.pack_file import WEEKDAY
from pawdoku.records import WEEKDAYS, first_uses
from pawdoku.support.correlation import spearman_interval


def week_of(pack: pl.DataFrame) -> Week | None:
    """For a daily pack: each weekday's median effort, and the steps within weeks at which it rises."""
    if not {WEEKDAY, "effort"} <= {*pack.columns}:
        return None
    days = pack.select(WEEKDAY, "effort").drop_nulls()
    medians = days.group_by(WEEKDAY).median().sort(WEEKDAY).rows()
    steps = days.select(pl.all().diff()).filter(pl.col(WEEKDAY) == 1)["effort"]
    return Week(
        medians={WEEKDAYS[int(day) - 1]: effort for day, effort in medians},
        steps=len(steps),
        rises=int((steps > 0).sum()),
    )


def curve_of(pack: pl.DataFrame) -> Curve | None:
    """`pack` has a row for each level, in order. None unless all have an effort.

    A daily pack has none either: it rises with its `weekday`, and players may begin on any day.
    """
    if WEEKDAY in pack.columns or "effort" not in pack.columns or pack["effort"].null_count():
        return None
    rows, techniques = (
        pack.to_dicts(),
        [name.removeprefix("uses_") for name in pack.columns if name.startswith("uses_")],
    )
    levels = [
        CurveLevel(
            tier=row["tier"], effort=row["effort"], introduces=sorted(new, key=techniques.index)
        )
        for row, new in zip(rows, first_uses(rows), strict=True)
    ]
    effort = pack["effort"].to_numpy()
    return Curve(
        levels=levels,
        rise=spearman_interval(np.arange(len(effort), dtype=np.float64), effort),
        falls=int((np.diff(effort) < 0).sum()),
    )
