"""How a pack unfolds from its first level to its last."""

from __future__ import annotations

import numpy as np
import polars as pl

from pawdoku.analysis.records import Curve, CurveLevel
from pawdoku.files.pack_file import WEEKDAY
from pawdoku.records import first_uses
from pawdoku.support.correlation import spearman_interval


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
