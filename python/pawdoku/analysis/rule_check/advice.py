"""What is wrong with a rule set, and the changes that were seen to help."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from pawdoku.analysis.rule_check import changes
from pawdoku.analysis.rule_check.changes import Change
from pawdoku.analysis.rule_check.conflicts import Conflict
from pawdoku.analysis.rule_check.figures import LOW_YIELD, MANY_DUPLICATES, RARE_TIER
from pawdoku.analysis.rule_check.trials import Bench, Trial
from pawdoku.grading.limits import Limits
from pawdoku.records import TIERS
from pawdoku.rules import Rules
from pawdoku.support.english import counted, listing, percent, sentence

_GOOD_YIELD = 0.1
_MOSTLY = 0.5
_MOST_RULES_EASED = 6
_MOST_REMEDIES = 4
NO_REMEDY = "None of the changes that were tried helped."


def _effect(change: Change, measure: str, before: float, after: float) -> str:
    verb = f"goes from {percent(before)} to" if percent(before) != percent(after) else "stays at"
    return sentence(f"{change.text}, {measure} {verb} {percent(after)}")


class Adviser:
    """`usual` is the trial of the rules as they are."""

    def __init__(self, rules: Rules, bench: Bench, usual: Trial) -> None:
        self._rules, self._bench, self._usual = rules, bench, usual

    def _tried(self, options: Iterable[Change]) -> Iterator[tuple[Change, Trial]]:
        return ((change, self._bench.trial(change.rules)) for change in options)

    def _on_yield(self, change: Change, trial: Trial) -> str:
        return _effect(change, "the yield", self._usual.pack_yield, trial.pack_yield)

    def _better(self, tried: Iterable[tuple[Change, Trial]]) -> list[str]:
        """Those that clearly raise the yield. Good ones keep their order, the mildest first."""
        better = [pair for pair in tried if pair[1].pack_yield > 2 * self._usual.pack_yield]
        better.sort(key=lambda pair: -min(pair[1].pack_yield, _GOOD_YIELD))
        return [self._on_yield(*pair) for pair in better[:_MOST_REMEDIES]]

    def _named(self, conflict: Conflict) -> str:
        sentences = self._rules._game.bare_sentences()
        quoted = [f'{index + 1} ("{sentences[index]}")' for index in conflict.indices]
        return f"rule{'s' * (len(quoted) > 1)} {listing(quoted)}" if quoted else "the units alone"

    def on_no_board(self, conflicts: Sequence[Conflict]) -> Iterator[str]:
        side = self._rules.side
        for conflict in conflicts:
            verb = "conflict" if len(conflict.indices) > 1 else "cannot hold"
            why = f" {conflict.witness}" if conflict.witness else ""
            yield f"No board of side {side} obeys the rules: {self._named(conflict)} {verb}.{why}"
        if not conflicts:
            yield f"No board of side {side} was found, but the search could not prove that none exists."
        sizes = changes.other_sizes(self._rules)
        fitting = [change for change in sizes if change.rules._game.fit(None)[0]]
        for change, trial in self._tried(fitting[:_MOST_REMEDIES]):
            yield _effect(change, "boards exist, and the yield", 0, trial.pack_yield)
        if not fitting:
            yield f"No board was found at the {counted(len(sizes), 'other size')} tried either."
        blamed = sorted({index for conflict in conflicts for index in conflict.indices})
        options = [*self._eased(blamed)]
        if len(conflicts) > 1:
            options += changes.without_rules(self._rules, blamed)
        yield from self._better(self._tried(options)) or [NO_REMEDY] * (not fitting)

    def _eased(self, indices: Sequence[int] = ()) -> Iterator[Change]:
        indices = indices or range(len(self._rules.sentences) - 1)
        return changes.looser_rules(self._rules, indices[:_MOST_RULES_EASED])

    def on_homeless_clue(self, clue: str, conflicts: Sequence[Conflict]) -> Iterator[str]:
        for conflict in conflicts:
            why = f" {conflict.witness}" if conflict.witness else ""
            yield f"The clue {clue} can stand nowhere, by {self._named(conflict)}.{why}"
        blamed = sorted({index for conflict in conflicts for index in conflict.indices})
        options = [*changes.walls(self._rules, clue), *self._eased(blamed)]
        helpful = [
            (change, trial)
            for change, trial in self._tried(options)
            if ("piece", clue) in trial.shown(change.rules)
        ]
        for change, trial in helpful[:_MOST_REMEDIES]:
            before, after = self._usual.pack_yield, trial.pack_yield
            yield _effect(change, "puzzles have it, and the yield", before, after)

    def on_idle_clue(self, clue: str) -> Iterator[str]:
        what = f"The {'mark' if clue in self._rules.marks else 'clue'} {clue}"
        return self._on_idle(what, changes.without_clue(self._rules, clue))

    def on_idle_numbers(self, kind: str) -> Iterator[str]:
        place = {"board": "the board", "cell": "a cell or a clue"}.get(kind, f"a {kind}")
        return self._on_idle(f"A number on {place}", ())

    def _on_idle(self, what: str, options: Iterable[Change]) -> Iterator[str]:
        yield f"{what} never mattered: none of {counted(len(self._usual.rows), 'puzzle')} kept one."
        for change, trial in self._tried(options):
            if trial.pack_yield > _MOSTLY * self._usual.pack_yield:
                yield self._on_yield(change, trial)

    def on_yield(self) -> Iterator[str]:
        usual, attempts = self._usual, counted(self._usual.attempts, "attempt")
        if usual.fair_yield >= LOW_YIELD:
            return
        options = [*changes.filler_clue(self._rules), *self._eased()]
        if usual.refusal:
            yield sentence(usual.refusal)
        elif 2 * usual.counters["nothing_planted"] > usual.attempts:
            unplanted = usual.counters["nothing_planted"]
            yield f"The pieces rarely fit: {unplanted:,} of {attempts} found no board."
        else:
            unproved = "" if usual.fair else ", which does not prove that none exists"
            yield f"Few solutions can be pinned down: {usual.fair} of {attempts} gave a puzzle{unproved}."
        givens: list[tuple[Change, Trial]] = []
        for pair in self._tried(changes.more_givens(self._rules)):
            givens = [max([*givens, pair], key=lambda pair: pair[1].pack_yield)]
            if pair[1].pack_yield >= _GOOD_YIELD:
                break
        options[1:1] = changes.other_sizes(self._rules)[:2]
        options[:0] = [*changes.other_densities(self._rules), *changes.line_numbers(self._rules)]
        yield from self._better([*givens, *self._tried(options)]) or [NO_REMEDY]

    def on_duplicates(self) -> Iterator[str]:
        if (rate := self._usual.duplicate_rate) <= MANY_DUPLICATES:
            return
        yield f"Few distinct puzzles exist: {percent(rate)} were repeats."
        larger = [
            one for one in changes.other_sizes(self._rules) if one.rules.side > self._rules.side
        ]
        for change in larger[:2]:
            trial = self._bench.trial(change.rules, attempts=self._usual.attempts)
            if trial.pack_yield >= LOW_YIELD and trial.duplicate_rate < rate / 2:
                yield _effect(change, "the share of repeats", rate, trial.duplicate_rate)
                return

    def on_tiers(self, by_tier: Mapping[str, Trial], shares: Mapping[str, float]) -> Iterator[str]:
        for tier, trial in by_tier.items():
            if not trial.rows:
                yield from self._on_missing_tier(tier, by_tier)
            elif trial.share_within(trial.limits) < _MOSTLY:
                yield from self._on_limits(tier, trial)
            elif (
                shares[tier] < RARE_TIER
                and trial.fair_yield > shares[tier] * self._usual.fair_yield
            ):
                change = Change(f"{tier} puzzles are rare; with `--tier {tier}`", self._rules)
                unasked = shares[tier] * self._usual.fair_yield
                yield _effect(change, "their yield", unasked, trial.fair_yield)

    def _on_missing_tier(self, tier: str, by_tier: Mapping[str, Trial]) -> Iterator[str]:
        if by_tier[tier].refusal:
            yield f"No {tier} puzzle exists: no {tier} technique is enabled and applies to these rules."
        else:
            attempts = counted(by_tier[tier].attempts, "attempt")
            yield f"No {tier} puzzle was found in {attempts}, though one may exist."
        used = [
            name
            for name in self._rules.techniques
            if any(trial.uses(name) for trial in by_tier.values())
        ]
        names = [name for name in used if self._rules.techniques[name]["tier"] != tier]
        if tier != TIERS[0]:
            names.reverse()  # The hardest first.
        reached = [other for other in TIERS if by_tier[other].rows]
        options = chain(
            changes.hidden_numbers(self._rules),
            changes.other_densities(self._rules),
            changes.moved_techniques(self._rules, names, tier),
        )
        for change in options:
            after = self._bench.trial(change.rules, tier).pack_yield
            if after and all(self._bench.trial(change.rules, other).rows for other in reached):
                yield _effect(
                    change, f"the other tiers stay, and the yield of {tier} puzzles", 0, after
                )
                return

    def _on_limits(self, tier: str, trial: Trial) -> Iterator[str]:
        limits = trial.limits
        most = {"notes": limits.max_notes, "cases": limits.max_cases}
        flags = []
        for column, usual in most.items():
            if over := trial.share_over(column):
                yield f"{percent(over)} of the {tier} puzzles are over a pack's {limits.flag(column)}."
                counts = (row["notes"] if column == "notes" else row["cases"] for row in trial.rows)
                enough = sorted(counts)[len(trial.rows) * 4 // 5]
                most[column] = max(usual, enough)
                flags += [f"--max-{column} {enough}"] * (enough > usual)
        limits = Limits.of(most["notes"], most["cases"])
        before, after = trial.share_within(trial.limits), trial.share_within(limits)
        change = Change(f"with `{' '.join(flags)}`", self._rules)
        yield _effect(change, "the share of them that a pack takes", before, after)
