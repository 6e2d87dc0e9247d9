"""`pawdoku pack` and `verify`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import pawdoku
from pawdoku.cli.common import (
    AllRules,
    Clock,
    Column,
    Messages,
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
from pawdoku.records import MAX_CASES, MAX_NOTES
from pawdoku.support.english import counted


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
    corpus: Annotated[
        Path | None, typer.Option("--from", help="A corpus or a file of puzzles.")
    ] = None,
    times: Annotated[
        Path | None, typer.Option(help="A table of `seconds` and `puzzle` or `id`.")
    ] = None,
    bands: Annotated[
        str | None, typer.Option(metavar="3,7", help="Cut by minutes in place of quotas.")
    ] = None,
    picks: Annotated[
        Path | None, typer.Option(help="A table that pins `tier` or `position`.")
    ] = None,
    exclude: Annotated[
        list[Path] | None, typer.Option(help="A pack or a list to leave out; repeatable.")
    ] = None,
    update: Annotated[Path | None, typer.Option(help="A shipped pack whose levels stay.")] = None,
    max_notes: int = MAX_NOTES,
    max_cases: int = MAX_CASES,
    all_rules: AllRules = False,
    min_crux: MinCrux = None,
    allow_repeats: Annotated[
        bool, typer.Option("--allow-repeats", help="Admit repeated solutions and near-copies.")
    ] = False,
    column: Column = None,
    clock: Clock = None,
    messages: Messages = None,
    seed: Seed = None,
    threads: Threads = None,
) -> None:
    """Assemble the levels that a game ships."""
    pawdoku.pack(
        rules,
        output,
        easy=easy,
        medium=medium,
        hard=hard,
        side=side,
        symmetry=symmetry,
        curve=curve,
        corpus=corpus,
        times=times,
        bands=bands,
        picks=picks,
        exclude=exclude or (),
        update=update,
        max_notes=max_notes,
        max_cases=max_cases,
        all_rules=all_rules,
        min_crux=min_crux,
        allow_repeats=allow_repeats,
        column=column,
        clock=clock,
        messages=messages,
        seed=seed,
        threads=threads,
    )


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
