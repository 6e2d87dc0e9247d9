"""What a pack asks of a puzzle, beyond being fair."""

from __future__ import annotations

from dataclasses import dataclass, replace

from pawdoku.records import Result, needed_rules
from pawdoku.rules import Rules
from pawdoku.support.options import crux_or_none, whole_number


@dataclass(frozen=True)
class Limits:
    max_notes: int
    max_cases: int
    structure: bool = False
    """Whether rows are graded with their structure, which the two filters below read."""
    required_rules: tuple[int, ...] = ()
    min_crux: float | None = None

    @staticmethod
    def of(max_notes: int, max_cases: int) -> Limits:
        return Limits(whole_number("max_notes", max_notes), whole_number("max_cases", max_cases, 1))

    def with_filters(self, rules: Rules, all_rules: bool, min_crux: float | None) -> Limits:
        count = len(rules.to_dict()["rules"]) if all_rules else 0
        return replace(
            self,
            structure=bool(all_rules) or min_crux is not None,
            required_rules=tuple(range(1, count + 1)),
            min_crux=crux_or_none(min_crux),
        )

    def without_filters(self) -> Limits:
        """Rows keep their columns, so that all the levels of a pack have the same."""
        return replace(self, required_rules=(), min_crux=None)

    def lacks(self, row: Result) -> list[str]:
        """Each way in which a fair puzzle fails the filters, in words that can follow a count."""
        lacks = [
            f"with no need of rule {number} (--all-rules)"
            for number in self.required_rules
            if number not in needed_rules(row)
        ]
        # A puzzle with nothing to place has no crux.
        if self.min_crux and (row["crux"] or 0) < self.min_crux:
            lacks.append(f"with a crux under --min-crux {self.min_crux:g}")
        return lacks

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
        return next((f"it is a puzzle {lack}" for lack in self.lacks(row)), None)


NO_LIMITS = Limits(2**31, 2**31)
