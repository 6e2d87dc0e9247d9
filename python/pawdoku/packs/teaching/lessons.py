"""Names on each level of a teaching pack the technique and the rules that it brings in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pawdoku.packs.candidate import Candidate
from pawdoku.packs.teaching.rule_use import RuleUse
from pawdoku.records import first_uses
from pawdoku.rules import Rules
from pawdoku.support.correlation import spearman_by_formula, stated
from pawdoku.support.english import listing, spoken
from pawdoku.support.options import log

_LEAST_RISE, _FEWEST_FOR_A_TREND = 0.8, 10


def with_lessons(rules: Rules, levels: Sequence[Candidate]) -> list[Candidate]:
    """Each level that is the first to use a technique or a rule names it."""
    order, taught = [*rules._game.about["techniques"]], []
    firsts = first_uses(level.result for level in levels)
    use, met = RuleUse(rules), set[int]()
    for number, (level, first) in enumerate(zip(levels, firsts, strict=True), 1):
        new = sorted(first, key=order.index)
        if len(new) > 1:
            names = listing([spoken(name) for name in new])
            log.warning(
                "level %d brings several new techniques at once (%s): "
                "the pack has no room or no puzzle to teach them before it",
                number,
                names,
            )
        new_rules = use.beyond(met, level.result["puzzle"])
        met.update(new_rules)
        # An empty list on the first level tells readers that this pack brings in its rules.
        cards = new_rules if new_rules or number == 1 else None
        taught.append(replace(level, teaches=new[-1] if new else None, new_rules=cards))
    _warn_if_flat([level.result["effort"] for level in levels])
    return taught


def _warn_if_flat(efforts: Sequence[float]) -> None:
    rise = spearman_by_formula(np.arange(len(efforts), dtype=np.float64), np.array(efforts))
    if len(efforts) >= _FEWEST_FOR_A_TREND and (rise["spearman"] or 0) < _LEAST_RISE:
        log.warning(
            "effort rises little through this pack (%s): its puzzles differ too little, "
            "or its picks, times or shipped levels stand in another order",
            stated(rise, "level"),
        )
