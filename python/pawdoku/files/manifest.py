"""A corpus's manifest: how it was made, and which parts it has."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pawdoku.errors import InputError
from pawdoku.files.atomic import write_files
from pawdoku.records import RuleKeys
from pawdoku.rules import Rules
from pawdoku.support.documents import read_document

FORMAT = 2
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Part:
    rows: int
    sha256: str


def part_name(index: int) -> str:
    return f"part-{index:06}.parquet"


def format_for(rules: Rules) -> int:
    """The oldest that holds these rules."""
    return 1 if rules._game.about["pack_format"] <= 2 else 2


@dataclass
class Manifest:
    format: int
    rules: RuleKeys
    options: dict[str, Any]
    seed: int
    generator: Mapping[str, object]
    grader: Mapping[str, object]
    next_attempt: int = 0
    duplicates: int = 0
    parts: list[Part] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return sum(part.rows for part in self.parts)

    def to_dict(self) -> dict[str, Any]:
        parts = [
            {"file": part_name(index), **asdict(part)} for index, part in enumerate(self.parts)
        ]
        return {"format": self.format, "rows": self.rows, **asdict(self), "parts": parts}

    def write(self, folder: Path) -> None:
        write_files(folder, {MANIFEST: json.dumps(self.to_dict(), indent=1)}, keep=False)

    @staticmethod
    def read(folder: Path) -> Manifest:
        path = folder / MANIFEST
        if not path.is_file():
            raise InputError(f"{folder}: not a corpus: it has no {MANIFEST}")
        data = read_document(path, "corpus manifest", FORMAT)
        try:
            return Manifest(
                format=data["format"],
                rules=dict(data["rules"]),
                options=dict(data["options"]),
                generator=dict(data["generator"]),
                grader=dict(data["grader"]),
                seed=int(data["seed"]),
                next_attempt=int(data["next_attempt"]),
                duplicates=int(data["duplicates"]),
                parts=[Part(int(part["rows"]), part["sha256"]) for part in data["parts"]],
            )
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{path}: not a whole corpus manifest: {error!r}") from None

    def checked_parts(self, folder: Path) -> list[Path]:
        """The parts' paths, once each has matched its checksum."""
        paths = [folder / part_name(index) for index in range(len(self.parts))]
        for path, part in zip(paths, self.parts, strict=True):
            if not path.is_file():
                raise InputError(f"{path}: this part of the corpus is missing")
            with path.open("rb") as stream:
                if hashlib.file_digest(stream, "sha256").hexdigest() != part.sha256:
                    raise InputError(f"{path}: this part is damaged: its checksum has changed")
        return paths
