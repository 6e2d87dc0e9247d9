"""Draws the docs' pictures: python docs/images/make.py."""

from collections.abc import Iterable
from pathlib import Path

import pawdoku
from pawdoku.rendering import plots


def first_use(rules: str, puzzles: Iterable[str], technique: str) -> str:
    return next(
        puzzle.to_svg(index)
        for puzzle in (pawdoku.Puzzle(rules, text) for text in puzzles)
        for index, step in enumerate(puzzle.steps(only_needed=True))
        if step.technique == technique
    )


here = Path(__file__).parent
rows = pawdoku.generate("pets", 5000, seed=1, effort=True)
(here / "board.svg").write_text(
    first_use("pets", rows.filter(tier="medium")["puzzle"], "intersection"), encoding="utf-8"
)
(here / "queens.svg").write_text(
    first_use("queens", pawdoku.generate("queens", 50, tier="hard", seed=1)["puzzle"], "fish"),
    encoding="utf-8",
)
for name in pawdoku.Rules.built_in():
    shown = pawdoku.Puzzle(name, pawdoku.generate(name, 1, tier="medium", seed=1)["puzzle"][0])
    (here / "games" / f"{name}.svg").write_text(shown.to_svg(), encoding="utf-8")
plot = plots.histogram("Effort of 5,000 Pets puzzles", rows.select("tier", value="effort"))
with plots.Plotter() as plotter:
    (here / "effort.svg").write_text(plotter.draw(plot), encoding="utf-8")
