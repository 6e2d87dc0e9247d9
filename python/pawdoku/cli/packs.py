"""`pawdoku pack`."""

from __future__ import annotations

import pawdoku
from pawdoku.cli.common import OutputFolder, RulesArgument, Seed, app, tell


@app.command()
def pack(
    rules: RulesArgument,
    output: OutputFolder,
    easy: int = 30,
    medium: int = 50,
    hard: int = 70,
    seed: Seed = None,
) -> None:
    """Assemble the levels that a game ships."""
    document = pawdoku.pack(rules, output, easy=easy, medium=medium, hard=hard, seed=seed)
    tell(f"wrote {len(document['levels'])} levels to {output / 'pack.json'}")
