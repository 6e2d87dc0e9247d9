"""How a pack unfolds from its first level to its last."""

from __future__ import annotations

import numpy as np
import polars as pl

from pawdoku.analysis.records import Curve, CurveLevel
from pawdoku.records import techniques_used
from pawdoku.support.correlation import spearman_interval


def curve_of(pack: pl.DataFrame) -> Curve | None:
    """`pack` has a row for each level, in order. None unless all have an effort."""
    if "effort" not in pack.columns or pack["effort"].null_count():
        return None
    levels: list[CurveLevel] = []
    known: set[str] = set()
    for row in pack.iter_rows(named=True):
        new = techniques_used(row) - known
        known |= new
        in_order = [name[5:] for name in row if name[5:] in new]
        levels.append(CurveLevel(tier=row["tier"], effort=row["effort"], introduces=in_order))
    effort = pack["effort"].to_numpy()
    return Curve(
        levels=levels,
        rise=spearman_interval(np.arange(len(effort), dtype=np.float64), effort),
        falls=int((np.diff(effort) < 0).sum()),
    )
