"""Refits the simulated player on solve times of classic sudoku: fit_effort.py TIMES.csv.

Prints the parameters for `rust/core/src/rules/player.rs`, and how well each measure ranks the times.
"""

import sys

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
}
# Wide steps see past the noise of the runs; a light pull to START holds what the data leave open.
STEP = 0.3
PULL = 0.2
CLASSIC = pawdoku.Rules.load("classic").to_dict()


def effort(puzzles: pl.Series, parameters: dict[str, float]) -> np.ndarray:
    rules = pawdoku.Rules.from_dict(CLASSIC | {"effort": parameters})
    return pawdoku.grade(rules, puzzles, effort=True, progress=False)["effort"].to_numpy()


def fit(table: pl.DataFrame) -> dict[str, float]:
    """Least squares on ranks, which is Spearman's correlation."""

    def parameters(shifts: np.ndarray) -> dict[str, float]:
        values = np.array([*START.values()]) * np.exp(shifts)
        return {name: float(f"{value:.3g}") for name, value in zip(START, values, strict=True)}

    def residuals(shifts: np.ndarray) -> np.ndarray:
        # Other runs than the default ones, so that the fit cannot learn their luck.
        efforts = effort(table["puzzle"], parameters(shifts) | {"seed": 1})
        return np.append(
            (rankdata(efforts) - rankdata(table["seconds"])) / table.height, PULL * shifts
        )

    def jacobian(shifts: np.ndarray) -> np.ndarray:
        steps = STEP * np.eye(len(START))
        return np.column_stack([residuals(shifts + d) - residuals(shifts - d) for d in steps]) / (
            2 * STEP
        )

    limits = np.array(
        [1.2 if name in ("unit_fill", "entity_fill", "clutter") else 4 for name in START]
    )
    return parameters(
        least_squares(residuals, np.zeros(len(START)), jacobian, (-limits, limits), max_nfev=6).x
    )


def main(path: str) -> None:
    table = pl.read_csv(path, columns=["puzzle", "seconds"], schema_overrides={"puzzle": pl.String})
    fitted = fit(table)
    print(*(f"{name} = {value}" for name, value in fitted.items()), sep="\n", flush=True)
    folds = np.random.default_rng(0).permutation(table.height) % FOLDS
    held_out = np.zeros(table.height)
    for fold in range(FOLDS):
        efforts = effort(table["puzzle"], fit(table.filter(folds != fold)))
        # Effort has no unit, so each fit's values are put as ranks among its own training puzzles.
        held_out[folds == fold] = np.searchsorted(
            np.sort(efforts[folds != fold]), efforts[folds == fold]
        )
    graded = pawdoku.grade("classic", table["puzzle"], effort=True)
    measures = {
        "clues (givens)": graded["givens"],
        "rounds": graded["rounds"],
        "score": graded["score"],
        "effort, defaults": graded["effort"],
        "effort, fitted on all": effort(table["puzzle"], fitted),
        f"effort, {FOLDS}-fold cross-validated": held_out,
    }
    print(f"\n{'Spearman against seconds':34}{'':>7}{'95% interval':>19}{'n':>6}")
    for name, values in measures.items():
        row = spearman_interval(
            np.asarray(values, float), table["seconds"].to_numpy().astype(float)
        )
        print(f"{name:34}{row['spearman']:7.3f}{row['low']:9.3f} to {row['high']:6.3f}{row['n']:6}")


if __name__ == "__main__":
    main(*sys.argv[1:])
