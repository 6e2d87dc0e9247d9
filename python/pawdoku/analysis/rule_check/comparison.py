"""The figures of several games, side by side."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import polars as pl

from pawdoku.analysis.records import Figures
from pawdoku.analysis.rule_check.figures import figures_of
from pawdoku.analysis.rule_check.trials import Bench
from pawdoku.errors import InputError
from pawdoku.grading.limits import Limits
from pawdoku.records import MAX_CASES, MAX_NOTES
from pawdoku.rendering.terminal import aligned
from pawdoku.rules import Rules, RulesLike
from pawdoku.support.english import percent
from pawdoku.support.options import thread_count


def compare_rules(
    *rules: RulesLike | list[RulesLike],
    max_notes: int = MAX_NOTES,
    max_cases: int = MAX_CASES,
    threads: int | None = None,
) -> list[Figures]:
    """For each game, the figures of `check_rules`; see `docs/good-games.md`."""
    given = [one for some in rules for one in (some if isinstance(some, list | tuple) else [some])]
    if not given:
        raise InputError("name at least one game to compare")
    games = [Rules.load(one) for one in given]
    bench = Bench(Limits.of(max_notes, max_cases), thread_count(threads))
    return [figures_of(game, bench.survey(game)) for game in games]


def comparison_rows(games: Sequence[Figures]) -> list[dict[str, str]]:
    def number(value: float | None, digits: int) -> str:
        return "" if value is None else f"{value:.{digits}f}"

    return [
        {
            "game": game["name"],
            "yield": percent(game["pack_yield"]),
            **{tier: percent(share) for tier, share in game["tiers"].items()},
            "variety": number(game["variety"], 1),
            "effort_range": number(game["effort_range"], 1),
            "crux": number(game["crux"], 2),
            "rules_needed": " ".join(map(percent, game["rules_needed"])),
        }
        for game in games
    ]


def comparison_lines(games: Sequence[Figures]) -> Iterator[str]:
    return aligned(pl.DataFrame(comparison_rows(games)))
