"""`pawdoku analyze`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

import pawdoku
from pawdoku.cli.common import AsJson, Clock, app, print_lines, tell


@app.command()
def analyze(
    table: Annotated[
        Path, typer.Argument(metavar="FILE|DIR", help="Any table, a corpus or a pack.")
    ],
    against: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Correlate each measure with this.")
    ] = None,
    clock: Clock = None,
    as_json: AsJson = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="REPORT.html")] = None,
) -> None:
    """Show what a table of puzzles holds."""
    from pawdoku.analysis.lines import summary_lines

    summary = pawdoku.analyze(table, against=against, output=output, clock=clock)
    if as_json:
        print(json.dumps(summary))
    elif not output:
        print_lines(summary_lines(summary))
    if output:
        tell(f"wrote {output}")
