"""`pawdoku pack`, `daily` and `verify`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import pawdoku
from pawdoku.cli.common import (
    Clock,
    Column,
    MinCrux,
    OutputFolder,
    RulesArgument,
    Seed,
    Side,
    Symmetry,
    Threads,
    app,
    print_lines,
    tell,
)
from pawdoku.packs.dates import USUAL_WEEK
from pawdoku.records import MAX_CASES, MAX_NOTES
from pawdoku.support.english import counted

# None is "not given", which under --update keeps the pack's own choice.
Corpus = Annotated[Path | None, typer.Option("--from", help="A corpus or a file of puzzles.")]
Exclude = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE", help="A pack or a list to leave out, with its near-copies; repeatable."
    ),
]
Update = Annotated[
    Path | None,
    typer.Option(
        help="A shipped pack, whose levels and choices stay. "
        "`none` drops its --side, --symmetry or --messages."
    ),
]
Migrate = Annotated[
    bool, typer.Option("--migrate", help="With --update: carry the levels over to changed rules.")
]
MaxNotes = Annotated[int | None, typer.Option(help=f"{MAX_NOTES} by default.")]
MaxCases = Annotated[int | None, typer.Option(help=f"{MAX_CASES} by default.")]
AllRules = Annotated[bool | None, typer.Option(help="Only puzzles that need every rule.")]
AllowRepeats = Annotated[
    bool | None, typer.Option(help="Admit repeated solutions and near-copies.")
]
Messages = Annotated[
    str | None, typer.Option(metavar="FILE", help="A translation; see `pawdoku rules messages`.")
]


@app.command()
def pack(
    rules: RulesArgument,
    output: OutputFolder,
    easy: Annotated[int | None, typer.Option(help="Levels; 30 by default.")] = None,
    medium: Annotated[int | None, typer.Option(help="Levels; 50 by default.")] = None,
    hard: Annotated[int | None, typer.Option(help="Levels; 70 by default.")] = None,
    side: Side = None,
    symmetry: Symmetry = None,
    curve: Annotated[
        str | None,
        typer.Option(help="The order of untimed levels: score (default), effort or teach."),
    ] = None,
    corpus: Corpus = None,
    times: Annotated[
        Path | None, typer.Option(help="A table of `seconds` and `puzzle` or `id`.")
    ] = None,
    bands: Annotated[
        str | None, typer.Option(metavar="3,7", help="Cut by minutes in place of quotas.")
    ] = None,
    picks: Annotated[
        Path | None, typer.Option(help="A table that pins `tier` or `position`.")
    ] = None,
    exclude: Exclude = None,
    update: Update = None,
    migrate: Migrate = False,
    publish: Annotated[
        bool | None, typer.Option(help="A page for the public, without the testers' controls.")
    ] = None,
    max_notes: MaxNotes = None,
    max_cases: MaxCases = None,
    all_rules: AllRules = None,
    min_crux: MinCrux = None,
    allow_repeats: AllowRepeats = None,
    column: Column = None,
    clock: Clock = None,
    messages: Messages = None,
    seed: Seed = None,
    threads: Threads = None,
) -> None:
    """Assemble the levels that a game ships."""
    pawdoku.pack(**locals())


@app.command()
def daily(
    rules: RulesArgument,
    output: OutputFolder,
    start: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="The first day. An update knows it.")
    ] = None,
    days: Annotated[
        int | None, typer.Option(help="365 by default. With --update, the new total.")
    ] = None,
    week: Annotated[
        str | None,
        typer.Option(
            metavar="TIERS", help=f"From Monday to Sunday; by default {', '.join(USUAL_WEEK)}."
        ),
    ] = None,
    corpus: Corpus = None,
    exclude: Exclude = None,
    update: Update = None,
    migrate: Migrate = False,
    side: Side = None,
    symmetry: Symmetry = None,
    max_notes: MaxNotes = None,
    max_cases: MaxCases = None,
    all_rules: AllRules = None,
    min_crux: MinCrux = None,
    allow_repeats: AllowRepeats = None,
    column: Column = None,
    messages: Messages = None,
    seed: Seed = None,
    threads: Threads = None,
) -> None:
    """Make a puzzle for each day, and a page to publish.

    They get harder from Monday to Sunday.
    """
    pawdoku.daily(**locals())


@app.command()
def verify(pack: Annotated[Path, typer.Argument(help="A pack.json, or its folder.")]) -> None:
    """Prove every level of a pack again, and name each fault."""
    result = pawdoku.verify(pack)
    for warning in result.warnings:
        tell(f"warning: {warning}")
    print_lines(
        [
            *result.faults,
            f"{counted(result.levels, 'level')}, {counted(len(result.faults), 'fault')}",
        ]
    )
    raise typer.Exit(0 if result else 1)
