"""From plays to corrected times, and what stands out in them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csgraph

from pawdoku.errors import InputError
from pawdoku.grading.batches import grade
from pawdoku.playtests.model import CHAINS, USUAL_EXPONENT, Estimates, Observations, estimate
from pawdoku.playtests.plays import Play
from pawdoku.rules import Rules
from pawdoku.support.correlation import Correlation, Floats, spearman_by_formula, stated
from pawdoku.support.english import counted

MAX_PLAYERS = 500
_CONFOUNDED = 0.6
_FAR_LONGER = 2.5
_TOO_SLOW = "too slow: a timer left running?"
_TOO_FAST = "too fast: a typing slip, or a puzzle seen before?"


@dataclass(frozen=True)
class Findings:
    puzzles: pl.DataFrame
    """Result columns, with `seconds`, `low`, `high`, `predicted`, `observed`, `plays` and more."""
    plays: pl.DataFrame
    log_effort: Floats
    estimates: Estimates
    confounded: bool
    warnings: list[str]

    def times(self) -> pl.DataFrame:
        rounded = pl.col("seconds", "low", "high").round_sig_figs(4)
        return self.puzzles.select("id", "puzzle", rounded, "plays", "solves")

    def rejects(self) -> pl.DataFrame:
        return _rejects(self.puzzles)


def _confounding(data: Observations) -> Correlation:
    """The strongest correlation of a grade with order, within players."""
    counts = np.bincount(data.player)

    def centred(values: Any) -> Any:
        return values - (np.bincount(data.player, values) / counts)[data.player]

    order = centred(np.log(data.order))
    found = (spearman_by_formula(order, centred(grade[data.puzzle])) for grade in data.grades.T)
    return max(found, key=lambda correlation: abs(correlation["spearman"] or 0))


def _groups_of_players(data: Observations) -> int:
    size = len(data.grades) + data.player.max() + 1
    links = coo_array(
        (np.ones(len(data.puzzle)), (data.puzzle, len(data.grades) + data.player)), (size, size)
    )
    return int(csgraph.connected_components(links, directed=False)[0])


def _disagreement(found: Estimates) -> Iterator[str]:
    if unsettled := int(np.isnan(found.low).sum()):
        opening = (
            f"the model's {CHAINS} chains disagree after {found.steps:,} steps each (R-hat up to "
            f"{found.agreement.r_hat.max():.2f}, effective draws down to "
            f"{found.agreement.effective_draws.min():.0f})"
        )
        outcome = (
            f"times.csv has no interval for {counted(unsettled, 'puzzle')}"
            if found.is_settled
            else "no time has an interval, and nothing is fitted to the times"
        )
        yield f"{opening}, so {outcome}; look for times that contradict each other, or add plays"


def find(
    rules: Rules, plays: Sequence[Play], practice: bool, progress: bool | None = None
) -> Findings:
    columns = ("place", "player", "id", "puzzle", "seconds", "solved", "order", "players", "felt")
    table = pl.DataFrame(
        {name: [getattr(play, name) for play in plays] for name in columns}, strict=False
    )
    if table["player"].n_unique() > MAX_PLAYERS:
        raise InputError(f"there are more than {MAX_PLAYERS} players; pass a table of mean times")
    boards = table.unique("id", keep="first").sort("id")["puzzle"]
    puzzles = grade(rules, boards, effort=True, structure=True, progress=progress)
    grades = puzzles.select(
        "effort", pl.col("score").fill_null(strategy="max").fill_null(1)
    ).to_numpy()
    puzzle, player = (
        table[name].rank("dense").to_numpy().astype(np.int64) - 1 for name in ("id", "player")
    )
    seconds, order, means_of = (
        table[name].cast(pl.Float64).to_numpy() for name in ("seconds", "order", "players")
    )
    data = Observations(
        puzzle,
        player,
        np.log(seconds),
        order,
        table["solved"].to_numpy(),
        means_of,
        np.log(np.maximum(grades, 0.01)),
    )

    warnings, confounding = [], _confounding(data)
    confounded = practice and abs(confounding["spearman"] or 0) > _CONFOUNDED
    if confounded:
        warnings.append(
            "order is confounded with difficulty "
            f"({stated(confounding, 'play')}), so practice cannot be told "
            f"from it: the usual exponent {USUAL_EXPONENT} is assumed, and the default weights are kept"
        )
    if len({play.assists for play in plays} - {None}) > 1:
        warnings.append("the plays were made with different assists, which change solve times")
    if (groups := _groups_of_players(data)) > 1:
        warnings.append(
            f"the players form {groups} groups with no puzzle in common; only the grader links their times"
        )
    exponent = 0.0 if not practice else USUAL_EXPONENT if confounded else None
    found = estimate(data, exponent, progress)
    warnings += _disagreement(found)
    table = table.with_columns(
        adjusted=np.exp(found.adjusted),
        stray=found.stray > 0.5,
        against_puzzle=np.exp(data.log_seconds - found.puzzles[puzzle]),
    )
    is_slow = pl.Series(found.adjusted > found.puzzles[puzzle])
    strays = table.select("place", "seconds", is_slow.alias("is_slow")).filter(table["stray"])
    warnings += [
        f"{place}: {seconds:g} seconds is far from what the rest suggests "
        f"({_TOO_SLOW if is_slow else _TOO_FAST}); it counts for little"
        for place, seconds, is_slow in strays.rows()
    ]
    per_puzzle = table.group_by("id").agg(
        plays=pl.len(),
        solves=pl.sum("solved"),
        observed=pl.col("adjusted").filter("solved").quantile(0.5, "lower"),
        typical=pl.col("adjusted").quantile(0.5, "lower"),
        ratings=pl.count("felt"),
        guesses=(pl.col("felt").cast(pl.String) == "guess").sum(),
    )
    times = {
        "seconds": found.puzzles,
        "low": found.low,
        "high": found.high,
        "predicted": found.predicted,
    }
    puzzles = puzzles.with_columns(
        pl.Series(name, np.exp(values), nan_to_null=True) for name, values in times.items()
    ).join(per_puzzle, "id", maintain_order="left")
    return Findings(puzzles, table, data.grades[:, 0], found, confounded, warnings)


def _rejects(puzzles: pl.DataFrame) -> pl.DataFrame:
    def reasons(row: dict[str, Any]) -> Iterator[str]:
        if row["guesses"] and 2 * row["guesses"] >= row["ratings"]:
            yield f"felt like guessing to {row['guesses']} of {row['ratings']} players"
        if row["plays"] > 1 and not row["solves"]:
            yield f"none of its {row['plays']} players solved it without help"
        if (factor := row["typical"] / row["predicted"]) > _FAR_LONGER:
            yield (
                f"took {factor:.1f} times as long as its grade "
                f"predicts{' (one play)' * (row['plays'] == 1)}"
            )

    reason = pl.Series(["; ".join(reasons(row)) for row in puzzles.iter_rows(named=True)])
    return puzzles.select("id", "puzzle", reason=reason).filter(pl.col("reason") != "")
