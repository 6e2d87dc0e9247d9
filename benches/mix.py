"""What kind of puzzles each built-in game gives: mix.py [GAME...].

Speed must not be bought with duller puzzles. To compare, run it with PYTHONPATH at another commit's package.
"""

import json
import sys
import tempfile
from pathlib import Path

import pawdoku
import polars as pl

USUAL = 2000
FEWER = dict.fromkeys(["akari", "binairo", "minesweeper", "paddock", "star-battle", "tango"], 300)


def describe(name: str) -> str:
    count = FEWER.get(name, USUAL)
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus")
        pawdoku.generate_corpus(name, count, corpus, seed=1, effort=True, progress=False)
        rows = pl.read_parquet(corpus / "*.parquet")
        duplicates = json.loads((corpus / "manifest.json").read_bytes())["duplicates"]
    tiers = "/".join(
        f"{100 * (rows['tier'] == tier).mean():.0f}" for tier in ("easy", "medium", "hard")
    )
    efforts = "/".join(f"{rows['effort'].quantile(share):.1f}" for share in (0.1, 0.5, 0.9))
    shown = f"{rows['clues'].mean():.1f} + {rows['givens'].mean():.1f}"
    return f"{name:18}{count:6}{tiers:>11}{shown:>16}{efforts:>18}{duplicates / count:12.2%}"


if __name__ == "__main__":
    print(
        f"{'':18}{'n':>6}{'tiers, %':>11}{'clues + givens':>16}{'effort 10/50/90%':>18}{'duplicates':>12}"
    )
    for name in sys.argv[1:] or pawdoku.Rules.built_in():
        print(describe(name), flush=True)
