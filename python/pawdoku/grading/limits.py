"""What a pack asks of a puzzle, beyond being fair."""

from __future__ import annotations

from dataclasses import dataclass

from pawdoku.records import Result
from pawdoku.support.options import whole_number


@dataclass(frozen=True)
class Limits:
    max_notes: int
    max_cases: int

    @staticmethod
    def of(max_notes: int, max_cases: int) -> Limits:
        return Limits(whole_number("max_notes", max_notes), whole_number("max_cases", max_cases, 1))

    def exceeded_by(self, row: Result) -> list[str]:
        """The columns in which a fair puzzle is over its limit."""
        over = {"notes": row["notes"] > self.max_notes, "cases": row["cases"] > self.max_cases}
        return [name for name, is_over in over.items() if is_over]

    def flag(self, column: str) -> str:
        return f"--max-{column} {getattr(self, f'max_{column}')}"

    def objection(self, row: Result) -> str | None:
        if row["status"] != "fair":
            return f"it is {row['status']}"
        if row["notes"] > self.max_notes:
            return f"it needs {row['notes']} notes (--max-notes is {self.max_notes})"
        if row["cases"] > self.max_cases:
            return f"it has a step of {row['cases']} cases (--max-cases is {self.max_cases})"
        return None


NO_LIMITS = Limits(2**31, 2**31)
