"""Rule sets."""

from __future__ import annotations

import copy
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from pawdoku import engine
from pawdoku.errors import InputError, MessagesError, RuleError
from pawdoku.records import Grader, PerUnit, RuleKeys
from pawdoku.support.decoding import PathLike, as_path, read_text
from pawdoku.support.documents import read_json
from pawdoku.support.options import log
from pawdoku.support.pictures import embedded, picture_files

Messages: TypeAlias = PathLike | Mapping[str, Any]
"""A catalogue of messages, or the path of one."""


class Rules:
    """One variant's entities, clues and rules, compiled for the engine."""

    def __init__(
        self, source: str, file: str = "<rules>", messages: Messages | None = None
    ) -> None:
        """Compile the text of a rule file; `file` names it in errors."""
        if isinstance(messages, str | os.PathLike):
            label, self._translation = str(messages), read_json(messages)
        else:
            label, self._translation = "the messages", copy.deepcopy(messages)
        try:
            self._game = engine.Game(source, file, self._translation)
        except MessagesError as error:
            raise MessagesError(f"{label}: {error}") from None
        self._data, self._source = self._game.about["rules"], self._game.about["source"]
        fitted_under = self._data.get("calibration", {}).get("grader", engine.GRADER_VERSION)
        self._stale = None
        if fitted_under != engine.GRADER_VERSION:
            self._stale = (
                f"warning: {file}: [calibration] is stale: it was fitted under grader version "
                f"{fitted_under}, and this is {engine.GRADER_VERSION}; run `pawdoku calibrate` again"
            )
        if missing := self._game.about["untranslated"]:
            log.warning("%s: these stay in English: %s", label, ", ".join(missing))

    @staticmethod
    def built_in() -> list[str]:
        """The names of the built-in rule sets."""
        return list(engine.BUILT_IN)

    @staticmethod
    def load(rules: RulesLike, messages: Messages | None = None) -> Rules:
        """A built-in rule set by its name, or a rule file by its path; worded by `messages`."""
        if messages is not None:
            bare = Rules.load(rules)
            worded = Rules(bare._game.about["source"], messages=messages)
            worded._stale, worded._source = None, bare.source
            return worded
        loaded = rules if isinstance(rules, Rules) else Rules._read(rules)
        if warning := loaded._stale:
            loaded._stale = None
            log.warning("%s", warning)
        return loaded

    @staticmethod
    def _read(rules: PathLike) -> Rules:
        if not isinstance(rules, str | os.PathLike):
            raise RuleError(f"rules must be a name, a path or Rules, not {type(rules).__name__}")
        if isinstance(rules, str) and rules in engine.BUILT_IN:
            return _built_in(rules)
        try:
            return Rules(read_text(rules, engine.MAX_RULE_FILE_BYTES), str(rules))._with_art(rules)
        except RuleError:
            raise
        except InputError as error:
            if Path(rules).suffix or len(Path(rules).parts) > 1:
                raise RuleError(str(error)) from None
            hint = engine.suggest(str(rules), engine.BUILT_IN)
            raise RuleError(f"{rules}: no such rule file or built-in rule set; {hint}") from None

    def _with_art(self, path: PathLike) -> Rules:
        """Only a file's icons are looked for: rules that came in a pack get no files of ours."""
        if not (files := picture_files(self._data["icons"])):
            return self
        icons = self._data["icons"] | embedded(files, as_path(path))
        with_art = Rules.from_dict(self._data | {"icons": icons}, str(path))
        with_art._source = self.source
        return with_art

    @staticmethod
    def from_dict(data: Mapping[str, Any], file: str = "<rules>") -> Rules:
        """The rule set that `to_dict` or a pack's `rules` describes."""
        try:
            return Rules(engine.Game(dict(data), file).about["source"], file)
        except RuleError:
            raise
        except (ValueError, TypeError) as error:
            raise RuleError(f"{file}: not a rule set: {error}") from None

    def to_dict(self) -> RuleKeys:
        """The rule file's keys, with defaults filled in, simple reaches as offsets, and art embedded."""
        return copy.deepcopy(self._data)

    @property
    def sentences(self) -> list[str]:
        """The rules for players: that of the units, then one for each rule of the file."""
        return list(self._game.about["sentences"])

    @property
    def messages(self) -> dict[str, Any]:
        """The catalogue in use, with these rules' pieces and texts: the start of a translation."""
        return self._game.messages()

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
    def box(self) -> tuple[int, int] | None:
        """A box's rows and columns; None for rules without boxes."""
        shape = self._game.about["box"]
        return (shape[0], shape[1]) if shape else None

    @property
    def side(self) -> int:
        """Without boxes, the one that is generated by default."""
        return self._game.about["side"]

    @property
    def regions(self) -> str:
        """One of "boxes", "none", "irregular" and "jigsaw"."""
        return self._game.about["regions"]

    @property
    def per_unit(self) -> PerUnit:
        """A number, "any" or "equal"; or, where the entities differ, a dict by their names."""
        return copy.copy(self._game.about["per_unit"])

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
    def terrain(self) -> dict[str, str]:
        """Each kind of terrain's name and symbol."""
        return dict(self._data.get("terrain", {}))

    @property
    def marks(self) -> dict[str, str]:
        """Each mark's name and symbol."""
        return dict(self._data.get("marks", {}))

    @property
    def techniques(self) -> dict[str, dict[str, Any]]:
        """The tier and weight of each technique that these rules use, in the order of trying."""
        table = self._data["techniques"]
        return {
            name: {"tier": table[name]["tier"], "weight": table[name]["weight"]}
            for name in self._game.about["techniques"]
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._data == other._data

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[type[Rules], tuple[object, ...], dict[str, str]]:
        arguments = self._game.about["source"], "<rules>", self._translation
        return Rules, arguments, {"_source": self.source}

    def __repr__(self) -> str:
        return f"<Rules {self.name!r}>"


RulesLike: TypeAlias = Rules | PathLike


@cache
def _built_in(name: str) -> Rules:
    return Rules(engine.Game(name, None).about["source"], name)


def pieces_of(rules: Rules) -> dict[str, str]:
    """Every piece's name and symbol, entities first."""
    return rules.entities | rules.clues


def has_entries(rules: Rules) -> bool:
    """Whether its puzzles can show numbers or marks."""
    return "entries" in rules._game.about["layers"]


def grader_of(rules: Rules) -> Grader:
    data = rules.to_dict()
    return Grader(
        version=engine.GRADER_VERSION, techniques=data["techniques"], effort=data["effort"]
    )
