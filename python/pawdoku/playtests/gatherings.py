"""At which techniques and rules stalls gather, beyond how often players meet them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import special

from pawdoku.playtests.effects import FEW_PUZZLES, ONE_TAIL, Feature, effect, tail
from pawdoku.playtests.plays import Play
from pawdoku.playtests.stalls import hardest_step, hint_at
from pawdoku.playtests.summary import Gathering
from pawdoku.rules import Rules
from pawdoku.support.correlation import Floats
from pawdoku.support.progress import Bar

MAX_POSITIONS = 10_000
_MEETING = {
    "play": pl.Int64,
    "player": pl.String,
    "id": pl.String,
    "technique": pl.String,
    "rule": pl.Int64,
    "stalled": pl.Boolean,
}


def _sample(plays: Sequence[Play]) -> list[Play]:
    """Whole plays with a stall, drawn at random if there are too many positions to replay."""
    stalled = [play for play in plays if any(stall.board for stall in play.stalls)]
    room, sample = MAX_POSITIONS, []
    for index in np.random.default_rng(0).permutation(len(stalled)):
        play = stalled[index]
        if (size := len(play.moves) + len(play.stalls)) <= room:
            room -= size
            sample.append(play)
    return sample


def _meetings(rules: Rules, plays: Sequence[Play], progress: bool | None) -> pl.DataFrame:
    """A row for each position that has a next step."""
    rows = []
    next_step = cache(lambda puzzle, board: hardest_step(rules, hint_at(rules, puzzle, board)))
    with Bar("replaying stalls", len(plays), progress) as bar:
        for number, play in enumerate(plays):
            stalled = {stall.board for stall in play.stalls if stall.board}
            # The first pause goes on reading the board, whatever the first step is.
            for board in sorted({*play.boards(), *stalled} - {play.puzzle}):
                if step := next_step(play.puzzle, board):
                    met = (step.technique, step.rule, board in stalled)
                    rows.append((number, play.player, play.id, *met))
            bar.advance(1)
    return pl.DataFrame(rows, _MEETING, orient="row")


def _jackknife(clusters: pl.Series, stalls: Floats, expected: Floats) -> tuple[float, int]:
    """The variance of the count of stalls, with each cluster left out in turn, and its degrees."""
    codes: NDArray[np.int64] = clusters.rank("dense").to_numpy().astype(np.int64) - 1
    shares = np.bincount(codes, expected) / expected.sum()
    if (count := len(shares)) < 2:
        return 0.0, 1
    errors = (np.bincount(codes, stalls) - stalls.sum() * shares) / (1 - shares)
    return float(errors @ errors) * (count - 1) / count, count - 1


def _bounds(share: float, size: float, degrees: float, beyond: float) -> tuple[float, float]:
    """Korn and Graubard's interval: Clopper and Pearson's, for the `size` that clustering leaves."""
    size *= (special.ndtri(beyond) / special.stdtrit(degrees, beyond)) ** 2
    here, elsewhere = size * share, size * (1 - share)
    return (
        special.betaincinv(here, elsewhere + 1, beyond) if here else 0,
        special.betaincinv(here + 1, elsewhere, 1 - beyond) if elsewhere else 1,
    )


def _factors(plays: pl.DataFrame, total: int, beyond: float) -> tuple[float, ...]:
    """The interval covers two: one by puzzles for all comparisons, and one by players as well.

    The second is a plain 95% one. It keeps one player's weakness from being called the game's, but
    a handful of players is too few to bear the widening too.
    """
    stalls, expected = (plays[name].cast(pl.Float64).to_numpy() for name in ("stalls", "expected"))
    (by_play, _), (by_puzzle, puzzle_degrees), (by_player, player_degrees) = (
        _jackknife(plays[name], stalls, expected) for name in ("play", "id", "player")
    )
    share, smoothed = stalls.sum() / total, (stalls.sum() + 0.5) / (total + 1)
    independent = total * smoothed * (1 - smoothed)
    of_puzzles, of_players = max(by_puzzle, independent), max(by_player - by_play, 0)
    of_both = of_puzzles + of_players
    degrees = of_both**2 / (of_puzzles**2 / puzzle_degrees + of_players**2 / player_degrees)
    ends = (
        *_bounds(share, total * independent / of_puzzles, puzzle_degrees, beyond),
        *_bounds(share, total * independent / of_both, degrees, ONE_TAIL),
    )
    return tuple(np.array([share, min(ends), max(ends)]) * total / expected.sum())


def _by_play(meetings: pl.DataFrame, feature: Feature) -> pl.DataFrame:
    """The plays that meet it. Each is its own measure, so a player who often stalls blames nothing."""
    is_next = (
        pl.col("technique") == feature.technique
        if feature.technique
        else pl.col("rule") == feature.rule
    )
    return (
        meetings.group_by("play", "player", "id", maintain_order=True)
        .agg(
            met=is_next.sum(),
            stalls=(is_next & pl.col("stalled")).sum(),
            expected=is_next.mean() * pl.col("stalled").sum(),
        )
        .filter(pl.col("expected") > 0)
    )


def gatherings(rules: Rules, plays: Sequence[Play], progress: bool | None) -> list[Gathering]:
    """For each technique and rule that was met: its stalls, over those of an even spread."""
    meetings = _meetings(rules, _sample(plays), progress)
    total = int(meetings["stalled"].sum())
    features = [
        *(Feature(technique=name) for name in rules.techniques),
        *(Feature(rule=number) for number in range(len(rules.sentences))),
    ]
    met = {one: table for one in features if (table := _by_play(meetings, one)).height}

    def obstacle(table: pl.DataFrame) -> str:
        if table["id"].n_unique() < FEW_PUZZLES:
            return "it was met in too few puzzles with a stall"
        return "every step has it" if np.isclose(float(table["expected"].sum()), total) else ""

    beyond = tail(sum(not obstacle(table) for table in met.values()))
    return [
        Gathering(
            **effect(
                feature,
                table["id"].n_unique(),
                None if obstacle(table) else _factors(table, total, beyond),
                obstacle(table),
            ),
            met=int(table["met"].sum()),
            stalls=int(table["stalls"].sum()),
            expected=round(float(table["expected"].sum()), 2),
            players=table.filter(pl.col("stalls") > 0)["player"].n_unique(),
        )
        for feature, table in met.items()
    ]
