"""Calibrates simulated playtests whose truth is known. They say nothing about people."""

import json
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pawdoku
import polars as pl
from pawdoku.playtests.costs import costs
from pawdoku.playtests.effects import Effect, Feature, feature_of
from pawdoku.playtests.findings import Findings, find
from pawdoku.playtests.gatherings import gatherings
from pawdoku.playtests.logs import Log
from pawdoku.playtests.stalls import hardest_step
from pawdoku.playtests.weights import fit_weights, rules_with
from pawdoku.rendering.play import RESULTS_FORMAT, RESULTS_KIND
from pawdoku.support.correlation import spearman

PETS = pawdoku.Rules.load("pets")
TENTS = pawdoku.Rules.load("tents")
# players, puzzles, plays of each
DESIGNS = {"6 players, 60 puzzles, 3 plays each": (6, 60, 3), "1 player, 150 puzzles": (1, 150, 1)}
Planted = dict[Feature, float]
Design = tuple[int, int, int]


def _has(rows: pl.DataFrame, feature: Feature) -> Any:
    if feature.technique:
        return rows[f"uses_{feature.technique}"].to_numpy() > 0
    return rows["needed_rules"].str.split(" ").list.contains(str(feature.rule)).to_numpy()


def simulate(
    players: int,
    puzzles: int,
    plays: int,
    seed: int,
    rules: pawdoku.Rules = PETS,
    planted: Planted | None = None,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A table of plays, and each puzzle's `truth`: the median player's seconds on their tenth puzzle."""
    rng = np.random.default_rng(seed)
    rows = pawdoku.generate(rules, puzzles, seed=seed, effort=True, structure=True)
    truth = 90 * rows["effort"].to_numpy() ** 0.7 * np.exp(rng.normal(0, 0.25, puzzles))
    for feature, factor in (planted or {}).items():
        truth *= factor ** _has(rows, feature)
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


def trial(design: Design, seed: int) -> tuple[float, float, float]:
    """Spearman with the truth of raw means and of corrected times, and the intervals' coverage."""
    table, truth = simulate(*design, seed)
    raw = table.group_by("puzzle").agg(raw=pl.mean("seconds"))
    rows = findings_in(PETS, table).puzzles.join(truth, "id").join(raw, "puzzle")
    ranks = (
        spearman(rows[name].to_numpy(), rows["truth"].to_numpy()) for name in ("raw", "seconds")
    )
    return (*ranks, rows["truth"].is_between(rows["low"], rows["high"]).mean())


def roughened(table: pl.DataFrame, seed: int) -> pl.DataFrame:
    """One timer in 30 is left running, and one play in 10 is given up part of the way through."""
    rng = np.random.default_rng([seed, 1])
    stray, finished = rng.random(table.height) < 1 / 30, rng.random(table.height) > 0.1
    factors = np.where(stray, rng.uniform(3, 30, table.height), 1)
    factors *= np.where(finished, 1, rng.uniform(0.3, 1, table.height))
    return table.with_columns(seconds=table["seconds"] * factors, finished=finished)


@cache
def _route(rules: pawdoku.Rules, text: str) -> list[tuple[int, str, set[Feature]]]:
    """The moves of a player who follows the hints, with the technique and the rule behind each."""
    puzzle, board, moves = pawdoku.Puzzle(rules, text), list(text), []
    while (hint := puzzle.hint("".join(board))).steps and hint.cell is not None:
        board[hint.cell] = rules.entities[hint.entity] if hint.entity else "x"
        step = hardest_step(rules, hint)
        behind = {Feature(technique=step.technique), Feature(rule=step.rule)} if step else set()
        moves.append((hint.cell, board[hint.cell], behind))
    return moves


def write_results(
    folder: Path, rules: pawdoku.Rules, table: pl.DataFrame, seed: int, planted: Planted
) -> None:
    """A results file for each player of `table`, who is stuck at about one position in 15.

    Stalls cluster: by player, by puzzle, by position, and by each player's own weak techniques.
    """
    rng = np.random.default_rng([seed, 2])

    @cache
    def luck(spread: float, *_: object) -> float:
        return float(rng.lognormal(-(spread**2) / 2, spread))

    def play(player: str, order: int, text: str, seconds: float) -> dict[str, Any]:
        route, board, moves, events = _route(rules, text), list(text), [], []
        for number, (cell, symbol, behind) in enumerate(route):
            chance = luck(0.5, player) * luck(0.5, text) * luck(0.7, text, number) / 15
            for feature in sorted(behind, key=str):
                chance *= planted.get(feature, 1) * (
                    luck(0.3, player, feature) if feature.technique else 1
                )
            if rng.random() < chance:
                events.append({"type": "stuck", "board": "".join(board)})
            board[cell] = symbol
            moves.append([seconds * (number + 1) / len(route), cell, symbol])
        return {
            **{"puzzle": text, "warm_up": False, "started": order, "seconds": seconds},
            **{"outcome": "solved", "felt": None, "moves": moves, "events": events},
        }

    for (player,), hand in table.group_by("player", maintain_order=True):
        rows = enumerate(hand.select("puzzle", "seconds").rows())
        results = {
            **{"format": RESULTS_FORMAT, "kind": RESULTS_KIND, "batch": player, "session": player},
            **{"revision": 1, "player": player, "name": player},
            "rules": {"name": rules.name, "fingerprint": rules._game.about["fingerprint"]},
            "plays": [play(player, order, *row) for order, row in rows],
        }
        (folder / f"{player}.json").write_text(json.dumps(results))


def findings_in(rules: pawdoku.Rules, table: pl.DataFrame) -> Findings:
    return find(rules, Log(rules, [table]).plays, True)


def costs_in(rules: pawdoku.Rules, table: pl.DataFrame) -> list[Effect]:
    return costs(rules, findings_in(rules, table))


def stalls_in(rules: pawdoku.Rules, design: Design, seed: int, planted: Planted) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        write_results(Path(folder), rules, simulate(*design, seed, rules)[0], seed, planted)
        return gatherings(rules, Log(rules, sorted(Path(folder).iterdir())).plays, False)


def named(effects: list[Effect], *verdicts: str) -> set[Feature]:
    return {feature_of(effect) for effect in effects if effect["verdict"] in verdicts}


def _writes_weights(found: Findings) -> bool:
    log_seconds = found.puzzles["observed"].log().to_numpy()
    return bool(fit_weights(PETS, found.puzzles["puzzle"], log_seconds, False).weights)


def false_alarms(design: Design, seed: int) -> dict[str, object]:
    found = findings_in(PETS, simulate(*design, seed)[0])
    rough = roughened(simulate(*design, seed, TENTS)[0], seed)
    return {
        "a cost": named(costs(PETS, found), "more", "less"),
        "a cost, with strays and give-ups": named(costs_in(TENTS, rough), "more", "less"),
        "stalls": named(stalls_in(PETS, design, seed, {}), "more", "less"),
        "weights": _writes_weights(found),
    }


def discoveries(design: Design, seed: int) -> dict[str, object]:
    def is_found(rules: pawdoku.Rules, feature: Feature) -> bool:
        table = simulate(*design, seed, rules, {feature: 1.5})[0]
        return feature in named(costs_in(rules, table), "more")

    step, weight = Feature("unit_partner"), PETS.techniques["unit_partner"]["weight"]
    slow = rules_with(PETS, {"unit_partner": 5 * weight}, None)
    return {
        "a technique's cost": is_found(PETS, Feature("taken_count")),
        "a rule's cost": is_found(TENTS, Feature(rule=3)),
        "stalls": step in named(stalls_in(PETS, design, seed, {step: 4}), "more"),
        "weights": _writes_weights(findings_in(PETS, simulate(*design, seed, slow)[0])),
    }


def main(runs: int = 40) -> None:
    for name, design in DESIGNS.items():
        raw, corrected, covered = np.mean([trial(design, seed) for seed in range(30)], axis=0)
        print(
            f"{name}: raw {raw:.2f}, corrected {corrected:.2f}, 95% intervals cover {covered:.1%}"
        )
    for design in (6, 24, 3), (6, 60, 3):
        for measure, count in (false_alarms, runs), (discoveries, runs // 2):
            found: Counter[str] = Counter()
            for seed in range(count):
                found.update(
                    {name: int(bool(is_so)) for name, is_so in measure(design, seed).items()}
                )
            print(
                f"{design[1]} puzzles, {measure.__name__} in {count} runs: {dict(found)}",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
