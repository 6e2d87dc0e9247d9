"""The costs and the stalls in sentences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pawdoku.playtests.effects import Effect, feature_of
from pawdoku.playtests.summary import Gathering
from pawdoku.rules import Rules
from pawdoku.support.english import counted, listing


def _named(rules: Rules, effect: Effect) -> str:
    feature = feature_of(effect)
    if feature.rule is None:
        return f"the technique {feature}"
    return f'{feature} ("{rules.sentences[feature.rule]}")'


def _times(effect: Effect) -> str:
    return f"{effect['factor']:.2f} times"


def _interval(effect: Effect) -> str:
    return f"interval {effect['low']:.2f} to {effect['high']:.2f}"


def _with_verdict(effects: Sequence[Effect], verdict: str) -> list[Effect]:
    return [effect for effect in effects if effect["verdict"] == verdict]


def cost_answers(rules: Rules, costs: Sequence[Effect]) -> Iterator[str]:
    unknown: dict[str, list[str]] = {}
    for cost in _with_verdict(costs, "unknown"):
        unknown.setdefault(cost["note"], []).append(str(feature_of(cost)))
    if [*map(len, unknown.values())] == [len(costs)]:
        yield f"What each technique and rule costs players cannot be told: {costs[0]['note']}."
        return
    clear = [*_with_verdict(costs, "more"), *_with_verdict(costs, "less")]
    for cost in clear:
        yield (
            f"Players spend {cost['verdict']} time on {_named(rules, cost)} than the grade expects: "
            f"the {cost['puzzles']} puzzles that {'use' if cost['technique'] else 'need'} it take "
            f"{_times(cost)} as long as others of the same effort ({_interval(cost)})."
            + (f" In these puzzles {cost['note']}." if cost["note"] else "")
        )
    if not clear and (unclear := _with_verdict(costs, "unclear")):
        most = max(unclear, key=lambda cost: cost["high"] or 0)
        yield (
            "No technique or rule clearly costs players more or less time than the grade expects. "
            f"These plays cannot rule out a factor of up to {most['high']:.2f}, for {feature_of(most)}."
        )
    if unknown:
        groups = (f"{listing(names)} ({note})" for note, names in unknown.items())
        yield f"The cost cannot be told for {'; '.join(groups)}."


def stall_answers(rules: Rules, stalls: Sequence[Gathering]) -> Iterator[str]:
    gathered = [row for row in stalls if row["verdict"] == "more"]
    for row in sorted(gathered, key=lambda row: -(row["factor"] or 0)):
        yield (
            f"Stalls gather where the next step uses {_named(rules, row)}: "
            f"{counted(row['players'], 'player')} stalled there {counted(row['stalls'], 'time')}, "
            f"which is {_times(row)} its share of the steps that they met ({_interval(row)})."
        )
    if not stalls:
        yield "Where stalls gather cannot be told: none was recorded at a step after the first move."
    elif len(_with_verdict(stalls, "unknown")) == len(stalls):
        yield "Where stalls gather cannot be told: too few puzzles, or kinds of step, have any."
    elif not gathered:
        total = sum(row["stalls"] for row in stalls if row["technique"])
        yield f"The {total:,} stalls do not clearly gather at any technique or rule."
