"""Rule sets."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias

from pawdoku import _engine
from pawdoku.decoding import PathLike, clean_text, read_text
from pawdoku.errors import InputError, RuleError

TIERS = ("easy", "medium", "hard")

_BUILT_IN = files("pawdoku") / "rulesets"


class Rules:
    """One variant's entities, clues and rules, compiled for the engine."""

    def __init__(self, source: str, file: str = "<rules>") -> None:
        """Compile the text of a rule file; `file` names it in errors."""
        self._source = clean_text(source).removeprefix("\ufeff")
        self._engine = _engine.RuleSet(self._source, clean_text(file))
        self._data = self.to_dict()

    @staticmethod
    def built_in() -> list[str]:
        """The names of the built-in rule sets."""
        names = (entry.name for entry in _BUILT_IN.iterdir())
        return sorted(name.removesuffix(".toml") for name in names if not name.startswith("."))

    @staticmethod
    def load(rules: RulesLike) -> Rules:
        """A built-in rule set by its name, or a rule file by its path."""
        if isinstance(rules, Rules):
            return rules
        if not isinstance(rules, str | os.PathLike):
            raise RuleError(f"rules must be a name, a path or Rules, not {type(rules).__name__}")
        if isinstance(rules, str) and (built_in := _built_in(rules)):
            return built_in
        try:
            return Rules(read_text(rules, _engine.MAX_RULE_FILE_BYTES), str(rules))
        except RuleError:
            raise
        except InputError as error:
            if Path(rules).suffix or len(Path(rules).parts) > 1:
                raise RuleError(str(error)) from None
            hint = _engine.suggest(clean_text(str(rules)), Rules.built_in())
            raise RuleError(f"{rules}: no such rule file or built-in rule set; {hint}") from None

    @staticmethod
    def from_dict(data: Mapping[str, Any], file: str = "<rules>") -> Rules:
        """The rule set that `to_dict` or a pack's `rules` describes."""
        try:
            source = _engine.json_to_rule_file(json.dumps(data))
        except (RuleError, TypeError) as error:
            raise RuleError(f"{file}: not a rule set: {error}") from None
        return Rules(source, file)

    def to_dict(self) -> dict[str, Any]:
        """The rule file's keys, with defaults filled in and reaches as offsets."""
        data: dict[str, Any] = json.loads(self._engine.to_json())
        return data

    @property
    def source(self) -> str:
        """The text of the rule file."""
        return self._source

    @property
    def name(self) -> str:
        return str(self._data["name"])

    @property
    def title(self) -> str:
        return str(self._data["title"])

    @property
    def box(self) -> tuple[int, int]:
        """A box's rows and columns."""
        rows, columns = self._data["box"]
        return rows, columns

    @property
    def side(self) -> int:
        return self.box[0] * self.box[1]

    @property
    def max_givens(self) -> int:
        return int(self._data["max_givens"])

    @property
    def entities(self) -> dict[str, str]:
        """Each entity's name and symbol."""
        return dict(self._data["entities"])

    @property
    def clues(self) -> dict[str, str]:
        """Each clue's name and symbol."""
        return dict(self._data["clues"])

    @property
    def techniques(self) -> dict[str, dict[str, Any]]:
        """The tier and weight of each technique that these rules use, in the order of trying."""
        table = self._data["techniques"]
        return {
            name: {"tier": table[name]["tier"], "weight": table[name]["weight"]}
            for name in self._engine.techniques()
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._data == other._data

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[type[Rules], tuple[str]]:
        return Rules, (self._source,)

    def __repr__(self) -> str:
        return f"<Rules {self.name!r}>"


RulesLike: TypeAlias = Rules | PathLike


@cache
def _built_in(name: str) -> Rules | None:
    if name not in Rules.built_in():
        return None
    return Rules((_BUILT_IN / f"{name}.toml").read_text(encoding="utf-8"), name)


def pieces_of(rules: Rules) -> dict[str, str]:
    """Every piece's name and symbol, entities first."""
    return rules.entities | rules.clues


def grader_of(rules: Rules) -> dict[str, Any]:
    """What a stored grade depends on, beside the rules."""
    data = rules.to_dict()
    return {
        "version": _engine.GRADER_VERSION,
        "techniques": data["techniques"],
        "effort": data["effort"],
    }
