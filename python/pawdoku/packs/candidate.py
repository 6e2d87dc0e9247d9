"""A puzzle on its way into a pack."""

from __future__ import annotations

from dataclasses import dataclass

from pawdoku.records import Level, Result


@dataclass(frozen=True)
class Candidate:
    """A graded puzzle on its way to becoming a level; the policy gives it the tier that it ships in."""

    result: Result
    seconds: float | None = None
    tier: str = ""
    basis: str = ""
    why: str = ""
    position: int = 0
    shipped: Level | None = None
    teaches: str | None = None
    new_rules: list[int] | None = None
    date: str | None = None

    @property
    def id(self) -> str:
        return self.result["id"]
