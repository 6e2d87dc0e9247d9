"""Gathers plays from results files and from tables kept by hand."""

from __future__ import annotations

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from pawdoku.errors import InputError
from pawdoku.files.batches import LINE
from pawdoku.files.numbers import finished, gave_up, numbers, warn_if_minutes
from pawdoku.files.request import Reading
from pawdoku.files.tables import Source, batches_of, identify, label_of, path_of
from pawdoku.files.whole_tables import check_size, whole_table
from pawdoku.grading.batches import count_solutions
from pawdoku.playtests.plays import FEELINGS, Play, Stall, check_seconds
from pawdoku.playtests.results_files import Export, is_results_file, read_export, read_play
from pawdoku.rules import Rules
from pawdoku.support.decoding import as_path, open_bytes

MAX_PLAYS = 200_000
_SAME_NAME = (
    "if those replays are by different people, tell them apart: by a `player` column in a table, "
    "or by `name` in a results file"
)
_NUMBER_COLUMNS = ("seconds", "order", "players")
_COLUMNS = ("puzzle", "id", "player", "finished", "felt", "note", *_NUMBER_COLUMNS)


class _TooManyPlaysError(InputError):
    """Not a fault of one file, which could be skipped."""


def _check_plays(plays: int, source: object) -> None:
    if plays > MAX_PLAYS:
        raise _TooManyPlaysError(f"{source}: too many plays; the limit is {MAX_PLAYS:,} in all")


