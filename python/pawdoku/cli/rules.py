"""`pawdoku rules` and `engine`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

import pawdoku
from pawdoku.cli.common import (
    AsJson,
    Messages,
    OutputFolder,
    RulesArgument,
    Seed,
    Threads,
    app,
    print_lines,
    tell,
)
from pawdoku.records import EXPLORE_TRIES, MAX_CASES, MAX_NOTES

MaxNotes = Annotated[int, typer.Option(help="A pack's limit on notes.")]
MaxCases = Annotated[int, typer.Option(help="A pack's limit on cases.")]

rules_app = typer.Typer(no_args_is_help=True, help="Look at rule sets.")
app.add_typer(rules_app, name="rules")


@rules_app.command("list")
def list_rules() -> None:
    """List the built-in rule sets."""
    import polars as pl

    from pawdoku.rendering.terminal import aligned

    rows = [
        {
            "name": rules.name,
            "title": rules.title,
            "entities": ", ".join(rules.entities),
            "clues": ", ".join(rules.clues),
            "terrain": ", ".join(rules.terrain),
            "marks": ", ".join(rules.marks),
        }
        for rules in map(pawdoku.Rules.load, pawdoku.Rules.built_in())
    ]
    print_lines(aligned(pl.DataFrame(rows)))


@rules_app.command()
def show(rules: RulesArgument, messages: Messages = None) -> None:
    """Print a rule file, and what the engine makes of it."""
    import polars as pl

    from pawdoku.rendering.terminal import aligned

    loaded = pawdoku.Rules.load(rules, messages)
    techniques = pl.DataFrame(
        [{"technique": name, **row} for name, row in loaded.techniques.items()]
    )
    if sys.stdout.isatty():
        print_lines(loaded.source.expandtabs().splitlines())
    else:
        print(loaded.source.removesuffix("\n"))
    print_lines(
        ["", *(f"# {line}".rstrip() for line in [*loaded.sentences, "", *aligned(techniques)])]
    )


@rules_app.command("messages")
def print_messages(rules: RulesArgument, messages: Messages = None) -> None:
    """Print all that players read, as a catalogue to translate."""
    catalogue = pawdoku.Rules.load(rules, messages).messages
    print(json.dumps(catalogue, indent=2, ensure_ascii=sys.stdout.isatty()))


@app.command()
def engine(output: OutputFolder) -> None:
    """Write the engine for browsers and Node.

    It comes with types and an example.
    """
    pawdoku.write_engine(output)


@rules_app.command()
def check(
    rules: RulesArgument,
    max_notes: MaxNotes = MAX_NOTES,
    max_cases: MaxCases = MAX_CASES,
    threads: Threads = None,
    as_json: AsJson = False,
) -> None:
    """Try a rule idea: yield, tiers, weak points and what helps."""
    from pawdoku.analysis.rule_check import check_lines

    found = pawdoku.check_rules(rules, max_notes=max_notes, max_cases=max_cases, threads=threads)
    print_lines([json.dumps(found)] if as_json else check_lines(found))
    raise typer.Exit(0 if found["puzzles"] else 1)


@rules_app.command()
def compare(
    rules: Annotated[list[str], typer.Argument(help="Built-in names or rule files.")],
    max_notes: MaxNotes = MAX_NOTES,
    max_cases: MaxCases = MAX_CASES,
    threads: Threads = None,
    as_json: AsJson = False,
) -> None:
    """Put the figures of several games side by side."""
    from pawdoku.analysis.rule_check.comparison import comparison_lines

    games = pawdoku.compare_rules(*rules, max_notes=max_notes, max_cases=max_cases, threads=threads)
    print_lines([json.dumps(games)] if as_json else comparison_lines(games))


@rules_app.command()
def explore(
    rules: RulesArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")
    ] = None,
    n: Annotated[int, typer.Option("-n", help="How many games to keep.")] = 5,
    tries: Annotated[int, typer.Option(help="How many variations to try.")] = EXPLORE_TRIES,
    keep: Annotated[str, typer.Option(metavar="1,3", help="Rules that stay as they are.")] = "",
    max_notes: MaxNotes = MAX_NOTES,
    max_cases: MaxCases = MAX_CASES,
    seed: Seed = None,
    threads: Threads = None,
) -> None:
    """Search variations of a rule file for better games."""
    from pawdoku.analysis.exploration.outputs import discovery_lines

    found = pawdoku.explore_rules(
        rules,
        n,
        output,
        tries=tries,
        keep=keep,
        max_notes=max_notes,
        max_cases=max_cases,
        seed=seed,
        threads=threads,
    )
    print_lines(discovery_lines(found))
    tell(f"wrote {output}" if output else "to keep them as rule files, name a folder with -o")
