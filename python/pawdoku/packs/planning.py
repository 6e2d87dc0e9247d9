"""From the designer's inputs to a plan: which named puzzles ship where, and how large each tier is."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pawdoku.errors import InputError
from pawdoku.packs import policy
from pawdoku.packs.candidate import Candidate
from pawdoku.packs.inputs import Named
from pawdoku.packs.job import Job
from pawdoku.packs.selection import take_or_warn
from pawdoku.records import TIERS
from pawdoku.support.options import log, whole_number

DEFAULT_QUOTAS = {"easy": 30, "medium": 50, "hard": 70}
MAX_QUOTA = 5000


@dataclass(frozen=True)
class Inputs:
    """Puzzles are by id."""

    quotas: dict[str, int]
    """Only those that were asked for."""
    bands: tuple[float, float] | None
    timed: dict[str, Named]
    picked: dict[str, Named]


@dataclass(frozen=True)
class Plan:
    quotas: dict[str, int]
    pinned: list[Candidate]
    timed: list[Candidate]


def quotas_of(*asked: int | None) -> dict[str, int]:
    given = ((tier, n) for tier, n in zip(TIERS, asked, strict=True) if n is not None)
    return {tier: whole_number(tier, n, 0, MAX_QUOTA) for tier, n in given}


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


def _grade_named(inputs: Inputs, job: Job) -> dict[str, Candidate]:
    """Each puzzle that a table names by its text or id."""
    named = [*inputs.timed.values(), *inputs.picked.values()]
    texts = {item.id: item.puzzle for item in named if item.puzzle}
    texts |= {
        item.id: job.shipped.boards[item.id] for item in named if item.id in job.shipped.boards
    }
    texts |= job.pool.find({item.id for item in named} - texts.keys())
    for item in named:
        if item.id not in texts:
            raise InputError(
                f"{item.place}: no puzzle with this id is known; add a "
                "`puzzle` column, or name its corpus with --from"
            )
    seconds = {id: item.seconds for id, item in inputs.timed.items()}
    results = zip(texts, job.pool.graded(texts.values()), strict=True)
    return {id: Candidate(result, seconds.get(id)) for id, result in results}


def _new_picks(inputs: Inputs, job: Job, graded: Mapping[str, Candidate]) -> dict[str, Named]:
    for id, pick in inputs.picked.items():
        if (status := graded[id].result["status"]) != "fair":
            raise InputError(f"{pick.place}: only fair puzzles can ship, and this one is {status}")
        if id in job.excluded:
            raise InputError(f"{pick.place}: this puzzle is both picked and excluded")
        if level := job.shipped.kept.get(id):
            tier, position = level.tier, level.position
            if (pick.tier or tier, pick.position or position) != (tier, position):
                raise InputError(
                    f"{pick.place}: this level shipped as {tier} {position}, and an update moves none"
                )
    return {id: pick for id, pick in inputs.picked.items() if id not in job.shipped.kept}


def _contenders(inputs: Inputs, job: Job, graded: Mapping[str, Candidate]) -> list[Candidate]:
    """The timed puzzles whose tier is still to be decided."""
    decided = {id for id, pick in inputs.picked.items() if pick.tier} | job.shipped.kept.keys()
    contenders = []
    # A pick may bring a retired level back.
    retired = job.shipped.retired - inputs.picked.keys()
    for id in sorted(inputs.timed.keys() - decided - job.excluded - retired):
        if id not in inputs.picked and (objection := job.pool.limits.objection(graded[id].result)):
            log.warning("%s: left out: %s", inputs.timed[id].place, objection)
        else:
            contenders.append(graded[id])
    return contenders


def make_plan(inputs: Inputs, job: Job) -> Plan:
    shipped, graded = job.shipped, _grade_named(inputs, job)
    kept, picks = shipped.kept.values(), _new_picks(inputs, job, graded)
    pinned = {id: policy.by_pick(graded[id], pick.tier) for id, pick in picks.items() if pick.tier}
    quotas = (shipped.sizes if shipped.original else DEFAULT_QUOTAS) | inputs.quotas
    taken = Counter(candidate.tier for candidate in [*kept, *pinned.values()])
    room = {tier: max(quotas[tier] - taken[tier], 0) for tier in TIERS}
    assigned = policy.assign_timed(_contenders(inputs, job, graded), room, inputs.bands)
    timed = {candidate.id: candidate for candidate in assigned}
    for id in picks.keys() - pinned.keys():
        pinned[id] = timed.pop(id) if id in timed else policy.by_technique(graded[id])
    plan = Plan(quotas, [pinned[id] for id in picks], [*timed.values()])
    plan = _sized_by_bands(plan, inputs, job) if inputs.bands else plan
    if not any(plan.quotas.values()):
        raise InputError("the pack would have no levels")
    return plan


def _sized_by_bands(plan: Plan, inputs: Inputs, job: Job) -> Plan:
    """Every timed puzzle that differs enough ships, so the bands decide the sizes."""
    certain, variety = [*job.shipped.kept.values(), *plan.pinned], job.variety()
    for candidate in certain:
        variety.add(candidate.result)
    timed = [one for one in plan.timed if take_or_warn(variety, one, inputs.timed[one.id])]
    sizes = Counter(candidate.tier for candidate in [*certain, *timed])
    quotas = {tier: max(sizes[tier], job.shipped.sizes[tier]) for tier in TIERS}
    return Plan(quotas | inputs.quotas, plan.pinned, timed)
