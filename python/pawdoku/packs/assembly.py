"""`pack` and `daily`: choices, then candidates, a selection, the document and its files."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date

from pawdoku.files.request import Reading
from pawdoku.files.tables import Source
from pawdoku.packs import weekdays
from pawdoku.packs.dates import Calendar
from pawdoku.packs.inputs import read_picks, read_times
from pawdoku.packs.job import Job, Order
from pawdoku.packs.planning import Inputs, make_plan, minutes_of, quotas_of
from pawdoku.packs.teaching.filling import fill_to_teach
from pawdoku.packs.teaching.lessons import with_lessons
from pawdoku.records import Pack
from pawdoku.rules import Messages, RulesLike
from pawdoku.support.decoding import PathLike
from pawdoku.support.options import Range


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
    exclude: Source | Iterable[Source] | None = (),
    update: PathLike | None = None,
    migrate: bool = False,
    publish: bool | None = None,
    max_notes: int | None = None,
    max_cases: int | None = None,
    all_rules: bool | None = None,
    min_crux: float | None = None,
    allow_repeats: bool | None = None,
    column: str | None = None,
    clock: str | None = None,
    messages: Messages | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Pack:
    """Assemble a pack and return it; with `output`, write its files there. See `docs/packs.md`.

    A choice that is None is the default, or under `update` what the pack was made with.
    """
    order = Order.of(
        rules,
        messages,
        update,
        migrate,
        curve=curve,
        publish=publish,
        side=side,
        symmetry=symmetry,
        max_notes=max_notes,
        max_cases=max_cases,
        all_rules=all_rules,
        min_crux=min_crux,
        allow_repeats=allow_repeats,
    )
    rules, reading = order.rules, Reading(order.rules, column, clock)
    inputs = Inputs(
        quotas=quotas_of(easy, medium, hard),
        bands=minutes_of(bands, times is not None),
        timed={} if times is None else read_times(times, rules, reading),
        picked={} if picks is None else read_picks(picks, rules, reading),
    )
    job = Job(order, corpus, exclude, reading, seed, threads)
    plan = make_plan(inputs, job)
    selection = job.selection(plan.quotas)
    for candidate in plan.pinned:
        pick = inputs.picked[candidate.id]
        selection.fix(candidate, pick.position, pick.place)
    selection.add_timed(plan.timed, inputs.timed)
    barred = job.barred | inputs.timed.keys() | inputs.picked.keys()
    teaches = order.choices.curve == "teach"
    if teaches:
        fill_to_teach(selection, job.pool, barred)
    selection.add_untimed(job.pool, barred)
    levels = selection.in_order()
    return job.finish(with_lessons(rules, levels) if teaches else levels, output)


def daily(
    rules: RulesLike,
    output: PathLike | None = None,
    *,
    start: date | str | None = None,
    days: int | None = None,
    week: str | Sequence[str] | None = None,
    corpus: Source | None = None,
    exclude: Source | Iterable[Source] | None = (),
    update: PathLike | None = None,
    migrate: bool = False,
    side: Range | None = None,
    symmetry: str | None = None,
    max_notes: int | None = None,
    max_cases: int | None = None,
    all_rules: bool | None = None,
    min_crux: float | None = None,
    allow_repeats: bool | None = None,
    column: str | None = None,
    messages: Messages | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Pack:
    """A pack with a level for each day, rising from Monday to Sunday. See `docs/publishing.md`.

    The keywords that it shares with `pack` mean the same.
    """
    order = Order.of(
        rules,
        messages,
        update,
        migrate,
        daily=True,
        publish=True,
        side=side,
        symmetry=symmetry,
        max_notes=max_notes,
        max_cases=max_cases,
        all_rules=all_rules,
        min_crux=min_crux,
        allow_repeats=allow_repeats,
    )
    calendar = Calendar.of(start, days, week, order.original.document if order.original else None)
    job = Job(order, corpus, exclude, Reading(order.rules, column), seed, threads)
    levels = weekdays.fill(calendar.days(), job.selection(calendar.quotas()), job.pool, job.barred)
    return job.finish(levels, output, calendar.weeks)
