"""Draws the docs' pictures: python docs/images/make.py."""

from pathlib import Path

import pawdoku
from pawdoku.rendering import plots

here = Path(__file__).parent
rows = pawdoku.generate("pets", 5000, seed=1, effort=True)
puzzle = pawdoku.Puzzle("pets", rows.filter(tier="medium")["puzzle"][0])
steps = puzzle.steps(only_needed=True)
step = next(index for index, step in enumerate(steps) if step.technique == "intersection")
(here / "board.svg").write_text(puzzle.to_svg(step), encoding="utf-8")
queens = pawdoku.Puzzle("queens", pawdoku.generate("queens", 1, tier="hard", seed=1)["puzzle"][0])
techniques = [step.technique for step in queens.steps(only_needed=True)]
(here / "queens.svg").write_text(queens.to_svg(techniques.index("fish")), encoding="utf-8")
for name in pawdoku.Rules.built_in():
    shown = pawdoku.Puzzle(name, pawdoku.generate(name, 1, tier="medium", seed=1)["puzzle"][0])
    (here / "games" / f"{name}.svg").write_text(shown.to_svg(), encoding="utf-8")
plot = plots.histogram("Effort of 5,000 Pets puzzles", rows.select("tier", value="effort"))
with plots.Plotter() as plotter:
    (here / "effort.svg").write_text(plotter.draw(plot), encoding="utf-8")
