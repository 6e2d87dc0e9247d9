"""`playtest`: deals puzzles into batches and writes a page for each player."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from pawdoku import extras
from pawdoku.decoding import PathLike, as_path
from pawdoku.errors import GenerationError, InputError
from pawdoku.files.atomic import write_files
from pawdoku.files.request import Reading
from pawdoku.files.tables import Source, label_of, one_or_many
from pawdoku.generation import generate
from pawdoku.options import log, seed_or_drawn, whole_number
from pawdoku.packs.candidates import Limits, Pool, Row
from pawdoku.packs.inputs import read_excluded
from pawdoku.playtests.calibration import FEWEST_PUZZLES
from pawdoku.rendering.play import play_page
from pawdoku.rules import TIERS, Rules, RulesLike
from pawdoku.wording import counted

FORMAT = 1
MAX_PLAYERS = 500
MAX_BATCH = 200
_ORDERS_TRIED = 200
_SAMPLE_PER_TIER = 500
_NO_LIMITS = Limits(2**31, 2**31)


def _choose(rules: Rules, rows: Sequence[Row], count: int, rng: np.random.Generator) -> list[Row]:
    """As evenly over the hardest techniques as their numbers allow, and over effort within each."""
    order = [None, *rules.techniques]
    ranked = sorted(rows, key=lambda row: (order.index(row["hardest"]), row["effort"]))
    groups = sorted(([*group] for _, group in groupby(ranked, lambda row: row["hardest"])), key=len)
    chosen: list[Row] = []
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


def _warm_up(rules: Rules, spare: Sequence[Row], dealt: set[str], seed: int) -> list[Row]:
    """The gentlest puzzle that is not dealt: from the source, or else a fresh one."""
    easy = [row for row in spare if row["tier"] == "easy"]
    if not easy:
        try:
            easy = generate(rules, 20, tier="easy", seed=seed, effort=True).to_dicts()
        except GenerationError as error:
            easy = error.found.to_dicts()
    choices = [row for row in easy if row["id"] not in dealt] or spare
    return [row | {"warm_up": True} for row in sorted(choices, key=lambda row: row["effort"])[:1]]


def playtest(
    rules: RulesLike,
    puzzles: Source,
    output: PathLike,
    *,
    players: int,
    batch: int = 10,
    plays: int = 3,
    exclude: Source | Iterable[Source] = (),
    column: str | None = None,
    seed: int | None = None,
) -> dict[str, Any]:
    """Write a page for each player, and `playtest.json` with the deal, which is also returned.

    Each puzzle goes to `plays` players or a few more, if there are that many.
    """
    extras.require("pages", "A playtest")
    rules, players = Rules.load(rules), whole_number("players", players, 1, MAX_PLAYERS)
    batch, plays = whole_number("batch", batch, 2, MAX_BATCH), whole_number("plays", plays, 2)
    seed, wanted = seed_or_drawn(seed), batch * max(players // plays, 1)
    reading, output = Reading(rules, column), as_path(output)
    rng, excluded = np.random.default_rng(seed), read_excluded(one_or_many(exclude), rules, reading)
    drawn = Pool(rules, puzzles, reading, _NO_LIMITS, seed, None).draw(
        dict.fromkeys(TIERS, max(wanted, _SAMPLE_PER_TIER) + len(excluded))
    )
    rows = [
        row for tier in TIERS for row in drawn[tier] if row["rounds"] and row["id"] not in excluded
    ]
    if len(rows) < batch:
        raise InputError(
            f"{label_of(puzzles)} has {counted(len(rows), 'fair puzzle')} to deal, "
            f"but a batch needs {batch} (--batch)"
        )
    chosen = _choose(rules, rows, min(wanted, len(rows)), rng)
    dealt = {row["id"] for row in chosen}
    warm_up = _warm_up(rules, [row for row in rows if row["id"] not in dealt], dealt, seed)
    hands = _balanced(_hands(len(chosen), players, batch), len(chosen), rng)
    batches = {
        f"player-{number:02}": [*warm_up, *(chosen[index] for index in hand)]
        for number, hand in enumerate(hands, 1)
    }
    deal = {
        "format": FORMAT,
        "rules": rules.name,
        "seed": seed,
        "players": {
            player: [
                {
                    key: row.get(key, False)
                    for key in ("id", "puzzle", "tier", "hardest", "effort", "warm_up")
                }
                for row in levels
            ]
            for player, levels in batches.items()
        },
    }
    pages = {
        f"{player}.html": play_page(rules, levels, player) for player, levels in batches.items()
    }
    write_files(output, {"playtest.json": json.dumps(deal, indent=1)} | pages)
    log.info(
        "dealt %d puzzles to %s; send each their page from %s",
        len(chosen),
        counted(players, "player"),
        output,
    )
    if stale := sorted(
        path.name for path in output.glob("player-*[0-9].html") if path.name not in pages
    ):
        log.warning("%s also holds pages of an earlier deal: %s", output, ", ".join(stale))
    if len(chosen) < FEWEST_PUZZLES:
        log.warning(
            "calibrate fits weights only from %d puzzles: raise --batch, lower --plays, or play more rounds",
            FEWEST_PUZZLES,
        )
    return deal
