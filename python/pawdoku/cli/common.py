"""What the commands share: the app, common options and output."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import pawdoku
from pawdoku.support.decoding import printable

if TYPE_CHECKING:
    import polars as pl

# The framed help cuts long flags short, and shows switches as if they took a value.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

RulesArgument = Annotated[
    str, typer.Argument(metavar="RULES", help="A built-in name or a rule file.")
]
Seed = Annotated[int | None, typer.Option(help="Repeats a run; drawn and reported if absent.")]
Side = Annotated[
    str | None, typer.Option(metavar="MIN..MAX", help="Board sizes, for rules without boxes.")
]
Symmetry = Annotated[
    str | None,
    typer.Option(help="half-turn, quarter-turn, mirror or diagonal: of clues, givens and regions."),
]
AllRules = Annotated[bool, typer.Option("--all-rules", help="Only puzzles that need every rule.")]
MinCrux = Annotated[
    float | None,
    typer.Option(metavar="SHARE", help="Only puzzles whose last hardest step comes this late."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Threads = Annotated[int | None, typer.Option(help="Default: every core.")]
Column = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column that holds the puzzles, if in doubt.")
]
Clock = Annotated[
    str | None,
    typer.Option(metavar="minutes|hours", help="What the 3 counts in a time such as 3:20:00."),
]
Messages = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A translation; see `pawdoku rules messages`.")
]
OutputFolder = Annotated[
    Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")
]


def _print_version(asked: bool) -> None:
    if asked:
        print(f"pawdoku {pawdoku.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Generate, solve, grade and pack logic puzzles from rule files."""


def tell(message: str) -> None:
    """A message on standard error; its line breaks are kept and other control characters shown."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))


def deliver(batches: Iterable[pl.DataFrame], output: Path | None) -> None:
    from pawdoku.rendering.terminal import result_lines

    if output:
        pawdoku.write_table(batches, output)
        tell(f"wrote {output}")
    else:
        print_lines(result_lines(batches))
