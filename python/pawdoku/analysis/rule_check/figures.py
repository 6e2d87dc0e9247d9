"""What the puzzles of a trial say of a game's logic, and where a game falls short."""

from __future__ import annotations

import math
import statistics
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pawdoku.analysis.records import Figures
from pawdoku.analysis.rule_check.trials import Trial
from pawdoku.records import TIERS, Result, needed_rules
from pawdoku.rules import Rules

LOW_YIELD = 0.02
RARE_TIER = 0.02
MANY_DUPLICATES = 0.05
SELDOM_NEEDED = 0.5


def tricks(rows: Sequence[Result]) -> Counter[str]:
    """The hardest techniques of the medium and hard puzzles."""
    return Counter(str(row["hardest"]) for row in rows if row["tier"] != TIERS[0])


def variety(rows: Sequence[Result]) -> float:
    counts = tricks(rows)
    shares = [count / counts.total() for count in counts.values()]
    return math.exp(-sum(share * math.log(share) for share in shares)) if counts else 0.0


def median_crux(rows: Sequence[Result]) -> float | None:
    harder = [row["crux"] for row in rows if row["tier"] != TIERS[0]]
    return statistics.median(harder) if harder else None


def figures_of(rules: Rules, trial: Trial) -> Figures:
    usable, tiers = trial.usable, Counter(row["tier"] for row in trial.rows)
    needing = Counter(number for row in usable for number in needed_rules(row))
    short, long = np.quantile([row["effort"] for row in usable] or [0], [0.1, 0.9])
    return {
        "name": rules.name,
        "attempts": trial.attempts,
        "puzzles": len(trial.rows),
        "yield": trial.fair_yield,
        "pack_yield": trial.pack_yield,
        "duplicate_rate": trial.duplicate_rate,
        "tiers": {tier: tiers[tier] / max(len(trial.rows), 1) for tier in TIERS},
        "rules_needed": [
            needing[number] / max(len(usable), 1) for number in range(1, len(rules.sentences))
        ],
        "variety": variety(usable),
        "effort_range": float(long / short) if short else None,
        "crux": median_crux(usable),
    }


def flaw(figures: Figures) -> str | None:
    """The first reason why this is no game to ship, as said of several."""
    flaws = {
        "gave too few puzzles": figures["pack_yield"] < LOW_YIELD,
        "repeated their puzzles": figures["duplicate_rate"] > MANY_DUPLICATES,
        "had a rule that most puzzles do not need": least_needed(figures) < SELDOM_NEEDED,
        "lacked a tier": min(figures["tiers"].values()) < RARE_TIER,
    }
    return next((reason for reason, has_it in flaws.items() if has_it), None)


def least_needed(figures: Figures) -> float:
    return min(figures["rules_needed"], default=1.0)
