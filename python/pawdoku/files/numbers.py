"""Numbers, times and ticks as people and spreadsheets write them."""

from __future__ import annotations

from collections.abc import Collection, Iterable

import polars as pl

from pawdoku.errors import InputError
from pawdoku.files.batches import LINE, NUMERIC, own_columns
from pawdoku.files.request import Reading
from pawdoku.support.options import log

_MISSING = ["", "na", "n/a", "nan", "null", "none", "-", "#n/a"]
_YES = ["1", "1.0", "true", "yes", "y", "x", "✓", "✔", "solved"]
_GAVE_UP = ["dnf", "d.n.f.", "did not finish", "gave up", "gave_up", "unfinished", "unsolved"]
_NO = ["0", "0.0", "false", "no", "n", *_GAVE_UP]
OTHER_NAMES = {
    "tester": "player",
    "playtester": "player",
    "solved": "finished",
    "completed": "finished",
}
_TOO_FAST_SECONDS = 10
_CLOCK = r"^(?:(?<h>[0-9]+):)?(?<m>[0-9]+):(?<s>[0-5][0-9](?:[.,][0-9]+)?)(?:\s*pm)?$"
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
        raise kind(f"{source}, line {row[LINE]}: {name} {str(row[name])!r} {cause}")


def _clock_seconds(
    batch: pl.DataFrame, name: str, text: pl.Series, clock: str | None, source: object
) -> pl.Series:
    """A spreadsheet takes a typed 3:20 for 3:20:00, and 0:45 for 12:45:00 AM."""
    parts = text.str.replace(r"^12(:.*am)$", "0${1}").str.replace(r"\s*am$", "")
    fields = parts.str.extract_groups(_CLOCK).struct.unnest()
    h, m, s = (part.str.replace(",", ".").cast(pl.Float64) for part in fields)
    h = h.zip_with(~(text.str.ends_with("pm") & (h < 12)).fill_null(False), h + 12)
    return _seconds_of(batch, name, (h, m, s), clock, source)


def _seconds_of(
    batch: pl.DataFrame, name: str, parts: Iterable[pl.Series], clock: str | None, source: object
) -> pl.Series:
    h, m, s = parts
    in_doubt = (h.is_not_null() & (s == 0)).fill_null(False)
    if clock is None:
        # 0:45:00 beside 0:03:20 is a stopwatch's; and no solve takes the 3 seconds of 0:03:00.
        may_be_seconds = (m >= _TOO_FAST_SECONDS) & in_doubt.filter(h.is_not_null()).all()
        cause = (
            "may be minutes and seconds that a spreadsheet took for hours and minutes; "
            "say what the first number counts, with --clock minutes or --clock hours"
        )
        _refuse(batch, name, in_doubt & ((h > 0) | may_be_seconds), cause, source)
    seconds = 3600 * h.fill_null(0) + 60 * m + s
    return (seconds / 60).zip_with(in_doubt & (clock == "minutes"), seconds)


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


def _lowercase(column: pl.Series) -> pl.Series:
    return column.cast(pl.String, strict=False).str.to_lowercase().str.strip_chars()


def gave_up(column: pl.Series) -> pl.Series:
    """The rows that say DNF, or the like, in place of a time."""
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return pl.repeat(False, column.len(), eager=True)
    return _lowercase(column).is_in(_GAVE_UP).fill_null(False)


def _is_stored(batch: pl.DataFrame, name: str) -> pl.Series:
    return batch[NUMERIC].str.contains(f" {name} ", literal=True).fill_null(False)


