"""`pawdoku generate`, `grade` and `explain`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

import pawdoku
from pawdoku._engine import PATIENCE
from pawdoku.cli.common import RulesArgument, Seed, Threads, app, deliver
from pawdoku.files.writing import check_extension
from pawdoku.rendering.terminal import explanation

OutputFile = Annotated[
    Path | None, typer.Option("--output", "-o", help="A .csv, .jsonl, .parquet or .txt file.")
]


@app.command()
def generate(
    rules: RulesArgument,
    n: Annotated[int, typer.Option("-n", help="How many puzzles.")] = 10,
    tier: Annotated[str | None, typer.Option(help="easy, medium or hard.")] = None,
    clues: Annotated[str | None, typer.Option(metavar="MIN..MAX")] = None,
    givens: Annotated[str | None, typer.Option(metavar="MIN..MAX")] = None,
    seed: Seed = None,
    threads: Threads = None,
    patience: Annotated[
        int, typer.Option(help="Fruitless attempts in a row before giving up.")
    ] = PATIENCE,
    output: OutputFile = None,
) -> None:
    """Generate distinct puzzles that are fair, irreducible and graded."""
    if output:
        check_extension(output)
    try:
        rows = pawdoku.generate(
            rules,
            n,
            tier=tier,
            clues=clues,
            givens=givens,
            seed=seed,
            threads=threads,
            patience=patience,
        )
    except pawdoku.GenerationError as error:
        if error.found.height:
            deliver([error.found], output and output.with_suffix(f".partial{output.suffix}"))
        raise
    deliver([rows], output)


@app.command()
def grade(
    rules: RulesArgument,
    file: Annotated[
        Path, typer.Argument(help="Puzzles as text, or a table with a `puzzle` column.")
    ],
    threads: Threads = None,
    output: OutputFile = None,
) -> None:
    """Solve and grade the puzzles of a file."""
    deliver(pawdoku.grade_file(rules, file, threads=threads), output)


@app.command()
def explain(
    rules: RulesArgument, puzzle: Annotated[str, typer.Argument(help="Puzzle text.")]
) -> None:
    """Solve one puzzle step by step."""
    console = Console()
    for part in explanation(pawdoku.Puzzle(rules, puzzle)):
        console.print(part)
