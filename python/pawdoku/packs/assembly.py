"""`pack`: from the designer's inputs to the files of a pack."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pawdoku.decoding import PathLike
from pawdoku.errors import InputError
from pawdoku.files.request import Reading
from pawdoku.files.tables import Source, one_or_many
from pawdoku.grading import grade
from pawdoku.options import log, seed_or_drawn, whole_number
from pawdoku.packs import policy
from pawdoku.packs.candidates import MAX_CASES, MAX_NOTES, Limits, Pool, Row
from pawdoku.packs.exports import pack_document, write_pack
from pawdoku.packs.inputs import Named, read_excluded, read_picks, read_times
from pawdoku.packs.selection import Selection, take_or_warn
from pawdoku.packs.updates import Shipped
from pawdoku.packs.variety import Variety
from pawdoku.rules import TIERS, Rules, RulesLike

DEFAULT_QUOTAS = {"easy": 30, "medium": 50, "hard": 70}
MAX_QUOTA = 5000


def pack(
    rules: RulesLike,
    output: PathLike | None = None,
    *,
    easy: int | None = None,
    medium: int | None = None,
    hard: int | None = None,
    corpus: Source | None = None,
    times: Source | None = None,
    bands: str | Sequence[float] | None = None,
    picks: Source | None = None,
    exclude: Source | Iterable[Source] = (),
    update: PathLike | None = None,
    max_notes: int = MAX_NOTES,
    max_cases: int = MAX_CASES,
    allow_repeats: bool = False,
    column: str | None = None,
    clock: str | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Assemble a pack and return it; with `output`, write its files there. See `docs/packs.md`."""
    rules, minutes = Rules.load(rules), _minutes(bands, times is not None)
    asked = {
        tier: whole_number(tier, n, 0, MAX_QUOTA)
        for tier, n in zip(TIERS, (easy, medium, hard), strict=True)
        if n is not None
    }
    limits = Limits(whole_number("max_notes", max_notes), whole_number("max_cases", max_cases, 1))
    reading = Reading(rules, column, clock)
    excluded = read_excluded(one_or_many(exclude), rules, reading)
    timed = {} if times is None else read_times(times, rules, reading)
    picked = {} if picks is None else read_picks(picks, rules, reading)
    shipped = Shipped(rules, update, excluded)
    kept, retired = shipped.kept, shipped.retired - picked.keys()

    pool = Pool(rules, corpus, reading, limits, seed_or_drawn(seed), threads)
    rows = _graded(rules, pool, shipped.levels, [*timed.values(), *picked.values()], threads)
    rows |= {id: rows[id] | {"seconds": named.seconds} for id, named in timed.items()}
    _check_picks(picked, rows, kept, excluded)
    picked = {id: pick for id, pick in picked.items() if id not in kept}
    pinned = {id: policy.by_pick(rows[id], pick.tier) for id, pick in picked.items() if pick.tier}
    contenders = []
    for id in timed.keys() - kept - pinned.keys() - excluded - retired:
        if id not in picked and (objection := limits.objection(rows[id])):
            log.warning("%s: left out: %s", timed[id].place, objection)
        else:
            contenders.append(rows[id])
    contenders.sort(key=lambda row: row["id"])

    quotas = ({tier: shipped.sizes[tier] for tier in TIERS} if update else DEFAULT_QUOTAS) | asked
    taken = Counter(
        [level["tier"] for level in kept.values()] + [row["ships_in"] for row in pinned.values()]
    )
    room = {tier: max(quotas[tier] - taken[tier], 0) for tier in TIERS}
    assigned = {row["id"]: row for row in policy.assign_timed(contenders, room, minutes)}
    for id in picked.keys() - pinned.keys():
        pinned[id] = assigned.pop(id) if id in assigned else policy.by_technique(rows[id])
    pinned = {id: pinned[id] for id in picked}
    if minutes:
        # Every timed puzzle that differs enough ships, so the bands decide the sizes.
        certain = [rows[id] | {"ships_in": level["tier"]} for id, level in kept.items()] + [
            *pinned.values()
        ]
        assigned = _distinct(Variety(rules, allow_repeats), certain, assigned, timed)
        sizes = Counter(row["ships_in"] for row in [*certain, *assigned.values()])
        quotas = {tier: max(sizes[tier], shipped.sizes[tier]) for tier in TIERS} | asked
    if not any(quotas.values()):
        raise InputError("the pack would have no levels")
    selection = Selection(rules, quotas, Variety(rules, allow_repeats))
    shipped.keep_in(selection, rows)
    for id, row in pinned.items():
        selection.fix(row, picked[id].position, picked[id].place)
    selection.add_timed(list(assigned.values()), timed)
    selection.add_untimed(pool, excluded | retired | timed.keys() | kept.keys() | picked.keys())
    document = pack_document(rules, selection.in_order(), retired)
    if output is not None:
        write_pack(rules, document, output)
    if update:
        shipped.report_changes(document["levels"])
    return document


def _distinct(
    variety: Variety, certain: Sequence[Row], rows: Mapping[str, Row], timed: Mapping[str, Named]
) -> dict[str, Row]:
    for row in certain:
        variety.add(row)
    return {id: row for id, row in rows.items() if take_or_warn(variety, row, timed[id])}


def _minutes(bands: str | Sequence[float] | None, has_times: bool) -> tuple[float, float] | None:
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


def _graded(
    rules: Rules,
    pool: Pool,
    shipped: Mapping[str, Row],
    named: Sequence[Named],
    threads: int | None,
) -> dict[str, Row]:
    """A row for each shipped level, and for each puzzle that a table names by its text or id."""
    texts = {item.id: item.puzzle for item in named if item.puzzle}
    texts |= {id: level["puzzle"] for id, level in shipped.items()}
    texts |= pool.find({item.id for item in named} - texts.keys())
    for item in named:
        if item.id not in texts:
            raise InputError(
                f"{item.place}: no puzzle with this id is known; add a "
                "`puzzle` column, or name its corpus with --from"
            )
    return dict(
        zip(
            texts,
            grade(rules, list(texts.values()), effort=True, threads=threads).to_dicts(),
            strict=True,
        )
    )


def _check_picks(
    picked: Mapping[str, Named],
    rows: Mapping[str, Row],
    kept: Mapping[str, Row],
    excluded: set[str],
) -> None:
    for id, pick in picked.items():
        if rows[id]["status"] != "fair":
            raise InputError(
                f"{pick.place}: only fair puzzles can ship, and this one is {rows[id]['status']}"
            )
        if id in excluded:
            raise InputError(f"{pick.place}: this puzzle is both picked and excluded")
        level = kept.get(id)
        if level and (pick.tier or level["tier"], pick.position or level["position"]) != (
            level["tier"],
            level["position"],
        ):
            raise InputError(
                f"{pick.place}: this level shipped as {level['tier']} "
                f"{level['position']}, and an update moves none"
            )
