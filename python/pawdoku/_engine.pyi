from collections.abc import Callable, Sequence
from typing import Self, TypeAlias, final

import numpy as np
import polars as pl
from numpy.typing import NDArray

__all__ = [
    "GENERATOR_VERSION",
    "GRADER_VERSION",
    "MAX_RULE_FILE_BYTES",
    "PATIENCE",
    "VERSION",
    "Generator",
    "RuleSet",
    "Table",
    "json_to_rule_file",
    "suggest",
]

_Progress: TypeAlias = Callable[[int], object] | None

VERSION: str
GRADER_VERSION: int
GENERATOR_VERSION: int
PATIENCE: int
MAX_RULE_FILE_BYTES: int

def suggest(typed: str, known: Sequence[str]) -> str: ...
def json_to_rule_file(json: str) -> str: ...

@final
class Table:
    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object: ...

@final
class RuleSet:
    def __new__(cls, text: str, file: str) -> Self: ...
    def to_json(self) -> str: ...
    def fingerprint(self) -> str: ...
    def techniques(self) -> list[str]: ...
    def identify(self, text: str) -> tuple[str, str]: ...
    def steps(self, text: str, only_needed: bool) -> str: ...
    def hint(self, position: str, solution: str) -> tuple[str, int | None, str]: ...
    def instances(
        self, technique: str, text: str, eliminated: Sequence[tuple[int, int]]
    ) -> str: ...
    def grade(self, puzzles: pl.DataFrame, threads: int, progress: _Progress) -> Table: ...
    def count_solutions(
        self, puzzles: pl.DataFrame, limit: int, threads: int, progress: _Progress
    ) -> NDArray[np.int64]: ...

@final
class Generator:
    def __new__(cls, rules: RuleSet, request: object, patience: int) -> Self: ...
    def take(self, count: int, threads: int, progress: _Progress) -> Table: ...
    def gave_up(self) -> str | None: ...
    def counters(self) -> dict[str, int]: ...
