"""`rules explore`: variations of a rule file that make better games."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from pawdoku.analysis.exploration.outputs import as_a_file, write_findings
from pawdoku.analysis.exploration.search import Search
from pawdoku.analysis.records import Discovery
from pawdoku.analysis.rule_check.figures import figures_of
from pawdoku.analysis.rule_check.trials import Bench
from pawdoku.analysis.rule_check.variations import Variation
from pawdoku.errors import GenerationError, InputError
from pawdoku.files.atomic import make_folder
from pawdoku.grading.limits import Limits
from pawdoku.records import EXPLORE_TRIES, MAX_CASES, MAX_NOTES
from pawdoku.rules import Rules, RulesLike
from pawdoku.support.decoding import PathLike
from pawdoku.support.english import counted, listing
from pawdoku.support.options import log, seed_or_drawn, thread_count, whole_number

_MOST_GAMES, _MOST_TRIES = 50, 20_000


def explore_rules(
    rules: RulesLike,
    n: int = 5,
    output: PathLike | None = None,
    *,
    tries: int = EXPLORE_TRIES,
    keep: str | Iterable[int] = (),
    max_notes: int = MAX_NOTES,
    max_cases: int = MAX_CASES,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> list[Discovery]:
    """Up to `n` variations of a game, the best first; with `output`, their files are written there.

    Raises GenerationError if none is worth keeping. See `docs/good-games.md`.
    """
    rules, n = Rules.load(rules), whole_number("n", n, 1, _MOST_GAMES)
    tries, fixed = whole_number("tries", tries, 1, _MOST_TRIES), _indices(keep, rules)
    bench = Bench(Limits.of(max_notes, max_cases), thread_count(threads))
    if output is not None:
        make_folder(Path(output))
    search = Search(rules, bench, seed_or_drawn(seed), fixed)
    best = search.best(n, tries, progress)
    if len(best) < n:
        flaws = search.flaws()
        causes = listing([f"{count:,} {flaw}" for flaw, count in flaws.most_common() if flaw])
        tried = f"of {counted(flaws.total(), 'variation')}, {causes or 'none had a flaw'}"
        shortage = f"found {len(best)} of {n} games: {tried}; try more with --tries"
        if not best:
            raise GenerationError(shortage)
        log.warning("%s", shortage)
    found = [_discovery(one, as_a_file(one, rank), bench) for rank, one in enumerate(best, 1)]
    if output is not None:
        write_findings(_discovery(Variation.of(rules), rules, bench), found, Path(output))
    return found


def _indices(keep: str | Iterable[int], rules: Rules) -> list[int]:
    count = len(rules.sentences) - 1
    typed = keep.replace(",", " ").split() if isinstance(keep, str) else list(map(str, keep))
    for wrong in (one for one in typed if one not in map(str, range(1, count + 1))):
        raise InputError(
            f"keep: {wrong!r} is not the number of a rule; {rules.name} has "
            f"{counted(count, 'rule')}, numbered from 1, as in 1,3"
        )
    return [int(number) - 1 for number in typed]


def _discovery(variation: Variation, rules: Rules, bench: Bench) -> Discovery:
    """Its figures are those of `rules check`, whose seed had no say in the search."""
    survey = bench.survey(rules)
    by_effort = sorted(survey.usable, key=lambda row: row["effort"])
    return {
        **figures_of(rules, survey),
        "rules": rules,
        "changes": variation.in_words(),
        "sample": by_effort[len(by_effort) // 2]["puzzle"] if by_effort else "",
    }
