"""What a summary comes to, in a few plain sentences."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from pawdoku.analysis.records import Curve, Summary
from pawdoku.support.correlation import direction, stated
from pawdoku.support.english import counted, listing, spoken

_LEVELS_NAMED = 5


def conclusions(summary: Summary) -> Iterator[str]:
    sampled = summary["sampled_rows"]
    remark = f"; quantiles, correlations and plots use a sample of {sampled:,}"
    yield f"{summary['rows']:,} rows{remark * (sampled < summary['rows'])}."
    if "curve" in summary:
        yield from _curve(summary["curve"])
    if week := summary.get("week"):
        medians = ", ".join(f"{day} {effort:.3g}" for day, effort in week["medians"].items())
        yield (
            f"Within a week, effort rises at {week['rises']:,} of {counted(week['steps'], 'step')} "
            f"from one day to the next. Its medians are: {medians}."
        )
    if "against" in summary:
        yield from _prediction(summary)
    yield from _mix(summary)
    rates = {
        "Duplicates": summary["duplicate_rate"],
        "Repeated solutions": summary["repeated_solution_rate"],
    }
    if known := [f"{name}: {rate:.2%}." for name, rate in rates.items() if rate is not None]:
        yield " ".join(known)


def _curve(curve: Curve) -> Iterator[str]:
    levels, rise = curve["levels"], curve["rise"]
    if rise["spearman"] is not None:
        trend = ["does not clearly rise", "rises", "falls"][direction(rise)]
        yield (
            f"Effort {trend} through the pack ({stated(rise, 'level')}). A level is easier than "
            f"the one before at {curve['falls']} of {counted(len(levels) - 1, 'step')}."
        )
    if first := levels[0]["introduces"]:
        crowded = [str(n) for n, level in enumerate(levels[1:], 2) if len(level["introduces"]) > 1]
        more = [f"{len(crowded) - _LEVELS_NAMED} more"] * (len(crowded) > _LEVELS_NAMED)
        pace = (
            f"Several new techniques come at once in level{'s' * (len(crowded) > 1)} "
            f"{listing(crowded[:_LEVELS_NAMED] + more)}."
            if crowded
            else "No later level brings more than one new technique."
        )
        yield f"Level 1 uses {listing([*map(spoken, first)])}. {pace}"


def _prediction(summary: Summary) -> Iterator[str]:
    against, medians = summary["against"], summary["tier_medians"]
    if clear := {
        name: found for name, found in summary["correlations"].items() if direction(found)
    }:
        best = max(clear, key=lambda name: abs(clear[name]["spearman"] or 0))
        yield f"Of all the measures, {best} follows {against} most closely ({stated(clear[best], 'row')})."
    else:
        yield f"No measure clearly follows {against}."
    if len(medians) > 1:
        rises = all(lower < higher for lower, higher in pairwise(medians.values()))
        figures = ", ".join(f"{tier} {median:.4g}" for tier, median in medians.items())
        yield f"The median of {against} {'rises' if rises else 'does not rise'} with every tier: {figures}."


def _mix(summary: Summary) -> Iterator[str]:
    statuses, tiers = summary["statuses"], summary["tiers"]
    if others := [name for name in statuses if name != "fair"]:
        yield f"{statuses.get('fair', 0):.1%} are fair; the commonest other status is {others[0]}."
    elif statuses:
        yield "All are fair: each has one solution, and needs no guessing."
    if tiers:
        shares = [f"{share:.1%} {tier}" for tier, share in tiers.items()]
        yield f"By tier they are {listing(shares)}."
