"""Refits the simulated player on people's times at classic sudoku and Queens: fit_effort.py DATA.

Prints the parameters for `rust/base/src/rule_file/player.rs`, and how well each measure ranks the
times, also at Tango, which takes no part in the fit. `docs/effort.md` says which tables the folder holds.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pawdoku
import polars as pl
from pawdoku.support.correlation import spearman_interval
from scipy.optimize import least_squares
from scipy.stats import rankdata

FOLDS = 5
# Round numbers, not the defaults: those have seen every puzzle, and would leak into the folds.
START = {
    "line_single": 1.0,
    "naked_single": 0.2,
    "implied_single": 1.0,
    "deduction": 1.0,
    "unit_fill": 1.0,
    "entity_fill": 0.5,
    "same_entity": 1.5,
    "near": 1.5,
    "persistence": 0.3,
    "clutter": 0.8,
    "trial": 1.0,
    "empty_mark": 0.02,
}
POWERS = ("unit_fill", "entity_fill", "clutter")
# Wide steps see past the noise of the runs; a light pull to START holds what the data leave open.
STEP = 0.3
PULL = 0.2
WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
WEEKDAY_WEIGHT = 0.3
"""Squared, so that eleven weekdays count as one time."""


@dataclass(frozen=True)
class Evidence:
    game: str
    table: pl.DataFrame
    """`puzzle`, `seconds` or what stands in for them, and `fold`."""
    weight: float = 1.0

    def effort(self, parameters: dict[str, float]) -> np.ndarray:
        keys = pawdoku.Rules.load(self.game).to_dict() | {"effort": parameters}
        rules, puzzles = pawdoku.Rules.from_dict(keys), self.table["puzzle"]
        return pawdoku.grade(rules, puzzles, effort=True, progress=False)["effort"].to_numpy()

    def misses(self, parameters: dict[str, float]) -> np.ndarray:
        ranks = rankdata(self.effort(parameters)) - rankdata(self.table["seconds"])
        return self.weight * ranks / self.table.height

    def without(self, fold: int) -> "Evidence":
        return replace(self, table=self.table.filter(pl.col("fold") != fold))


def timed(path: Path) -> pl.DataFrame:
    table = pl.read_csv(path, schema_overrides={"puzzle": pl.String})
    return table.with_columns(fold=np.random.default_rng(0).permutation(table.height) % FOLDS)


def daily(folder: Path, game: str) -> list[Evidence]:
    """The boards that have times, and the weekdays of the others."""
    times = timed(folder / game / "times.csv")
    days = pl.read_csv(folder / game / "daily.csv").join(times, "puzzle", "anti")
    day = pl.col("weekday").replace_strict(WEEKDAYS, range(7), default=None)
    days = days.select("puzzle", seconds=day, fold=-1).drop_nulls()
    return [Evidence(game, times), Evidence(game, days, WEEKDAY_WEIGHT)]


def read(folder: Path) -> list[Evidence]:
    classic = Evidence("classic", timed(folder / "cloud-sudoku/times.csv"))
    return [classic, *daily(folder, "queens")]


def fit(evidence: list[Evidence]) -> dict[str, float]:
    """Least squares on the ranks within each table, which is Spearman's correlation."""

    def parameters(shifts: np.ndarray) -> dict[str, float]:
        values = np.array([*START.values()]) * np.exp(shifts)
        return {name: float(f"{value:.3g}") for name, value in zip(START, values, strict=True)}

    def residuals(shifts: np.ndarray) -> np.ndarray:
        # Other runs than the default ones, so that the fit cannot learn their luck.
        tried = parameters(shifts) | {"seed": 1}
        return np.concatenate([*(part.misses(tried) for part in evidence), PULL * shifts])

    def jacobian(shifts: np.ndarray) -> np.ndarray:
        steps = STEP * np.eye(len(START))
        slopes = [residuals(shifts + step) - residuals(shifts - step) for step in steps]
        return np.column_stack(slopes) / (2 * STEP)

    limits = np.array([1.2 if name in POWERS else 4 for name in START])
    start = np.zeros(len(START))
    return parameters(least_squares(residuals, start, jacobian, (-limits, limits), max_nfev=6).x)


def held_out(part: Evidence, fits: list[dict[str, float]]) -> np.ndarray:
    """Effort has no unit, so each fold's values are put as ranks among its own training puzzles."""
    folds, ranks = part.table["fold"].to_numpy(), np.zeros(part.table.height)
    for fold, parameters in enumerate(fits):
        efforts, is_held = part.effort(parameters), folds == fold
        ranks[is_held] = np.searchsorted(np.sort(efforts[~is_held]), efforts[is_held])
    return ranks


def qsolve_steps(puzzle: str) -> int:
    """The steps that `qsolve animate` shows, with its default strategy."""
    regions = puzzle.split(":")[1].translate(str.maketrans("ABCDEFGHIJKLMNOP", "krgybmcwKRGYBMCW"))
    side = round(len(regions) ** 0.5)
    with tempfile.TemporaryDirectory() as folder:
        rows = (regions[start : start + side] for start in range(0, len(regions), side))
        (board := Path(folder, "board.txt")).write_text("\n".join(rows))
        command = ["qsolve", "animate", "--delay", "0", "--file-type", "text", str(board)]
        shown = subprocess.check_output(command, text=True)
    # Each step's second line starts with what to do.
    return len(re.findall(r"^(x out|Fill that in)", shown, re.MULTILINE | re.IGNORECASE))


def report(part: Evidence, fitted: dict[str, float], fits: list[dict[str, float]]) -> None:
    graded = pawdoku.grade(part.game, part.table["puzzle"], effort=True)
    size = "side" if part.game == "queens" else "givens"
    measures = {name: graded[name].to_numpy() for name in (size, "rounds", "score")}
    if part.game == "queens" and shutil.which("qsolve"):
        measures["qsolve's steps"] = np.array([*map(qsolve_steps, part.table["puzzle"])])
    measures |= {
        "effort, defaults": graded["effort"].to_numpy(),
        "effort, unfitted": part.effort(START),
        "effort, fitted on all": part.effort(fitted),
    }
    if fits:
        measures[f"effort, {FOLDS}-fold cross-validated"] = held_out(part, fits)
    against = "seconds" if part.weight == 1 else "the weekday"
    print(f"\n{f'{part.game}: Spearman against {against}':41}{'95% interval':>19}{'n':>6}")
    for name, values in measures.items():
        row = spearman_interval(
            values.astype(float), part.table["seconds"].to_numpy().astype(float)
        )
        print(f"{name:34}{row['spearman']:7.3f}{row['low']:9.3f} to {row['high']:6.3f}{row['n']:6}")


def main(folder: str) -> None:
    evidence = read(Path(folder))
    fitted = fit(evidence)
    print(*(f"{name} = {value}" for name, value in fitted.items()), sep="\n", flush=True)
    fits = [fit([part.without(fold) for part in evidence]) for fold in range(FOLDS)]
    for part in evidence[:2]:
        report(part, fitted, fits)
    for part in daily(Path(folder), "tango"):
        report(part, fitted, [])


if __name__ == "__main__":
    main(*sys.argv[1:])
