"""A rule idea, tried: whether it makes a game, and which changes help."""

from __future__ import annotations

from collections.abc import Iterator

import polars as pl

from pawdoku.analysis.lines import share_list
from pawdoku.analysis.records import RuleCheck
from pawdoku.analysis.rule_check.advice import Adviser
from pawdoku.analysis.rule_check.conflicts import smallest_conflicts
from pawdoku.analysis.rule_check.figures import figures_of
from pawdoku.analysis.rule_check.trials import LONG, Bench, Shown, Trial
from pawdoku.analysis.rule_check.weak_points import Critic
from pawdoku.grading.limits import Limits
from pawdoku.records import MAX_CASES, MAX_NOTES, TIERS
from pawdoku.rules import Rules, RulesLike
from pawdoku.support.english import counted, listing, percent
from pawdoku.support.options import thread_count
from pawdoku.support.progress import Bar


def check_rules(
    rules: RulesLike,
    *,
    max_notes: int = MAX_NOTES,
    max_cases: int = MAX_CASES,
    threads: int | None = None,
    progress: bool | None = None,
) -> RuleCheck:
    """Whether the rules make a good game, and what to change; see `docs/good-games.md` for the keys."""
    rules, limits = Rules.load(rules), Limits.of(max_notes, max_cases)
    with Bar("attempts", None, progress) as bar:
        return _checked(rules, Bench(limits, thread_count(threads), bar=bar))


def _checked(rules: Rules, bench: Bench) -> RuleCheck:
    exists = rules._game.fit(None)[0]
    usual = Trial(bench.limits) if exists is False else bench.survey(rules)
    by_tier = {tier: _tier_trial(rules, bench, tier) for tier in TIERS if usual.rows}
    found, adviser = _measured(rules, usual, by_tier), Adviser(rules, bench, usual)
    planted = usual.attempts - usual.counters["impossible"] - usual.counters["nothing_planted"]
    if not exists and not planted:
        conflicts = smallest_conflicts(rules)
        found["obeyable"] = False if conflicts else exists
        found["conflicts"] = [[index + 1 for index in one.indices] for one in conflicts]
        found["advice"] += adviser.on_no_board(conflicts)
        return found
    unshown = _never_shown(rules, [usual, *by_tier.values()])
    for clue in (name for what, name in unshown if what == "piece"):
        may_be_homeless = clue in rules.clues and not rules._game.fit(clue)[0]
        if may_be_homeless and (conflicts := smallest_conflicts(rules, clue)):
            found["clues_that_fit_nowhere"].append(clue)
            found["advice"] += adviser.on_homeless_clue(clue, conflicts)
        elif usual.rows:
            found["advice"] += adviser.on_idle_clue(clue)
        else:
            continue
        found["clues_that_never_matter"].append(clue)
    for kind in (name for what, name in unshown if what == "number" and usual.rows):
        found["advice"] += adviser.on_idle_numbers(kind)
    found["advice"] += [*adviser.on_yield(), *adviser.on_duplicates()]
    found["advice"] += adviser.on_tiers(by_tier, found["tiers"])
    critic = Critic(rules, bench, usual)
    found["advice"] += [*critic.on_idle_rules(), *critic.on_one_trick()]
    found["advice"] += critic.on_early_crux(by_tier[TIERS[-1]]) if by_tier else []
    return found


def _never_shown(rules: Rules, trials: list[Trial]) -> list[Shown]:
    unshown = [("piece", name) for name in rules.clues | rules.marks]
    unshown += [("number", kind) for kind in rules._game.about["numbered"]]
    for shown in (shown for trial in trials for shown in trial.shown(rules)):
        if not (unshown := [other for other in unshown if other != shown]):
            break
    return unshown


def _tier_trial(rules: Rules, bench: Bench, tier: str) -> Trial:
    trial = bench.trial(rules, tier)
    return trial if trial.rows or trial.refusal else bench.trial(rules, tier, LONG)


def _measured(rules: Rules, usual: Trial, by_tier: dict[str, Trial]) -> RuleCheck:
    trials, tiers = [usual, *by_tier.values()], [row["tier"] for row in usual.rows]
    counts = [
        pl.Series([row.get(name) for row in usual.rows], dtype=pl.Int64)
        for name in ("clues", "givens")
    ]
    clues, givens = ([own.quantile(share) for share in (0.1, 0.5, 0.9)] for own in counts)
    return {
        **figures_of(rules, usual),
        "sentences": [*rules.sentences],
        "obeyable": True,
        "conflicts": [],
        "tiers_reached": [tier for tier, trial in by_tier.items() if trial.rows or tier in tiers],
        "over_limits": {
            tier: {column: trial.share_over(column) for column in ("notes", "cases")}
            for tier, trial in by_tier.items()
            if trial.rows
        },
        "clues": clues,
        "givens": givens,
        "techniques_never_needed": [
            name for name in rules.techniques if tiers and not any(one.uses(name) for one in trials)
        ],
        "clues_that_never_matter": [],
        "clues_that_fit_nowhere": [],
        "advice": [],
    }


def _logic_lines(found: RuleCheck) -> Iterator[str]:
    shares = enumerate(found["rules_needed"], 1)
    if needed := [f"rule {number} {percent(share)}" for number, share in shares]:
        yield f"Puzzles that need: {', '.join(needed)}"
    if found["crux"] is not None:
        yield f"Variety: {found['variety']:.1f} (how many techniques are commonly a puzzle's hardest)"
        yield f"Crux: {found['crux']:.2f} (the share of the pieces that stand at the last hardest step)"
    if found["effort_range"]:
        yield f"Effort range: {found['effort_range']:.1f} (a long puzzle's effort over a short one's)"


def check_lines(found: RuleCheck) -> Iterator[str]:
    obeyable = {
        True: "yes",
        False: "no, none exists",
        None: "none was found within the search limit",
    }
    yield f"Some board obeys the rules: {obeyable[found['obeyable']]}"
    fair = round(found["yield"] * found["attempts"])
    if found["attempts"]:
        attempts = counted(found["attempts"], "attempt")
        yield f"Yield: {fair:,} of {attempts} gave a fair puzzle ({found['yield']:.1%})"
    if found["puzzles"]:
        yield f"Yield within a pack's limits: {found['pack_yield']:.1%}"
        yield f"Duplicates among them: {found['duplicate_rate']:.1%}"
        yield f"Tiers reached: {listing(found['tiers_reached'])} (unasked: {share_list(found['tiers'])})"
        over = [
            f"{percent(share)} of {tier} by {column}"
            for tier, shares in found["over_limits"].items()
            for column, share in shares.items()
            if share
        ]
        yield f"Over a pack's limits: {listing(over) or 'none'}"
        for name, (low, median, high) in {
            "clues": found["clues"],
            "givens": found["givens"],
        }.items():
            yield f"Typical {name}: {low:g} to {high:g}, median {median:g}"
        yield f"Techniques never needed: {listing(found['techniques_never_needed']) or 'none'}"
        yield f"Clues that never matter: {listing(found['clues_that_never_matter']) or 'none'}"
        yield from _logic_lines(found)
    yield from ["", "What players read:", *(f"  {line}" for line in found["sentences"])]
    yield from ["", "What to change:", *(f"- {line}" for line in found["advice"] or ["Nothing."])]
    if found["advice"]:
        yield "If you change a rule, rewrite or delete its `text`, which pawdoku cannot check."
