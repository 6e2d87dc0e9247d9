"""The shapes of generated regions beside published ones, as a table: shapes.py DATA."""

import math
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pawdoku
import polars as pl

PUBLISHED = {"queens": "queens/daily.csv", "star-battle": "star-battle/two-stars.csv"}


def shapes(solutions: Iterable[str]) -> dict[str, str]:
    smallest, largest, on_tips, tips, in_middles, by_chance = [], [], 0, 0, 0, 0.0
    for solution in solutions:
        cells, regions = (
            np.array([*layer]).reshape(math.isqrt(len(layer)), -1) for layer in solution.split(":")
        )
        sizes = np.unique(regions, return_counts=True)[1]
        smallest.append(sizes.min())
        largest.append(sizes.max() / sizes.sum())
        for letter in np.unique(regions):
            places, taken = np.argwhere(regions == letter), cells[regions == letter] != "."
            is_tip = (abs(places[:, None] - places).sum(axis=2) == 1).sum(axis=1) == 1
            on_tips, tips = on_tips + taken[is_tip].sum(), tips + is_tip.sum()
            in_middles += taken[np.linalg.norm(places - places.mean(axis=0), axis=1).argmin()]
            by_chance += taken.mean()
    return {
        "boards with a one-cell region": f"{np.mean(np.equal(smallest, 1)):.0%}",
        "smallest region, median cells": f"{np.median(smallest):g}",
        "largest region, median share": f"{np.median(largest):.0%}",
        "largest region, 95th percentile": f"{np.quantile(largest, 0.95):.0%}",
        "a piece in a region's middle cell, against chance": f"{in_middles / by_chance:.2f}×",
        "tips (cells with one neighbour in their region) that hold a piece": f"{on_tips / tips:.0%}",
    }


def main(folder: str) -> None:
    columns = {}
    for name, file in PUBLISHED.items():
        columns[f"`{name}`"] = shapes(pawdoku.generate(name, 1000, seed=1)["solution"])
        columns[f"published {name}"] = shapes(pl.read_csv(Path(folder, file))["solution"])
    print("| |", " | ".join(columns), "|\n| --- |" + " ---: |" * len(columns))
    for measure in columns["`queens`"]:
        print(f"| {measure} |", " | ".join(column[measure] for column in columns.values()), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
