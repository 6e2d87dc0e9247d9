"""A quick trial of a rule idea."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import polars as pl

from pawdoku.analysis.lines import share_list
from pawdoku.analysis.records import RuleCheck
from pawdoku.errors import GenerationError
from pawdoku.generation.run import stacked
from pawdoku.records import TIERS
from pawdoku.rules import Rules, RulesLike
from pawdoku.support.english import counted, listing

# The trial ends at whichever comes first; counts, not time, so that it repeats.
_ATTEMPTS = 3000
_WORK = 3_000_000
_BLOCK = 50
_LOW_YIELD = 0.02
_RARE_TIER = 0.02
_MANY_DUPLICATES = 0.05


def _trial(rules: Rules, tier: str | None) -> tuple[pl.DataFrame, dict[str, int]]:
    generator, batches = rules._game.generator({"seed": 1, "tier": tier}, 2**62), []
    for start in range(0, _ATTEMPTS, _BLOCK):
        batches.append(
            pl.DataFrame(generator.admit(generator.attempts(start, start + _BLOCK), _BLOCK))
        )
        counters = generator.counters()
        if (
            generator.gave_up()
            or counters["nodes"] + counters["passes"] > _WORK
            or (tier and batches[-1].height)
        ):
            break
    return stacked(batches), counters


def _reaches(rules: Rules, tier: str) -> bool:
    try:
        return _trial(rules, tier)[0].height > 0
    except GenerationError:
        return False


def _hopeless(rules: Rules, why: str) -> RuleCheck:
    """For rules that the generator refuses before its first attempt."""
    return {
        "name": rules.name,
        "obeyable": not why.startswith("no board"),
        "attempts": 0,
        "puzzles": 0,
        "yield": 0.0,
        "duplicate_rate": 0.0,
        "tiers": dict.fromkeys(TIERS, 0.0),
        "tiers_reached": [],
        "clues": [None] * 3,
        "givens": [None] * 3,
        "techniques_never_needed": [],
        "clues_that_never_matter": [],
        "advice": [f"{why[0].upper()}{why[1:]}."],
    }


def check_rules(rules: RulesLike) -> RuleCheck:
    """Whether the rules make a good game, and what to change; see `docs/analysis.md` for the keys."""
    rules = Rules.load(rules)
    try:
        rows, counters = _trial(rules, None)
    except GenerationError as refusal:
        return _hopeless(rules, str(refusal))
    attempts = counters["attempts"]
    planted = attempts - counters["impossible"] - counters["nothing_planted"]
    tiers = {tier: rows["tier"].to_list().count(tier) / max(rows.height, 1) for tier in TIERS}
    in_rules = {name for rule in rules.to_dict()["rules"] for name in rule["each"] + rule["sees"]}
    shown = {
        name
        for name, symbol in rules.clues.items()
        if rows["puzzle"].str.contains(f"^[^:]*{symbol}").any()
    }
    clues, givens = (
        [rows[name].quantile(q) for q in (0.1, 0.5, 0.9)] for name in ("clues", "givens")
    )
    found: RuleCheck = {
        "name": rules.name,
        "obeyable": True if planted else False if counters["impossible"] else None,
        "attempts": attempts,
        "puzzles": rows.height,
        "yield": (rows.height + counters["duplicate"]) / attempts,
        "duplicate_rate": counters["duplicate"] / max(rows.height + counters["duplicate"], 1),
        "tiers": tiers,
        "tiers_reached": [
            tier for tier in TIERS if tiers[tier] or (rows.height and _reaches(rules, tier))
        ],
        "clues": clues,
        "givens": givens,
        "techniques_never_needed": [
            name for name in rules.techniques if rows.height and not rows[f"uses_{name}"].sum()
        ],
        "clues_that_never_matter": [
            name
            for name in rules.clues
            if name not in in_rules or (rows.height and name not in shown)
        ],
        "advice": [],
    }
    found["advice"] += _advice(rules, found, counters, in_rules)
    return found


def _advice(
    rules: Rules, found: RuleCheck, counters: Mapping[str, int], in_rules: set[str]
) -> Iterator[str]:
    rarely_planted = 2 * counters["nothing_planted"] > found["attempts"]
    if not found["obeyable"] or (found["yield"] < _LOW_YIELD and rarely_planted):
        what = "The pieces rarely fit" if found["obeyable"] else "The pieces cannot all be placed"
        yield f"{what}: loosen a count, or shorten a reach. Mind the edges, where a reach is cut off."
    elif found["yield"] < _LOW_YIELD:
        givens = f"raise max_givens (now {rules.max_givens})"
        clues = "give the clues more reach or more room" if rules.clues else "add a kind of clue"
        yield f"Few solutions can be pinned down: {givens}, or {clues}."
    if not found["puzzles"]:
        return
    if found["duplicate_rate"] > _MANY_DUPLICATES:
        yield "Few distinct puzzles exist: use a larger board, another entity or another kind of clue."
    used = [name for name in rules.techniques if name not in found["techniques_never_needed"]]
    for tier in TIERS:
        if tier not in found["tiers_reached"]:
            move = (
                f"move a technique into it ([techniques.{used[0 if tier == 'easy' else -1]}] "
                f'with tier = "{tier}")'
            )
            other = (
                "let clues tell more directly"
                if tier == "easy"
                else "add a rule between two entities"
            )
            yield f"No {tier} puzzle was found: {move}, or {other}."
        elif found["tiers"][tier] < _RARE_TIER:
            yield f"{tier.capitalize()} puzzles are rare; ask for them with --tier {tier}."
    for name in found["clues_that_never_matter"]:
        why = (
            "no puzzle kept one" if name in in_rules else "no rule names it, so it only fills cells"
        )
        yield f"The clue {name} never matters: {why}. Remove it or give it a rule that it can meet."


def check_lines(found: RuleCheck) -> Iterator[str]:
    obeyable = {True: "yes", False: "no", None: "none was found within the search limit"}
    yield f"Some board obeys the rules: {obeyable[found['obeyable']]}"
    fair = round(found["yield"] * found["attempts"])
    attempts = counted(found["attempts"], "attempt")
    yield f"Yield: {fair:,} of {attempts} gave a fair puzzle ({found['yield']:.1%})"
    if found["puzzles"]:
        yield f"Duplicates among them: {found['duplicate_rate']:.1%}"
        yield f"Tiers reached: {listing(found['tiers_reached'])} (unasked: {share_list(found['tiers'])})"
        for name, (low, median, high) in {
            "clues": found["clues"],
            "givens": found["givens"],
        }.items():
            yield f"Typical {name}: {low:g} to {high:g}, median {median:g}"
        yield f"Techniques never needed: {listing(found['techniques_never_needed']) or 'none'}"
        yield f"Clues that never matter: {listing(found['clues_that_never_matter']) or 'none'}"
    yield from ["", "What to change:", *(f"- {line}" for line in found["advice"] or ["Nothing."])]
