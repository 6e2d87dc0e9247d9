"""Calibrates simulated playtests whose truth is known. They say nothing about people."""

import numpy as np
import pawdoku
import polars as pl
from pawdoku.playtests.findings import find
from pawdoku.playtests.logs import Log
from pawdoku.support.correlation import spearman

PETS = pawdoku.Rules.load("pets")
# players, puzzles, plays of each
DESIGNS = {"6 players, 60 puzzles, 3 plays each": (6, 60, 3), "1 player, 150 puzzles": (1, 150, 1)}


def simulate(
    players: int, puzzles: int, plays: int, seed: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A table of plays, and each puzzle's `truth`: the median player's seconds on their tenth puzzle."""
    rng = np.random.default_rng(seed)
    rows = pawdoku.generate(PETS, puzzles, seed=seed, effort=True)
    truth = 90 * rows["effort"].to_numpy() ** 0.7 * np.exp(rng.normal(0, 0.25, puzzles))
    speeds = rng.normal(0, 0.4, players)
    speeds -= np.median(speeds)
    dealt = rng.permuted(np.tile(np.arange(players) < plays, (puzzles, 1)), axis=1)
    tables = []
    for player, speed in enumerate(speeds):
        hand = rng.permutation(np.flatnonzero(dealt[:, player]))
        practice = (np.arange(1, len(hand) + 1) / 10) ** -0.3
        seconds = truth[hand] * practice * np.exp(speed + rng.normal(0, 0.3, len(hand)))
        tables.append(rows[hand].select("puzzle", player=pl.lit(f"p{player}"), seconds=seconds))
    return pl.concat(tables), rows.select("id", "puzzle", truth=truth)


def trial(design: tuple[int, int, int], seed: int) -> tuple[float, float, float]:
    """Spearman with the truth of raw means and of corrected times, and the intervals' coverage."""
    table, truth = simulate(*design, seed)
    raw = table.group_by("puzzle").agg(raw=pl.mean("seconds"))
    rows = find(PETS, Log(PETS, [table]).plays, True).puzzles.join(truth, "id").join(raw, "puzzle")
    ranks = (
        spearman(rows[name].to_numpy(), rows["truth"].to_numpy()) for name in ("raw", "seconds")
    )
    return (*ranks, rows["truth"].is_between(rows["low"], rows["high"]).mean())


if __name__ == "__main__":
    for name, design in DESIGNS.items():
        raw, corrected, covered = np.mean([trial(design, seed) for seed in range(30)], axis=0)
        print(
            f"{name}: raw {raw:.2f}, corrected {corrected:.2f}, 95% intervals cover {covered:.1%}"
        )