class Log:
    """`plays` are first attempts; `faults` name what is wrong, and `remarks` what is set aside."""

    def __init__(
        self,
        rules: Rules,
        sources: Iterable[Source],
        column: str | None = None,
        clock: str | None = None,
    ) -> None:
        self._rules = rules
        self.plays: list[Play] = []
        self.faults: list[str] = []
        self.remarks: list[str] = []
        self._reading = Reading(rules, column, clock, self.remarks.append)
        self._played: Counter[str] = Counter()
        self._spellings: dict[str, list[str]] = {}
        self._exports: dict[tuple[str, str], Export] = {}
        self._digests: dict[bytes, Path] = {}
        for source in sources:
            with self._noting_faults(""):
                self._add(source)
        self._add_exports()
        self._keep_first_attempts()

    @contextmanager
    def _noting_faults(self, place: str) -> Iterator[None]:
        try:
            yield
        except _TooManyPlaysError:
            raise
        except (
            ValueError,
            KeyError,
            IndexError,
            TypeError,
            AttributeError,
            OverflowError,
        ) as error:
            cause = str(error) if isinstance(error, ValueError) else f"damaged: {error!r}"
            self.faults.append(f"{place}: {cause}" if place else cause)

    def _add(self, source: Source) -> None:
        if (named := path_of(source)) is None:
            return self._add_table(source)
        check_size(path := as_path(named))
        export = read_export(path, self._rules) if is_results_file(path) else None
        with open_bytes(path) as stream:
            digest = hashlib.file_digest(stream, "sha256").digest()
        if digest in self._digests:
            return self.remarks.append(
                f"{path}: the same as {self._digests[digest]}; it counts once"
            )
        self._digests[digest] = path
        if export is None:
            return self._add_table(path)
        if other := self._exports.get(export.sitting):
            other, export = sorted([other, export], key=lambda export: export.revision)
            self.remarks.append(f"{other.path}: replaced by the later export {export.path}")
        self._exports[export.sitting] = export

    def _player(self, name: str) -> str:
        """The first spelling of a name, so that "Ann" and "ANN " are one player."""
        key = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
        spellings = self._spellings.setdefault(key, [name])
        if name not in spellings:
            spellings.append(name)
            self.remarks.append(f"{name!r} counts as the player {spellings[0]!r}")
        return spellings[0]

    def _add_exports(self) -> None:
        total = len(self.plays)
        for export in self._exports.values():
            _check_plays(total := total + len(export.plays), export.path)
        plays = []
        for export in self._exports.values():
            for number, data in enumerate(export.plays, 1):
                with self._noting_faults(place := f"{export.path}, play {number}"):
                    plays.append(read_play(export, data, place, self._rules))
        for play in sorted(plays, key=lambda play: play.order):
            play.player = self._player(play.player)
            self._played[play.player] += 1
            play.order = self._played[play.player]
            self.plays.append(play)

    def _counted_batches(self, source: Source) -> Iterator[pl.DataFrame]:
        label, total = label_of(source), len(self.plays)
        for batch in batches_of(source, ["puzzle"], self._reading):
            if "seconds" not in batch.columns:
                raise InputError(f"{label}: there is no `seconds` column")
            total += batch["seconds"].count() - int(gave_up(batch["seconds"]).sum())
            _check_plays(total, label)
            yield batch

    def _add_table(self, source: Source) -> None:
        label, reading = label_of(source), self._reading
        table = whole_table(self._counted_batches(source), _COLUMNS, reading, label)
        read = {
            name: numbers(table, name, reading, label, strict=False)
            for name in _NUMBER_COLUMNS
            if name in table.columns
        }
        if "order" in read and read["order"].min() == 0:
            read["order"] += 1
        warn_if_minutes(read["seconds"], label)
        for row, values, solved, has_no_time in zip(
            table.iter_rows(named=True),
            pl.DataFrame(read).iter_rows(named=True),
            finished(table),
            gave_up(table["seconds"]),
            strict=True,
        ):
            name = row.get("player", "player")
            player = self._player("" if name is None else str(name))
            self._played[player] += 1
            if has_no_time:
                continue
            with self._noting_faults(place := f"{label}, line {row[LINE]}"):
                self.plays.append(self._table_play(place, player, row, values, solved))

    def _table_play(
        self,
        place: str,
        player: str,
        row: dict[str, Any],
        values: dict[str, Any],
        solved: bool | None,
    ) -> Play:
        id, puzzle = identify(self._rules, row)
        if puzzle is None or not player:
            raise ValueError("the row has no puzzle text" if player else "the row names no player")
        for name, value in values.items():
            if value is None or (name != "seconds" and value < 1):
                kind = "a time such as 200 or 3:20" if name == "seconds" else "a number from 1"
                raise ValueError(
                    f"{name} must be {kind}, not {'empty' if row[name] is None else row[name]}"
                )
        if solved is None:
            raise ValueError(f"finished must be yes or no, not {row['finished'] or 'empty'}")
        felt = str(row.get("felt") or "").lower().strip()
        if felt and felt.split()[-1] not in FEELINGS:
            raise ValueError(f"felt must be one of {', '.join(FEELINGS)}, not {felt!r}")
        return Play(
            place,
            player,
            id,
            puzzle,
            check_seconds(values["seconds"]),
            solved=solved,
            order=values.get("order", self._played[player]),
            players=values.get("players", 1),
            felt=felt.split()[-1] if felt else None,
            stalls=[Stall(None, "note", str(row["note"]))] if row.get("note") else [],
        )

    def _keep_first_attempts(self) -> None:
        plays = sorted(self.plays, key=lambda play: (play.player, play.order))
        first: dict[tuple[str, str], Play] = {}
        replays = []
        for play, solutions in zip(
            plays, count_solutions(self._rules, [play.puzzle for play in plays]), strict=True
        ):
            if solutions != 1:
                self.faults.append(
                    f"{play.place}: the puzzle does not have one solution under these rules"
                )
            elif (earlier := first.setdefault((play.player, play.id), play)) is not play:
                replays.append(
                    f"{play.place}: a replay of {earlier.place}; it counts as practice only"
                )
        if replays:
            self.remarks += [*replays, _SAME_NAME]
        self.plays = [play for play in first.values() if not play.warm_up]
