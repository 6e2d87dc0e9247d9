"""Draws the docs' pictures: python docs/images/make.py."""

import re
import tempfile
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


def tutorial_rules(page: Path) -> pawdoku.Rules:
    """From the files that the page tells its reader to save."""
    blocks = re.findall(
        r"`([\w/]+\.\w+)`\.\n\n```(?:toml|xml)\n(.*?)```", page.read_text("utf-8"), re.S
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, content in blocks:
            (path := Path(folder, name)).parent.mkdir(exist_ok=True)
            with path.open("a", encoding="utf-8") as stream:
                stream.write(content)
        return pawdoku.Rules.load(Path(folder, blocks[0][0]))


here = Path(__file__).parent
harbour = tutorial_rules(here.parent / "tutorial-daily.md")
shown = pawdoku.Puzzle(harbour, pawdoku.generate(harbour, 1, tier="medium", seed=1)["puzzle"][0])
(here / "harbour.svg").write_text(shown.to_svg(solved=True), encoding="utf-8")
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
