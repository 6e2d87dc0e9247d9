"""The search for better rules: many variations get a glance, and a few a long look.

It goes in waves. Each edits the most promising games so far, and gives the best third of its
variations a second trial. At the end the finalists are tried on a seed that chose none of them.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pawdoku.analysis.records import Figures
from pawdoku.analysis.rule_check.figures import figures_of, flaw, least_needed
from pawdoku.analysis.rule_check.trials import Bench, Trial
from pawdoku.analysis.rule_check.variations import Variation, Variator
from pawdoku.grading.batches import results_of
from pawdoku.rules import Rules
from pawdoku.support.progress import Bar

MOST_EDITS = 3
_WAVES = 6
_GLANCE, _SECOND_LOOK, _LAST_LOOK = 40, 200, 1500
_PARENTS = 10
_FINALISTS_PER_GAME, _FEWEST_FINALISTS = 3, 12
# A game is balanced if each tier and each rule has this share of its puzzles.
_TIER_SHARE, _RULE_SHARE = 0.08, 0.85
_READY_YIELD = 0.05
_PUZZLES_COMPARED = 40


@dataclass(frozen=True, eq=False)
class Tried:
    variation: Variation
    figures: Figures
    puzzles: list[str]
    """The first few that it gave."""

    def _share_below(self, share: float) -> float:
        """Three standard errors below: what a measurement on another seed will hardly miss."""
        return share - 3 * math.sqrt(share * (1 - share) / max(self.figures["puzzles"], 1))

    @property
    def is_balanced(self) -> bool:
        rarest, idlest = min(self.figures["tiers"].values()), least_needed(self.figures)
        return self._share_below(rarest) >= _TIER_SHARE and self._share_below(idlest) >= _RULE_SHARE

    @property
    def promise(self) -> float:
        """Its variety, less for each way in which it falls short. A missing tier may yet be mended."""
        figures = self.figures
        tiers = min((min(figures["tiers"].values()) + 0.01) / (1.5 * _TIER_SHARE), 1)
        needs = min(least_needed(figures) / (0.5 + _RULE_SHARE / 2), 1)
        readiness = min(figures["pack_yield"] / _READY_YIELD, 1) * (1 - figures["duplicate_rate"])
        return figures["variety"] * math.sqrt(tiers) * (0.02 + needs**2) * readiness

    def plays_like(self, other: Tried) -> bool:
        """Rules can differ in what no board can tell, as a bound that is never reached does."""

        def solves(one: Tried, theirs: Tried) -> bool:
            rows = results_of(one.variation.rules, theirs.puzzles, 1, effort=False)
            return bool(rows) and all(row["status"] == "fair" for row in rows)

        return solves(self, other) and solves(other, self)


class Search:
    def __init__(self, rules: Rules, bench: Bench, seed: int, fixed: Sequence[int]) -> None:
        self._start, self._bench = Variation.of(rules), bench
        self._variator = Variator.of(rules, seed, fixed)
        self._latest: dict[Variation, Tried] = {}

    def _tried(
        self, variations: Sequence[Variation], attempts: int, bar: Bar | None = None
    ) -> list[Tried]:
        """The most promising first. Every call has a seed of its own."""
        bench = replace(self._bench, seed=self._variator.random.getrandbits(64))
        trials, found = bench.trials([one.rules for one in variations], attempts), []
        for variation, trial in zip(variations, trials, strict=True):
            found.append(_record(variation, trial))
            self._latest[variation] = found[-1]
            if bar:
                bar.advance(1)
        return sorted(found, key=lambda tried: -tried.promise)

    def best(self, count: int, tries: int, progress: bool | None) -> list[Variation]:
        """Up to `count` games without a flaw, the balanced ones first."""
        hopeful = self._hopeful(tries, progress)
        finalists = hopeful[: max(_FINALISTS_PER_GAME * count, _FEWEST_FINALISTS)]
        with Bar("measuring the finalists", len(finalists) + 1, progress) as bar:
            final = self._tried(
                [self._start, *(one.variation for one in finalists)], _LAST_LOOK, bar
            )
        kept = [tried for tried in final if tried.variation is self._start]
        sound = [tried for tried in final if tried not in kept and not flaw(tried.figures)]
        for tried in sorted(sound, key=lambda tried: not tried.is_balanced):
            if len(kept) <= count and not any(map(tried.plays_like, kept)):
                kept.append(tried)
        return [tried.variation for tried in kept[1:]]

    def _hopeful(self, tries: int, progress: bool | None) -> list[Tried]:
        hopeful: list[Tried] = []
        with Bar("trying variations", tries, progress) as bar:
            for wave in range(_WAVES):
                unfinished = [one.variation for one in hopeful if one.variation.edits < MOST_EDITS]
                wanted = math.ceil(tries * (wave + 1) / _WAVES) - len(self._latest)
                drawn = self._variator.draw([self._start, *unfinished[:_PARENTS]], wanted)
                glanced = [one.variation for one in self._tried(drawn, _GLANCE, bar) if one.promise]
                hopeful += self._tried(glanced[: math.ceil(len(drawn) / 3)], _SECOND_LOOK)
                hopeful.sort(key=lambda tried: -tried.promise)
        return sorted(hopeful, key=lambda tried: flaw(tried.figures) is not None)

    def flaws(self) -> Counter[str | None]:
        """Of all that were tried, by their latest trial."""
        others = (one for one in self._latest.values() if one.variation is not self._start)
        return Counter(flaw(tried.figures) for tried in others)


def _record(variation: Variation, trial: Trial) -> Tried:
    puzzles = [row["puzzle"] for row in trial.rows[:_PUZZLES_COMPARED]]
    return Tried(variation, figures_of(variation.rules, trial), puzzles)
