"""Checks on arguments, so that a wrong one is named before any work starts."""

from __future__ import annotations

import logging
import numbers
import operator
import os
import re
from typing import Any, TypeAlias

from pawdoku import engine
from pawdoku.errors import InputError
from pawdoku.records import TIERS

log = logging.getLogger("pawdoku")

Range: TypeAlias = int | tuple[int | None, int | None] | range | str

MAX_THREADS = 1024
MIN_SIDE, MAX_SIDE = 4, 16


def whole_number(name: str, value: Any, low: int = 0, high: int = 2**63 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {value!r}") from None
    if not low <= number <= high:
        limit = f"at least {low}" if number < low else f"at most {high}"
        raise InputError(f"{name} must be {limit}, not {number}")
    return number


def limit_or_none(name: str, value: int | None, low: int) -> int | None:
    return None if value is None else whole_number(name, value, low, 2**31)


def crux_or_none(share: Any) -> float | None:
    if share is not None and not (isinstance(share, numbers.Real) and 0 <= float(share) < 1):
        raise InputError(f"min_crux must be a share from 0 to below 1, such as 0.4, not {share!r}")
    return None if share is None else float(share)


def thread_count(threads: int | None) -> int:
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def seed_or_drawn(seed: int | None) -> int:
    if seed is not None:
        return whole_number("seed", seed, 0, 2**64 - 1)
    drawn = int.from_bytes(os.urandom(6))
    # A warning, because Python shows those without any logging set-up.
    log.warning("seed %d (drawn at random; pass it to repeat this run)", drawn)
    return drawn


def tier_or_none(tier: str | None) -> str | None:
    if tier is not None and tier not in TIERS:
        raise InputError(f"unknown tier {tier!r}; {engine.suggest(str(tier), TIERS)}")
    return tier


def count_range(
    name: str, value: Range | None, open_ends: tuple[int, int] = (0, MAX_SIDE**2)
) -> tuple[int, int] | None:
    """Both ends included: 5, (4, 8), (None, 8), range(4, 9), "4..8", "4.." or "..8"."""
    if value is None:
        return None
    ends: Any = value
    if isinstance(value, str):
        match = re.fullmatch(r"([0-9]{1,9})?(\.\.([0-9]{1,9})?)?", value.strip())
        if not match or not value.strip():
            raise InputError(f"{name} must be a number or MIN..MAX, such as 4..8, not {value!r}")
        ends = [end and int(end) for end in (match[1], match[3] if match[2] else match[1])]
    elif isinstance(value, range) and value.step == 1:
        ends = value.start, value.stop - 1
    elif not isinstance(value, tuple | list):
        ends = value, value
    if len(ends) != 2:
        raise InputError(f"{name} must be a number or a pair (min, max), not {value!r}")
    low, high = (
        default if end is None else whole_number(name, end, 0, 2**31)
        for end, default in zip(ends, open_ends, strict=True)
    )
    return low, high


def side_range(value: Range | None) -> tuple[int, int] | None:
    return count_range("side", value, (MIN_SIDE, MAX_SIDE))
