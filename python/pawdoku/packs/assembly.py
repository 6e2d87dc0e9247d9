"""`pack`: from the designer's inputs to the files of a pack."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from pawdoku import engine
from pawdoku.errors import InputError
from pawdoku.files.request import Reading
from pawdoku.files.tables import Source, one_or_many
from pawdoku.grading.limits import Limits
from pawdoku.packs import teaching
from pawdoku.packs.candidate import Candidate
from pawdoku.packs.candidates import Pool
from pawdoku.packs.exports import pack_document, write_pack
from pawdoku.packs.inputs import read_excluded, read_picks, read_times
from pawdoku.packs.lessons import with_lessons
from pawdoku.packs.planning import Inputs, Plan, grade_named, make_plan, minutes_of
from pawdoku.packs.policy import CURVES
from pawdoku.packs.selection import Selection
from pawdoku.packs.updates import Shipped
from pawdoku.packs.variety import Variety
from pawdoku.records import MAX_CASES, MAX_NOTES, TIERS, Pack
from pawdoku.rules import Messages, Rules, RulesLike
from pawdoku.support.decoding import PathLike
from pawdoku.support.options import Range, seed_or_drawn, side_range, whole_number

MAX_QUOTA = 5000


def pack(
    rules: RulesLike,
    output: PathLike | None = None,
    *,
    easy: int | None = None,
    medium: int | None = None,
    hard: int | None = None,
    side: Range | None = None,
    symmetry: str | None = None,
    curve: str | None = None,
    corpus: Source | None = None,
    times: Source | None = None,
    bands: str | Sequence[float] | None = None,
    picks: Source | None = None,
    exclude: Source | Iterable[Source] = (),
    update: PathLike | None = None,
    max_notes: int = MAX_NOTES,
    max_cases: int = MAX_CASES,
    all_rules: bool = False,
    min_crux: float | None = None,
    allow_repeats: bool = False,
    column: str | None = None,
    clock: str | None = None,
    messages: Messages | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Pack:
    """Assemble a pack and return it; with `output`, write its files there. See `docs/packs.md`."""
    rules = Rules.load(rules, messages)
    reading, quotas = Reading(rules, column, clock), zip(TIERS, (easy, medium, hard), strict=True)
    limits = Limits.of(max_notes, max_cases).with_filters(rules, all_rules, min_crux)
    inputs = Inputs(
        quotas={tier: whole_number(tier, n, 0, MAX_QUOTA) for tier, n in quotas if n is not None},
        bands=minutes_of(bands, times is not None),
        excluded=(excluded := read_excluded(one_or_many(exclude), rules, reading)),
        timed={} if times is None else read_times(times, rules, reading),
        picked={} if picks is None else read_picks(picks, rules, reading),
        shipped=Shipped(rules, update, excluded),
    )
    pool = Pool(
        rules, corpus, reading, limits, seed_or_drawn(seed), threads, side_range(side), symmetry
    )
    curve = _curve(curve, inputs.shipped)
    graded = grade_named(inputs, pool)
    plan = make_plan(inputs, graded, limits, Variety(rules, allow_repeats))
    selection = Selection(rules, plan.quotas, Variety(rules, allow_repeats), curve)
    _add_named(selection, plan, inputs, graded)
    barred = inputs.excluded | inputs.retired | graded.keys()
    if curve == "teach":
        teaching.fill(rules, selection, pool, barred)
    selection.add_untimed(pool, barred)
    levels = selection.in_order()
    levels = with_lessons(rules, levels) if curve == "teach" else levels
    document = pack_document(rules, levels, inputs.retired)
    if output is not None:
        write_pack(rules, document, output)
    if inputs.shipped.is_update:
        inputs.shipped.report_changes(document["levels"])
    return document


def _curve(asked: str | None, shipped: Shipped) -> str:
    """An update keeps a pack teaching."""
    if asked is None:
        return (
            "teach" if any(level.get("teaches") for level in shipped.levels.values()) else "score"
        )
    if asked not in CURVES:
        raise InputError(f"unknown curve {asked!r}; {engine.suggest(str(asked), CURVES)}")
    return asked


def _add_named(
    selection: Selection, plan: Plan, inputs: Inputs, graded: Mapping[str, Candidate]
) -> None:
    inputs.shipped.keep_in(selection, graded)
    for candidate in plan.pinned:
        pick = inputs.picked[candidate.id]
        selection.fix(candidate, pick.position, pick.place)
    selection.add_timed(plan.timed, inputs.timed)
