"""`pawdoku generate`, `grade`, `explain`, `edit` and `puzzlink`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import pawdoku
from pawdoku.cli.common import (
    AllRules,
    Column,
    Messages,
    MinCrux,
    RulesArgument,
    Seed,
    Side,
    Symmetry,
    Threads,
    app,
    deliver,
    print_lines,
)
from pawdoku.engine import PATIENCE

Effort = Annotated[bool, typer.Option("--effort", help="Add effort, notes and empty_marks.")]
Structure = Annotated[bool, typer.Option("--structure", help="Add needed_rules and crux.")]
OutputFile = Annotated[
    Path | None, typer.Option("--output", "-o", help="A .csv, .jsonl, .parquet or .txt file.")
]


@app.command()
def generate(
    rules: RulesArgument,
    n: Annotated[int, typer.Option("-n", help="How many puzzles.")] = 10,
    tier: Annotated[str | None, typer.Option(help="easy, medium or hard.")] = None,
    side: Side = None,
    clues: Annotated[str | None, typer.Option(metavar="MIN..MAX")] = None,
    givens: Annotated[str | None, typer.Option(metavar="MIN..MAX")] = None,
    hardest: Annotated[
        str | None, typer.Option(metavar="NAME", help="The hardest technique of every puzzle.")
    ] = None,
    symmetry: Symmetry = None,
    sketch: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Puzzle text to keep; nothing is shown on its x cells."),
    ] = None,
    effort: Effort = False,
    structure: Structure = False,
    all_rules: AllRules = False,
    min_crux: MinCrux = None,
    max_notes: Annotated[
        int | None, typer.Option(metavar="N", help="The most deductions to hold in the head.")
    ] = None,
    max_cases: Annotated[
        int | None, typer.Option(metavar="N", help="The most cases in any step.")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    patience: Annotated[
        int, typer.Option(help="Fruitless attempts in a row before giving up.")
    ] = PATIENCE,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE|DIR",
            help="A .csv, .jsonl, .parquet or .txt file, or a folder for a corpus that can be resumed.",
        ),
    ] = None,
) -> None:
    """Generate distinct puzzles: fair, irreducible and graded."""
    from pawdoku.files.writing import names_a_folder
    from pawdoku.generation.run import GenerateOptions

    options = GenerateOptions(
        tier=tier,
        side=side,
        clues=clues,
        givens=givens,
        hardest=hardest,
        symmetry=symmetry,
        sketch=sketch,
        effort=effort,
        structure=structure,
        all_rules=all_rules,
        min_crux=min_crux,
        max_notes=max_notes,
        max_cases=max_cases,
        seed=seed,
        threads=threads,
        patience=patience,
        executor=scheduler,
    )
    if output and names_a_folder(output):
        pawdoku.generate_corpus(rules, n, output, **options)
    else:
        deliver(pawdoku.generate_batches(rules, n, **options), Path(output) if output else None)


@app.command()
def grade(
    rules: RulesArgument,
    file: Annotated[Path, typer.Argument(help="Puzzles as text, or a table that holds them.")],
    column: Column = None,
    effort: Effort = False,
    structure: Structure = False,
    threads: Threads = None,
    output: OutputFile = None,
) -> None:
    """Solve and grade the puzzles of a file."""
    from pawdoku.grading.from_files import naming_other_columns

    batches = pawdoku.grade_file(
        rules, file, column=column, effort=effort, structure=structure, threads=threads
    )
    is_brief = output is None or output.suffix.lower() == ".txt"
    deliver(
        naming_other_columns(batches, pawdoku.Rules.load(rules), file) if is_brief else batches,
        output,
    )


# A puzzle may start with a dash.
@app.command(context_settings={"ignore_unknown_options": True})
def explain(
    rules: RulesArgument,
    puzzle: Annotated[str, typer.Argument(help="Puzzle text.")],
    messages: Messages = None,
) -> None:
    """Solve one puzzle step by step."""
    from rich.console import Console

    from pawdoku.rendering.terminal import explanation

    loaded, console = pawdoku.Puzzle(rules, puzzle, messages=messages), Console()
    row = loaded.grade()
    steps = (
        [] if row["status"] == "unsolvable" else loaded.steps(only_needed=row["status"] == "fair")
    )
    for part in explanation(loaded.rules, row, steps):
        console.print(part)


@app.command(context_settings={"ignore_unknown_options": True})
def edit(
    rules: RulesArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="EDIT.html")],
    puzzle: Annotated[
        str | None, typer.Argument(help="Puzzle text; a blank board if absent.")
    ] = None,
    messages: Messages = None,
) -> None:
    """Write a page on which to draw a puzzle and see its grade."""
    pawdoku.write_editor(rules, output, puzzle, messages=messages)


@app.command()
def puzzlink(
    rules: RulesArgument,
    file: Annotated[Path, typer.Argument(help="Star Battle or Queens puzzles, or a pack.")],
    column: Column = None,
) -> None:
    """Print each puzzle of a file as a puzz.link address."""
    from pawdoku.files.batches import LINE
    from pawdoku.files.request import Reading
    from pawdoku.files.tables import batches_of

    loaded = pawdoku.Rules.load(rules)
    for batch in batches_of(file, ["puzzle"], Reading(loaded, column)):
        for line, text in batch.select(LINE, "puzzle").rows():
            try:
                print_lines([pawdoku.Puzzle(loaded, text).to_puzzlink()])
            except pawdoku.PuzzleError as error:
                raise pawdoku.PuzzleError(f"{file}, line {line}: {error}") from None
