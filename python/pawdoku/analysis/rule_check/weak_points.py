"""Where a game that works is dull, and the changes that were seen to help."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pawdoku.analysis.records import Figures
from pawdoku.analysis.rule_check import changes
from pawdoku.analysis.rule_check.advice import NO_REMEDY
from pawdoku.analysis.rule_check.changes import Change
from pawdoku.analysis.rule_check.figures import (
    LOW_YIELD,
    MANY_DUPLICATES,
    RARE_TIER,
    SELDOM_NEEDED,
    figures_of,
    median_crux,
    tricks,
)
from pawdoku.analysis.rule_check.trials import SHORT, Bench, Trial
from pawdoku.analysis.rule_check.variations import Variation, Variator
from pawdoku.records import TIERS
from pawdoku.rules import Rules
from pawdoku.support.english import counted, percent, sentence

_ONE_TRICK = 0.9
_EARLY_CRUX, _LATER_CRUX = 0.15, 0.3
_MORE_VARIETY = 1.3
# Fewer puzzles say too little.
_FEWEST_PUZZLES = 20
_MOST_RULES_MENDED = 3
_EDITS_OF_A_RULE, _EDITS_OF_A_GAME = 12, 36
_GLANCE = 60
_SECOND_LOOKS, _MOST_REMEDIES = 4, 2


class Critic:
    """`usual` is the trial of the rules as they are."""

    def __init__(self, rules: Rules, bench: Bench, usual: Trial) -> None:
        self._rules, self._bench, self._usual = rules, bench, usual
        self._figures = figures_of(rules, usual)

    def on_idle_rules(self) -> Iterator[str]:
        shares, puzzles = self._figures["rules_needed"], len(self._usual.usable)
        idle = [index for index, share in enumerate(shares) if share < SELDOM_NEEDED]
        idle = sorted(idle, key=shares.__getitem__) if puzzles >= _FEWEST_PUZZLES else []
        for rank, index in enumerate(idle):
            named = f'Rule {index + 1} ("{self._rules.sentences[index + 1]}")'
            if shares[index]:
                yield f"{named} is needed by only {percent(shares[index])} of the puzzles."
            else:
                none = f"none of {counted(puzzles, 'puzzle')} needs it"
                yield f"{named} is one that players would read and never have to use: {none}."
            if rank < _MOST_RULES_MENDED:
                yield from [*self._without(index), *self._mending(index)] or [NO_REMEDY]
        if idle and all(shares):
            yield from self._filtered("`--all-rules`", "they need every rule", all_rules=True)

    def _without(self, index: int) -> Iterator[str]:
        for change in changes.without_rules(self._rules, [index]):
            after = figures_of(change.rules, self._bench.trial(change.rules))
            if self._is_no_worse(after):
                yield sentence(f"{change.text}, no tier is lost, {self._yield_of(after)}")

    def _mending(self, index: int) -> Iterator[str]:
        def need(figures: Figures) -> float:
            return figures["rules_needed"][index]

        others = [other for other in range(len(self._rules.sentences) - 1) if other != index]
        edits = self._edits(Variator.of(self._rules, 1, others, may_add=False), _EDITS_OF_A_RULE)
        kept = [one for one in edits if len(one.rules.sentences) == len(self._rules.sentences)]
        for change, after in self._best(kept, need, SELDOM_NEEDED):
            effect = f"{percent(need(after))} of the puzzles need it"
            yield sentence(f"{change.text}, {effect}, {self._yield_of(after)}")

    def on_one_trick(self) -> Iterator[str]:
        counts, before = tricks(self._usual.usable), self._figures["variety"]
        if counts.total() < _FEWEST_PUZZLES:
            return
        trick, count = counts.most_common(1)[0]
        if count < _ONE_TRICK * counts.total():
            return
        share = percent(count / counts.total())
        yield f"The game has one trick: {share} of its medium and hard puzzles turn on {trick}."
        edits = self._edits(Variator.of(self._rules, 1), _EDITS_OF_A_GAME)
        better = self._best(edits, lambda figures: figures["variety"], _MORE_VARIETY * before)
        yield from [
            sentence(
                f"{change.text}, the variety goes from {before:.1f} to {after['variety']:.1f}, "
                + self._yield_of(after)
            )
            for change, after in better
        ] or [NO_REMEDY]

    def on_early_crux(self, hard: Trial) -> Iterator[str]:
        crux = median_crux(hard.usable)
        if crux is None or crux >= _EARLY_CRUX or len(hard.usable) < _FEWEST_PUZZLES:
            return
        placed = f"{percent(crux)} of the pieces are" if crux else "any piece is"
        yield (
            "The hard tier is one step and then mopping up: in half of its puzzles, the last "
            f"hardest step comes {'by the time' if crux else 'before'} {placed} placed."
        )
        flag = f"`--tier hard --min-crux {_LATER_CRUX}`"
        later = self._filtered(flag, "it comes later", tier=TIERS[-1], min_crux=_LATER_CRUX)
        yield from [*later] or [NO_REMEDY]

    def _filtered(
        self, flag: str, effect: str, tier: str | None = None, **filters: float
    ) -> Iterator[str]:
        if share := self._bench.trial(self._rules, tier, SHORT, **filters).pack_yield:
            yield f"With {flag}, {effect}, and the yield is {percent(share)}."

    def _edits(self, variator: Variator, count: int) -> list[Change]:
        drawn = variator.draw([Variation.of(self._rules)], count)
        return [Change(one.in_keys(), one.rules) for one in drawn]

    def _best(
        self, options: Sequence[Change], measure: Callable[[Figures], float], least: float
    ) -> list[tuple[Change, Figures]]:
        """Those that look best at a glance are tried again on another seed, which alone counts."""

        def ranked(
            bench: Bench, tried: Sequence[Change], attempts: int
        ) -> list[tuple[Change, Figures]]:
            trials = bench.trials([change.rules for change in tried], attempts)
            pairs = [
                (one, figures_of(one.rules, trial))
                for one, trial in zip(tried, trials, strict=True)
            ]
            good = [pair for pair in pairs if measure(pair[1]) >= least]
            return sorted(
                good, key=lambda pair: (not self._is_no_worse(pair[1]), -measure(pair[1]))
            )

        glanced = ranked(replace(self._bench, seed=2), options, _GLANCE)[:_SECOND_LOOKS]
        looked = ranked(self._bench, [change for change, _ in glanced], SHORT)
        return [pair for pair in looked if self._is_no_worse(pair[1])][:_MOST_REMEDIES]

    def _is_no_worse(self, after: Figures) -> bool:
        """Whether it keeps the tiers and enough of the yield, and does not start to repeat itself."""
        before = self._figures
        keeps_tiers = all(
            after["tiers"][tier] >= RARE_TIER / 2
            for tier in TIERS
            if before["tiers"][tier] >= RARE_TIER
        )
        return (
            keeps_tiers
            and after["pack_yield"] >= max(before["pack_yield"] / 4, LOW_YIELD)
            and after["duplicate_rate"] <= max(before["duplicate_rate"], MANY_DUPLICATES)
        )

    def _yield_of(self, after: Figures) -> str:
        old, new = percent(self._figures["pack_yield"]), percent(after["pack_yield"])
        return f"and the yield {'stays at' if old == new else f'goes from {old} to'} {new}"
