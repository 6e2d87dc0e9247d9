"""The Rust engine, typed. No other module touches the extension."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, cast

from pawdoku import _engine
from pawdoku.errors import engine_error
from pawdoku.records import Description, RuleKeys, StoredFault, StoredHint, StoredStep

if TYPE_CHECKING:
    import polars as pl

Generator: TypeAlias = _engine.Generator
Progress: TypeAlias = Callable[[int], object] | None


class Extras(NamedTuple):
    """The columns that are given only on request."""

    effort: bool = False
    structure: bool = False


def _request(**fields: object) -> str:
    # Undecodable arguments and file names carry lone surrogates, which UTF-8 cannot.
    return json.dumps(fields, ensure_ascii=False).encode(errors="replace").decode()


def _result(reply: str) -> Any:
    answer = json.loads(reply)
    if error := answer.get("error"):
        raise engine_error(error["kind"], error["message"])
    return answer["result"]


def suggest(typed: str, known: Iterable[str]) -> str:
    """The nearest of `known` as a question, or else all of them."""
    return str(_result(_engine.call(_request(call="suggest", typed=typed, known=[*known]))))


_ABOUT = _result(_engine.call(_request(call="about")))
VERSION: str = _ABOUT["version"]
GRADER_VERSION: int = _ABOUT["grader"]
GENERATOR_VERSION: int = _ABOUT["generator"]
BUILT_IN: list[str] = _ABOUT["built_in"]
PATIENCE: int = _ABOUT["patience"]
MAX_RULE_FILE_BYTES: int = _ABOUT["max_rule_file_bytes"]


class Game:
    """One rule set in one language. Without a `file`, `rules` is a built-in name."""

    def __init__(self, rules: str | RuleKeys, file: str | None, messages: object = None) -> None:
        self._native = _engine.Game(_request(rules=rules, file=file, messages=messages))
        self.about: Description = self.call("describe")

    def call(self, name: str, **fields: object) -> Any:
        return _result(self._native.call(name, _request(**fields)))

    def identify(self, text: str) -> tuple[str, str]:
        """The board's plain text and its id."""
        found = self.call("identify", puzzle=text)
        return found["puzzle"], found["id"]

    def steps(self, puzzle: str, only_needed: bool) -> list[StoredStep]:
        return list(self.call("steps", puzzle=puzzle, only_needed=only_needed))

    def hint(
        self, puzzle: str, board: str | None, ruled_out: Sequence[tuple[int, str]] | None = None
    ) -> StoredHint:
        return cast(StoredHint, self.call("hint", puzzle=puzzle, board=board, ruled_out=ruled_out))

    def check(self, puzzle: str, board: str | None) -> list[StoredFault]:
        return list(self.call("check", puzzle=puzzle, board=board))

    def replay(
        self, puzzle: str, solution: str, steps: Sequence[StoredStep], grader: int
    ) -> tuple[str | None, str | None]:
        """The first step that is wrong under any grader, and the first that this one does not give."""
        found = self.call("replay", puzzle=puzzle, solution=solution, steps=steps, grader=grader)
        return found["unsound"], found["underived"]

    def fit(self, clue: str | None) -> tuple[bool | None, str | None]:
        """Whether some board obeys the rules and has `clue`, if that is known; if none does, why."""
        found = self.call("fit", clue=clue)
        return found["exists"], found["witness"]

    def grade_column(
        self, puzzles: pl.DataFrame, extras: Extras, threads: int, progress: Progress
    ) -> _engine.Table:
        effort, structure = map(bool, extras)
        return self._native.grade(puzzles, effort, structure, threads, progress)

    def count_column(
        self, puzzles: pl.DataFrame, limit: int, threads: int, progress: Progress
    ) -> bytearray:
        return self._native.count_solutions(puzzles, limit, threads, progress)

    def generator(
        self, options: Mapping[str, object], patience: int, progress: Progress = None
    ) -> Generator:
        return _engine.Generator(self._native, _request(**options, patience=patience), progress)
