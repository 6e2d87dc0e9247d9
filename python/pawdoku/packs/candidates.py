"""Where a pack's puzzles come from: fresh from the generator, or sampled from a corpus."""

from __future__ import annotations

import copy
import random
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import compress
from typing import Unpack

import polars as pl

from pawdoku.errors import GenerationError, InputError
from pawdoku.files.batches import LINE
from pawdoku.files.columns import tell_ignored
from pawdoku.files.frames import is_frame, polars_frame
from pawdoku.files.pack_file import WEEKDAY
from pawdoku.files.reading import stored_rules
from pawdoku.files.request import Reading
from pawdoku.files.tables import Source, batches_of, label_of, path_of
from pawdoku.generation.run import GenerateOptions, Run, stacked, work_of
from pawdoku.grading.batches import as_results, grade, results_of
from pawdoku.grading.from_files import refuse_if_unreadable
from pawdoku.grading.limits import Limits
from pawdoku.records import Result
from pawdoku.rules import Rules, pieces_of
from pawdoku.support.progress import Bar

# In attempts, not seconds, so that a seed repeats its pack.
_SHORT_PATIENCE, _WORK_PER_ROW = 1000, 25_000
_PATIENCE_WITH_THE_RARE = 5000
_LOT_BITS = 60


def is_same_game(one: Rules, other: Rules) -> bool:
    """Texts, art and the settings of the grader and the generator are no part of a game."""

    def game(own: Rules) -> tuple[object, ...]:
        return own._game.about["fingerprint"], pieces_of(own), own.terrain, own.marks

    return game(one) == game(other)


