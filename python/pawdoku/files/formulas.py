"""Text that a spreadsheet would run as a formula gets a leading `'` in CSV, and loses it on reading."""

from __future__ import annotations

import polars as pl

# Text that already starts with quotes gets one more, so that reading can always take one off.
_FORMULA = r"'*(?:\s*[=+\-@]|[\t\r\n])"
_NUMBER = r"^[+-]?[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?$"


def defused(text: pl.Series) -> pl.Series:
    is_formula = text.str.contains(f"^{_FORMULA}") & ~text.str.contains(_NUMBER)
    return ("'" + text).zip_with(is_formula.fill_null(False), text).alias(text.name)


def restored(text: pl.Series) -> pl.Series:
    return text.str.replace(f"^'({_FORMULA})", "${1}")
