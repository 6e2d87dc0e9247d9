"""The Rust engine, typed. No other module touches the extension."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypedDict, TypeVar, cast

from pawdoku import _engine
from pawdoku.errors import engine_error
from pawdoku.records import (
    Description,
    Findings,
    Joined,
    Looks,
    Result,
    RuleKeys,
    StoredFault,
    StoredHint,
    StoredLayout,
    StoredRepair,
    StoredStep,
)

if TYPE_CHECKING:
    import polars as pl

T = TypeVar("T")
Generator: TypeAlias = _engine.Generator
Progress: TypeAlias = Callable[[int], object] | None


class Extras(NamedTuple):
    """The columns that are given only on request."""

    effort: bool = False
    structure: bool = False


class _Fit(TypedDict):
    exists: bool | None
    witness: str | None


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


def with_settings(source: str, settings: Mapping[tuple[str, ...], float | str]) -> str:
    """A rule file with a value at each path of keys, and its comments and layout as they were."""
    return _engine.with_settings(source, [([*keys], value) for keys, value in settings.items()])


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
        self.about = self._call(Description, "describe")

    def _call(self, _reply: type[T], name: str, **fields: object) -> T:
        """The one place where a reply gets its type."""
        return cast(T, _result(self._native.call(name, _request(**fields))))

    def messages(self) -> dict[str, Any]:
        return self._call(dict[str, Any], "messages")

    def rules_by_name(self) -> list[RuleKeys]:
        """With their reaches by name, so that they fit a board of any side."""
        return self._call(list[RuleKeys], "rules_by_name")

    def bare_sentences(self) -> list[str]:
        """The engine's own words for each rule, without remarks."""
        return self._call(list[str], "bare_sentences")

    def likeness(self) -> str:
        """Equal for games that differ only in their names, or by a turn of the board."""
        return self._call(str, "likeness")

    def fit(self, clue: str | None) -> tuple[bool | None, str | None]:
        """Whether some board obeys the rules and has `clue`, if that is known; if none does, why."""
        found = self._call(_Fit, "fit", clue=clue)
        return found["exists"], found["witness"]

    def blank(self) -> str:
        return self._call(str, "blank")

    def find(self, lines: Sequence[str]) -> Findings:
        return self._call(Findings, "find", texts=lines)

    def holds(self, texts: Sequence[str]) -> list[str]:
        """For each: "unsolved", "solved", a layer's name, or "other"."""
        return self._call(list[str], "holds", texts=texts)

    def bears_on_a_puzzle(self, column: str, texts: Sequence[str]) -> bool:
        """Whether `join` must see a column that has these values."""
        return self._call(bool, "bears_on_a_puzzle", column=column, texts=texts)

    def join(
        self, names: Sequence[str], records: Sequence[Sequence[str]], is_chosen: bool
    ) -> list[Joined]:
        """Each record is its puzzle's field, which the user may have chosen, and one for each name."""
        return self._call(list[Joined], "join", names=names, records=records, is_chosen=is_chosen)

    def symmetric(self, puzzles: Sequence[str], symmetry: str) -> list[bool]:
        return self._call(list[bool], "symmetric", texts=puzzles, symmetry=symmetry)

    def identify(self, text: str) -> tuple[str, str]:
        """The board's plain text and its id."""
        found = self._call(dict[str, str], "identify", puzzle=text)
        return found["puzzle"], found["id"]

    def layout(self, board: str) -> StoredLayout:
        return self._call(StoredLayout, "layout", puzzle=board)

    def looks(self, puzzle: str, solution: str) -> Looks:
        return self._call(Looks, "looks", puzzle=puzzle, solution=solution)

    def without_clues(self, puzzle: str) -> str:
        """Also without its numbers and marks."""
        return self._call(str, "without_clues", puzzle=puzzle)

    def puzzlink(self, puzzle: str) -> str:
        return self._call(str, "puzzlink", puzzle=puzzle)

    def grade(self, puzzle: str, *, effort: bool = False, structure: bool = False) -> Result:
        return self._call(Result, "grade", puzzle=puzzle, effort=effort, structure=structure)

    def solutions(self, puzzle: str, limit: int) -> list[str]:
        return self._call(list[str], "solutions", puzzle=puzzle, limit=limit)

    def repairs(self, puzzle: str) -> list[StoredRepair]:
        return self._call(list[StoredRepair], "repairs", puzzle=puzzle)

    def steps(self, puzzle: str, only_needed: bool) -> list[StoredStep]:
        return self._call(list[StoredStep], "steps", puzzle=puzzle, only_needed=only_needed)

    def hint(
        self, puzzle: str, board: str | None, ruled_out: Sequence[tuple[int, str]] | None = None
    ) -> StoredHint:
        return self._call(StoredHint, "hint", puzzle=puzzle, board=board, ruled_out=ruled_out)

    def check(self, puzzle: str, board: str | None) -> list[StoredFault]:
        return self._call(list[StoredFault], "check", puzzle=puzzle, board=board)

    def replay(
        self, puzzle: str, solution: str, steps: Sequence[StoredStep], grader: int
    ) -> tuple[str | None, str | None]:
        """The first step that is wrong under any grader, and the first that this one does not give."""
        asked = {"puzzle": puzzle, "solution": solution, "steps": steps, "grader": grader}
        found = self._call(dict[str, str | None], "replay", **asked)
        return found["unsound"], found["underived"]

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
