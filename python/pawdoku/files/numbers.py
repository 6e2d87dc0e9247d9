"""Numbers, times and ticks as people and spreadsheets write them."""

from __future__ import annotations

import polars as pl

from pawdoku.errors import InputError
from pawdoku.files.reading import LINE
from pawdoku.options import log

_MISSING = ["", "na", "n/a", "nan", "null", "none", "-", "#n/a"]
_YES = ["1", "1.0", "true", "yes", "y", "x", "✓", "✔", "solved"]
_NO = ["0", "0.0", "false", "no", "n", "gave up", "gave_up", "dnf"]
_TOO_FAST_SECONDS = 10
_CLOCK = r"^(?:(?<h>[0-9]+):)?(?<m>[0-9]+):(?<s>[0-5][0-9](?:[.,][0-9]+)?)$"
_GROUPED_BY_COMMA = r"^[+-]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?$"
_GROUPED_BY_POINT = r"^[+-]?[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]*)?$"
_EITHER = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"


class AmbiguousNumberError(InputError):
    """A value can be read in two ways."""


def _refuse(
    batch: pl.DataFrame,
    name: str,
    wrong: pl.Series,
    cause: str,
    source: object,
    kind: type[InputError] = AmbiguousNumberError,
) -> None:
    if wrong.any():
        row = batch.filter(wrong).row(0, named=True)
        raise kind(f"{source}, line {row[LINE]}: {name} {row[name]!r} {cause}")


def _clock_seconds(batch: pl.DataFrame, name: str, text: pl.Series, source: object) -> pl.Series:
    clock = text.str.extract_groups(_CLOCK).struct.unnest()
    h, m, s = (part.str.replace(",", ".").cast(pl.Float64) for part in clock)
    long = h.is_not_null()
    if ((h > 0) & (s == 0)).filter(long).all():
        cause = (
            "may be minutes and seconds that a spreadsheet took "
            "for hours and minutes; write 0:03:20 or 200"
        )
        _refuse(batch, name, long, cause, source)
    return 3600 * h.fill_null(0) + 60 * m + s


def _decimals(batch: pl.DataFrame, name: str, text: pl.Series, source: object) -> pl.Series:
    by_comma, by_point = (
        text.str.contains(form) for form in (_GROUPED_BY_COMMA, _GROUPED_BY_POINT)
    )
    either = text.str.contains(_EITHER)
    comma_decimal = ~either & (text.str.contains(r"^[+-]?[0-9]*,[0-9]+(e[+-]?[0-9]+)?$") | by_point)
    point_decimal = ~either & (
        text.str.contains(r"^[+-]?[0-9]*\.[0-9]+(e[+-]?[0-9]+)?$") | by_comma
    )
    if comma_decimal.any() == point_decimal.any():
        # Nothing else in the column tells. Among whole numbers in the hundreds, even 1.234 is in doubt.
        doubtful = text.str.contains(",") | text.str.contains(r"^[0-9]{3}$").any()
        _refuse(
            batch,
            name,
            either & doubtful,
            "may have a decimal or a thousands separator; write 1234 or 1.2340",
            source,
        )
    has_decimal_comma = comma_decimal | (either & (comma_decimal.any() and not point_decimal.any()))
    continental = text.str.replace_all(".", "", literal=True).str.replace(",", ".")
    plain = text.str.replace_all(",", "").zip_with(by_comma.fill_null(False), text)
    return continental.zip_with(has_decimal_comma.fill_null(False), plain).cast(
        pl.Float64, strict=False
    )


def numbers(batch: pl.DataFrame, name: str, source: object, *, strict: bool = True) -> pl.Series:
    """A column as floats, with times in seconds. Unless `strict`, other text becomes null."""
    column = batch[name]
    if isinstance(column.dtype, pl.Duration):
        return column.dt.total_microseconds() / 1e6
    if column.dtype.is_numeric() or column.dtype == pl.Null:
        values = column.cast(pl.Float64).fill_nan(None)
        present = values.is_not_null()
    else:
        text = column.cast(pl.String, strict=False).str.to_lowercase().str.replace("−", "-")
        text = text.str.replace_all(r"^'|\s*(s|secs?|seconds)$", "")
        text = text.str.replace_all(r"([0-9])[\s'\u2019]([0-9]{3})", "${1}${2}").str.strip_chars()
        values, present = _decimals(batch, name, text, source), ~text.is_in(_MISSING)
        if text.str.contains(":").any():
            values = values.fill_null(_clock_seconds(batch, name, text, source))
    values = values.set(~values.is_finite().fill_null(True), None)
    if strict:
        cause = "is not a number, or a time such as 200, 3:20 or 0:03:20"
        _refuse(batch, name, present & values.is_null(), cause, source, InputError)
    return values.alias(name)


def finished(table: pl.DataFrame) -> pl.Series:
    """Whether each row is a solve; null where that is unclear.

    A blank means yes where only give-ups are marked. Beside ticks it may as well mean no.
    """
    if "finished" not in table.columns:
        return pl.repeat(True, table.height, eager=True)
    text = table["finished"].cast(pl.String, strict=False).str.to_lowercase().fill_null("")
    yes = _YES if text.is_in(_YES).any() else [""]
    meanings = dict.fromkeys(yes, True) | dict.fromkeys(_NO, False)
    return text.replace_strict(meanings, default=None, return_dtype=pl.Boolean)


def warn_if_minutes(seconds: pl.Series, source: object) -> None:
    if 0 < (median := float(seconds.quantile(0.5) or 0)) < _TOO_FAST_SECONDS:
        log.warning(
            "%s: the median time is %g seconds; write minutes as 3:20, not 3.20", source, median
        )