class Pool:
    """Untimed puzzles for each technique tier."""

    def __init__(
        self,
        rules: Rules,
        corpus: Source | None,
        reading: Reading,
        limits: Limits,
        seed: int,
        threads: int | None,
        sides: tuple[int, int] | None = None,
        symmetry: str | None = None,
    ) -> None:
        self.sides, self._symmetry = sides, symmetry
        self.rules, self._corpus, self.limits = rules, corpus, limits
        self._reading, self._seed, self.threads = reading, seed, threads
        # Refuses an unknown name even where no puzzle is drawn.
        self._are_symmetric([])
        self.exhausted: dict[str, str] = {}
        """For each tier that has no more puzzles, why."""
        self.over_limits: dict[str, Counter[str]] = {}
        """For each tier's latest draw, how many candidates each limit took."""
        if corpus is not None and (path := path_of(corpus)):
            if (other := stored_rules(path)) and not is_same_game(rules, other):
                raise InputError(f"{path} was made for other rules or pieces ({other.name})")
        elif corpus is not None and is_frame(corpus) and not isinstance(corpus, pl.LazyFrame):
            # It is read several times, and a stream of batches can be read only once.
            self._corpus = polars_frame(corpus)  # type: ignore[arg-type]

    def unfiltered(self) -> Pool:
        """The same source without the filters on structure, for levels that teach."""
        pool = copy.copy(self)
        pool.limits = self.limits.without_filters()
        return pool

    def graded(self, puzzles: Iterable[str]) -> list[Result]:
        return results_of(self.rules, puzzles, self.threads, structure=self.limits.structure)

    def find(self, ids: Collection[str]) -> dict[str, str]:
        """The puzzle text of those `ids` that the corpus has."""
        batches = self._regraded(self._corpus) if ids and self._corpus is not None else ()
        found = (
            rows.filter(pl.col("id").is_in(list(ids))).select("id", "puzzle") for rows in batches
        )
        return {id: puzzle for rows in found for id, puzzle in rows.rows()}

    def draw(self, counts: Mapping[str, int]) -> dict[str, list[Result]]:
        """Up to `counts` usable rows of each tier."""
        if self._corpus is None:
            return {tier: self._fresh(tier, count) for tier, count in counts.items()}
        sample, lacks = self._sample(self._corpus, "tier", counts)
        drawn = {}
        for tier, count in counts.items():
            puzzles = sample.filter(tier=tier)["puzzle"]
            if puzzles.len() < count:
                self.exhausted[tier] = (
                    f"{label_of(self._corpus)} has {puzzles.len()} fair {tier} puzzles"
                    + (" of side {}..{}".format(*self.sides) if self.sides else "")
                    + (f" with {self._symmetry} symmetry" if self._symmetry else "")
                    + (" that pass the filters" if lacks[tier] else "")
                )
            rows = self.graded(puzzles)
            drawn[tier] = [row for row in rows if not self.limits.objection(row)]
            over = (column for row in rows for column in self.limits.exceeded_by(row))
            self.over_limits[tier] = Counter(map(self.limits.flag, over)) + lacks[tier]
        return drawn

    def draw_by_hardest(self, counts: Mapping[str, int]) -> list[Result]:
        """Up to `counts` usable rows for each hardest technique; fewer of those that are rare."""
        if self._corpus is None:
            return [
                row
                for name, n in counts.items()
                for row in self.seek(self.rules, n, hardest=name, patience=_PATIENCE_WITH_THE_RARE)
            ]
        sample, _ = self._sample(self._corpus, "hardest", counts)
        return self.usable(sample["puzzle"].to_list())

    def usable(self, puzzles: list[str]) -> list[Result]:
        """The rows of those puzzles that are fair, within the limits, and as symmetric as asked."""
        rows = self.graded(compress(puzzles, self._are_symmetric(puzzles)))
        return [row for row in rows if not self.limits.objection(row)]

    def _are_symmetric(self, puzzles: list[str]) -> list[bool]:
        if self._symmetry is None:
            return [True] * len(puzzles)
        return self.rules._game.symmetric(puzzles, self._symmetry)

    def seek(self, rules: Rules, count: int, **wishes: Unpack[GenerateOptions]) -> list[Result]:
        """As many of `count` fresh rows as a short search finds."""
        found: list[Result] = []
        with suppress(GenerationError):
            run = Run(
                rules, self._options() | {"patience": _SHORT_PATIENCE, "progress": False} | wishes
            )
            while len(found) < count and work_of(run.engine.counters()) < count * _WORK_PER_ROW:
                # Work is looked at between batches, and one rare puzzle may take much of it.
                rows = min(1 + len(found) // 2, count - len(found))
                for batch in run.batches(rows):
                    found += as_results(batch)
        return found

    def _options(self) -> GenerateOptions:
        return {
            "side": self.sides,
            "symmetry": self._symmetry,
            "seed": self._seed,
            "threads": self.threads,
            "effort": True,
            "max_notes": self.limits.max_notes,
            "max_cases": self.limits.max_cases,
            "structure": self.limits.structure,
            "all_rules": bool(self.limits.required_rules),
            "min_crux": self.limits.min_crux,
        }

    def _fresh(self, tier: str, count: int) -> list[Result]:
        limits, found, rejected = self.limits, [pl.DataFrame()], Counter[str]()
        try:
            run = Run(self.rules, self._options() | {"tier": tier})
            try:
                for batch in run.batches(count, batch_rows=count):
                    found.append(batch)
            finally:
                rejected.update(run.engine.counters())
        except GenerationError as error:
            self.exhausted[tier] = f"the generator stopped: {error}"
        self.over_limits[tier] = Counter(
            {limits.flag(column): rejected[f"too_many_{column}"] for column in ("notes", "cases")}
        )
        return as_results(stacked(found))

    def _regraded(self, corpus: Source) -> Iterator[pl.DataFrame]:
        """Every row is graded again: that is cheap, and no stored grade has to be trusted."""
        label, readable, first_error = label_of(corpus), 0, None
        with Bar("grading", None, None) as bar:
            for batch in batches_of(corpus, ["puzzle"], self._reading):
                tell_ignored(batch, ["puzzle", WEEKDAY], self._reading, label)
                rows = grade(self.rules, batch["puzzle"], threads=self.threads, progress=False)
                if (bad := rows.with_columns(batch[LINE]).filter(status="invalid")).height:
                    error = f"line {bad[LINE][0]}: {bad['error'][0]}"
                    self._reading.tell(
                        f"{label}: {bad.height} unreadable rows are left out; {error}"
                    )
                    first_error = first_error or error
                readable += rows.height - bad.height
                bar.advance(batch.height)
                yield rows
        refuse_if_unreadable(self.rules, label, readable, first_error)

    def _sample(
        self, corpus: Source, by: str, counts: Mapping[str, int]
    ) -> tuple[pl.DataFrame, Mapping[str, Counter[str]]]:
        """For each value of the column `by`: up to `counts` fair rows, and what the filters took."""
        # An id is a hash, so ordering by it samples uniformly, whatever the corpus's order.
        lot = pl.col("id").str.slice(1, 15).str.to_integer(base=16) ^ random.Random(
            self._seed
        ).getrandbits(_LOT_BITS)
        wanted = pl.col(by).replace_strict(counts, default=0, return_dtype=pl.Int64)
        sample, lacks = pl.DataFrame(), {name: Counter[str]() for name in counts}
        fits = pl.col("side").is_between(*self.sides) if self.sides else pl.lit(True)
        for rows in self._regraded(corpus):
            usable = rows.filter(fits, status="fair").select("id", "puzzle", by, lot=lot)
            if self._symmetry:
                usable = usable.filter(
                    pl.Series(self._are_symmetric(usable["puzzle"].to_list()), dtype=pl.Boolean)
                )
            if self.limits != self.limits.without_filters():
                usable = self._filtered(_able_to_enter(usable, sample, by, counts), by, lacks)
            sample = pl.concat([sample, usable])
            sample = sample.sort("lot", "puzzle").unique("id", keep="first", maintain_order=True)
            sample = sample.filter(pl.int_range(pl.len()).over(by) < wanted)
            # A copy, because each string that polars keeps holds on to its whole batch.
            sample = pl.DataFrame(sample.rows(), sample.schema, orient="row")
        return sample, lacks

    def _filtered(
        self, rows: pl.DataFrame, by: str, lacks: Mapping[str, Counter[str]]
    ) -> pl.DataFrame:
        """The rows that pass the filters. What the others lack is added to `lacks`."""
        graded = grade(
            self.rules, rows["puzzle"], structure=True, threads=self.threads, progress=False
        )
        found = [*map(self.limits.lacks, as_results(graded))]
        for name, own in zip(rows[by], found, strict=True):
            lacks[name].update(own)
        return rows.filter(pl.Series([not own for own in found], dtype=pl.Boolean))


def _able_to_enter(
    rows: pl.DataFrame, sample: pl.DataFrame, by: str, counts: Mapping[str, int]
) -> pl.DataFrame:
    """Structure costs several gradings, and few rows of a large corpus have a lot low enough."""
    bars = dict.fromkeys(counts, 2**_LOT_BITS)
    if sample.height:
        groups = sample.group_by(by).agg(pl.len(), pl.max("lot")).rows()
        bars |= {name: highest for name, size, highest in groups if size >= counts[name]}
    bar = pl.col(by).replace_strict(bars, default=0, return_dtype=pl.Int64)
    return rows.filter(pl.col("lot") < bar)
