"""`playtest`: deals puzzles into batches and writes a page for each player."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import TypedDict

import numpy as np

from pawdoku import engine
from pawdoku.errors import GenerationError, InputError
from pawdoku.files.atomic import write_files
from pawdoku.files.request import Reading
from pawdoku.files.tables import Source, label_of, one_or_many
from pawdoku.generation.run import generate
from pawdoku.grading.batches import as_results
from pawdoku.grading.limits import NO_LIMITS
from pawdoku.packs.candidates import Pool
from pawdoku.packs.inputs import read_excluded
from pawdoku.playtests.summary import FEWEST_PUZZLES
from pawdoku.records import TIERS, Result
from pawdoku.rendering.play import ASSISTS, PageLevel, play_page
from pawdoku.rules import Messages, Rules, RulesLike
from pawdoku.support import extras
from pawdoku.support.decoding import PathLike, as_path
from pawdoku.support.english import counted
from pawdoku.support.options import log, seed_or_drawn, whole_number

FORMAT = 1
MAX_PLAYERS = 500
MAX_BATCH = 200
_ORDERS_TRIED = 200
_SAMPLE_PER_TIER = 500
_USUAL_BATCH = 10
_ENOUGH_PUZZLES = FEWEST_PUZZLES + 4
"""A few may go unsolved."""


class Dealt(TypedDict):
    id: str
    puzzle: str
    tier: str
    hardest: str | None
    effort: float
    warm_up: bool


class Deal(TypedDict):
    format: int
    rules: str
    seed: int
    assists: list[str]
    players: dict[str, list[Dealt]]


def _choose(
    rules: Rules, rows: Sequence[Result], count: int, rng: np.random.Generator
) -> list[Result]:
    """As evenly over the hardest techniques as their numbers allow, and over effort within each."""
    order = [None, *rules.techniques]
    ranked = sorted(rows, key=lambda row: (order.index(row["hardest"]), row["effort"]))
    groups = sorted(([*group] for _, group in groupby(ranked, lambda row: row["hardest"])), key=len)
    chosen: list[Result] = []
    for done, group in enumerate(groups):
        share = min(len(group), (count - len(chosen)) // (len(groups) - done))
        bands = np.array_split(np.arange(len(group)), share) if share else []
        chosen += [group[rng.choice(band)] for band in bands]
    return sorted(chosen, key=lambda row: row["effort"])


def _hands(puzzles: int, players: int, batch: int) -> list[list[int]]:
    """One puzzle from each band of difficulty for each player. Neighbours in a ring share a puzzle,
    and the ring turns by one from band to band, which links everyone."""
    bands = np.array_split(np.arange(puzzles), batch)
    return [
        [
            int(band[(player + turn) % players * len(band) // players])
            for turn, band in enumerate(bands)
        ]
        for player in range(players)
    ]


def _balanced(hands: list[list[int]], puzzles: int, rng: np.random.Generator) -> list[list[int]]:
    """Orders in which no player meets rising or falling difficulty, and no puzzle always comes early."""
    batch = len(hands[0])
    practice = np.log(np.arange(batch) + 2.0)
    practice, difficulty = practice - practice.mean(), np.linspace(-1, 1, batch)
    lateness, ordered = np.zeros(puzzles), []
    for hand in hands:
        places = rng.permuted(np.tile(np.arange(batch), (_ORDERS_TRIED, 1)), axis=1)
        cost = 4 * (practice[places] @ difficulty) ** 2 + (
            (lateness[hand] + practice[places]) ** 2
        ).sum(axis=1)
        best = places[cost.argmin()]
        lateness[hand] += practice[best]
        ordered.append([hand[band] for band in np.argsort(best)])
    return ordered


def _warm_up(rules: Rules, spare: Sequence[Result], dealt: set[str], seed: int) -> list[Result]:
    """The gentlest puzzle that is not dealt: from the source, or else a fresh one."""
    easy = [row for row in spare if row["tier"] == "easy"]
    if not easy:
        try:
            easy = as_results(generate(rules, 20, tier="easy", seed=seed, effort=True))
        except GenerationError as error:
            easy = as_results(error.found)
    choices = [row for row in easy if row["id"] not in dealt] or spare
    return sorted(choices, key=lambda row: row["effort"])[:1]


def playtest(
    rules: RulesLike,
    puzzles: Source,
    output: PathLike,
    *,
    players: int,
    batch: int | None = None,
    plays: int = 3,
    assists: str | Iterable[str] = (),
    exclude: Source | Iterable[Source] = (),
    column: str | None = None,
    messages: Messages | None = None,
    seed: int | None = None,
) -> Deal:
    """Write a page for each player, and `playtest.json` with the deal, which is also returned.

    Each puzzle goes to `plays` players or a few more, if there are that many. The default
    `batch` is ten, or as many more as `calibrate` needs for a fit. Everyone gets the same `assists`.
    """
    extras.require("pages", "A playtest")
    rules, players = Rules.load(rules, messages), whole_number("players", players, 1, MAX_PLAYERS)
    plays, assists = whole_number("plays", plays, 2), _assists(assists)
    hands_apart = max(players // plays, 1)
    least = _USUAL_BATCH if batch is None else whole_number("batch", batch, 2, MAX_BATCH)
    batch = max(least, math.ceil(_ENOUGH_PUZZLES / hands_apart)) if batch is None else least
    seed, wanted = seed_or_drawn(seed), batch * hands_apart
    rng, reading = np.random.default_rng(seed), Reading(rules, column)
    excluded = read_excluded(one_or_many(exclude), rules, reading)
    rows = _draw(Pool(rules, puzzles, reading, NO_LIMITS, seed, None), wanted, excluded)
    if len(rows) < least:
        raise InputError(
            f"{label_of(puzzles)} has {counted(len(rows), 'fair puzzle')} to deal, "
            f"but a batch needs {least} (--batch)"
        )
    batch = min(batch, len(rows))
    chosen = _choose(rules, rows, min(wanted, len(rows)), rng)
    dealt = {row["id"] for row in chosen}
    warm_up = _warm_up(rules, [row for row in rows if row["id"] not in dealt], dealt, seed)
    hands = _balanced(_hands(len(chosen), players, batch), len(chosen), rng)
    batches = {
        f"player-{number:02}": [*warm_up, *(chosen[index] for index in hand)]
        for number, hand in enumerate(hands, 1)
    }
    deal = _write(rules, batches, dealt, seed, assists, as_path(output))
    log.info(
        "dealt %s to %s; send each their page from %s",
        counted(len(chosen), "puzzle"),
        counted(players, "player"),
        output,
    )
    if len(chosen) < FEWEST_PUZZLES:
        log.warning(
            "calibrate fits weights only from %d puzzles: raise --batch, lower --plays, or play more rounds",
            FEWEST_PUZZLES,
        )
    return deal


def _assists(asked: str | Iterable[str]) -> list[str]:
    """Each may be several, separated by commas."""
    texts = [asked] if isinstance(asked, str) else asked
    names = {name.strip() for text in texts for name in str(text).split(",")} - {""}
    if unknown := names - {*ASSISTS}:
        name = min(unknown)
        raise InputError(f"there is no assist {name!r}; {engine.suggest(name, list(ASSISTS))}")
    return sorted(names)


def _draw(pool: Pool, wanted: int, excluded: set[str]) -> list[Result]:
    drawn = pool.draw(dict.fromkeys(TIERS, max(wanted, _SAMPLE_PER_TIER) + len(excluded)))
    return [
        row for tier in TIERS for row in drawn[tier] if row["rounds"] and row["id"] not in excluded
    ]


def _write(
    rules: Rules,
    batches: dict[str, list[Result]],
    timed: set[str],
    seed: int,
    assists: list[str],
    output: Path,
) -> Deal:
    """A puzzle that is not `timed` is a warm-up. Pages get no grades, which would prejudice players."""
    deal, pages = Deal(format=FORMAT, rules=rules.name, seed=seed, assists=assists, players={}), {}
    for player, rows in batches.items():
        levels = []
        for row in rows:
            id, puzzle, warm_up = row["id"], row["puzzle"], row["id"] not in timed
            levels.append(
                PageLevel(id=id, puzzle=puzzle, solution=row["solution"], warm_up=warm_up)
            )
            deal["players"].setdefault(player, []).append(
                Dealt(
                    id=id,
                    puzzle=puzzle,
                    tier=row["tier"],
                    hardest=row["hardest"],
                    effort=row["effort"],
                    warm_up=warm_up,
                )
            )
        pages[f"{player}.html"] = play_page(rules, levels, player, assists)
    write_files(output, {"playtest.json": json.dumps(deal, indent=1)} | pages)
    if stale := sorted({path.name for path in output.glob("player-*[0-9].html")} - pages.keys()):
        log.warning("%s also holds pages of an earlier deal: %s", output, ", ".join(stale))
    return deal
