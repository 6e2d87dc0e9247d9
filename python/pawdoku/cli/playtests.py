"""`pawdoku playtest` and `calibrate`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

import pawdoku
from pawdoku.cli.common import (
    AsJson,
    Clock,
    Column,
    Messages,
    OutputFolder,
    RulesArgument,
    Seed,
    app,
    print_lines,
)


@app.command()
def playtest(
    rules: RulesArgument,
    file: Annotated[Path, typer.Argument(help="A corpus, a pack or a file of puzzles.")],
    players: Annotated[int, typer.Option(help="How many pages to write.")],
    output: OutputFolder,
    batch: Annotated[
        int | None,
        typer.Option(
            help="Puzzles for each player, after a warm-up.",
            show_default="10, or enough for a fit",
        ),
    ] = None,
    plays: Annotated[int, typer.Option(help="Players for each puzzle.")] = 3,
    assists: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="For every player: crosses, shading, or both with a comma."
        ),
    ] = None,
    exclude: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Puzzles already played, such as times.csv."),
    ] = None,
    column: Column = None,
    messages: Messages = None,
    seed: Seed = None,
) -> None:
    """Deal puzzles into batches, one page for each player."""
    pawdoku.playtest(
        rules,
        file,
        output,
        players=players,
        batch=batch,
        plays=plays,
        assists=assists or (),
        exclude=exclude or (),
        column=column,
        messages=messages,
        seed=seed,
    )


@app.command()
def calibrate(
    rules: RulesArgument,
    logs: Annotated[
        list[Path],
        typer.Argument(metavar="LOG...", help="Results files, folders of them, or tables."),
    ],
    output: OutputFolder,
    practice: Annotated[bool, typer.Option(help="Whether the rows are in play order.")] = True,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Name bad rows and go on without them.")
    ] = False,
    column: Column = None,
    clock: Clock = None,
    as_json: AsJson = False,
) -> None:
    """Fit the grader to players' solve times.

    The times are corrected for player and practice.
    """
    from pawdoku.playtests.summary import calibration_lines

    summary = pawdoku.calibrate(
        rules, logs, output, practice=practice, skip_bad=skip_bad, column=column, clock=clock
    )
    print_lines([json.dumps(summary)] if as_json else calibration_lines(summary))
