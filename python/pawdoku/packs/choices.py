"""What a designer chooses for a pack. The pack stores it, so that an update can keep it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from pawdoku import engine
from pawdoku.errors import InputError
from pawdoku.records import MAX_CASES, MAX_NOTES
from pawdoku.support.options import crux_or_none, side_range, whole_number

CURVES = ("score", "effort", "teach")
NONE = "none"
"""Switches off a side, a symmetry or a translation that an update would keep."""


def is_none(asked: object) -> bool:
    return isinstance(asked, str) and asked == NONE


def _curve(name: str) -> str:
    if name not in CURVES:
        raise InputError(f"unknown curve {name!r}; {engine.suggest(str(name), CURVES)}")
    return name


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "curve": _curve,
    "side": lambda asked: None if is_none(asked) else side_range(asked),
    "symmetry": lambda asked: None if is_none(asked) else asked,
    "max_notes": lambda asked: whole_number("max_notes", asked),
    "max_cases": lambda asked: whole_number("max_cases", asked, 1),
    "all_rules": bool,
    "min_crux": crux_or_none,
    "allow_repeats": bool,
    "publish": bool,
}


@dataclass(frozen=True)
class Choices:
    curve: str = "score"
    side: tuple[int, int] | None = None
    symmetry: str | None = None
    max_notes: int = MAX_NOTES
    max_cases: int = MAX_CASES
    all_rules: bool = False
    min_crux: float | None = None
    allow_repeats: bool = False
    publish: bool = False

    def overruled_by(self, asked: Mapping[str, object]) -> Choices:
        """A value of None was not given."""
        given = (name for name in _CHECKS if asked.get(name) is not None)
        return replace(self, **{name: _CHECKS[name](asked[name]) for name in given})

    def stored(self) -> dict[str, Any]:
        """Those that differ from the defaults, as JSON has them."""
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in asdict(self).items()
            if value != getattr(Choices, name)
        }


def as_flag(name: str, value: object = True) -> str:
    """A stored choice as it is typed."""
    flag = f"--{name.replace('_', '-')}"
    if isinstance(value, list):
        return f"{flag} {value[0]}..{value[1]}"
    return flag if value is True else f"{flag} {value}"
