"""The shapes of what the engine returns and of what packs store. At run time they are plain dicts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NotRequired, TypeAlias, TypedDict

TIERS = ("easy", "medium", "hard")
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MAX_NOTES, MAX_CASES = 6, 8
"""What a pack allows by default."""
EXPLORE_TRIES = 480

RuleKeys: TypeAlias = dict[str, Any]
"""A rule file's keys, as TOML or JSON has them."""
PerUnit: TypeAlias = int | str | dict[str, int | str]
"""A number, "any" or "equal"; or a number or "any" for each entity."""


class Piece(TypedDict):
    name: str
    symbol: str
    label: str
    """Its name as players read it."""
    icon: str | None
    looks: list[str]
    """The rays along which its rules look."""
    numbered: bool
    """Whether a puzzle can show a number on it."""
    quota: NotRequired[int | None]
    """For an entity: how many a unit holds at the usual side, if units bind it."""
    shape: NotRequired[str]
    """For a mark: "equals", "cross", "bar" or "symbol"."""


class Lesson(TypedDict):
    title: str
    text: str


class Description(TypedDict):
    name: str
    title: str
    side: int
    box: list[int] | None
    regions: str
    per_unit: PerUnit
    diagonals: bool
    groups: list[list[list[int]]]
    """The row and column of each cell of each listed extra unit."""
    entities: list[Piece]
    clues: list[Piece]
    terrain: list[Piece]
    marks: list[Piece]
    numbered: list[str]
    """The kinds of place that can show a number. Clues count as "cell"."""
    layers: list[str]
    """Those of puzzle text, in order."""
    sentences: list[str]
    language: str
    untranslated: list[str]
    techniques: list[str]
    lessons: dict[str, Lesson]
    fingerprint: str
    pack_format: int
    """The oldest format of packs and levels that holds these rules."""
    rules: RuleKeys
    source: str


class Result(TypedDict):
    """A row of results, with the types that a fair puzzle has; it also has the other columns."""

    id: str
    puzzle: str
    solution: str
    status: str
    error: str | None
    tier: str
    hardest: str | None
    rounds: int
    score: float
    cases: int
    side: int
    effort: NotRequired[float]
    notes: NotRequired[int]
    needed_rules: NotRequired[str]
    crux: NotRequired[float]


def needed_rules(result: Result) -> list[int]:
    """By their numbers from 1."""
    return [int(number) for number in result["needed_rules"].split()]


def grade_of(result: Result) -> dict[str, object]:
    """The columns that a pack keeps as a level's grade."""
    others = {"id", "puzzle", "solution", "status", "error", "trial_depth"}
    return {name: value for name, value in result.items() if name not in others}


def techniques_used(grade: Mapping[str, Any]) -> set[str]:
    """Those that a row of results, or a level's grade, counts a use of."""
    return {name[5:] for name, uses in grade.items() if name.startswith("uses_") and uses}


def first_uses(grades: Iterable[Mapping[str, Any]]) -> Iterator[set[str]]:
    """For each of a pack's levels in turn, the techniques that no earlier one uses."""
    known: set[str] = set()
    for grade in grades:
        new = techniques_used(grade) - known
        known |= new
        yield new


class StoredStep(TypedDict):
    technique: str
    round: int
    cases: int
    key: str
    args: dict[str, Any]
    sources: list[int]
    causes: NotRequired[list[int]]
    rule: NotRequired[int]
    placements: list[tuple[int, str]]
    eliminations: list[tuple[int, str]]
    empty: list[int]
    needs: list[int]
    notes: int
    text: str


class StoredHint(TypedDict):
    kind: str
    text: str
    look: str
    cell: int | None
    entity: str | None
    steps: list[StoredStep]


class StoredFault(TypedDict):
    kind: str
    rule: int
    cells: list[int]
    text: str
    place: str | None


class StoredRepair(TypedDict):
    kind: str
    cell: int
    text: str
    grade: Result


class StoredLayout(TypedDict):
    """Its lists hold the fields of the classes in `layout`."""

    side: int
    fills: bool
    borders: list[tuple[int, int]]
    cells: list[dict[str, Any]]
    units: list[dict[str, Any]]
    numbers: list[dict[str, Any]]
    places: list[dict[str, Any]]
    marks: list[dict[str, Any]]


class Looks(TypedDict):
    """A level under each symmetry, with a character from "0" up for each thing that it could show."""

    puzzle: list[str]
    solution: list[str]
    placement: str
    """Where the entities stand, the same however the board is turned and whatever else it shows."""


class Findings(TypedDict):
    puzzles: list[dict[str, Any]]
    skipped: list[int]


class Joined(TypedDict):
    text: str
    used: list[int]
    """The places of the other fields that became part of the text."""
    problem: str | None


class Grader(TypedDict):
    """What a stored grade depends on, beside the rules."""

    version: int
    techniques: RuleKeys
    effort: RuleKeys


class Level(TypedDict):
    date: NotRequired[str]
    """In a daily pack, as YYYY-MM-DD."""
    id: str
    former_ids: NotRequired[list[str]]
    """Those that it had under earlier rules, oldest first."""
    tier: str
    position: int
    basis: str
    why: str
    seconds: float | None
    teaches: NotRequired[str]
    """Under the teaching curve: the technique that it introduces."""
    new_rules: NotRequired[list[int]]
    """Likewise the rules, by their numbers from 1. The first level has it even if it is empty."""
    puzzle: str
    solution: str
    grade: dict[str, Any]
    """The result columns, by name."""
    steps: list[StoredStep]


Weeks: TypeAlias = dict[str, list[str]]
"""The tiers from Monday to Sunday, by the date from which they hold. The first starts the pack."""


class Pack(TypedDict):
    format: int
    grader: Grader
    rules: RuleKeys
    choices: NotRequired[dict[str, Any]]
    """Those that are not the defaults. Packs of the first releases lack the key."""
    translation: NotRequired[dict[str, Any]]
    weeks: NotRequired[Weeks]
    former_saves: NotRequired[list[str]]
    """The names under which its pages saved progress under earlier rules, oldest first."""
    retired: NotRequired[list[str]]
    retired_puzzles: NotRequired[list[str]]
    levels: list[Level]
