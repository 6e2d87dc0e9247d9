"""From the designer's inputs to a plan: which named puzzles ship where, and how large each tier is."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pawdoku.errors import InputError
from pawdoku.grading.limits import Limits
from pawdoku.packs import policy
from pawdoku.packs.candidate import Candidate
from pawdoku.packs.candidates import Pool
from pawdoku.packs.inputs import Named
from pawdoku.packs.selection import take_or_warn
from pawdoku.packs.updates import Shipped
from pawdoku.packs.variety import Variety
from pawdoku.records import TIERS
from pawdoku.support.options import log

DEFAULT_QUOTAS = {"easy": 30, "medium": 50, "hard": 70}


@dataclass(frozen=True)
class Inputs:
    """Puzzles are by id."""

    quotas: dict[str, int]
    """Only those that were asked for."""
    bands: tuple[float, float] | None
    excluded: set[str]
    timed: dict[str, Named]
    picked: dict[str, Named]
    shipped: Shipped

    @property
    def retired(self) -> set[str]:
        return self.shipped.retired - self.picked.keys()


@dataclass(frozen=True)
class Plan:
    quotas: dict[str, int]
    pinned: list[Candidate]
    timed: list[Candidate]


def minutes_of(bands: str | Sequence[float] | None, has_times: bool) -> tuple[float, float] | None:
    if bands is None:
        return None
    if not has_times:
        raise InputError("bands cut by solve times, so they need --times")
    try:
        low, high = map(float, bands.split(",") if isinstance(bands, str) else bands)
    except (TypeError, ValueError):
        low = high = math.nan
    if not 0 < low < high < math.inf:
        raise InputError(f"bands must be two rising numbers of minutes, such as 3,7, not {bands!r}")
    return low, high


def grade_named(inputs: Inputs, pool: Pool) -> dict[str, Candidate]:
    """Each shipped level, and each puzzle that a table names by its text or id."""
    named = [*inputs.timed.values(), *inputs.picked.values()]
    texts = {item.id: item.puzzle for item in named if item.puzzle}
    texts |= {id: level["puzzle"] for id, level in inputs.shipped.levels.items()}
    texts |= pool.find({item.id for item in named} - texts.keys())
    for item in named:
        if item.id not in texts:
            raise InputError(
                f"{item.place}: no puzzle with this id is known; add a "
                "`puzzle` column, or name its corpus with --from"
            )
    seconds = {id: item.seconds for id, item in inputs.timed.items()}
    results = zip(texts, pool.graded(texts.values()), strict=True)
    return {id: Candidate(result, seconds.get(id)) for id, result in results}


def _new_picks(inputs: Inputs, graded: Mapping[str, Candidate]) -> dict[str, Named]:
    for id, pick in inputs.picked.items():
        if (status := graded[id].result["status"]) != "fair":
            raise InputError(f"{pick.place}: only fair puzzles can ship, and this one is {status}")
        if id in inputs.excluded:
            raise InputError(f"{pick.place}: this puzzle is both picked and excluded")
        if level := inputs.shipped.kept.get(id):
            tier, position = level["tier"], level["position"]
            if (pick.tier or tier, pick.position or position) != (tier, position):
                raise InputError(
                    f"{pick.place}: this level shipped as {tier} {position}, and an update moves none"
                )
    return {id: pick for id, pick in inputs.picked.items() if id not in inputs.shipped.kept}


def _contenders(inputs: Inputs, graded: Mapping[str, Candidate], limits: Limits) -> list[Candidate]:
    """The timed puzzles whose tier is still to be decided."""
    decided = {id for id, pick in inputs.picked.items() if pick.tier} | inputs.shipped.kept.keys()
    contenders = []
    for id in sorted(inputs.timed.keys() - decided - inputs.excluded - inputs.retired):
        if id not in inputs.picked and (objection := limits.objection(graded[id].result)):
            log.warning("%s: left out: %s", inputs.timed[id].place, objection)
        else:
            contenders.append(graded[id])
    return contenders


def make_plan(
    inputs: Inputs, graded: Mapping[str, Candidate], limits: Limits, variety: Variety
) -> Plan:
    shipped, picks = inputs.shipped, _new_picks(inputs, graded)
    kept = [replace(graded[id], tier=level["tier"]) for id, level in shipped.kept.items()]
    pinned = {id: policy.by_pick(graded[id], pick.tier) for id, pick in picks.items() if pick.tier}
    quotas = (shipped.sizes if shipped.is_update else DEFAULT_QUOTAS) | inputs.quotas
    taken = Counter(candidate.tier for candidate in [*kept, *pinned.values()])
    room = {tier: max(quotas[tier] - taken[tier], 0) for tier in TIERS}
    assigned = policy.assign_timed(_contenders(inputs, graded, limits), room, inputs.bands)
    timed = {candidate.id: candidate for candidate in assigned}
    for id in picks.keys() - pinned.keys():
        pinned[id] = timed.pop(id) if id in timed else policy.by_technique(graded[id])
    plan = Plan(quotas, [pinned[id] for id in picks], [*timed.values()])
    plan = _sized_by_bands(plan, kept, inputs, variety) if inputs.bands else plan
    if not any(plan.quotas.values()):
        raise InputError("the pack would have no levels")
    return plan


def _sized_by_bands(
    plan: Plan, kept: Sequence[Candidate], inputs: Inputs, variety: Variety
) -> Plan:
    """Every timed puzzle that differs enough ships, so the bands decide the sizes."""
    certain = [*kept, *plan.pinned]
    for candidate in certain:
        variety.add(candidate.result)
    timed = [one for one in plan.timed if take_or_warn(variety, one, inputs.timed[one.id])]
    sizes = Counter(candidate.tier for candidate in [*certain, *timed])
    quotas = {tier: max(sizes[tier], inputs.shipped.sizes[tier]) for tier in TIERS}
    return Plan(quotas | inputs.quotas, plan.pinned, timed)
