"""The start and the end that `pack` and `daily` share. Between the two, each selects its levels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pawdoku.errors import InputError
from pawdoku.files.pack_file import PACK, read_pack
from pawdoku.files.request import Reading
from pawdoku.files.tables import Source, one_or_many
from pawdoku.grading.batches import results_of
from pawdoku.grading.limits import Limits
from pawdoku.packs import policy
from pawdoku.packs.candidate import Candidate
from pawdoku.packs.candidates import Pool
from pawdoku.packs.choices import Choices, is_none
from pawdoku.packs.document import pack_document
from pawdoku.packs.exports import write_pack
from pawdoku.packs.inputs import read_boards
from pawdoku.packs.selection import Selection
from pawdoku.packs.updating.original import Original
from pawdoku.packs.updating.shipped import Shipped
from pawdoku.packs.variety import Variety
from pawdoku.records import Pack, Weeks
from pawdoku.rules import Messages, Rules, RulesLike
from pawdoku.support.decoding import PathLike, as_path
from pawdoku.support.english import counted
from pawdoku.support.options import log, seed_or_drawn


@dataclass(frozen=True)
class Order:
    """The rules in their language and the choices, with what an update keeps of both."""

    rules: Rules
    choices: Choices
    original: Original | None

    @staticmethod
    def of(
        rules: RulesLike,
        messages: Messages | None,
        update: PathLike | None,
        migrate: bool,
        *,
        daily: bool = False,
        **asked: object,
    ) -> Order:
        """`asked` has the fields of `Choices`, with None for those that were not given."""
        rules = Rules.load(rules, None if is_none(messages) else messages)
        if update is None:
            if migrate:
                raise InputError("--migrate needs --update, with the pack to carry over")
            return Order(rules, Choices().overruled_by(asked), None)
        original = Original.read(update, rules, daily=daily, migrate=migrate)
        choices = original.choices(asked)
        if messages is None and rules._translation is None:
            rules = original.worded(rules)
        return Order(rules, choices, original)


def _warn_of_lost_levels(path: Path, new: Pack) -> None:
    with suppress(InputError):
        old = {level["id"] for level in read_pack(path)["levels"]}
        if lost := old - {level["id"] for level in new["levels"]}:
            message = (
                "%s has %s that the new pack lacks; to keep what players have seen, see --update"
            )
            log.warning(message, path, counted(len(lost), "level"))


class Job:
    """An order with its candidates: the pool of puzzles, what has shipped, and what is excluded."""

    def __init__(
        self,
        order: Order,
        corpus: Source | None,
        exclude: Source | Iterable[Source] | None,
        reading: Reading,
        seed: int | None,
        threads: int | None,
    ) -> None:
        self._rules, self._choices = rules, choices = order.rules, order.choices
        limits = Limits(choices.max_notes, choices.max_cases)
        limits = limits.with_filters(rules, choices.all_rules, choices.min_crux)
        boards = read_boards(() if exclude is None else one_or_many(exclude), rules, reading)
        self.excluded = set(boards)
        self.pool = Pool(
            rules,
            corpus,
            reading,
            limits,
            seed_or_drawn(seed),
            threads,
            choices.side,
            choices.symmetry,
        )
        self.shipped = Shipped(order.original, self.pool, self.excluded)
        self.barred = self.excluded | self.shipped.retired | self.shipped.kept.keys()
        self._variety = Variety(rules, choices.allow_repeats)
        if not choices.allow_repeats:
            puzzles = [*self._excluded_puzzles(boards), *self.shipped.retired_puzzles]
            self._variety.exclude(results_of(rules, puzzles, threads, effort=False))

    def _excluded_puzzles(self, boards: Mapping[str, str | None]) -> list[str]:
        known = self.shipped.boards | {id: board for id, board in boards.items() if board}
        known |= self.pool.find(boards.keys() - known.keys() - self.shipped.retired)
        if bare := boards.keys() - known.keys() - self.shipped.retired:
            log.warning(
                "--exclude has %s without a board, such as %s; "
                "to keep out near-copies too, exclude the pack or a table with a `puzzle` column",
                counted(len(bare), "id"),
                min(bare),
            )
        return [known[id] for id in boards if id in known]

    def variety(self) -> Variety:
        """One that knows the excluded puzzles, and no level yet."""
        return self._variety.anew()

    def selection(self, quotas: Mapping[str, int]) -> Selection:
        """With the kept levels in their places."""
        order = policy.play_order(self._rules.to_dict().get("calibration"), self._choices.curve)
        selection = Selection(quotas, self.variety(), order)
        self.shipped.keep_in(selection)
        return selection

    def finish(
        self, levels: Sequence[Candidate], output: PathLike | None, weeks: Weeks | None = None
    ) -> Pack:
        document = pack_document(self._rules, self._choices, levels, self.shipped, weeks)
        if output is not None:
            if self.shipped.original is None:
                _warn_of_lost_levels(as_path(output) / PACK, document)
            write_pack(self._rules, document, output)
        self.shipped.report_changes(document["levels"])
        return document