def _from_text(
    batch: pl.DataFrame, name: str, reading: Reading, source: object
) -> tuple[pl.Series, pl.Series]:
    """The values, and the rows that ought to have one."""
    text = _lowercase(batch[name]).str.replace("−", "-")
    is_stored = _is_stored(batch, name)
    stored = text.set(~is_stored, None).cast(pl.Float64, strict=False)
    present = ~text.is_in([*_MISSING, *_GAVE_UP])
    # PT200S is how JSON Lines holds a duration.
    text = text.set(is_stored, None).str.replace(r"^pt([0-9.]+)s$", "${1}e0")
    text = text.str.replace_all(r"^'|^0 days |\s*(s|secs?|seconds)$", "")
    text = text.str.replace_all(r"([0-9])[\s'\u2019]([0-9]{3})", "${1}${2}").str.strip_chars()
    values = stored.fill_null(_decimals(batch, name, text, source))
    if text.str.contains(":").any():
        values = values.fill_null(_clock_seconds(batch, name, text, reading.clock, source))
    return values, present


def numbers(
    batch: pl.DataFrame, name: str, reading: Reading, source: object, *, strict: bool = True
) -> pl.Series:
    """A column as floats, with times in seconds. Unless `strict`, other text becomes null."""
    column = batch[name]
    if isinstance(column.dtype, pl.Duration):
        # pandas reads a spreadsheet's elapsed times as durations.
        total = column.dt.total_microseconds() / 1e6
        parts = total // 3600, total % 3600 // 60, total % 60
        return _seconds_of(batch, name, parts, reading.clock, source).alias(name)
    if column.dtype.is_numeric() or column.dtype == pl.Null:
        values = column.cast(pl.Float64).fill_nan(None)
        present = values.is_not_null()
    elif column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object):
        raise InputError(f"{source}: the column {name} holds {column.dtype}, not numbers")
    else:
        values, present = _from_text(batch, name, reading, source)
    values = values.set(~values.is_finite().fill_null(True), None)
    if strict:
        cause = "is not a number, or a time such as 200, 3:20 or 0:03:20"
        _refuse(batch, name, present & values.is_null(), cause, source, InputError)
    if values.count() or name == "seconds":
        for line, word in batch.filter(gave_up(column)).select(LINE, name).head(1).rows():
            message = f"{source}, line {line}: {name} is {word!r}; such rows have no time, and are left out"
            reading.tell(message, (source, name))
    return values.alias(name)


def with_plain_numbers(batch: pl.DataFrame) -> pl.DataFrame:
    """A stored 95.417 becomes 95.4170, so that it stays beyond doubt where it is written as text."""
    if not batch[NUMERIC].count():
        return batch
    texts = (name for name in own_columns(batch) if batch[name].dtype == pl.String)
    return batch.with_columns(
        pl.when(_is_stored(batch, name) & batch[name].str.contains(_EITHER))
        .then(pl.col(name) + "0")
        .otherwise(name)
        for name in texts
    )


def with_usual_names(
    table: pl.DataFrame, used: Collection[str], reading: Reading, source: object
) -> pl.DataFrame:
    """Reads `tester` as `player`, and a `solved` of yes and no as `finished`."""
    for other, usual in OTHER_NAMES.items():
        if usual in used and other in table.columns and usual not in table.columns:
            renamed = table.rename({other: usual})
            if usual != "finished" or not finished(renamed).null_count():
                reading.tell(f"{source}: reading the column `{other}` as `{usual}`")
                table = renamed
    return table


def finished(table: pl.DataFrame) -> pl.Series:
    """Whether each row is a solve; null where that is unclear.

    A blank means yes where only give-ups are marked. Beside ticks it may as well mean no.
    """
    if "finished" not in table.columns:
        return pl.repeat(True, table.height, eager=True)
    text = _lowercase(table["finished"]).fill_null("")
    yes = _YES if text.is_in(_YES).any() else [""]
    meanings = dict.fromkeys(yes, True) | dict.fromkeys(_NO, False)
    return text.replace_strict(meanings, default=None, return_dtype=pl.Boolean)


def warn_if_minutes(seconds: pl.Series, source: object) -> None:
    if 0 < (median := float(seconds.quantile(0.5) or 0)) < _TOO_FAST_SECONDS:
        log.warning(
            "%s: the median time is %g seconds; write minutes as 3:20, not 3.20", source, median
        )
